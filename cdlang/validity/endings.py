"""Short ways to finish a text. The same text always gets the same one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.cursor import Cursor
from cdlang.validity.network import Network
from cdlang.validity.reader import Reader

MOST_PREFIXES = 200
"""Endings are tried in order, shortest first, for as long as there are only this many to extend."""
MOST_SYMBOLS = 8
MOST_ASKED = 16
"""Of each length."""
MOST_REMEMBERED = 10_000

Confirms = Callable[[Sequence[str]], list[bool]]


class Endings:
    """Without `confirms`, the network's word is taken for them."""

    def __init__(self, network: Network, confirms: Confirms | None) -> None:
        self.network, self.confirms = network, confirms
        self._known: dict[Coded, Coded | None] = {}

    def find(self, coded: Coded, cursor: Cursor, thorough: bool = True) -> Coded | None:
        """`cursor` has read `coded`. The ending is empty if none is needed.

        Only a `thorough` search looks past the first few symbols, which takes far longer.
        """
        if coded not in self._known:
            if len(self._known) > MOST_REMEMBERED:
                self._known.clear()
            self._known[coded] = self._search(coded, cursor, thorough)
        return self._known[coded]

    def remember(self, coded: Coded, ending: Coded) -> None:
        self._known[coded] = ending

    def _search(self, coded: Coded, cursor: Cursor, thorough: bool) -> Coded | None:
        decode = self.network.alphabet.decode
        for endings in chain(self._shortest(cursor), self._drawn(coded) if thorough else ()):
            texts = [decode(coded + ending) for ending in endings]
            verdicts = self.confirms(texts) if self.confirms else [True] * len(texts)
            if any(verdicts):
                return endings[verdicts.index(True)]
        return None

    def _shortest(self, cursor: Cursor) -> Iterator[list[Coded]]:
        endings = [""]
        for _ in range(MOST_SYMBOLS):
            viable = cursor.viable() >= 0.5
            yield [endings[row] for row in np.flatnonzero(viable[:, -1])[:MOST_ASKED].tolist()]
            rows, symbols = np.nonzero(viable[:, :-1])
            if not 0 < len(rows) <= MOST_PREFIXES:
                break
            cursor = cursor.select(rows).advance(symbols)
            endings = [endings[r] + chr(s) for r, s in zip(rows, symbols, strict=True)]

    def _drawn(self, coded: Coded) -> Iterator[list[Coded]]:
        alphabet = self.network.alphabet
        drawn = Reader(self.network).ending(alphabet.decode(coded))
        if drawn and (ending := alphabet.encode(drawn)):
            yield [ending]
