"""Top-down search: finds a program for a goal in the bank, or splits the goal into easier ones."""

import itertools
from collections.abc import Mapping, Sequence
from operator import itemgetter

from cdlang.learning.rules.lists.bank import Bank, Term
from cdlang.learning.rules.lists.deduction.concatenation import deduce_concatenation
from cdlang.learning.rules.lists.deduction.edits import deduce_edit
from cdlang.learning.rules.lists.deduction.rounding import deduce_rounding
from cdlang.learning.rules.lists.programs import (
    DATE,
    FORMULAS_PER_BREADTH,
    NUMBER,
    NUMBERS,
    Best,
    Goal,
    Kind,
    Program,
    applied,
    constant,
    item_kind,
    listed,
)
from cdlang.learning.rules.lists.running import Column, value_or_none
from cdlang.models.rules.declaration import DECLARED, Function
from cdlang.models.rules.operators import lists, summaries
from cdlang.models.rules.values import Number
lazy from cdlang.learning.rules.lists.lambdas.methods import deduce_lambda
lazy from cdlang.learning.rules.lists.lambdas.points import Points, at_items, at_rows, conditions_on
lazy from cdlang.learning.rules.lists.lambdas.predicates import Predicates

LEAST_FOR_LAMBDAS = 60
"""The least breadth at which lambdas are deduced. The first round stays below it, and so the
easiest jobs never import numpy."""
LEAST_FOR_SUBGOALS = 12
LONGEST_STRIDE = 20
COINCIDENCE = 20
"""More for a constant when there are only one or two rows, on which anything is constant."""


class Solver:
    """`breadth` is how many terms a deduction may look at. Subgoals get a part of it."""

    def __init__(
        self, bank: Bank, inputs: Mapping[str, Column], fractions: bool, step: Number | None
    ) -> None:
        self.bank = bank
        self.fractions = fractions
        self.step = step
        """The answer is a number that may have been rounded to this."""
        self._scopes = [
            {name: values[row] for name, values in inputs.items()} for row in range(bank.row_count)
        ]
        self._solved: dict[tuple[Goal, bool], tuple[int, int, Program | None]] = {}
        self._points: dict[tuple[Term | None, tuple[int, ...]], Points] = {}

    def solve(self, goal: Goal, bound: int, breadth: int, pieces: bool = True) -> Program | None:
        """The cheapest program that is found for the goal, if it costs less than the bound."""
        tried_breadth, tried_bound, found = self._solved.get((goal, pieces), (-1, 0, None))
        if breadth > tried_breadth or (found is None and bound > tried_bound):
            best = Best(bound)
            self._deduce(goal, breadth, pieces, best)
            found = best.program
            self._solved[goal, pieces] = breadth, bound, found
        return found if found and found.cost < bound else None

    def solve_whole(self, goal: Goal, bound: int, breadth: int) -> Program | None:
        """As `solve`, but not as a concatenation."""
        return self.solve(goal, bound, breadth, pieces=False)

    def solve_number(self, goal: Goal, bound: int, breadth: int) -> Program | None:
        """By arithmetic on the numbers of the bank."""
        points = self.points(None, NUMBER, goal.rows, FORMULAS_PER_BREADTH * breadth)
        return points.formulas.solve(goal.values, bound)

    def _deduce(self, goal: Goal, breadth: int, pieces: bool, best: Best) -> None:
        self.bank.work.spend(25 * self.bank.weight)
        if len(set(goal.values)) == 1 and goal.kind != DATE:
            same = constant(goal.values[0])
            best.offer(same._replace(cost=same.cost + COINCIDENCE * (self.bank.row_count < 3)))
        if term := self.bank.find(goal):
            best.offer(term.program)
        item = item_kind(goal.kind)
        if item and all(len(value) == 1 for value in goal.values):
            only = self.solve(goal.changed(lambda value: value[0], item), best.bound, breadth)
            best.offer(only and listed(only))
            breadth //= 8
        deduce_edit(self, goal, breadth, best)
        if goal.kind == NUMBER and self.step:
            deduce_rounding(self.bank, goal, self.step, breadth, best)
        if breadth >= LEAST_FOR_LAMBDAS:
            if goal.kind == NUMBER:
                best.offer(self.solve_number(goal, best.bound, breadth))
            deduce_lambda(self, goal, breadth, best)
        if item and breadth >= LEAST_FOR_SUBGOALS and max(map(len, goal.values)) > 1:
            if pieces:
                deduce_concatenation(self, goal, breadth, best)
            self._deduce_inverses(goal, breadth, best)

    def _deduce_inverses(self, goal: Goal, breadth: int, best: Best) -> None:
        """Operators whose arguments follow from their result."""
        self._invert(lists.reverse_items, [goal.changed(lists.reverse_items)], breadth // 4, best)
        turns = [goal.changed(itemgetter(slice(at, None, 2))) for at in (0, 1)]
        self._invert(lists.interleave, turns, breadth // 4, best)
        if goal.kind == NUMBERS and all(x == summaries.sort_items(x) for x in goal.values):
            steps = goal.changed(lambda value: summaries.differences((0, *value)))
            self._invert(summaries.running_sum, [steps], breadth // 6, best)
        if goal.kind == NUMBERS:
            self._deduce_range(goal, breadth // 2, best)

    def _deduce_range(self, goal: Goal, breadth: int, best: Best) -> None:
        """Numbers at equal distances. With a stride, the range may end after the last of them."""
        strides = {each for value in goal.values for each in summaries.differences(value)}
        if (
            len(strides) != 1
            or not isinstance(stride := strides.pop(), int)
            or not 0 < stride <= LONGEST_STRIDE
        ):
            return
        filled = goal.on(row for row, value in goal.pairs if value)
        start = self.solve(filled.changed(lists.first_item, NUMBER), best.bound, breadth)
        allowed = [
            (row, [value[-1] + more for more in range(stride)]) for row, value in filled.pairs
        ]
        ends = [x.program for x in itertools.islice(self.bank.shelves[NUMBER].within(allowed), 3)]
        end = self.solve(filled.changed(lists.last_item, NUMBER), best.bound, breadth)
        for first, last in itertools.product(filter(None, [start]), filter(None, [*ends, end])):
            program = applied(lists.count_to, first, last)
            program = applied(lists.every, program, constant(stride)) if stride > 1 else program
            best.offer(program if self.meets(program, goal) else None)

    def _invert(self, function: Function, goals: Sequence[Goal], breadth: int, best: Best) -> None:
        room, parts = best.bound - DECLARED[function].cost, []
        for goal in goals:
            if (part := self.solve_whole(goal, room, breadth)) is None:
                return
            parts.append(part)
            room -= part.cost
        best.offer(applied(function, *parts))

    def points(self, source: Term | None, item: Kind, rows: Sequence[int], size: int) -> Points:
        """At the items of a source, or without one at the rows. They are kept for later."""
        rows = tuple([row for row in rows if source is None or source.values[row]])
        known = self._points.get((source, rows))
        if known is None or known.size < size:
            self._points[source, rows] = known = (
                at_items(self.bank, source, item, rows, size, self.fractions)
                if source
                else at_rows(self.bank, rows, size, self.fractions)
            )
        return known

    def conditions(self, rows: tuple[int, ...]) -> Predicates:
        return conditions_on(self.bank, rows)

    def values_of(self, program: Program, rows: Sequence[int]) -> Column:
        self.bank.work.spend(len(rows) * (10 + program.cost))
        return tuple([value_or_none(program.expression, self._scopes[row]) for row in rows])

    def meets(self, program: Program, goal: Goal) -> bool:
        return all(self.values_of(program, [row]) == (wanted,) for row, wanted in goal.pairs)
