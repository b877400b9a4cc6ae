"""Operators that apply a function, such as `x => x + 1`, to the items of a list."""

import itertools
from collections.abc import Callable

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.operators.lists import check_item_count
from cdlang.models.rules.operators.summaries import in_order
from cdlang.models.rules.values import Number, Undefined


@operator("map", cost=8)
def map_items[T, U](items: tuple[T, ...], change: Callable[[T], U]) -> tuple[U, ...]:
    """What the function gives for each item."""
    return tuple(map(change, items))


@operator("map", cost=10)
def map_with_position[T, U](
    items: tuple[T, ...], change: Callable[[T, Number], U]
) -> tuple[U, ...]:
    """What the function gives for each item and its position."""
    return tuple(map(change, items, itertools.count(1)))


@operator("flat_map", cost=12)
def flat_map[T, U](items: tuple[T, ...], change: Callable[[T], tuple[U, ...]]) -> tuple[U, ...]:
    """The lists that the function gives for each item, one after another."""
    found: list[U] = []
    for each in items:
        found += change(each)
        check_item_count(len(found))
    return tuple(found)


@operator("flat_map", cost=14)
def flat_map_with_position[T, U](
    items: tuple[T, ...], change: Callable[[T, Number], tuple[U, ...]]
) -> tuple[U, ...]:
    """The lists that the function gives for each item and its position, one after another."""
    return flat_map(tuple(zip(items, itertools.count(1))), lambda pair: change(*pair))


@operator("filter", cost=8)
def filter_items[T](items: tuple[T, ...], test: Callable[[T], bool]) -> tuple[T, ...]:
    """The items that pass a test."""
    return tuple(filter(test, items))


@operator("filter", cost=10)
def filter_with_position[T](
    items: tuple[T, ...], test: Callable[[T, Number], bool]
) -> tuple[T, ...]:
    """The items that pass a test of the item and its position."""
    return tuple(itertools.compress(items, map_with_position(items, test)))


@operator(cost=13)
def take_while[T](items: tuple[T, ...], test: Callable[[T], bool]) -> tuple[T, ...]:
    """The items before the first one that fails a test."""
    return tuple(itertools.takewhile(test, items))


@operator(cost=14)
def drop_while[T](items: tuple[T, ...], test: Callable[[T], bool]) -> tuple[T, ...]:
    """The items from the first one that fails a test."""
    return tuple(itertools.dropwhile(test, items))


@operator(cost=14)
def positions_where[T](items: tuple[T, ...], test: Callable[[T], bool]) -> tuple[Number, ...]:
    """The positions of the items that pass a test."""
    return tuple(itertools.compress(itertools.count(1), map(test, items)))


@operator(cost=13)
def sort_by[T, U](items: tuple[T, ...], key: Callable[[T], U]) -> tuple[T, ...]:
    """In the order of what the function gives. Items that tie keep their order."""
    return in_order(items, key)


@operator(cost=14)
def group_by[T, U](items: tuple[T, ...], key: Callable[[T], U]) -> tuple[tuple[T, ...], ...]:
    """A list of items for each value that the function gives, in order of first appearance."""
    groups: dict[U, list[T]] = {}
    for each in items:
        groups.setdefault(key(each), []).append(each)
    return tuple(map(tuple, groups.values()))


@operator(cost=10)
def running[T](items: tuple[T, ...], combine: Callable[[T, T], T]) -> tuple[T, ...]:
    """The first item, then each result combined with the next item: `(a, b) => a.max(b)`."""
    return tuple(itertools.accumulate(items, combine))


@operator(cost=12)
def neighbours[T, U](items: tuple[T, ...], combine: Callable[[T, T], U]) -> tuple[U, ...]:
    """What the function gives for each item and the next. It is one item shorter."""
    return tuple(map(combine, items, items[1:]))


@operator("zip", cost=12)
def zip_items[T, U, V](
    first: tuple[T, ...], second: tuple[U, ...], combine: Callable[[T, U], V]
) -> tuple[V, ...]:
    """What the function gives for the two items at each position of two lists."""
    if len(first) != len(second):
        raise Undefined("the lists differ in length")
    return tuple(map(combine, first, second))
