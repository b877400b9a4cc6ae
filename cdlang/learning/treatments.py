"""What may happen to each word of a run as it is copied: what that gives, and how a CD does it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import ClassVar

from cdlang.learning.assembly import Writer
from cdlang.learning.bank import NOTHING, Bank
from cdlang.learning.cycles import condition
from cdlang.learning.patterns import ITSELF, Pattern, patterns_in
from cdlang.models.cd.program import (
    Compare,
    Constant,
    IsKind,
    Loop,
    Move,
    Operand,
    Require,
    Statement,
    Step,
    Until,
    Variable,
)
from cdlang.models.words import Words

WRITTEN = Variable("o")
AT_END = IsKind(WRITTEN, "last")
NEXT_WRITTEN = Move(WRITTEN, 1)
SUGGESTING_ROWS = 3


def _in_step_with_out(before: Sequence[Statement], onward: Sequence[Statement]) -> Loop:
    """A cycle that passes a written word each lap, until the last."""
    return Loop((*before, Until(AT_END), *onward, NEXT_WRITTEN))


@dataclass(frozen=True, slots=True)
class Treatment:
    """Leaves every word as it is."""

    closes: ClassVar[bool] = False
    """Whether it changes the number of words, which no later part could count past."""

    @property
    def items(self) -> tuple[int, ...]:
        return ()

    def apply(self, bank: Bank, row: int, words: Words) -> Words:
        return words

    def variants(self) -> Sequence["Treatment"]:
        """One for each CD that it takes, since a CD cannot branch."""
        return [self]

    def walk(
        self, writer: Writer, at: Variable, inside: Sequence[Statement], moves: Sequence[Move]
    ) -> list[Statement]:
        """Takes `at` to the word to be written next. `inside` fails once it has left the run."""
        return [_in_step_with_out(inside, moves)]

    def give(self, writer: Writer, at: Variable) -> tuple[list[Statement], Operand]:
        return [], at


@dataclass(frozen=True, slots=True)
class _Matching(Treatment):
    word: int
    """A word or a kind, as an item of the bank. Every word matches NOTHING."""

    @property
    def items(self) -> tuple[int, ...]:
        return (self.word,)

    def matches(self, bank: Bank, row: int, word: str) -> bool:
        if self.word == NOTHING:
            return True
        number, wanted = bank.table.ids[word], bank.vectors[self.word, row]
        return bool(wanted == (number if wanted > 0 else bank.table.kinds[number]))


@dataclass(frozen=True, slots=True)
class Each(_Matching):
    """Writes a pattern for each word that matches, or for each that does not."""

    keep: bool
    pattern: Pattern = ITSELF
    slot: int = 0
    """Which word of the pattern this variant gives."""
    closes = True

    def chosen(self, bank: Bank, row: int, words: Words) -> list[int]:
        return [at for at, word in enumerate(words) if self.matches(bank, row, word) == self.keep]

    def apply(self, bank: Bank, row: int, words: Words) -> Words:
        return self.pattern.spell(words, self.chosen(bank, row, words))

    def variants(self) -> Sequence[Treatment]:
        return [replace(self, slot=slot) for slot in range(len(self.pattern.slots))]

    def walk(
        self, writer: Writer, at: Variable, inside: Sequence[Statement], moves: Sequence[Move]
    ) -> list[Statement]:
        if self.word != NOTHING:
            kept = condition(at, writer.comparand(self.word), negated=not self.keep)
            inside = [Loop((*inside, Until(kept), *moves))]
        slots = self.pattern.slots
        onward = [*moves, *[NEXT_WRITTEN] * (len(slots) - 1)]
        walk: list[Statement] = [*[NEXT_WRITTEN] * self.slot, _in_step_with_out(inside, onward)]
        if self.slot >= len(self.pattern.item):
            walk += [*moves, *inside]  # a joint is written only if another item follows
        elif isinstance(distance := slots[self.slot], int):
            step: Step = 1 if distance * moves[0].step > 0 else -1
            walk += [Move(at, step)] * abs(distance)
        return walk

    def give(self, writer: Writer, at: Variable) -> tuple[list[Statement], Operand]:
        slot = self.pattern.slots[self.slot]
        return [], Constant(slot) if isinstance(slot, str) else at


@dataclass(frozen=True, slots=True)
class Swap(_Matching):
    """Writes a constant for each word that matches."""

    constant: str
    matching: bool = True

    def apply(self, bank: Bank, row: int, words: Words) -> Words:
        return tuple(self.constant if self.matches(bank, row, word) else word for word in words)

    def variants(self) -> Sequence[Treatment]:
        return [replace(self, matching=False), self]

    def give(self, writer: Writer, at: Variable) -> tuple[list[Statement], Operand]:
        test = Require(condition(at, writer.comparand(self.word), negated=not self.matching))
        return [test], Constant(self.constant) if self.matching else at


@dataclass(frozen=True, slots=True)
class Alternate(Treatment):
    """Keeps one word in every few."""

    period: int
    closes = True

    def apply(self, bank: Bank, row: int, words: Words) -> Words:
        return words[:: self.period]

    def walk(
        self, writer: Writer, at: Variable, inside: Sequence[Statement], moves: Sequence[Move]
    ) -> list[Statement]:
        return [_in_step_with_out(inside, [*moves, *(*inside, *moves) * (self.period - 1)])]


@dataclass(frozen=True, slots=True)
class Squeeze(Treatment):
    """Keeps one word of each run of equal ones."""

    closes = True

    def apply(self, bank: Bank, row: int, words: Words) -> Words:
        return tuple(word for word, _ in groupby(words))

    def walk(
        self, writer: Writer, at: Variable, inside: Sequence[Statement], moves: Sequence[Move]
    ) -> list[Statement]:
        skip = Loop((*moves, *inside, Until(Compare(at, WRITTEN, negated=True))))
        return [Loop((*inside, Until(AT_END), NEXT_WRITTEN, skip))]


@dataclass(frozen=True, slots=True)
class Translate(Treatment):
    """Looks each word up in one memory, and writes what stands near that place in another."""

    keys: Words
    values: Words
    offset: int

    def apply(self, bank: Bank, row: int, words: Words) -> Words:
        places = (
            self.keys.index(word) + self.offset if word in self.keys else -1 for word in words
        )
        return tuple(self.values[at] if 0 <= at < len(self.values) else "" for at in places)

    def give(self, writer: Writer, at: Variable) -> tuple[list[Statement], Operand]:
        tables = {
            words: writer.in_memory(words) for words in dict.fromkeys((self.keys, self.values))
        }
        key, value = tables[self.keys], tables[self.values]
        step: Step = 1 if self.offset > 0 else -1
        return [
            Loop((Until(Compare(key, at)), *(Move(variable, 1) for variable in tables.values()))),
            *[Move(value, step)] * abs(self.offset),
        ], value


def treatments(
    bank: Bank, words: Sequence[int], constants: Sequence[str], memories: Sequence[Words]
) -> Iterator[tuple[Treatment, int]]:
    """Each that is worth trying, with its cost."""
    costs = bank.grammar.costs
    yield from ((Alternate(period), costs.move * period) for period in (2, 3, 4))
    yield Squeeze(), costs.test + costs.move
    yield Each(NOTHING, keep=True), 0
    for word in words:
        test = costs.test + int(bank.costs(word))
        yield Each(word, keep=False), test + costs.move
        yield Each(word, keep=True), test + costs.move + costs.skipping
        yield from ((Swap(word, constant), test + costs.test) for constant in constants)
    for keys, values, offset in product(memories, memories, range(-2, 3)):
        if (keys == values) != (offset == 0):
            yield Translate(keys, values, offset), costs.cd + costs.assign * abs(offset)


def with_patterns(
    bank: Bank, plain: Iterable[tuple[Treatment, int]], runs: Sequence[Words]
) -> Iterator[tuple[Treatment, int]]:
    """The treatments, and `Each` also with the patterns that the answers to `runs` suggest."""
    examples, capacities, costs = bank.table.examples, bank.grammar.capacities, bank.grammar.costs
    longest = sorted(range(len(runs)), key=lambda row: -len(examples[row].answer))[:SUGGESTING_ROWS]
    for treatment, cost in plain:
        yield treatment, cost
        if isinstance(treatment, Each):
            suggested = (
                pattern
                for row in longest
                for pattern in patterns_in(
                    examples[row].answer, runs[row], treatment.chosen(bank, row, runs[row])
                )
            )
            for pattern in dict.fromkeys(suggested):
                if capacities.backward or not pattern.looks_back:
                    yield replace(treatment, pattern=pattern), cost + pattern.cost(costs)
