"""Deduces the lambda of `map`, `filter` and their like, from a list in the bank and the goal."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cdlang.learning.rules.lists.lambdas import filters, maps
from cdlang.learning.rules.lists.lambdas.loop import SMALLEST_SIZE, Items, Loop
from cdlang.learning.rules.lists.programs import (
    FORMULAS_PER_BREADTH,
    NUMBER,
    NUMBERS,
    TEXT,
    Best,
    Goal,
    Kind,
    item_kind,
    list_kind,
)
lazy from cdlang.learning.rules.lists.deduction.solver import Solver

CHEAPEST_LOOP = 20
"""A loop with the simplest lambda that the bank does not hold."""
BREADTH_PER_SOURCE = 100


class Method(NamedTuple):
    fits: Callable[[Items, Any], bool]
    """A quick test of a source's value and the wanted value, on one row."""
    deduce: Callable[[Loop], bool]
    """Offers what it finds, and says whether it did any work."""
    share: float
    """Of the breadth."""
    from_any_items: bool = False
    """Whether it gives numbers from texts too. Otherwise the kind of item stays the same."""


PICK = Method(filters.is_an_item, filters.deduce_pick, 0.1)
FOR_ANY_LIST = [
    Method(filters.is_subsequence, filters.deduce_filter, 1),
    Method(maps.is_permutation, maps.deduce_sort_key, 0.1),
    Method(maps.is_empty_if_source_is, maps.deduce_expansion, 0.1),
    Method(filters.is_padded, filters.deduce_padding, 0.1),
]
METHODS: dict[Kind, list[Method]] = {
    NUMBER: [Method(filters.is_anything, filters.deduce_total, 1, True), PICK],
    TEXT: [PICK],
    NUMBERS: [
        Method(maps.is_multiple, maps.deduce_map, 1, True),
        Method(maps.is_sorted_or_distinct, maps.deduce_tidied_map, 0.1, True),
        *FOR_ANY_LIST,
        Method(filters.are_positions, filters.deduce_positions, 0.2, True),
    ],
    list_kind(TEXT): FOR_ANY_LIST,
}


def deduce_lambda(solver: Solver, goal: Goal, breadth: int, best: Best) -> None:
    own = item_kind(goal.kind) or goal.kind
    for method in METHODS.get(goal.kind, ()):
        for item in (NUMBER, TEXT) if method.from_any_items else (own,):
            _try_sources(solver, goal, method, item, breadth, best)


def _try_sources(
    solver: Solver, goal: Goal, method: Method, item: Kind, breadth: int, best: Best
) -> None:
    """Cheap sources get many formulas, and later ones fewer."""
    pairs = sorted(goal.pairs, key=lambda pair: -len(pair[1]) if item_kind(goal.kind) else 0)
    turn, sources = 0, solver.bank.shelves[list_kind(item)].terms[: int(breadth * method.share)]
    solver.bank.work.spend(len(sources) * solver.bank.weight)
    for source in sources:
        if turn * BREADTH_PER_SOURCE > breadth * method.share:
            return
        values = source.values
        if (
            source.cost + CHEAPEST_LOOP < best.bound
            and all(values[row] is not None and method.fits(values[row], x) for row, x in pairs)
            and sum(len(values[row]) for row in goal.rows) > 1
        ):
            size = max(SMALLEST_SIZE, FORMULAS_PER_BREADTH * breadth // (turn + 1) ** 2)
            turn += method.deduce(Loop(solver, source, item, goal, size, best))
