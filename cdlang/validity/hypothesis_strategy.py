"""A Hypothesis strategy of confirmed strings, which shrinks as text does.

Hypothesis shrinks and replays the numbers that a strategy draws. So each symbol is drawn as a
number, with 0 for the end. A new example follows a sample of the network, since the draws are
weighted toward it. When the shrinker then deletes or lowers numbers, the network mends the result.
"""

import re
from functools import lru_cache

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
DRAWS_FOR_EACH_SEED = (2, 16)
"""The larger batch is drawn only if the validator rejects all of the smaller."""
REMEMBERED = 4_096
WORD = re.compile(r"\w")
WORD_LABEL = 0x636C616E67
"""Marks a word and the space before it as a span, which the shrinker deletes in one go."""


class ValidStrings(SearchStrategy[str]):
    def __init__(self, network: Network, temperature: float = 1.0) -> None:
        super().__init__()
        network.require_trained()
        self.network, self.temperature = network, temperature
        self.confirms = confirmer(network.require_validator("confirm strings"))
        self.source = Source(network)
        self.endings = Endings(network, self.confirms)
        self.sample = lru_cache(REMEMBERED)(self._sample)
        self.mended = lru_cache(REMEMBERED)(self._mended)

    def __repr__(self) -> str:
        return "network.strategy()"

    def do_draw(self, data: ConjectureData) -> str:
        symbols = self.network.alphabet.symbols
        plan = [ord(symbol) + 1 for symbol in reversed(self.sample(data.draw_integer(0, SEEDS)))]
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
                data.start_span(WORD_LABEL)
        data.stop_span()
        text = self.mended("".join(drawn))
        if text is None:
            data.mark_invalid("the validator rejected a string")
        return text

    def _sample(self, seed: int) -> Coded:
        rng = np.random.default_rng(seed)
        for count in DRAWS_FOR_EACH_SEED:
            drawn = self.source.draw(count, rng, self.temperature)
            for coded, valid in zip(drawn, self._confirms(drawn), strict=True):
                if valid:
                    return coded
        return ""

    def _mended(self, coded: Coded) -> str | None:
        """Leaves out the symbols that kill the text, and finishes it in the shortest way."""
        decode = self.network.alphabet.decode
        if len(coded) in self.network.space.lengths and self._confirms([coded])[0]:
            return decode(coded)
        kept, cursor = "", Cursor.start(self.network.model)
        viable = cursor.viable()[0]
        for symbol in coded:
            if viable[ord(symbol)] >= DEAD:
                kept, cursor = kept + symbol, cursor.advance(np.array([ord(symbol)]))
                viable = cursor.viable()[0]
        ending = self.endings.find(kept, cursor)
        return None if ending is None else decode(kept + ending)

    def _confirms(self, strings: list[Coded]) -> list[bool]:
        return self.confirms([*map(self.network.alphabet.decode, strings)])
