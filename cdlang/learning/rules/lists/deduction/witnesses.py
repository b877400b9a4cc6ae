"""For each operator, a witness: a function that says which arguments would give a value."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cdlang.learning.rules.lists.programs import (
    NUMBER,
    Kind,
)
from cdlang.learning.rules.lists.running import on_each
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.operators import lists, summaries

Items = tuple[Any, ...]
Arguments = Sequence[tuple[Any, ...]] | None
"""Each choice of arguments that works on one row, or None if too many do to list them."""
ITEM = "item"
"""As the kind of an argument: whatever the list holds."""


@dataclass(frozen=True)
class Edit:
    function: Function
    kinds: tuple[Kind, ...]
    witness: Callable[[Items, Any], Arguments]


def _positions(index: int, length: int) -> tuple[int, int]:
    return index + 1, index - length


def _both_positions(one: int, other: int, length: int) -> list[tuple[int, int]]:
    return list(itertools.product(_positions(one, length), _positions(other, length)))


def _same_start(first: Items, second: Items) -> int:
    for index, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return index
    return min(len(first), len(second))


def _gaps(longer: Items, shorter: Items) -> range:
    """Where one stretch can be cut from the longer list to leave the shorter."""
    latest = _same_start(longer, shorter)
    return range(len(shorter) - _same_start(longer[::-1], shorter[::-1]), latest + 1)


def _take(items: Items, wanted: Items) -> Arguments:
    return None if items == wanted else [(len(wanted),)] * (items[: len(wanted)] == wanted)


def _take_last(items: Items, wanted: Items) -> Arguments:
    return _take(items[::-1], wanted[::-1])


def _drop(items: Items, wanted: Items) -> Arguments:
    count = len(items) - len(wanted)
    return [(count,)] * (items[count:] == wanted) if wanted else None


def _drop_last(items: Items, wanted: Items) -> Arguments:
    return [(len(items) - len(wanted),)] * (items[: len(wanted)] == wanted) if wanted else None


def _slice(items: Items, wanted: Items) -> Arguments:
    if not wanted:
        return None
    size, length = len(wanted), len(items)
    starts = [at for at in range(length - size + 1) if items[at : at + size] == wanted]
    return [pair for at in starts for pair in _both_positions(at, at + size - 1, length)]


def _remove_slice(items: Items, wanted: Items) -> Arguments:
    size, length = len(items) - len(wanted), len(items)
    if size <= 0:
        return None if items == wanted else []
    return [x for at in _gaps(items, wanted) for x in _both_positions(at, at + size - 1, length)]


def _remove_at(items: Items, wanted: Items) -> Arguments:
    if len(items) != len(wanted) + 1:
        return []
    return [(x,) for at in _gaps(items, wanted) for x in _positions(at, len(items))]


def _insert(items: Items, wanted: Items) -> Arguments:
    if len(items) != len(wanted) - 1:
        return []
    return [(x, wanted[at]) for at in _gaps(wanted, items) for x in _positions(at, len(wanted))]


def _changes(items: Items, wanted: Items) -> list[int]:
    if len(items) != len(wanted):
        return []
    return [at for at, each in enumerate(items) if each != wanted[at]]


def _replace_at(items: Items, wanted: Items) -> Arguments:
    changes = _changes(items, wanted)
    if len(changes) != 1 and items != wanted:
        return []
    places = changes or range(len(items))
    return [(x, wanted[at]) for at in places for x in _positions(at, len(items))]


def _replace(items: Items, wanted: Items) -> Arguments:
    changes = {(items[at], wanted[at]) for at in _changes(items, wanted)}
    return None if items == wanted else list(changes) * (len(changes) == 1)


def _swap(items: Items, wanted: Items) -> Arguments:
    changes = _changes(items, wanted)
    if len(changes) != 2 or [items[at] for at in changes] != [wanted[at] for at in changes[::-1]]:
        return None if items == wanted else []
    pairs = _both_positions(changes[0], changes[1], len(items))
    return pairs + [pair[::-1] for pair in pairs]


def _rotate(items: Items, wanted: Items) -> Arguments:
    length = len(items)
    if length != len(wanted) or length < 2:
        return None if items == wanted else []
    turns = [at for at in range(length) if items[at:] + items[:at] == wanted]
    return [(count,) for at in turns for count in range(at - 2 * length, 100, length)]


def _repeat(items: Items, wanted: Items) -> Arguments:
    if not items:
        return [] if wanted else None
    times = len(wanted) // len(items)
    return [(times,)] * (items * times == wanted)


def _without(items: Items, wanted: Items) -> Arguments:
    if len(items) <= len(wanted):
        return None if items == wanted else []
    gone = items[_same_start(items, wanted)]
    return [(gone,)] * (lists.without_item(items, gone) == wanted)


def _without_first(items: Items, wanted: Items) -> Arguments:
    if len(items) != len(wanted) + 1:
        return None if items == wanted else []
    return [(items[at],) for at in _gaps(items, wanted) if items.index(items[at]) == at]


def _item(items: Items, wanted: Any) -> Arguments:
    places = [at for at, each in enumerate(items) if each == wanted]
    return [(x,) for at in places for x in _positions(at, len(items))]


def _count(items: Items, wanted: Any) -> Arguments:
    return [(each,) for each in set(items) if items.count(each) == wanted] if wanted else None


def _position(items: Items, wanted: Any) -> Arguments:
    inside = isinstance(wanted, int) and 0 < wanted <= len(items)
    return [(items[wanted - 1],)] if inside else []


def _alone(function: Function) -> Edit:
    """An operator with no argument but the list: running it is its witness."""
    return Edit(function, (), lambda items, x: [()] * (on_each(function, [items]) == (x,)))


LIST_EDITS = (
    Edit(lists.take, (NUMBER,), _take),
    Edit(lists.drop, (NUMBER,), _drop),
    Edit(lists.take_last, (NUMBER,), _take_last),
    Edit(lists.drop_last, (NUMBER,), _drop_last),
    Edit(lists.slice_items, (NUMBER, NUMBER), _slice),
    Edit(lists.remove_at, (NUMBER,), _remove_at),
    Edit(lists.remove_slice, (NUMBER, NUMBER), _remove_slice),
    Edit(lists.insert_item, (NUMBER, ITEM), _insert),
    Edit(lists.replace_at, (NUMBER, ITEM), _replace_at),
    Edit(lists.replace_items, (ITEM, ITEM), _replace),
    Edit(lists.swap_items, (NUMBER, NUMBER), _swap),
    Edit(lists.rotate, (NUMBER,), _rotate),
    Edit(lists.repeat_items, (NUMBER,), _repeat),
    Edit(lists.without_item, (ITEM,), _without),
    Edit(lists.without_first_item, (ITEM,), _without_first),
    _alone(summaries.sort_items),
    _alone(summaries.distinct),
)
PICKS = (
    Edit(lists.item, (NUMBER,), _item),
    *map(_alone, (lists.first_item, lists.last_item, summaries.smallest, summaries.largest)),
)
TOTALS = (_alone(summaries.sum_items), _alone(summaries.multiply_items))
MEASURES = (
    _alone(lists.list_length),
    Edit(summaries.count_item, (ITEM,), _count),
    Edit(summaries.position_of_item, (ITEM,), _position),
)
