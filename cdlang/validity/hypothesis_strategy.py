"""A Hypothesis strategy of confirmed strings, which shrinks as text does.

Hypothesis shrinks and replays the numbers that a strategy draws. So each symbol is drawn as a
number, with 0 for the end. A new example follows a sample of the network, since the draws are
weighted toward it. When the shrinker then deletes or lowers numbers, the network mends the result.
"""

import re
from functools import lru_cache
from itertools import compress
from random import Random

import numpy as np
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.strategies import SearchStrategy

from cdlang.validity.alphabet import Coded
from cdlang.validity.checking.start import confirmer
from cdlang.validity.cursor import Cursor
from cdlang.validity.endings import Endings
from cdlang.validity.network import Network
from cdlang.validity.settings import DEAD
from cdlang.validity.source import Source

SEEDS = 2**24
FAITHFULNESS = 0.999
"""The weight of the sample's next symbol; Hypothesis wants some left for the rest."""
COMMON_DRAWS = 600
"""Most seeds pick from one batch, since a large one is cheaper and more varied than small ones."""
ONE_IN, OWN_DRAWS = 8, 4
"""One seed in so many gets a small batch of its own, so that a long run never runs dry."""
REMEMBERED = 4_096
SHORT = 8
"""A longer text with no ending within easy reach is cut back instead, which is far quicker."""
WORD = re.compile(r"\w")
WORD_LABEL = 0x636C616E67
"""Marks a word as a span, for the shrinker. Each has a label of its own, or Hypothesis would spend
most of its examples on copying words over each other."""


class ValidStrings(SearchStrategy[str]):
    def __init__(self, network: Network, temperature: float = 1.0) -> None:
        super().__init__()
        network.require_trained()
        self.network, self.temperature = network, temperature
        self.confirms = confirmer(network.require_validator("confirm strings"))
        self.endings = Endings(network, self.confirms)
        self.sample = lru_cache(REMEMBERED)(self._sample)
        self.mended = lru_cache(REMEMBERED)(self._mended)
        # Now, since Hypothesis fails a test whose first examples are slow to draw.
        self.common = self._batch(0, COMMON_DRAWS) or [""]

    def __repr__(self) -> str:
        return "network.strategy()"

    def do_draw(self, data: ConjectureData) -> str:
        symbols = self.network.alphabet.symbols
        sample = self.sample(data.draw_integer(0, SEEDS))
        plan = [ord(symbol) + 1 for symbol in reversed(sample)]
        drawn: list[str] = []
        data.start_span(WORD_LABEL)
        while True:  # even the longest string draws its 0, or no symbol could be deleted from it
            planned = plan[-1] if plan else 0
            number = data.draw_integer(0, len(symbols), weights={planned: FAITHFULNESS})
            if not number:
                break
            if number == planned:
                plan.pop()
            drawn.append(chr(number - 1))
            if not WORD.match(symbols[number - 1]):
                data.stop_span()
                data.start_span(WORD_LABEL + len(drawn))
        data.stop_span()
        # Hypothesis slips in numbers of its own. Leaving those out is the cheapest way to mend.
        text = self.mended("".join(drawn), "" if plan else sample)
        if text is None:
            data.mark_invalid("the validator rejected a string")
        return text

    def _sample(self, seed: int) -> Coded:
        own = self._batch(seed, OWN_DRAWS) if seed % ONE_IN == ONE_IN - 1 else []
        batch = own or self.common
        return batch[Random(seed).randrange(len(batch))]

    def _batch(self, seed: int, count: int) -> list[Coded]:
        """A source remembers what it drew, so a fresh one keeps a seed's meaning fixed."""
        drawn = Source(self.network).draw(count, np.random.default_rng(seed), self.temperature)
        return list(compress(drawn, self._confirms(drawn)))

    def _mended(self, coded: Coded, spare: Coded) -> str | None:
        """Leaves out the symbols that kill the text, and finishes it in the shortest way."""
        decode = self.network.alphabet.decode
        if len(coded) in self.network.space.lengths and self._confirms([coded])[0]:
            return decode(coded)
        if spare:
            return decode(spare)
        kept, cursor = "", Cursor.start(self.network.model)
        viable = cursor.viable()[0]
        for symbol in coded:
            if viable[ord(symbol)] >= DEAD:
                kept, cursor = kept + symbol, cursor.advance(np.array([ord(symbol)]))
                viable = cursor.viable()[0]
        ending = self.endings.find(kept, cursor, thorough=len(kept) <= SHORT)
        if ending is not None:
            return decode(kept + ending)
        starts = [kept[:n] for n in range(len(kept), 0, -1) if n in self.network.space.lengths]
        return next(map(decode, compress(starts, self._confirms(starts))), None)

    def _confirms(self, strings: list[Coded]) -> list[bool]:
        return self.confirms([*map(self.network.alphabet.decode, strings)])
