"""Writes a plan out as a deep CD."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cdlang.learning.cds.bank.bank import Bank
from cdlang.learning.cds.bank.items import NOTHING
from cdlang.learning.cds.bank.writer import Writer
from cdlang.learning.cds.recursion.spans import Span
from cdlang.learning.cds.recursion.subproblems import Solved
from cdlang.models.cd.program import (
    CD,
    Assign,
    Boundary,
    Compare,
    Constant,
    Loop,
    Move,
    Operand,
    Push,
    Require,
    Solve,
    Statement,
    Until,
    Variable,
)

Value = Solved | int | Constant


class Plan(NamedTuple):
    """Solve a subproblem, perhaps require its answer to equal something, and then answer."""

    solved: Solved
    equal_to: Value | None
    answer: Value
    right: int
    wrong: int


class DeepWriter:
    def __init__(self, bank: Bank, plan: Plan, guard: int) -> None:
        values = [each for each in (plan.solved, plan.equal_to, plan.answer) if each is not None]
        self.writer = Writer(bank, [guard, *(item for value in values for item in _items(value))])
        self.names = iter("rs")
        self.solved: dict[Solved, Variable] = {}
        if guard != NOTHING:
            self.writer.verdict(guard)
        first = self._solve(plan.solved)
        if plan.equal_to is not None:
            self.writer.body.append(Require(Compare(first, self._operand(plan.equal_to))))
        self.cd = self.writer.finish(self._operand(plan.answer))

    def _operand(self, value: Value) -> Operand:
        if isinstance(value, Solved):
            return self._solve(value)
        return value if isinstance(value, Constant) else self.writer.word(value)

    def _solve(self, solved: Solved) -> Variable:
        if solved not in self.solved:
            for piece in solved.queue:  # an inner subproblem needs the queue to itself
                if not isinstance(piece, Span):
                    self._operand(piece)
            for piece in solved.queue:
                if isinstance(piece, Span):
                    self._push_span(piece)
                else:
                    self.writer.body.append(Push(self._operand(piece)))
            self.solved[solved] = Variable(next(self.names))
            self.writer.body.append(Solve(self.solved[solved]))
        return self.solved[solved]

    def _push_span(self, span: Span) -> None:
        def cycle(at: Variable) -> list[Statement]:
            test, push = Until(span.ending(self.writer, at)), Push(at)
            return [
                Loop((*((push, test) if span.inclusive else (test, push)), Move(at, span.step)))
            ]

        self.writer.sweep([span.start], cycle)


def _items(value: Value | Span) -> Iterator[int]:
    if isinstance(value, Solved):
        for piece in value.queue:
            yield from _items(piece)
    elif isinstance(value, Span):
        yield from value.items
    elif isinstance(value, int):
        yield value


def ever_longer(cd: CD, most: int) -> Iterator[CD]:
    """The CD, then with more and more steps from `S`, which fall off a short question."""
    yield cd
    body, at, steps = list(cd.body), 0, 0
    last: Variable | Boundary = Boundary("S")
    for index, statement in enumerate(body):
        if isinstance(statement, Loop):
            break
        if isinstance(statement, Assign) and (statement.origin, statement.step) == (last, 1):
            last, at, steps = statement.target, index + 1, steps + 1
    for step in range(steps, most):
        probe = Variable(f"word{step + 1}")
        body.insert(at + step - steps, Assign(probe, last, 1))
        last = probe
        yield replace(cd, body=tuple(body))
