"""Raw draws from a network: from its grammar if it has one for the job, else symbol by symbol."""

from itertools import compress

import numpy as np

from cdlang.support.errors import CdlangError
from cdlang.support.text import quoted
from cdlang.validity.alphabet import Coded
from cdlang.validity.cursor import Cursor
from cdlang.validity.deriving import SURE, Deriver
from cdlang.validity.drawing import CAUTION, draw, reachable_lengths
from cdlang.validity.network import Network
from cdlang.validity.scoring import log_complete
from cdlang.validity.settings import describe_lengths
from cdlang.validity.space import Ints, lengths_of

BOLDER = 1.5
"""Each step of boldness multiplies the temperature by this."""
BOLD_LENGTHS = 4
"""From this boldness on, lengths at which no valid string is known are tried too."""
TRIES = 4
"""With a grammar the network judges better than it draws, so a doubtful draw is made again."""
OUTGROWING = (1.0, 1.5, 2.0)
"""A string from the grammar stops growing at the length of some example, times one of these."""


class Source:
    """Draws start with a prefix. With a range of lengths, they are spread over it."""

    def __init__(self, network: Network, prefix: str = "", lengths: range | None = None) -> None:
        space = network.space
        coded = space.alphabet.encode(prefix)
        if coded is None:
            unknown = next(s for s in space.alphabet.split(prefix) if s not in space.alphabet.index)
            raise CdlangError(f"the prefix holds {quoted(unknown)}, which is not in the alphabet")
        asked = space.lengths if lengths is None else lengths
        allowed = range(max(asked.start, space.shortest), min(asked.stop, space.lengths.stop))
        if not allowed:
            raise CdlangError(f"this network knows only length {describe_lengths(space.lengths)}")
        if allowed[-1] < len(coded):
            raise CdlangError(f"the prefix is longer than the longest length, {allowed[-1]}")
        allowed = range(max(allowed.start, len(coded)), allowed.stop)
        self.prefix = coded
        self.allowed = np.array(allowed)
        start = Cursor.start(network.model)
        self.cursor = start.trail(coded)[-1] if coded else start
        self.drawn = 0
        self.surprisal = 0.0
        self._deriver = (
            Deriver(network.model, coded, allowed) if network.model.draws_from_grammar else None
        )
        if self._deriver and self._deriver.state.lost:
            self._deriver = None
        self._near = self.allowed[: max(2 * max(network.valid_lengths), network.model.horizon + 1)]
        self.lengths: Ints = self._likely_lengths(network)
        if self._deriver:
            sizes = np.outer(lengths_of(network.examples), OUTGROWING).astype(np.int64).ravel()
            sizes = (sizes + len(coded)).clip(allowed.start, allowed[-1])
            self.lengths = sizes if lengths is None else self.allowed
        self._capped = lengths is not None

    @property
    def entropy(self) -> float | None:
        return self.surprisal / self.drawn if self.drawn else None

    def draw(
        self, count: int, rng: np.random.Generator, temperature: float, boldness: int = 0
    ) -> list[Coded]:
        """Boldness tries more lengths, a higher temperature and more doubtful symbols."""
        heat = temperature * BOLDER**boldness
        if self._deriver:
            sizes = self.lengths if self._capped else self.lengths * max(1.0, temperature)
            draws = self._deriver.draw(count, sizes.astype(np.int64).tolist(), rng, heat)
            self._count(float(draws.surprisal.sum()), len(draws.strings))
            if draws.strings:
                return [self.prefix + ending for ending in draws.strings]
        choices = self._near if boldness >= BOLD_LENGTHS else self.lengths
        found: list[Coded] = []
        for tries_left in reversed(range(TRIES if self.cursor.model.recognizer else 1)):
            lengths = rng.permutation(np.resize(rng.permutation(choices), count - len(found)))
            draws = draw(
                self.cursor, lengths, rng, temperature=heat, caution=CAUTION / (1 + boldness)
            )
            strings = [self.prefix + ending for ending in draws.strings]
            kept = np.ones(len(strings), bool)
            if tries_left:
                kept = log_complete(self.cursor.model, strings, drawn=True) >= np.log(SURE)
            self._count((draws.surprisal[kept] + np.log(len(choices))).sum(), int(kept.sum()))
            found += compress(strings, kept)
            if len(found) == count:
                break
        return found

    def _count(self, surprisal: float, strings: int) -> None:
        self.surprisal += float(surprisal)
        self.drawn += strings

    def _likely_lengths(self, network: Network) -> Ints:
        found = network.valid_lengths.intersection(self.allowed.tolist())
        likely = reachable_lengths(self.cursor, found) if self.prefix else np.array(sorted(found))
        if len(self.prefix) in found and self.cursor.viable()[0, -1] >= 0.5:
            likely = np.append(likely, len(self.prefix))
        return likely.astype(np.int64) if len(likely) else self._near
