"""Answers of many words as a row of parts, and the CDs that write them a word a round.

The CD of a part walks a variable `o` over the answer so far, past the earlier parts. If the answer
stops inside its own part, it gives the next word. Otherwise it runs off `out` or fails a test.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cdlang.learning.assembly import Writer
from cdlang.learning.bank import NOTHING, Bank
from cdlang.learning.pieces import Span
from cdlang.learning.treatments import AT_END, NEXT_WRITTEN, WRITTEN, Treatment
from cdlang.models.cd.program import (
    CD,
    OUT,
    Assign,
    Boundary,
    Constant,
    End,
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
from cdlang.models.model import Case

UNROLLED = 4
"""Up to this many words are passed one statement each, which is no longer than a cycle."""


@dataclass(frozen=True, slots=True)
class Run:
    """Words from the pointer `start` on, as many as `measure` spans."""

    start: int
    step: Step | Literal[0]
    measure: Span
    own: bool
    """Whether `measure` spans these very words, so that one variable does for both."""
    treatment: Treatment | None = None

    @property
    def items(self) -> tuple[int, ...]:
        return self.start, *self.measure.items, *(self.treatment.items if self.treatment else ())


@dataclass(frozen=True, slots=True)
class Stretch:
    """A fixed number of words from the pointer `start` on. A CD counts them along a memory."""

    start: int
    step: Step | Literal[0]
    count: int

    @property
    def items(self) -> tuple[int, ...]:
        return (self.start,)


@dataclass(frozen=True, slots=True)
class Guarded:
    """A constant that is written only where a filter passes."""

    constant: Constant
    guard: int


Part = Constant | Guarded | int | Run | Stretch
"""A number is the word at a pointer."""


@dataclass(frozen=True, slots=True)
class Template:
    parts: tuple[Part, ...]
    lenient: bool
    """Whether the answer ends where a part is undefined, and not only after the last."""
    cost: int
    right: int
    """The rows whose answer it writes."""


@dataclass(frozen=True, slots=True)
class Branch:
    template: Template
    guard: int = NOTHING


def write_branches(bank: Bank, branches: Sequence[Branch]) -> tuple[Case, ...]:
    """A question takes the first branch whose guard it passes."""
    cases: list[Case] = []
    guards: tuple[CD, ...] = ()
    for branch in branches:
        template, guard = branch.template, branch.guard
        writers = [
            cd
            for index, part in enumerate(template.parts)
            for cd in _write_part(bank, guard, template.parts[:index], part)
        ]
        cases += (Case(cd, guards) for cd in writers)
        passed = _PartWriter(bank, guard, ()).finish(End())
        if template.lenient or not writers:
            cases.append(Case(passed, (*guards, *writers)))
        else:
            cases.append(
                Case(_PartWriter(bank, guard, template.parts).finish_at_end(End()), guards)
            )
        guards += (passed,)
    return tuple(cases)


def _write_part(bank: Bank, guard: int, earlier: Sequence[Part], part: Part) -> Iterator[CD]:
    if isinstance(part, Stretch):
        yield _PartWriter(bank, guard, earlier, part).finish_stretch(part)
    elif isinstance(part, Guarded):
        yield _PartWriter(bank, guard, earlier, part).finish_at_end(part.constant)
    elif not isinstance(part, Run):
        yield _PartWriter(bank, guard, earlier, part).finish_at_end(part)
    elif part.treatment:
        for variant in part.treatment.variants():
            yield _PartWriter(bank, guard, earlier, part).finish_run(part, variant)
    else:
        yield _PartWriter(bank, guard, earlier, part).finish_run(part, Treatment())


class _PartWriter(Writer):
    def __init__(
        self, bank: Bank, guard: int, earlier: Sequence[Part], own: Part | None = None
    ) -> None:
        guards = [guard, own.guard] if isinstance(own, Guarded) else [guard]
        roots = [item for run in earlier if isinstance(run, Run) for item in run.measure.items]
        roots += own.items if isinstance(own, Run | Stretch) else ()
        super().__init__(bank, guards + roots, held=[own] if isinstance(own, int) else [])
        for each in guards:
            if each != NOTHING:
                self.verdict(each)
        self._started = False
        for part in earlier:
            if isinstance(part, Run):
                self._pass_run(part.measure)
            elif isinstance(part, Stretch):
                self._pass_stretch(part.count)
            else:
                self._pass_word()

    def finish_at_end(self, answer: Constant | int | End) -> CD:
        self._start()
        self.body.append(Require(AT_END))
        return self.finish(self.at(answer) if isinstance(answer, int) else answer)

    def finish_run(self, run: Run, treatment: Treatment) -> CD:
        self._start()
        measure, answer = run.measure, list[Operand]()

        def follow(at: Variable, counter: Variable | None = None) -> list[Statement]:
            # A variable that is to stop at the end of its tape stops by falling off it.
            falls_off = (
                run.own
                and measure.stop == NOTHING
                and (measure.inclusive or measure.start != run.start)
            )
            ending = measure.ending(self, counter or at)
            inside = [] if falls_off else [Require(replace(ending, negated=not ending.negated))]
            moves = [Move(at, run.step)] if run.step else []
            moves += [Move(counter, measure.step)] if counter else []
            if measure.inclusive and inside:
                statements: list[Statement] = [Loop((Until(AT_END), *inside, *moves, NEXT_WRITTEN))]
            else:
                statements = treatment.walk(self, at, inside, moves)
            tests, word = treatment.give(self, at)
            answer.append(word)
            return statements + tests

        self.sweep([run.start] if run.own else [run.start, measure.start], follow)
        return self.finish(answer[0])

    def finish_stretch(self, stretch: Stretch) -> CD:
        self._start()
        counter, answer = self._counter(stretch.count), list[Operand]()

        def follow(at: Variable) -> list[Statement]:
            answer.append(at)
            moves = [Move(at, stretch.step)] if stretch.step else []
            return Treatment().walk(self, at, [], [*moves, Move(counter, 1)])

        self.sweep([stretch.start], follow)
        return self.finish(answer[0])

    def _counter(self, count: int) -> Variable:
        return self.in_memory(("|",) * count, f"tally_{count}")

    def _start(self, step: Literal[0, 1] = 0) -> None:
        if not self._started:
            self.body.append(Assign(WRITTEN, Boundary("S", OUT), step))
        self._started = True

    def _pass_word(self) -> None:
        if self._started:
            self.body.append(NEXT_WRITTEN)
        self._start(1)

    def _pass_stretch(self, count: int) -> None:
        if count <= UNROLLED:
            for _ in range(count):
                self._pass_word()
        else:
            self._start()
            counter = self._counter(count)
            self.body.append(Loop((NEXT_WRITTEN, Until(IsKind(counter, "last")), Move(counter, 1))))

    def _pass_run(self, measure: Span) -> None:
        def cycle(at: Variable) -> list[Statement]:
            test, move = Until(measure.ending(self, at)), Move(at, measure.step)
            return [
                Loop(
                    (NEXT_WRITTEN, test, move) if measure.inclusive else (test, move, NEXT_WRITTEN)
                )
            ]

        self._start()
        self.sweep([measure.start], cycle)
