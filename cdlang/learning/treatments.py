"""What may happen to each word of a run as it is copied: what that gives, and how a CD does it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import ClassVar

from cdlang.cd.program import (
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
from cdlang.cd.words import Words
from cdlang.learning.assembly import Writer
from cdlang.learning.bank import Bank
from cdlang.learning.cycles import condition

WRITTEN = Variable("o")
AT_END = IsKind(WRITTEN, "last")
NEXT_WRITTEN = Move(WRITTEN, 1)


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
        self, writer: Writer, at: Variable, inside: Sequence[Statement], moves: Sequence[Statement]
    ) -> list[Statement]:
        """Takes `at` to the word to be written next. `inside` fails once it has left the run."""
        return [Loop((*inside, Until(AT_END), *moves, NEXT_WRITTEN))]

    def give(self, writer: Writer, at: Variable) -> tuple[list[Statement], Operand]:
        return [], at


@dataclass(frozen=True, slots=True)
class _Matching(Treatment):
    word: int
    """A word or a kind, as an item of the bank."""

    @property
    def items(self) -> tuple[int, ...]:
        return (self.word,)

    def matches(self, bank: Bank, row: int, word: str) -> bool:
        number, wanted = bank.table.ids[word], bank.vectors[self.word, row]
        return bool(wanted == (number if wanted > 0 else bank.table.kinds[number]))


@dataclass(frozen=True, slots=True)
class Sift(_Matching):
    """Keeps the words that match, or those that do not."""

    keep: bool
    closes = True

    def apply(self, bank: Bank, row: int, words: Words) -> Words:
        return tuple(word for word in words if self.matches(bank, row, word) == self.keep)

    def walk(
        self, writer: Writer, at: Variable, inside: Sequence[Statement], moves: Sequence[Statement]
    ) -> list[Statement]:
        kept = condition(at, writer.comparand(self.word), negated=not self.keep)
        return Treatment.walk(self, writer, at, [Loop((*inside, Until(kept), *moves))], moves)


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
        self, writer: Writer, at: Variable, inside: Sequence[Statement], moves: Sequence[Statement]
    ) -> list[Statement]:
        return Treatment.walk(
            self, writer, at, inside, [*moves, *(*inside, *moves) * (self.period - 1)]
        )


@dataclass(frozen=True, slots=True)
class Squeeze(Treatment):
    """Keeps one word of each run of equal ones."""

    closes = True

    def apply(self, bank: Bank, row: int, words: Words) -> Words:
        return tuple(word for word, _ in groupby(words))

    def walk(
        self, writer: Writer, at: Variable, inside: Sequence[Statement], moves: Sequence[Statement]
    ) -> list[Statement]:
        skip = Loop((*moves, *inside, Until(Compare(at, WRITTEN, negated=True))))
        return [Loop((*inside, Until(AT_END), NEXT_WRITTEN, skip))]


@dataclass(frozen=True, slots=True)
class Interleave(Treatment):
    """Follows each word with a constant, or else with itself."""

    constant: str | None
    after_last: bool
    second: bool = False
    closes = True

    def apply(self, bank: Bank, row: int, words: Words) -> Words:
        doubled = tuple(each for word in words for each in (word, self.constant or word))
        return doubled if self.after_last else doubled[:-1]

    def variants(self) -> Sequence[Treatment]:
        return [self, replace(self, second=True)]

    def walk(
        self, writer: Writer, at: Variable, inside: Sequence[Statement], moves: Sequence[Statement]
    ) -> list[Statement]:
        cycle = Treatment.walk(self, writer, at, inside, [*moves, NEXT_WRITTEN])
        if not self.second:
            return cycle
        return [NEXT_WRITTEN, *cycle, *(() if self.after_last else (*moves, *inside))]

    def give(self, writer: Writer, at: Variable) -> tuple[list[Statement], Operand]:
        return [], Constant(self.constant) if self.second and self.constant else at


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
    yield Interleave(None, True), costs.cd
    for constant, after_last in product(constants, (False, True)):
        yield Interleave(constant, after_last), costs.cd + costs.constant_answer
    for word in words:
        test = costs.test + int(bank.costs(word))
        yield Sift(word, keep=False), test + costs.move
        yield Sift(word, keep=True), test + costs.move + costs.skipping
        yield from ((Swap(word, constant), test + costs.test) for constant in constants)
    for keys, values, offset in product(memories, memories, range(-2, 3)):
        if (keys == values) != (offset == 0):
            yield Translate(keys, values, offset), costs.cd + costs.assign * abs(offset)
