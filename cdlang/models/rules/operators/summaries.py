"""Operators that look at all the items of a list: order, repeats, totals and groups."""

import itertools
import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from functools import reduce
from typing import Any

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.operators.arithmetic import add, divide, multiply, subtract
from cdlang.models.rules.operators.lists import check_item_count, first_item, item_count
from cdlang.models.rules.operators.numbers import plain_number, value_of, written_number
from cdlang.models.rules.values import Number, Undefined

MOST_CHARACTERS_JOINED = 100_000_000
LISTED_NUMBER = r"-?(?!0\d)\d++(?:\.\d++)?+"
NUMBER_LIST = re.compile(
    rf"\s*+[\[({{]?\s*+(?:{LISTED_NUMBER}(?:\s*+(?P<sign>[,;|]|(?<=\s))\s*+{LISTED_NUMBER}"
    rf"(?:\s*+(?P=sign)(?<!\d)\s*+{LISTED_NUMBER})*+)?+[,;]?)?+\s*+[\])}}]?\s*+"
)
"""Numbers with one kind of separator between them, perhaps in brackets. `007` is a code."""
SHORT_LIST = 32
MOST_TALLIES = 4
TALLIES: dict[int, tuple[object, Counter[Any], dict[Any, int]]] = {}
"""By the list's id. The list is kept too, so that no other can come to have that id."""


def in_order(items: tuple[Any, ...], key: Any = None) -> tuple[Any, ...]:
    try:
        return tuple(sorted(items, key=key))
    except TypeError:
        raise Undefined("these values have no order") from None


def extreme[T](pick: Callable[..., T], items: tuple[T, ...], key: Any = None) -> T:
    try:
        return pick(items, key=key) if items else first_item(items)
    except TypeError:
        raise Undefined("these values have no order") from None


def tally[T](items: tuple[T, ...]) -> tuple[Counter[T], dict[T, int]]:
    """How often each item occurs, and where first.

    It is remembered for a few lists, so that `xs.map(x => xs.count(x))` takes linear time.
    """
    if (known := TALLIES.get(id(items))) is None:
        if len(TALLIES) >= MOST_TALLIES:
            TALLIES.clear()
        firsts = dict(zip(reversed(items), range(len(items), 0, -1), strict=True))
        known = TALLIES[id(items)] = items, Counter(items), firsts
    return known[1:]


@operator("sort", cost=9)
def sort_items[T](items: tuple[T, ...]) -> tuple[T, ...]:
    """From the smallest item to the largest. In text, capitals come first."""
    return in_order(items)


@operator(cost=9)
def distinct[T](items: tuple[T, ...]) -> tuple[T, ...]:
    """Each item once, where it first stands."""
    return tuple(dict.fromkeys(items))


@operator("min", cost=9)
def smallest[T](items: tuple[T, ...]) -> T:
    """The smallest item."""
    return extreme(min, items)


@operator("max", cost=9)
def largest[T](items: tuple[T, ...]) -> T:
    """The largest item."""
    return extreme(max, items)


@operator(cost=12)
def shortest(texts: tuple[str, ...]) -> str:
    """The text with the fewest characters; of several, the first."""
    return extreme(min, texts, len)


@operator(cost=12)
def longest(texts: tuple[str, ...]) -> str:
    """The text with the most characters; of several, the first."""
    return extreme(max, texts, len)


@operator("sum", cost=9)
def sum_items(numbers: tuple[Number, ...]) -> Number:
    """All the numbers added up, or 0 if there are none."""
    return reduce(add, numbers) if Decimal in map(type, numbers) else sum(numbers)


@operator("product", cost=13)
def multiply_items(numbers: tuple[Number, ...]) -> Number:
    """All the numbers multiplied, or 1 if there are none."""
    return reduce(multiply, (1, *numbers))


@operator("mean", cost=14)
def mean_of_items(numbers: tuple[Number, ...]) -> Number:
    """The average of the numbers."""
    if not numbers:
        raise Undefined("the list is empty")
    return divide(sum_items(numbers), len(numbers))


@operator(cost=14)
def running_sum(numbers: tuple[Number, ...]) -> tuple[Number, ...]:
    """The sum so far, at each number."""
    return tuple(itertools.accumulate(numbers, add))


@operator(cost=16)
def differences(numbers: tuple[Number, ...]) -> tuple[Number, ...]:
    """How much each number is above the one before it. It is one item shorter."""
    return tuple(map(subtract, numbers[1:], numbers))


@operator("count", cost=11)
def count_item[T](items: tuple[T, ...], wanted: T) -> Number:
    """How often an item occurs."""
    return items.count(wanted) if len(items) <= SHORT_LIST else tally(items)[0][wanted]


@operator(cost=14)
def counts[T](items: tuple[T, ...]) -> tuple[Number, ...]:
    """How often each item of `distinct()` occurs."""
    return tuple(Counter(items).values())


@operator("most_common", cost=16)
def most_common_item[T](items: tuple[T, ...]) -> T:
    """The item that occurs most often; of several, the first."""
    return first_item(tuple(Counter(items).most_common(1)))[0]


@operator("contains", cost=10)
def contains_item[T](items: tuple[T, ...], wanted: T) -> bool:
    """Whether an item occurs."""
    return wanted in (items if len(items) <= SHORT_LIST else tally(items)[0])


@operator("position", cost=13)
def position_of_item[T](items: tuple[T, ...], wanted: T) -> Number:
    """Where an item first stands."""
    if not contains_item(items, wanted):
        raise Undefined("the item is not in the list")
    return items.index(wanted) + 1 if len(items) <= SHORT_LIST else tally(items)[1][wanted]


@operator("positions", cost=15)
def positions_of_item[T](items: tuple[T, ...], wanted: T) -> tuple[Number, ...]:
    """Everywhere that an item stands."""
    return tuple([position for position, each in enumerate(items, 1) if each == wanted])


@operator(cost=14)
def also_in[T](items: tuple[T, ...], others: tuple[T, ...]) -> tuple[T, ...]:
    """The items that the other list has too."""
    return tuple(filter(set(others).__contains__, items))


@operator(cost=14)
def not_in[T](items: tuple[T, ...], others: tuple[T, ...]) -> tuple[T, ...]:
    """The items that the other list lacks."""
    return tuple(itertools.filterfalse(set(others).__contains__, items))


@operator(cost=14)
def chunks[T](items: tuple[T, ...], size: Number) -> tuple[tuple[T, ...], ...]:
    """Cut into lists of this many items. The last may have fewer."""
    step = item_count(size)
    if not step:
        raise Undefined("the size is 0")
    return tuple([items[start : start + step] for start in range(0, len(items), step)])


@operator(cost=15)
def runs[T](items: tuple[T, ...]) -> tuple[tuple[T, ...], ...]:
    """Cut wherever an item differs from the one before it."""
    return tuple([tuple(run) for _, run in itertools.groupby(items)])


@operator("split", cost=14)
def split_items[T](items: tuple[T, ...], divider: T) -> tuple[tuple[T, ...], ...]:
    """The lists between the places where this item stands."""
    cuts = (0, *map(int, positions_of_item(items, divider)), len(items) + 1)
    return tuple([items[start : end - 1] for start, end in itertools.pairwise(cuts)])


@operator(cost=6)
def flatten[T](lists: tuple[tuple[T, ...], ...]) -> tuple[T, ...]:
    """The items of each list, one list after another."""
    check_item_count(sum(map(len, lists)))
    return tuple(itertools.chain.from_iterable(lists))


@operator("join", cost=6)
def join_texts(texts: tuple[str, ...], separator: str) -> str:
    """The items as one text, with the separator between them."""
    if sum(map(len, texts)) + len(texts) * len(separator) > MOST_CHARACTERS_JOINED:
        raise Undefined("the text would be too long")
    return separator.join(texts)


@operator("join", cost=6)
def join_numbers(numbers: tuple[Number, ...], separator: str) -> str:
    """The numbers as one text, with the separator between them."""
    return join_texts(tuple(map(plain_number, numbers)), separator)


@operator("items", cost=8)
def listed_items(text: str, separator: str) -> tuple[str, ...]:
    """A list as people type it: cut at the separator, trimmed, and without empty items."""
    if not separator:
        raise Undefined("the separator is empty")
    return tuple(filter(None, map(str.strip, text.split(separator))))


@operator(cost=7)
def number_list(text: str) -> tuple[Number, ...]:
    """A list that holds nothing but numbers, as in `3 1 2`, `3;1;2` and `[3, 1, 2]`."""
    if not NUMBER_LIST.fullmatch(text):
        raise Undefined("it is not a list of numbers")
    return tuple(map(value_of, written_number(".").finditer(text.replace(",", " "))))
