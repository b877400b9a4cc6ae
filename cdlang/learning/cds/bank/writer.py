"""Writes items of the bank out as the statements of a CD."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import cast

from cdlang.learning.cds.bank import items as k
from cdlang.learning.cds.bank.bank import Bank, Recipe
from cdlang.learning.cds.bank.cycles import Movement, condition, write_cycle
from cdlang.models.cd.program import (
    CD,
    Assign,
    Boundary,
    End,
    Memory,
    Operand,
    Require,
    Statement,
    Step,
    Variable,
)
from cdlang.models.words import Kind, Words

POINTER_NAMES = "abcdefghijklmnpq"


@dataclass(slots=True)
class _Holder:
    """A variable, for as long as it holds one pointer."""

    variable: Variable
    moved_by: Statement | None = None


class MemoryNames:
    """The memories of one CD, named as they come into use."""

    def __init__(self) -> None:
        self._names: dict[Words, str] = {}

    @property
    def memories(self) -> tuple[Memory, ...]:
        return tuple(Memory(name, words) for words, name in self._names.items())

    def boundary(self, boundary: Boundary, memory: Words | None) -> Boundary:
        if memory is None:
            return boundary
        name = f"table{len(self._names) + 1}" if self._names else "table"
        return Boundary(boundary.side, self._names.setdefault(memory, name))


class Writer:
    """One CD in the making.

    A cycle moves its variables, so a pointer that is moved and also needed where it was has to be
    computed twice. `roots` are all the items that will be asked for, which tells which those are.
    """

    def __init__(self, bank: Bank, roots: Iterable[int]) -> None:
        self.bank = bank
        self.body: list[Statement] = []
        self._names = _names()
        self._memory_names = MemoryNames()
        self._holders: dict[Recipe, _Holder] = {}
        self._taken = set[Recipe]()
        self._carries: set[int] = set()
        for root in roots:
            self._survey(root)

    def finish(self, answer: Operand | End) -> CD:
        return CD("cd", tuple(self.body), answer, self._memory_names.memories)

    def word(self, item: int) -> Operand:
        return cast(Operand, self.comparand(item))

    def comparand(self, item: int) -> Operand | Kind:
        recipe = self.bank.recipe(item)
        if recipe.operation == k.SEED:
            return self.bank.tapes.comparand(int(self.bank.vectors[item, 0]))
        return self._holder(recipe.left).variable

    def new_variable(self) -> Variable:
        return Variable(next(self._names))

    def sweep(self, pointers: Sequence[int], write: Callable[..., list[Statement]]) -> None:
        """Adds what `write` makes of variables at `pointers`, which it is free to move."""
        holders = [self._take(pointer) for pointer in pointers]
        statements = write(*(holder.variable for holder in holders))
        # An equal statement may stand elsewhere, so the first is copied to be found by identity.
        self.body += (first := replace(statements[0]), *statements[1:])
        for holder in holders:
            holder.moved_by = first

    def verdict(self, item: int) -> Operand | None:
        """Writes a filter or an answer, and returns what it answers."""
        for carried in sorted(self._carries):  # their cycles also give what their drivers reach
            self._holder(carried)
        operation, left, right, _ = self.bank.recipe(item)
        if operation == k.GIVE:
            return self._holder(left).variable
        if operation == k.RESTRICT:
            self.verdict(right)
            return self.verdict(left)
        if operation == k.DEFINED:
            self._holder(left)
        elif operation == k.REQUIRE:
            holder = self._holder(self.bank.recipe(left).left)
            self._before_move(holder, Require(condition(holder.variable, self.comparand(right))))
        return None

    def _survey(self, item: int) -> None:
        operation, left, right, _ = self.bank.recipe(item)
        if operation == k.SEED:
            return
        if operation in (k.READ, k.GIVE):
            self._taken.add(self.bank.recipe(left))
        elif operation == k.CARRY:
            self._carries.add(item)
        elif operation == k.REQUIRE and self.bank.recipe(right).operation == k.SEED:
            left = self.bank.recipe(left).left  # a test against a constant can come before the move
        self._survey(left)
        self._survey(right)

    def _holder(self, pointer: int) -> _Holder:
        recipe = self.bank.recipe(pointer)
        if recipe not in self._holders:
            self._holders[recipe] = self._compute(recipe)
        return self._holders[recipe]

    def _take(self, pointer: int) -> _Holder:
        recipe = self.bank.recipe(pointer)
        if recipe in self._taken:
            return self._compute(recipe)
        self._taken.add(recipe)
        return self._holder(pointer)

    def _compute(self, recipe: Recipe) -> _Holder:
        form = self.bank.form(recipe.form)
        if recipe.operation == k.CYCLE:
            return self._cycle(recipe, None)
        if recipe.operation == k.CARRY:
            carried, cycle = self._take(recipe.left), self.bank.recipe(recipe.right)
            self._holders.setdefault(cycle, self._cycle(cycle, (form, carried)))
            return _Holder(carried.variable)
        step = cast(Step, form.step)
        if recipe.operation in (k.SEED, k.START):
            variable, start = self.new_variable(), self.bank.origins[recipe.left]
            boundary = self._memory_names.boundary(start.boundary, start.memory)
            self.body.append(Assign(variable, boundary, step if recipe.operation else 0))
        else:
            origin = self._holder(recipe.left)
            variable = self.new_variable()
            self._before_move(origin, Assign(variable, origin.variable, step))
        return _Holder(variable)

    def _cycle(self, recipe: Recipe, carried: tuple[Movement, _Holder] | None) -> _Holder:
        form = self.bank.form(recipe.form)
        moved = [self._take(recipe.left)]
        comparand: Operand | Kind
        if form.partner_step:
            moved.append(self._take(recipe.right))
            comparand = moved[1].variable
        else:
            comparand = self.comparand(recipe.right)
        passenger = None
        if carried:
            moved.append(carried[1])
            passenger = (carried[0], carried[1].variable)
        loop = write_cycle(self.bank.tapes.words, form, moved[0].variable, comparand, passenger)
        self.body.append(loop)
        for holder in moved:
            holder.moved_by = loop
        return _Holder(moved[0].variable)

    def _before_move(self, holder: _Holder, statement: Statement) -> None:
        """Adds a statement that reads `holder`, while its variable is still there."""
        moves = (at for at, each in enumerate(self.body) if each is holder.moved_by)
        self.body.insert(next(moves, len(self.body)), statement)


def _names() -> Iterator[str]:
    for round_ in count(1):
        yield from (letter + str(round_ if round_ > 1 else "") for letter in POINTER_NAMES)
