"""Lambdas that give a number for each item. Each deduction follows the quick test that it needs."""

import itertools

import numpy as np

from cdlang.learning.rules.lists.lambdas.loop import SMALLEST_SIZE, Items, Loop, matching
from cdlang.learning.rules.lists.programs import (
    ITEM,
    Best,
    applied,
    constant,
    listed,
    priced,
)
from cdlang.models.rules.operators import lists, loops, summaries
from cdlang.models.rules.signs import negate


def is_multiple(items: Items, wanted: Items) -> bool:
    return len(wanted) in (len(items), 2 * len(items), 3 * len(items))


def deduce_map(loop: Loop) -> bool:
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


def is_sorted_or_distinct(items: Items, wanted: Items) -> bool:
    in_order = len(wanted) == len(items) and list(wanted) == sorted(wanted)
    return in_order or (bool(items) <= len(wanted) == len(set(wanted)) <= len(items))


def deduce_tidied_map(loop: Loop) -> bool:
    """A `map` whose order or repeats are then lost. It keeps its least and greatest items."""
    formulas, pairs = loop.points.formulas, [pair for pair in loop.pairs if pair[0]]
    starts = np.cumsum([0, *(len(items) for items, _ in pairs[:-1])])
    loop.solver.bank.work.spend(50 + formulas.values.size // 50)
    ends = [pick.reduceat(formulas.values, starts, axis=1) for pick in (np.minimum, np.maximum)]
    for index in matching(np.hstack(ends), [pick(x) for pick in (min, max) for _, x in pairs]):
        if mapped := loop.over(loops.map_items, formulas.program(index)):
            loop.offer(mapped, summaries.sort_items)
            loop.offer(mapped, summaries.distinct)
            loop.offer(applied(summaries.distinct, mapped), summaries.sort_items)
    return True


def is_permutation(items: Items, wanted: Items) -> bool:
    return len(items) == len(wanted) and sorted(items) == sorted(wanted)


def deduce_sort_key(loop: Loop) -> bool:
    """Neighbours in the answer need rising keys, or equal keys and their order in the source."""
    neighbours: list[tuple[int, int]] = []
    start = 0
    for items, wanted in loop.pairs:
        order = sorted(range(len(items)), key=items.__getitem__)
        places = dict(zip(sorted(range(len(items)), key=wanted.__getitem__), order, strict=True))
        neighbours += itertools.pairwise(start + places[at] for at in range(len(items)))
        start += len(items)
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


def is_empty_if_source_is(items: Items, wanted: Items) -> bool:
    return bool(items) or not wanted


def deduce_expansion(loop: Loop) -> bool:
    """A list for each item. The answers' lengths give away the formula for how long each is."""
    if all(len(wanted) == len(items) for items, wanted in loop.pairs):
        return False
    formulas, whole, one = loop.points.formulas, loop.source.program, constant(1)
    for index in matching(loop.row_sums(formulas.values), [len(x) for _, x in loop.pairs]):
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
