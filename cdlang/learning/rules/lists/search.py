"""Rounds of growing effort: enlarge the bank, deduce from it, and stop when more will not pay."""

from cdlang.learning.rules.costs import literal_cost
from cdlang.learning.rules.lists.branches import Branches
from cdlang.learning.rules.lists.deduction.solver import Solver
from cdlang.learning.rules.lists.programs import Best, Goal, Program
from cdlang.models.rules.expressions import ListOf, Literal

FIRST_BANK = 270
GROWTH = 3
LARGEST_BANK = 200_000
"""Programs tried on short lists, at any effort. It keeps the search well under a gigabyte."""
BANK_PER_BREADTH = 12
"""At about this ratio, enumeration and deduction take the same time."""
REACH = 12
"""Deduction finds nearly every program that costs up to this much more than the bank's rank."""
TRUSTED = 22
TRUST_PER_ROUND = 15
"""A program ends the search once it has stood for so many rounds that its cost is trusted. The
dearer it is, the likelier that it fits by chance and that a simpler one is still to come."""
LEAST_ROWS_FOR_SLIP = 4
CHOICE_OF_SLIP = 10
"""Any of the rows may be called the slip, which makes a chance fit likelier."""
SLIP = 40
"""A program with one wrong row ends the search like a right one that costs this much more."""


class Search:
    """Its results can be read at any time, so it can be cut off anywhere."""

    def __init__(self, solver: Solver, goal: Goal, bound: int, believable: int) -> None:
        self.solver = solver
        self.best = Best(min(bound, believable))
        self.branches = Branches(solver, goal)
        self._rows = len(goal.rows)
        self._believable_but_one = believable * (1 - 1 / self._rows) - CHOICE_OF_SLIP

    def run(self) -> None:
        bank, size, stood, record = self.solver.bank, FIRST_BANK, 0, None
        while size <= max(FIRST_BANK * GROWTH, LARGEST_BANK // bank.weight):
            bank.grow(size, self.best.bound)
            self._deduce(size // BANK_PER_BREADTH)
            doubts = [_doubt(self.best.program)] if self.best.program else []
            doubts += [_doubt(self.all_but_one) + SLIP] if self.all_but_one else []
            doubt = min(doubts, default=None)
            stood, record = stood + 1 if doubt == record else 0, doubt
            if doubt is not None and doubt <= TRUSTED + TRUST_PER_ROUND * stood:
                return
            if bank.rank + REACH >= self.best.bound and size > FIRST_BANK:
                return
            size *= GROWTH

    def _deduce(self, breadth: int) -> None:
        self.branches.solve_all(self.best.bound, breadth)
        self.best.offer(self.branches.right_on(self._rows))
        found = self.best.program
        if self._rows >= LEAST_ROWS_FOR_SLIP and (not found or _doubt(found) > TRUSTED + SLIP):
            self.branches.solve_parts(self.best.bound, breadth)
            self.best.offer(self.branches.right_on(self._rows))
        self.best.offer(self.branches.joined(self.best.bound, breadth))

    @property
    def all_but_one(self) -> Program | None:
        """A program that is wrong on one row and cheaper than any that is right on all."""
        found = self.branches.right_on(self._rows - 1)
        cheaper = found and found.cost < min(self.best.bound, self._believable_but_one)
        return found if cheaper and self._rows >= LEAST_ROWS_FOR_SLIP else None


def _doubt(program: Program) -> int:
    """Its cost, but for constant lists: those are read off the answers, and not searched for."""
    read_off = 0
    for part in program.expression.walk():
        match part:
            case Literal(tuple(items)):
                read_off += literal_cost(items[1:])
            case ListOf(parts):
                read_off += sum(literal_cost(x.value) for x in parts[1:] if isinstance(x, Literal))
    return program.cost - read_off
