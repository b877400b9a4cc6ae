"""Taking lists apart and putting them together. Positions count from 1, and from -1 at the end."""

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.operators.arithmetic import whole_number
from cdlang.models.rules.values import Number, Undefined

MOST_ITEMS = 1_000_000


def check_item_count(count: int) -> None:
    if count > MOST_ITEMS:
        raise Undefined("the list would have more than a million items")


def item_index(length: int, position: Number) -> int:
    """Python's index for a position."""
    if 0 < position <= length:
        return whole_number(position) - 1
    if -length <= position < 0:
        return whole_number(position) + length
    raise Undefined("the list has no such position")


def item_count(count: Number) -> int:
    if count < 0:
        raise Undefined("the count is negative")
    return whole_number(count)


def item_span(length: int, start: Number, end: Number) -> tuple[int, int]:
    low, high = item_index(length, start), item_index(length, end) + 1
    if high < low:
        raise Undefined("the end comes before the start")
    return low, high


@operator("length", cost=8)
def list_length[T](items: tuple[T, ...]) -> Number:
    """How many items it has."""
    return len(items)


@operator(cost=6)
def item[T](items: tuple[T, ...], position: Number) -> T:
    """The item at a position."""
    return items[item_index(len(items), position)]


@operator("first", cost=7)
def first_item[T](items: tuple[T, ...]) -> T:
    """The first item."""
    if not items:
        raise Undefined("the list is empty")
    return items[0]


@operator("last", cost=8)
def last_item[T](items: tuple[T, ...]) -> T:
    """The last item."""
    if not items:
        raise Undefined("the list is empty")
    return items[-1]


@operator(cost=8)
def take[T](items: tuple[T, ...], count: Number) -> tuple[T, ...]:
    """The first so many items, or all of them if there are fewer."""
    return items[: item_count(count)]


@operator(cost=8)
def drop[T](items: tuple[T, ...], count: Number) -> tuple[T, ...]:
    """The items that `take` leaves."""
    return items[item_count(count) :]


@operator(cost=10)
def take_last[T](items: tuple[T, ...], count: Number) -> tuple[T, ...]:
    """The last so many items, or all of them if there are fewer."""
    return items[max(0, len(items) - item_count(count)) :]


@operator(cost=9)
def drop_last[T](items: tuple[T, ...], count: Number) -> tuple[T, ...]:
    """The items that `take_last` leaves."""
    return items[: max(0, len(items) - item_count(count))]


@operator("slice", cost=14)
def slice_items[T](items: tuple[T, ...], start: Number, end: Number) -> tuple[T, ...]:
    """The items from one position to another, both included."""
    low, high = item_span(len(items), start, end)
    return items[low:high]


@operator(cost=14)
def every[T](items: tuple[T, ...], stride: Number) -> tuple[T, ...]:
    """The first item, and from there every second, every third, or as the stride says."""
    if stride < 1:
        raise Undefined("the stride is less than 1")
    return items[:: whole_number(stride)]


@operator("+", cost=8)
def chain_lists[T](first: tuple[T, ...], second: tuple[T, ...]) -> tuple[T, ...]:
    """One list, and then the other."""
    check_item_count(len(first) + len(second))
    return first + second


@operator("insert", cost=12)
def insert_item[T](items: tuple[T, ...], position: Number, new: T) -> tuple[T, ...]:
    """With a new item, which then stands at this position."""
    index = item_index(len(items) + 1, position)
    return (*items[:index], new, *items[index:])


@operator(cost=12)
def replace_at[T](items: tuple[T, ...], position: Number, new: T) -> tuple[T, ...]:
    """With a new item in place of the one at this position."""
    index = item_index(len(items), position)
    return (*items[:index], new, *items[index + 1 :])


@operator("replace", cost=15)
def replace_items[T](items: tuple[T, ...], old: T, new: T) -> tuple[T, ...]:
    """With the new item wherever the old one stood."""
    return tuple([new if each == old else each for each in items])


@operator(cost=12)
def remove_at[T](items: tuple[T, ...], position: Number) -> tuple[T, ...]:
    """Without the item at this position."""
    index = item_index(len(items), position)
    return items[:index] + items[index + 1 :]


@operator(cost=16)
def remove_slice[T](items: tuple[T, ...], start: Number, end: Number) -> tuple[T, ...]:
    """Without the items from one position to another, both included."""
    low, high = item_span(len(items), start, end)
    return items[:low] + items[high:]


@operator("without", cost=11)
def without_item[T](items: tuple[T, ...], unwanted: T) -> tuple[T, ...]:
    """Without this item, wherever it stands."""
    return tuple([each for each in items if each != unwanted])


@operator("without_first", cost=14)
def without_first_item[T](items: tuple[T, ...], unwanted: T) -> tuple[T, ...]:
    """Without this item where it first stands, if it stands anywhere."""
    return remove_at(items, items.index(unwanted) + 1) if unwanted in items else items


@operator("swap", cost=13)
def swap_items[T](items: tuple[T, ...], one: Number, other: Number) -> tuple[T, ...]:
    """With the items at two positions exchanged."""
    here, there = item_index(len(items), one), item_index(len(items), other)
    swapped = list(items)
    swapped[here], swapped[there] = items[there], items[here]
    return tuple(swapped)


@operator("reverse", cost=9)
def reverse_items[T](items: tuple[T, ...]) -> tuple[T, ...]:
    """From the last item to the first."""
    return items[::-1]


@operator(cost=14)
def rotate[T](items: tuple[T, ...], count: Number) -> tuple[T, ...]:
    """With so many items moved from the front to the back; the other way if it is negative."""
    index = whole_number(count) % max(1, len(items))
    return items[index:] + items[:index]


@operator("repeat", cost=12)
def repeat_items[T](items: tuple[T, ...], times: Number) -> tuple[T, ...]:
    """The whole list, so many times over."""
    count = item_count(times)
    check_item_count(len(items) * count)
    return items * count if items else ()


@operator(cost=14)
def interleave[T](first: tuple[T, ...], second: tuple[T, ...]) -> tuple[T, ...]:
    """An item from each list in turn, and then the rest of the longer one."""
    check_item_count(len(first) + len(second))
    turns = [each for pair in zip(first, second, strict=False) for each in pair]
    return (*turns, *first[len(second) :], *second[len(first) :])


@operator("to", cost=13)
def count_to(start: Number, end: Number) -> tuple[Number, ...]:
    """The whole numbers from one up to another, both included. None if the other is smaller."""
    first, last = whole_number(start), whole_number(end)
    check_item_count(last - first + 1)
    return tuple(range(first, last + 1))


@operator(cost=17)
def steps_to(start: Number, end: Number) -> tuple[Number, ...]:
    """The whole numbers from one to another, both included, counting up or down."""
    return count_to(start, end) or count_to(end, start)[::-1]
