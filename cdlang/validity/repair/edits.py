"""All the single edits of a text, the likeliest first, and how far each gets a network to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.cursor import Cursor
from cdlang.validity.network import Network
from cdlang.validity.space import Floats, Ints, to_numbers

ALIVE = 0.5
"""Below this the network stumbles: doubt, too, is a sign of where the mistake is."""
STRIDE = 24
"""Symbols read at a time, and how far past the stumble an edit must lead to count as a cure."""
MOST_PLACES = 400
"""In a longer text, only this many places up to the stumble are edited."""
UNLIKELY = 0.01
"""The viability that is granted to any symbol, since the network may be wrong."""
PAST_THE_STUMBLE = 3.0
"""What an edit there loses, in nats: it cannot cure this stumble, which may be a false alarm."""
FAMILIARITY = 1.5
"""What an edit gains for each triple of symbols fewer that is in no example."""
MOST_MODELS = 2_000


class Triples:
    """The runs of three symbols in known valid strings. They hint at a name's right spelling."""

    def __init__(self, network: Network) -> None:
        self.edge = network.space.end
        strings = (network.examples or network.known_valid)[:MOST_MODELS]
        border = chr(self.edge) * 2
        symbols = to_numbers(border + border.join(strings) + border)
        self.known = np.unique(self._number(symbols[:-2], symbols[1:-1], symbols[2:]))

    def strange(self, first: Ints, second: Ints, third: Ints) -> Ints:
        numbers = self._number(first, second, third)
        nearest = self.known.take(np.searchsorted(self.known, numbers), mode="clip")
        strange: Ints = (nearest != numbers).astype(np.int64)
        return strange

    def _number(self, first: Ints, second: Ints, third: Ints) -> Ints:
        return (first << 32) | (second << 16) | third


@dataclass(frozen=True)
class Edits:
    """Edit `i` puts `symbols[i]` in the place of `text[starts[i]:stops[i]]`; -1 is no symbol."""

    text: Coded
    starts: Ints
    stops: Ints
    symbols: Ints
    merits: Floats

    def applied(self, index: int) -> Coded:
        symbol = "" if self.symbols[index] < 0 else chr(self.symbols[index])
        return self.text[: self.starts[index]] + symbol + self.text[self.stops[index] :]

    def __iter__(self) -> Iterator[Coded]:
        text = self.text
        for start, stop, symbol in zip(
            *(a.tolist() for a in (self.starts, self.stops, self.symbols)), strict=True
        ):
            yield text[:start] + ("" if symbol < 0 else chr(symbol)) + text[stop:]


class Draft:
    """A text on its way to being repaired. Its characters outside the alphabet follow `end`."""

    def __init__(self, coded: Coded, network: Network, triples: Triples, filler: int) -> None:
        """The network reads `filler` where the text has a character that it does not know."""
        self.coded, self.triples, self.size = coded, triples, network.space.end
        self.numbers = to_numbers(coded)
        self.read_as = np.where(self.numbers < self.size, self.numbers, filler)
        self.cursor, self.viable, self.stumble = self._read(Cursor.start(network.model))

    def _read(self, start: Cursor) -> tuple[Cursor, Floats, int]:
        """A row for each prefix up to the stumble, which is the length if there is none."""
        cursors, viable = [start], [start.viable()]
        for at in range(0, len(self.coded), STRIDE):
            symbols = self.read_as[at : at + STRIDE]
            trail = cursors[-1].trail("".join(map(chr, symbols.tolist())))
            cursors += trail
            viable.append(Cursor.join(trail).viable())
            steps = np.concatenate(viable[-2:])[-len(trail) - 1 : -1]
            if len(dead := np.flatnonzero(steps[np.arange(len(trail)), symbols] < ALIVE)):
                stumble = at + int(dead[0])
                break
        else:
            stumble = len(self.coded)
        return Cursor.join(cursors[: stumble + 1]), np.concatenate(viable)[: stumble + 1], stumble

    @cached_property
    def edits(self) -> Edits:
        length = len(self.coded)
        first = max(0, min(self.stumble + STRIDE, length) - MOST_PLACES)
        places = np.arange(first, min(first + MOST_PLACES, length) + 1)
        grid = np.meshgrid(places, (0, 1), np.arange(-1, self.size), indexing="ij")
        starts, removed, symbols = (axis.ravel() for axis in grid)
        standing = np.append(self.numbers, -1)[starts]
        real = (starts + removed <= length) & (symbols != np.where(removed, standing, -1))
        starts, stops, symbols = starts[real], (starts + removed)[real], symbols[real]
        merits = self._by_network(starts, symbols) + self._by_spelling(starts, stops, symbols)
        order = np.argsort(-merits, kind="stable")
        return Edits(self.coded, starts[order], stops[order], symbols[order], merits[order])

    def _by_network(self, starts: Ints, symbols: Ints) -> Floats:
        """Near the stumble, and a symbol that can stand there: the fewer that can, the better."""
        steps = self.viable[:, :-1]
        shares = np.log(UNLIKELY + steps) - 0.5 * np.log1p(steps.sum(1, keepdims=True))
        fitness = np.where(symbols < 0, 0, shares[np.minimum(starts, self.stumble), symbols])
        is_accepted = self.stumble == len(self.coded) and self.viable[-1, -1] >= ALIVE
        nearness = 0 if is_accepted else -np.log1p(np.abs(self.stumble - starts))
        beyond = -PAST_THE_STUMBLE - 2.0 * (symbols >= 0)
        merits: Floats = np.where(starts <= self.stumble, fitness + nearness, beyond)
        return merits

    def _by_spelling(self, starts: Ints, stops: Ints, symbols: Ints) -> Floats:
        strange = self.triples.strange
        padded = np.pad(self.numbers, 2, constant_values=self.size)
        before = np.append(0, strange(padded[:-2], padded[1:-1], padded[2:]).cumsum())
        a, b, c, d = padded[starts], padded[starts + 1], padded[stops + 2], padded[stops + 3]
        put = np.maximum(symbols, 0)
        after = np.where(
            symbols < 0,
            strange(a, b, c) + strange(b, c, d),
            strange(a, b, put) + strange(b, put, c) + strange(put, c, d),
        )
        gain: Floats = FAMILIARITY * (before[stops + 2] - before[starts] - after)
        return gain

    def reach(self, count: int) -> tuple[Ints, Ints]:
        """For the likeliest edits: their indices, and how many symbols are left at their stumble.

        That counts the end as a symbol, so it is 0 for a text that the network accepts.
        """
        edits, length = self.edits, len(self.coded)
        chosen = np.flatnonzero(edits.starts <= self.stumble)[:count]
        onward = np.append(self.read_as, self.size)
        has_symbol = edits.symbols[chosen] >= 0
        at = edits.stops[chosen] - has_symbol
        coming = np.where(has_symbol, edits.symbols[chosen], onward[edits.stops[chosen]])
        cursor, rows = self.cursor.select(edits.starts[chosen]), np.arange(len(chosen))
        while len(rows):
            alive = np.flatnonzero(cursor.viable()[np.arange(len(rows)), coming] >= ALIVE)
            at[rows[alive]] += 1
            alive = alive[at[rows[alive]] <= min(length, self.stumble + STRIDE)]
            if len(rows := rows[alive]):
                cursor, coming = cursor.select(alive).advance(coming[alive]), onward[at[rows]]
        return chosen, length + 1 - at


def every_edit(strings: Sequence[Coded], size: int) -> Iterator[Coded]:
    symbols = ["", *map(chr, range(size))]
    for text in strings:
        for at in range(len(text) + 1):
            for symbol in symbols:
                yield text[:at] + symbol + text[at:]
                yield text[:at] + symbol + text[at + 1 :]
