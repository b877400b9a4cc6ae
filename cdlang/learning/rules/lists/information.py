"""How much the answers say. A program that costs more than that could fit them by chance."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from cdlang.learning.rules.lists.answers import Field
from cdlang.learning.rules.lists.inputs import Input
from cdlang.learning.rules.lists.programs import item_kind

COST_PER_BIT = 2.9
"""Somewhat under the 3.3 of the cost's own scale, so that a chance fit stays unlikely."""
FREE = 16
"""About one operator on one input: so few programs are this cheap that one row can pick one."""
BITS_OF_NEW_ITEM = 10


def dearest_believable(field: Field, inputs: Sequence[Input]) -> int:
    """Each item is coded as a random one of its question's, or as any within the answers' range."""
    is_list = item_kind(field.kind) is not None
    answers = [value if is_list else (value,) for value in field.values]
    offered: list[list[Any]] = [[] for _ in answers]
    for each in inputs:
        for row, value in enumerate(each.values):
            offered[row] += value if item_kind(each.kind) else (value,)
    shares = [
        row.count(item) / len(row) if row else 0
        for row, items in zip(offered, answers, strict=True)
        for item in items[:50]
    ]
    choices = _choices([item for items in answers for item in items])
    bits = min(
        sum(-math.log2(copied * share + (1 - copied) / choices) for share in shares)
        for copied in (0, 0.5, 0.95)
    )
    bits += len(answers) * math.log2(len({len(items) for items in answers}))
    return int(FREE + COST_PER_BIT * bits)


def _choices(items: Sequence[Any]) -> float:
    if not items or not isinstance(items[0], int | Decimal):
        return 2**BITS_OF_NEW_ITEM
    places = max(-int(Decimal(item).as_tuple().exponent) for item in items)
    return max(2.0, float(max(items) - min(0, *items)) * 10.0**places + 1)
