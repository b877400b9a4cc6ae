"""How much the answers say. A program that costs more than that could fit them by chance."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from cdlang.learning.rules.lists.answers import Field
from cdlang.learning.rules.lists.inputs import Input
from cdlang.learning.rules.lists.programs import earliest_places, item_kind

Items = Sequence[Any]

COST_PER_BIT = 2.8
"""The bank doubles in size with about so much more cost."""
FREE = 4
ALWAYS_BELIEVED = 25
"""Up to two operators on one input: so few programs are this cheap that one row can pick one."""
FEW_ROWS = 3
BELIEVED_OF_FEW = 32
"""Whoever gives so few examples has a simple rule in mind, and is granted a little more."""
MOST_FROM_OTHER_ROWS = 4
"""The rows outside the sample are evidence too, as a rule is checked on them."""
BITS_OF_NEW_ITEM = 10
SHARES_COPIED = (0, 0.5, 0.95)


def dearest_believable(field: Field, inputs: Sequence[Input], all_rows: int) -> int:
    """By the shortest of a few codes, each of which takes the answers to be random in some way."""
    answers = [value if item_kind(field.kind) else (value,) for value in field.values]
    offered: list[list[Any]] = [[] for _ in answers]
    for each in inputs:
        for row, value in enumerate(each.values):
            offered[row] += value if item_kind(each.kind) else (value,)
    bits = min(_codes(list(zip(offered, answers, strict=True))))
    bits *= min(MOST_FROM_OTHER_ROWS, all_rows / len(answers))
    is_brief = len(answers) <= FEW_ROWS and sum(map(len, answers)) >= FEW_ROWS
    return max(BELIEVED_OF_FEW if is_brief else ALWAYS_BELIEVED, int(FREE + COST_PER_BIT * bits))


def _codes(rows: Sequence[tuple[Items, Items]]) -> Iterator[float]:
    lengths = len(rows) * math.log2(len({len(answer) for _, answer in rows}))
    choices = _choices([item for _, answer in rows for item in answer])
    shares = [given.count(x) / len(given) if given else 0 for given, answer in rows for x in answer]
    # Each item is one of its question's, or any within the range of the answers.
    for copied in SHARES_COPIED:
        yield lengths - sum(math.log2(copied * x + (1 - copied) / choices) for x in shares)
    # The question's items are shuffled.
    if all(Counter(given) == Counter(answer) for given, answer in rows):
        yield sum(math.log2(math.factorial(len(answer))) for _, answer in rows)
    # Each of the question's items is kept or dropped.
    if all(earliest_places(given, answer) is not None for given, answer in rows):
        yield sum(len(given) for given, _ in rows)


def _choices(items: Items) -> float:
    if not items or not isinstance(items[0], int | Decimal):
        return 1 << BITS_OF_NEW_ITEM
    places = max(-int(Decimal(item).as_tuple().exponent) for item in items)
    spread = float(max(items) - min(0, *items))
    return max(2.0, spread * math.pow(10, places) + 1)
