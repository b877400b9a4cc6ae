"""A list from the bank beside the goal: what each deduction of a lambda starts from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from cdlang.learning.rules.lists.bank import Term
from cdlang.learning.rules.lists.lambdas.formulas import Array
from cdlang.learning.rules.lists.lambdas.points import Points
from cdlang.learning.rules.lists.programs import (
    POSITION,
    Best,
    Goal,
    Kind,
    Program,
    applied,
    for_item,
)
from cdlang.models.rules.declaration import DECLARED, Function
from cdlang.models.rules.expressions import Expression, Lambda
from cdlang.models.rules.operators import loops
from cdlang.support.matrices import product

if TYPE_CHECKING:
    from cdlang.learning.rules.lists.deduction.solver import Solver

Items = tuple[Any, ...]
WITH_POSITION: dict[Function, Function] = {
    loops.map_items: loops.map_with_position,
    loops.filter_items: loops.filter_with_position,
    loops.flat_map: loops.flat_map_with_position,
}
SMALLEST_SIZE = 250
"""The fewest formulas that are built for a list."""


@dataclass
class Loop:
    """A source list and the goal, side by side."""

    solver: Solver
    source: Term
    item: Kind
    goal: Goal
    size: int
    best: Best

    @cached_property
    def pairs(self) -> list[tuple[Items, Any]]:
        return [(self.source.values[row], wanted) for row, wanted in self.goal.pairs]

    @cached_property
    def points(self) -> Points:
        return self.solver.points(self.source, self.item, self.goal.rows, self.size)

    @property
    def room(self) -> int:
        return self.best.bound - self.source.cost - DECLARED[loops.map_items].cost

    def over(self, loop: Function, body: Program) -> Program | None:
        if not _uses_position(body.expression):
            return applied(loop, self.source.program, for_item(body))
        if loop in WITH_POSITION:
            return applied(WITH_POSITION[loop], self.source.program, for_item(body, True))
        return None

    def offer(self, program: Program | None, outer: Function | None = None) -> None:
        """What the arrays suggest is run before it is believed."""
        program = applied(outer, program) if program and outer else program
        if program and program.cost < self.best.bound and self.solver.meets(program, self.goal):
            self.best.offer(program)

    def row_sums(self, values: Array) -> Array:
        owners = np.repeat(np.eye(len(self.pairs)), [len(x) for x, _ in self.pairs], axis=0)
        self.solver.bank.work.spend(40 + values.size // 200)
        sums: Array = product(values, owners)
        return sums


def matching(values: Array, wanted: Any) -> Iterator[int]:
    """The first few rows that have the wanted values."""
    wanted = np.array(wanted, float)
    close = np.abs(values - wanted) <= 1e-7 * (1 + np.abs(wanted))
    yield from np.flatnonzero(close.all(axis=1))[:3]


def _uses_position(expression: Expression) -> bool:
    if isinstance(expression, Lambda):
        return False  # one that the bank built, which names its own parameters
    return expression == POSITION or any(map(_uses_position, expression.children))
