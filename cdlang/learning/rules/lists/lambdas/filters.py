"""Lambdas that test each item. Each deduction follows the quick test that it needs."""

import itertools
import math
from collections import Counter
from typing import Any

import numpy as np

from cdlang.learning.rules.lists.lambdas.formulas import Array
from cdlang.learning.rules.lists.lambdas.loop import Items, Loop, matching
from cdlang.learning.rules.lists.programs import (
    ITEM,
    NUMBER,
    chosen,
    constant,
    earliest_places,
    listed,
    priced,
)
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.operators import lists, loops, summaries


def is_subsequence(items: Items, wanted: Items) -> bool:
    return len(wanted) <= len(items) and earliest_places(items, wanted) is not None


def deduce_filter(loop: Loop) -> bool:
    """Of equal items it may be unclear which was kept. Those put no demand on the test."""
    if all(items == wanted for items, wanted in loop.pairs):
        return False
    kept, dropped = [], []
    for items, wanted in loop.pairs:
        first = earliest_places(items, wanted) or []
        last = earliest_places(items[::-1], wanted[::-1]) or []
        spans = [(x, len(items) - y) for x, y in zip(first, last[::-1], strict=True)]
        possible = {at for x, y in spans for at in range(x, y) if items[at] == items[x]}
        certain = {x for x, y in spans if y == x + 1}
        kept += [at in certain for at in range(len(items))]
        dropped += [at not in possible for at in range(len(items))]
    _offer_tests(loop, loops.filter_items, kept, dropped)
    if all(items[: len(wanted)] == wanted for items, wanted in loop.pairs):
        _while(loop, loops.take_while, [len(wanted) for _, wanted in loop.pairs])
    if all(items[len(items) - len(wanted) :] == wanted for items, wanted in loop.pairs):
        _while(loop, loops.drop_while, [len(x) - len(wanted) for x, wanted in loop.pairs])
    return True


def _while(loop: Loop, function: Function, passing: list[int]) -> None:
    stops = [(len(items), count) for (items, _), count in zip(loop.pairs, passing, strict=True)]
    passed = [at < stop for count, stop in stops for at in range(count)]
    _offer_tests(loop, function, passed, [at == stop for n, stop in stops for at in range(n)])


def _offer_tests(
    loop: Loop, function: Function, yes: list[bool], no: list[bool], outer: Function | None = None
) -> None:
    for test in loop.points.predicates.parting(np.array(yes), np.array(no), loop.room):
        loop.offer(loop.over(function, test), outer)


def is_padded(items: Items, wanted: Items) -> bool:
    return len(wanted) <= 2 * len(items) and is_subsequence(wanted, items)


def deduce_padding(loop: Loop) -> bool:
    """A copy or a constant beside each item that passes a test. The answers say how many do."""
    extras = [Counter(wanted) - Counter(items) for items, wanted in loop.pairs]
    if not (added := sum(extras, Counter[Any]())):
        return False
    predicates, own = loop.points.predicates, priced(ITEM)
    extra = constant(next(iter(added))) if len(added) == 1 else own
    for index in matching(loop.row_sums(predicates.truths), [each.total() for each in extras]):
        for pair in listed(own, extra), listed(extra, own):
            loop.offer(
                loop.over(loops.flat_map, chosen(predicates.program(index), pair, listed(own)))
            )
    return True


def are_positions(items: Items, wanted: Items) -> bool:
    return all(a < b for a, b in itertools.pairwise((0, *wanted, len(items) + 1)))


def deduce_positions(loop: Loop) -> bool:
    named = [at + 1 in wanted for items, wanted in loop.pairs for at in range(len(items))]
    _offer_tests(loop, loops.positions_where, named, [not each for each in named])
    return True


def is_an_item(items: Items, wanted: Any) -> bool:
    return wanted in items


def deduce_pick(loop: Loop) -> bool:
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


def is_anything(items: Items, wanted: Any) -> bool:
    return True


def deduce_total(loop: Loop) -> bool:
    """The count, sum or product of the items that pass a test, or the sum of a formula."""
    formulas, predicates, wanted = loop.points.formulas, loop.points.predicates, loop.goal.values
    for index in matching(loop.row_sums(formulas.values), wanted):
        loop.offer(loop.over(loops.map_items, formulas.program(index)), summaries.sum_items)
    positions = np.array([at + 1 for items, _ in loop.pairs for at in range(len(items))])
    for index in matching(loop.row_sums(predicates.truths * positions), wanted):
        loop.offer(loop.over(loops.positions_where, predicates.program(index)), summaries.sum_items)
    totals: dict[Function, Array] = {lists.list_length: loop.row_sums(predicates.truths)}
    if loop.item == NUMBER:
        items = np.array([each for items, _ in loop.pairs for each in items], float)
        totals[summaries.sum_items] = loop.row_sums(predicates.truths * items)
        sizes = loop.row_sums(predicates.truths * np.log(np.abs(items) + math.ulp(0)))
        totals[summaries.multiply_items] = np.exp(sizes.clip(max=100))
    for total, values in totals.items():
        for index in matching(values, wanted):
            loop.offer(loop.over(loops.filter_items, predicates.program(index)), total)
    return True
