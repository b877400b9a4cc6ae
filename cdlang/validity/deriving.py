"""Drawing strings from a network's grammar, and keeping those that its LSTM believes in."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.drawing import Draws
from cdlang.validity.model import Model
from cdlang.validity.scoring import log_complete
from cdlang.validity.structure.continuation import draw_ending
from cdlang.validity.structure.derivation import write
from cdlang.validity.structure.generation import Generator
from cdlang.validity.structure.grammar import Derivation
from cdlang.validity.structure.tokens import is_word

SURE = 0.93
"""The belief that a string needs in order to be kept."""
VARIED_SHARE = 0.7
"""Of drafts, those that vary a good string. A long one drawn whole is seldom right everywhere."""
POOL = 1_500
FROM_EXAMPLES, FROM_STOCK, FROM_BELIEVED = 0.25, 0.65, 0.1
"""Where variations start. Few start from unchecked strings, or one mistake would have offspring."""
HOTTEST = 20.0
ENDINGS = 48
ROUNDS, SMALLEST_ROUND, SYMBOLS_IN_A_ROUND = 30, 32, 60_000
"""Of drafting, for one batch. After the last round, the best that were found are taken."""
GROWTH_STEP, MOST_GROWTH = 1.05, 30.0
"""Strings grow this much more readily after each that was too short, and less after a long one."""
KEYWORD_PHRASES = 5
"""If this many phrases have a keyword, then these alone make up the shape of a string."""


class Draft(NamedTuple):
    string: Coded
    """Without the prefix."""
    surprisal: float
    derivation: Derivation = ()
    parent: Coded = ""


class Deriver:
    """Continuations of one prefix, with lengths in a range."""

    def __init__(self, model: Model, prefix: Coded, lengths: range) -> None:
        assert model.recognizer is not None
        self.model = model
        self.recognizer = model.recognizer
        self.grammar = grammar = model.recognizer.grammar
        self.prefix = prefix
        self.lengths = lengths
        self.state = self.recognizer.trail(prefix)[-1]
        self.growth = 1.0
        self.believed: list[Derivation] = []
        keywords = grammar.family("keyword")
        worded = {s.phrase for s in grammar.slots.values() if s.fillers & ~keywords == 0}
        self.shaping = worded if len(worded) >= KEYWORD_PHRASES else set(grammar.phrases)
        self.shapes: Counter[tuple[int, ...]] = Counter()
        self.tried = self.kept = 1
        self._spelled = lru_cache(2 * POOL)(lambda parts: self._coded(write(grammar, parts)))
        self._generators: dict[float, Generator] = {}

    def generator(self, rng: np.random.Generator, temperature: float) -> Generator:
        temperature = min(temperature, HOTTEST)
        if temperature not in self._generators:
            self._generators[temperature] = Generator(self.grammar, random.Random(), temperature)
        self._generators[temperature].rng.seed(int(rng.integers(2**63)))
        return self._generators[temperature]

    def draw(
        self, count: int, sizes: Sequence[int], rng: np.random.Generator, temperature: float
    ) -> Draws:
        """Up to `count` endings, each growing to at most about one of the `sizes`."""
        generator = self.generator(rng, temperature)
        kept: list[Draft] = []
        doubted: list[tuple[float, Draft]] = []
        most = max(SMALLEST_ROUND, SYMBOLS_IN_A_ROUND // (1 + int(np.mean(sizes))))
        for _ in range(ROUNDS):
            # Rounds start small, so that later strings can build on earlier ones.
            wanted = min((count - len(kept)) * self.tried // self.kept, self.tried, most)
            drafts = self.drafts(generator, rng.choice(sizes, wanted + SMALLEST_ROUND).tolist())
            strings = [self.prefix + draft.string for draft in drafts]
            judged = list(
                zip(np.exp(log_complete(self.model, strings, drawn=True)), drafts, strict=True)
            )
            good = (draft for belief, draft in judged if belief >= SURE)
            kept += self.keep(good, self.believed, generator)
            doubted += judged
            if len(kept) >= count:
                break
        else:
            doubted.sort(key=lambda pair: -pair[0])
            kept += [draft for _, draft in doubted[: count - len(kept)]]
        surprisal = np.array([draft.surprisal for draft in kept]) + math.log(self.kept / self.tried)
        return Draws([draft.string for draft in kept[:count]], surprisal[:count].clip(min=0))

    def endings(self, rng: np.random.Generator) -> list[Coded]:
        """A few that add little, shortest first, whatever the LSTM makes of them."""
        drafts = self.drafts(self.generator(rng, 1.0), [0] * ENDINGS)
        endings = sorted(dict.fromkeys(draft.string for draft in drafts), key=len)
        finished = (self.recognizer.steps.finished(thread.steps) for thread in self.state.threads)
        if any(tokens & self.grammar.reserved for tokens in finished):
            # `WHERE` is meant as the keyword, though a letter more would make it a name.
            symbols = self.model.space.alphabet.symbols
            endings.sort(key=lambda ending: bool(ending) and is_word(symbols[ord(ending[0])]))
        return endings

    def drafts(self, generator: Generator, sizes: Sequence[int]) -> list[Draft]:
        drafts = []
        for size in sizes:
            self.tried += 1
            if (draft := self._draft(generator, size)) is None:
                continue
            length = len(self.prefix) + len(draft.string)
            if length in self.lengths:
                drafts.append(draft)
            elif not draft.parent:
                step = GROWTH_STEP if length < self.lengths.start else 1 / GROWTH_STEP
                self.growth = min(max(self.growth * step, 1 / MOST_GROWTH), MOST_GROWTH)
        return drafts

    def keep(
        self, good: Iterable[Draft], pool: list[Derivation], generator: Generator
    ) -> list[Draft]:
        """Adds these, which are valid or seem so, to a pool that later drafts vary."""
        kept = []
        for draft in good:
            if self._is_welcome(draft.derivation, generator):
                self.kept += 1
                self.shapes[self._shape(draft.derivation)] += 1
                kept.append(draft)
        for derivation in filter(None, (draft.derivation for draft in kept)):
            at = len(pool) if len(pool) < POOL else generator.rng.randrange(POOL)
            pool[at : at + 1] = [derivation]
        return kept

    def _draft(self, generator: Generator, size: int) -> Draft | None:
        rng, generator.surprisal = generator.rng, 0.0
        growth = self.growth * generator.temperature**2
        if self.prefix:
            length = size - len(self.prefix)
            text = draw_ending(generator, self.recognizer, self.state, length, growth)
            return None if text is None else Draft(self._coded(text), generator.surprisal)
        pools = self.grammar.derivations, self.model.stock, self.believed
        [pool] = rng.choices(pools, (FROM_EXAMPLES, FROM_STOCK, FROM_BELIEVED))
        parent = (
            rng.choice(pool) if (pool := pool or pools[0]) and rng.random() < VARIED_SHARE else ()
        )
        before = self._spelled(parent)
        if before and self.lengths.start / 2 <= len(before) <= size:
            generator.surprisal = math.log(len(pool) * len(parent))
            derivation = generator.vary(parent)
            while rng.random() * generator.temperature > 1:
                derivation = generator.vary(derivation, wraps=True)
        else:
            before, derivation = "", generator.draw(size, growth)
        if derivation == parent or not self._is_welcome(derivation, generator):
            return None
        return Draft(self._spelled(derivation), generator.surprisal, derivation, before)

    def _is_welcome(self, derivation: Derivation, generator: Generator) -> bool:
        """A shape that has come up often is mostly passed over, or the simplest would prevail."""
        usual = self.kept / (len(self.shapes) + 1)
        return (
            not derivation
            or generator.rng.random() * self.shapes[self._shape(derivation)] <= usual / 2
        )

    def _shape(self, derivation: Derivation) -> tuple[int, ...]:
        return tuple([filler for _, filler, _ in derivation if filler in self.shaping])

    def _coded(self, text: str) -> Coded:
        return self.model.space.alphabet.encode(text) or ""
