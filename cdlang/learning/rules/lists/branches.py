"""Programs that are right on some rows, and the conditions that join them into one."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from cdlang.learning.rules.costs import FORMS
from cdlang.learning.rules.lists.deduction.solver import LEAST_FOR_LAMBDAS, Solver
from cdlang.learning.rules.lists.programs import Best, Goal, Program, chosen
from cdlang.models.rules.expressions import Expression, Fallback, If

Rows = int
"""A set of rows, as bits."""
LEAST_ROWS = 2
"""For a branch of a condition. One row on its own is more likely a slip."""
DEAREST_LONE_FALLBACK = 12
DEAREST_FOR_PAIR = 80
"""Two rows bear out only a simple program."""
COST_OF_JOINING = 20
MOST_BRANCHES = 24
MOST_CONDITIONS = 300


class Branch(NamedTuple):
    program: Program
    right: Rows
    undefined: Rows


class Branches:
    def __init__(self, solver: Solver, goal: Goal) -> None:
        self.solver = solver
        self.goal = goal
        self.everything: Rows = (1 << len(goal.rows)) - 1
        self._empty: Rows = sum(1 << row for row in solver.bank.empty_rows)
        self._found: dict[tuple[Rows, Rows], Branch] = {}
        self._seen: set[Expression] = set()

    def add(self, program: Program | None) -> None:
        """Runs a program on all rows, and keeps the cheapest for each pattern of results."""
        if program is None or program.expression in self._seen:
            return
        self._seen.add(program.expression)
        values = self.solver.values_of(program, self.goal.rows)
        right = sum(1 << row for row, wanted in self.goal.pairs if values[row] == wanted)
        undefined = sum(1 << row for row, value in enumerate(values) if value is None)
        known = self._found.get((right, undefined))
        if known is None or program.cost < known.program.cost:
            self._found[right, undefined] = Branch(program, right, undefined)

    def right_on(self, least: int) -> Program | None:
        """The cheapest that is right on so many rows."""
        enough = [x.program for x in self._found.values() if x.right.bit_count() >= least]
        return min(enough, key=lambda program: program.cost, default=None)

    def solve(self, rows: Rows, bound: int, breadth: int) -> None:
        if rows:
            self.add(self.solver.solve(self.goal.on(_members(rows)), bound, breadth))

    def solve_all(self, bound: int, breadth: int) -> None:
        """An empty list often needs a case of its own, so the other rows come first."""
        self.solve(self.everything & ~self._empty, bound, breadth)
        if self._empty and self.right_on(len(self.goal.rows)) is None:
            self.solve(self._empty, bound, breadth // 8)
            self.solve(self.everything, bound, breadth // 4)

    def solve_parts(self, bound: int, breadth: int) -> None:
        """Each half, since one is free of any slip; some pairs; and what good branches leave."""
        rows = _members(self.everything & ~self._empty)
        for half in rows[::2], rows[1::2]:
            self.solve(sum(1 << row for row in half), bound, breadth // 4)
        pairs = sorted(itertools.combinations(rows, 2), key=lambda pair: pair[1] - pair[0])
        for one, other in pairs[: 6 + breadth // 20]:
            self.solve(
                1 << one | 1 << other,
                min(bound, DEAREST_FOR_PAIR),
                min(breadth // 20, LEAST_FOR_LAMBDAS - 1),
            )
        for branch in self._promising()[: 3 + breadth // 400]:
            self.solve(self.everything & ~branch.right, bound, breadth // 12)

    def _promising(self) -> list[Branch]:
        """Those that explain the most rows for their cost."""
        useful = [x for x in self._found.values() if 0 < x.right < self.everything]
        return sorted(
            useful, key=lambda x: (COST_OF_JOINING + x.program.cost) / x.right.bit_count()
        )

    def joined(self, bound: int, breadth: int) -> Program | None:
        """The cheapest way to cover all rows with up to three branches."""
        branches = self._promising()[:MOST_BRANCHES]
        covered = 0
        for branch in branches:
            covered |= branch.right
        if covered != self.everything:
            return None
        tests = list(self._conditions()) if breadth >= LEAST_FOR_LAMBDAS else []
        return _Joiner(self.solver, branches, tests).cover(self.everything, bound, 3)

    def _conditions(self) -> Iterator[tuple[Program, Rows, Rows]]:
        """Each with the rows on which it holds, and those on which it has a value."""
        for rows in {self.everything, self.everything & ~self._empty} - {0}:
            members = _members(rows)
            predicates = self.solver.conditions(tuple(members))
            for index, truths in enumerate(predicates.truths[:MOST_CONDITIONS].tolist()):
                holds = sum(1 << row for row in itertools.compress(members, truths))
                yield predicates.program(index), holds, rows


class _Joiner:
    def __init__(
        self, solver: Solver, branches: list[Branch], tests: list[tuple[Program, Rows, Rows]]
    ) -> None:
        self.work = solver.bank.work
        self.branches = sorted(branches, key=lambda branch: branch.program.cost)
        self.tests = sorted(tests, key=lambda test: test[0].cost)
        self.empty = sum(1 << row for row in solver.bank.empty_rows)
        self._alone: dict[Rows, Program | None] = {}

    def alone(self, rows: Rows) -> Program | None:
        if rows not in self._alone:
            enough = (x.program for x in self.branches if x.right & rows == rows)
            self._alone[rows] = next(enough, None)
        return self._alone[rows]

    def cover(self, rows: Rows, bound: int, most: int) -> Program | None:
        """With at most so many branches."""
        best = Best(bound)
        best.offer(self.alone(rows))
        if most > 1:
            self._with_fallback(rows, most, best)
            self._with_condition(rows, most, best)
        return best.program

    def _with_fallback(self, rows: Rows, most: int, best: Best) -> None:
        """`first else second`, where the first is right wherever it has a value."""
        for first in self.branches:
            rest, spent = rows & ~first.right, FORMS[Fallback] + first.program.cost
            if rest and rest != rows and not rest & ~first.undefined:
                bound = best.bound - spent
                if rest.bit_count() < LEAST_ROWS and rest != self.empty:
                    bound = min(bound, DEAREST_LONE_FALLBACK)
                if second := self.cover(rest, bound, most - 1):
                    both = Fallback(first.program.expression, second.expression)
                    best.offer(Program(spent + second.cost, both))
        if (rest := rows & ~self.empty) not in (0, rows) and (empty := self.alone(self.empty)):
            self._with_empty_apart(rest, empty, best)

    def _with_empty_apart(self, rest: Rows, empty: Program, best: Best) -> None:
        """A condition that has no value for an empty list leaves that row to `else`."""
        inner = Best(best.bound - FORMS[Fallback] - empty.cost)
        self._with_condition(rest, 2, inner, only_undefined=True)
        if inner.program:
            cost = FORMS[Fallback] + inner.program.cost + empty.cost
            best.offer(Program(cost, Fallback(inner.program.expression, empty.expression)))

    def _with_condition(
        self, rows: Rows, most: int, best: Best, only_undefined: bool = False
    ) -> None:
        for test, holds, defined in self.tests:
            if test.cost + FORMS[If] >= best.bound:
                return
            self.work.spend(1)
            yes, no = rows & holds, rows & ~holds
            if rows & ~defined or (only_undefined and defined != rows):
                continue
            if any(x.bit_count() < LEAST_ROWS and (not x or x != self.empty) for x in (yes, no)):
                continue
            if then := self.alone(yes):
                room = best.bound - FORMS[If] - test.cost - then.cost
                best.offer((other := self.alone(no)) and chosen(test, then, other))
                if most > 2 and (otherwise := self.cover(no, room, most - 1)):
                    best.offer(chosen(test, then, otherwise))


def _members(rows: Rows) -> list[int]:
    return [row for row in range(rows.bit_length()) if rows >> row & 1]
