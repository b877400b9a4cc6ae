"""Drawing strings from a network's grammar, and keeping those that its LSTM believes in."""

import math
import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.drawing import Draws
from cdlang.validity.model import Model
from cdlang.validity.scoring import log_complete
from cdlang.validity.structure.generation import Generator

SURE = 0.9
"""The belief that a string needs in order to be kept."""
ENDINGS = 48
ROUNDS = 12
"""Of drawing, for one batch. Then the best that were found are taken."""
SYMBOLS_IN_A_ROUND = 150_000
GROWTH_STEP, MOST_GROWTH = 1.05, 30.0
"""Strings grow this much more readily after each that was too short, and less after a long one."""


class Deriver:
    """Continuations of one prefix, with lengths in a range."""

    def __init__(self, model: Model, prefix: Coded, lengths: range) -> None:
        assert model.recognizer is not None
        self.model = model
        self.recognizer = model.recognizer
        self.prefix = prefix
        self.lengths = lengths
        self.state = self.recognizer.trail(prefix)[-1]
        self.growth = 1.0
        self.shapes: Counter[tuple[int, ...]] = Counter()
        self.tried = self.drafted = self.kept = 1

    def draw(
        self, count: int, sizes: Sequence[int], rng: np.random.Generator, temperature: float
    ) -> Draws:
        """Up to `count` endings, each aiming at one of the `sizes`."""
        generator = Generator(self.recognizer, random.Random(int(rng.integers(2**63))), temperature)
        found: list[tuple[float, Coded, float]] = []
        sure = 0
        for _ in range(ROUNDS):
            wanted = 1.1 * (count - sure) * self.tried / self.kept + 4
            affordable = max(count, SYMBOLS_IN_A_ROUND // (1 + int(np.mean(sizes))))
            drafts = self.drafts(
                generator, rng.choice(sizes, int(min(wanted, affordable))).tolist()
            )
            beliefs = np.exp(log_complete(self.model, [self.prefix + d for d in drafts])).tolist()
            found += zip(beliefs, drafts, drafts.values(), strict=True)
            believed = sum(belief >= SURE for belief in beliefs)
            sure, self.kept = sure + believed, self.kept + believed
            if sure >= count:
                break
        best = sorted(found, key=lambda each: -min(each[0], SURE))[:count]
        surprisal = np.array([each[2] for each in best]) + math.log(self.kept / self.tried)
        return Draws([each[1] for each in best], surprisal.clip(min=0))

    def endings(self, rng: np.random.Generator) -> list[Coded]:
        """A few that add little, shortest first, whatever the LSTM makes of them."""
        generator = Generator(self.recognizer, random.Random(int(rng.integers(2**63))), 1.0)
        return sorted(self.drafts(generator, [0] * ENDINGS), key=len)

    def drafts(self, generator: Generator, sizes: Sequence[int]) -> dict[Coded, float]:
        """The grammar's own draws, with their surprisal. A shape that has come up often is mostly
        passed over, or the simplest would crowd out the rest."""
        drafts = {}
        for size in sizes:
            self.tried += 1
            growth = self.growth * generator.temperature
            text, surprisal, shape = generator.draw(size - len(self.prefix), growth, self.state)
            length = len(self.prefix) + len(text)
            if length not in self.lengths:
                step = GROWTH_STEP if length < self.lengths.start else 1 / GROWTH_STEP
                self.growth = min(max(self.growth * step, 1 / MOST_GROWTH), MOST_GROWTH)
                continue
            usual = self.drafted / (len(self.shapes) + 1)
            if generator.rng.random() * self.shapes[shape] ** 2 <= usual**2 / 4:
                self.shapes[shape] += 1
                self.drafted += 1
                if (coded := self.model.space.alphabet.encode(text)) is not None:
                    drafts[coded] = surprisal
        return drafts
