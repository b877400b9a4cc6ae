"""Deduces the lambda of `map`, `filter` and their like, from a list in the bank and the goal."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from cdlang.learning.rules.lists.bank import Term
from cdlang.learning.rules.lists.formulas import Array
from cdlang.learning.rules.lists.points import Points, row_starts
from cdlang.learning.rules.lists.programs import (
    FORMULAS_PER_BREADTH,
    ITEM,
    NUMBER,
    NUMBERS,
    POSITION,
    TEXT,
    Best,
    Goal,
    Kind,
    Program,
    applied,
    constant,
    earliest_places,
    for_item,
    item_kind,
    list_kind,
    listed,
    priced,
)
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.expressions import Expression, Lambda
from cdlang.models.rules.operators import lists, loops, summaries
from cdlang.models.rules.signs import negate

if TYPE_CHECKING:
    from cdlang.learning.rules.lists.deduction import Solver

Items = tuple[Any, ...]
WITH_POSITION: dict[Function, Function] = {
    loops.map_items: loops.map_with_position,
    loops.filter_items: loops.filter_with_position,
    loops.flat_map: loops.flat_map_with_position,
}
CHEAPEST_LOOP = 20
"""A loop with the simplest lambda that the bank does not hold."""
SMALLEST_SIZE = 250
BREADTH_PER_SOURCE = 100


@dataclass
class Loop:
    """A source list and the goal, side by side."""

    solver: "Solver"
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
        return self.best.bound - self.source.cost - 8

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
        sums: Array = values @ owners
        return sums


def deduce_lambda(solver: "Solver", goal: Goal, breadth: int, best: Best) -> None:
    """Cheap sources get many formulas, and later ones fewer."""
    key_row, key_value = max(
        goal.pairs, key=lambda pair: len(pair[1]) if item_kind(goal.kind) else 0
    )
    for fits, deduce, share in METHODS.get(goal.kind, ()):
        for item in (NUMBER, TEXT) if fits in ANY_ITEMS else (item_kind(goal.kind) or goal.kind,):
            turn, sources = 0, solver.bank.shelves[list_kind(item)].terms[: int(breadth * share)]
            solver.bank.work.spend(len(sources))
            for source in sources:
                items = source.values[key_row]
                if items is None or source.cost + CHEAPEST_LOOP >= best.bound:
                    continue
                if not fits(items, key_value):
                    continue
                size = max(SMALLEST_SIZE, FORMULAS_PER_BREADTH * breadth // (turn + 1) ** 2)
                loop = Loop(solver, source, item, goal, size, best)
                if all(x is not None and fits(x, y) for x, y in loop.pairs):
                    if sum(len(items) for items, _ in loop.pairs) > 1 and deduce(loop):
                        turn += 1
                    if turn * BREADTH_PER_SOURCE > breadth * share:
                        break


def _uses_position(expression: Expression) -> bool:
    if isinstance(expression, Lambda):
        return False  # one that the bank built, which names its own parameters
    return expression == POSITION or any(map(_uses_position, expression.children))


def _is_multiple(items: Items, wanted: Items) -> bool:
    return len(wanted) in (len(items), 2 * len(items), 3 * len(items))


def _map(loop: Loop) -> bool:
    """One item of the answer for each item of the source, or two, or three."""
    widths = {len(wanted) // len(items) for items, wanted in loop.pairs if items}
    if len(widths) != 1:
        return False
    wanted = np.array([each for _, items in loop.pairs for each in items], float)
    bodies = []
    for column in wanted.reshape(-1, widths.pop()).T:
        body = Best(loop.room)
        body.offer(loop.points.formulas.solve(column, body.bound))
        if loop.size > SMALLEST_SIZE:
            body.offer(loop.points.predicates.choosing(column, body.bound))
        if body.program is None:
            return True
        bodies.append(body.program)
    if len(bodies) == 1:
        loop.offer(loop.over(loops.map_items, bodies[0]))
    else:
        loop.offer(loop.over(loops.flat_map, listed(*bodies)))
    return True


def _is_summary(items: Items, wanted: Items) -> bool:
    in_order = len(wanted) == len(items) and list(wanted) == sorted(wanted)
    return in_order or (bool(items) <= len(wanted) == len(set(wanted)) <= len(items))


def _map_and_tidy(loop: Loop) -> bool:
    """A `map` whose order or repeats are then lost. It keeps its least and greatest items."""
    formulas, pairs = loop.points.formulas, [pair for pair in loop.pairs if pair[0]]
    starts = np.cumsum([0, *(len(items) for items, _ in pairs[:-1])])
    loop.solver.bank.work.spend(50 + formulas.values.size // 50)
    ends = [pick.reduceat(formulas.values, starts, axis=1) for pick in (np.minimum, np.maximum)]
    for index in _matching(np.hstack(ends), [pick(x) for pick in (min, max) for _, x in pairs]):
        if mapped := loop.over(loops.map_items, formulas.program(index)):
            loop.offer(mapped, summaries.sort_items)
            loop.offer(mapped, summaries.distinct)
            loop.offer(applied(summaries.distinct, mapped), summaries.sort_items)
    return True


def _is_subsequence(items: Items, wanted: Items) -> bool:
    return len(wanted) <= len(items) and earliest_places(items, wanted) is not None


def _filter(loop: Loop) -> bool:
    if all(items == wanted for items, wanted in loop.pairs):
        return False
    kept, dropped = [], []
    for items, wanted in loop.pairs:
        first, last = (
            earliest_places(items, wanted) or [],
            earliest_places(items[::-1], wanted[::-1]) or [],
        )
        spans = [(x, len(items) - y) for x, y in zip(first, last[::-1], strict=True)]
        possible = {at for x, y in spans for at in range(x, y) if items[at] == items[x]}
        certain = {x for x, y in spans if y == x + 1}
        kept += [at in certain for at in range(len(items))]
        dropped += [at not in possible for at in range(len(items))]
    _offer_tests(loop, loops.filter_items, kept, dropped)
    if all(items[: len(wanted)] == wanted for items, wanted in loop.pairs):
        _while(loop, loops.take_while, len)
    if all(items[len(items) - len(wanted) :] == wanted for items, wanted in loop.pairs):
        _while(loop, loops.drop_while, lambda wanted: -len(wanted))
    return True


def _while(loop: Loop, function: Function, length: Callable[[Items], int]) -> None:
    stops = [
        (len(items), length(wanted) + len(items) * (function is loops.drop_while))
        for items, wanted in loop.pairs
    ]
    passed = [at < stop for count, stop in stops for at in range(count)]
    _offer_tests(loop, function, passed, [at == stop for n, stop in stops for at in range(n)])


def _offer_tests(
    loop: Loop, function: Function, yes: list[bool], no: list[bool], outer: Function | None = None
) -> None:
    for test in loop.points.predicates.parting(np.array(yes), np.array(no), loop.room):
        loop.offer(loop.over(function, test), outer)


def _are_positions(items: Items, wanted: Items) -> bool:
    return all(a < b for a, b in itertools.pairwise((0, *wanted, len(items) + 1)))


def _positions(loop: Loop) -> bool:
    named = [at + 1 in wanted for items, wanted in loop.pairs for at in range(len(items))]
    _offer_tests(loop, loops.positions_where, named, [not each for each in named])
    return True


def _is_permutation(items: Items, wanted: Items) -> bool:
    return len(items) == len(wanted) and sorted(items) == sorted(wanted)


def _sort(loop: Loop) -> bool:
    """Neighbours in the answer need rising keys, or equal keys and their order in the source."""
    neighbours: list[tuple[int, int]] = []
    for start, (items, wanted) in zip(row_starts(loop.source, loop.goal.rows), loop.pairs):  # noqa: B905
        order = sorted(range(len(items)), key=items.__getitem__)
        places = dict(zip(sorted(range(len(items)), key=wanted.__getitem__), order, strict=True))
        neighbours += itertools.pairwise(start + places[at] for at in range(len(items)))
    if all(before < after for before, after in neighbours):
        return False
    before, after = np.array(neighbours).T
    formulas = loop.points.formulas
    loop.solver.bank.work.spend(50 + formulas.values.size // 100)
    rises = formulas.values[:, after] - formulas.values[:, before]
    ties = (rises == 0) & (before < after)
    for index in np.flatnonzero(((rises > 0) | ties).all(axis=1))[:3]:
        loop.offer(loop.over(loops.sort_by, formulas.program(index)))
    for index in np.flatnonzero(((rises < 0) | ties).all(axis=1))[:3]:
        loop.offer(loop.over(loops.sort_by, applied(negate, formulas.program(index))))
    return True


def _expand(loop: Loop) -> bool:
    """A list for each item. The answers' lengths give away the formula for how long each is."""
    if all(len(wanted) == len(items) for items, wanted in loop.pairs):
        return False
    formulas, whole, one = loop.points.formulas, loop.source.program, constant(1)
    for index in _matching(loop.row_sums(formulas.values), [len(x) for _, x in loop.pairs]):
        count = formulas.program(index)
        for body in (
            applied(lists.repeat_items, listed(priced(ITEM)), count),
            applied(lists.count_to, one, count),
            applied(lists.reverse_items, applied(lists.count_to, one, count)),
            applied(lists.take, whole, count),
            applied(lists.take_last, whole, count),
        ):
            loop.offer(loop.over(loops.flat_map, body))
    return True


def _any_source(items: Items, wanted: Items) -> bool:
    return bool(items) or not wanted


def _holds(items: Items, wanted: Any) -> bool:
    return wanted in items


def _pick(loop: Loop) -> bool:
    """The first, last, least or greatest of the items that pass a test."""
    cells = [(items, at, wanted) for items, wanted in loop.pairs for at in range(len(items))]
    picked = [items[at] == wanted for items, at, wanted in cells]
    passed_over: dict[Function, list[bool]] = {
        lists.first_item: [wanted not in items[: at + 1] for items, at, wanted in cells],
        lists.last_item: [wanted not in items[at:] for items, at, wanted in cells],
        summaries.smallest: [items[at] < wanted for items, at, wanted in cells],
        summaries.largest: [items[at] > wanted for items, at, wanted in cells],
    }
    for pick, rejected in passed_over.items():
        _offer_tests(loop, loops.filter_items, picked, rejected, pick)
    return True


def _any_list(items: Items, wanted: Any) -> bool:
    return True


def _total(loop: Loop) -> bool:
    """The count, sum or product of the items that pass a test, or the sum of a formula."""
    formulas, predicates, wanted = loop.points.formulas, loop.points.predicates, loop.goal.values
    for index in _matching(loop.row_sums(formulas.values), wanted):
        loop.offer(loop.over(loops.map_items, formulas.program(index)), summaries.sum_items)
    totals: dict[Function, Array] = {lists.list_length: loop.row_sums(predicates.truths)}
    if loop.item == NUMBER:
        items = np.array([each for items, _ in loop.pairs for each in items], float)
        totals[summaries.sum_items] = loop.row_sums(predicates.truths * items)
        sizes = loop.row_sums(predicates.truths * np.log(np.abs(items) + math.ulp(0)))
        totals[summaries.multiply_items] = np.exp(sizes.clip(max=100))
    for total, values in totals.items():
        for index in _matching(values, wanted):
            loop.offer(loop.over(loops.filter_items, predicates.program(index)), total)
    return True


def _matching(values: Array, wanted: Any) -> Iterator[int]:
    wanted = np.array(wanted, float)
    close = np.abs(values - wanted) <= 1e-7 * (1 + np.abs(wanted))
    yield from np.flatnonzero(close.all(axis=1))[:3]


Method = tuple[Callable[[Items, Any], bool], Callable[[Loop], bool], float]
"""A quick test of one row; the deduction, which says if it did any work; its share of breadth."""
ON_ANY_LIST: list[Method] = [
    (_is_subsequence, _filter, 1),
    (_is_permutation, _sort, 0.1),
    (_any_source, _expand, 0.1),
]
METHODS: dict[Kind, list[Method]] = {
    NUMBER: [(_any_list, _total, 1), (_holds, _pick, 0.1)],
    TEXT: [(_holds, _pick, 0.1)],
    NUMBERS: [
        (_is_multiple, _map, 1),
        (_is_summary, _map_and_tidy, 0.1),
        *ON_ANY_LIST,
        (_are_positions, _positions, 0.2),
    ],
    list_kind(TEXT): ON_ANY_LIST,
}
ANY_ITEMS = (_any_list, _is_summary, _is_multiple, _are_positions)
"""These give numbers from a list of numbers or of texts. The others keep the kind of item."""
