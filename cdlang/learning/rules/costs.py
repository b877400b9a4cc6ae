"""Adds up what a rule costs, from the weights in `learning/costs.py` and of its operators."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from cdlang.learning import costs as weights
from cdlang.models.rules.declaration import Operator
from cdlang.models.rules.expressions import (
    Ask,
    Call,
    Expression,
    Fallback,
    If,
    ListOf,
    Literal,
    Variable,
)
from cdlang.models.rules.marks import KIND
from cdlang.models.rules.operators.date_styles import DAY_NAME, FIELDS, MONTH_NAME, parts_of_style
from cdlang.models.rules.operators.numbers import NUMBER_PATTERN
from cdlang.models.rules.values import Lookup, Number, Value

FORMS: dict[type, int] = {
    Variable: weights.VARIABLE,
    ListOf: weights.LIST,
    If: weights.CONDITION,
    Fallback: weights.FALLBACK,
    Ask: weights.KNOWN_MODEL,
}
CALENDAR_WORD = re.compile(f"{MONTH_NAME}|{DAY_NAME.lower()}|[ap]m")


def expression_cost(expression: Expression) -> int:
    if isinstance(expression, Literal):
        return literal_cost(expression.value)
    if isinstance(expression, Call):
        return expression.operator.cost + sum(
            argument_cost(expression.operator, index, each.value)
            if isinstance(each, Literal)
            else expression_cost(each)
            for index, each in enumerate(expression.arguments)
        )
    return FORMS.get(type(expression), 0) + sum(map(expression_cost, expression.children))


def literal_cost(value: Value) -> int:
    match value:
        case str():
            return text_cost(value)
        case int() | Decimal():
            return number_cost(value)
        case Lookup():
            return sum(text_cost(key) // 2 + text_cost(text) for key, text in value.items())
        case tuple():
            return FORMS[ListOf] + sum(map(literal_cost, value))
    raise TypeError(f"no rule holds {value!r} as a literal")


def argument_cost(operator: Operator, index: int, value: Value) -> int:
    """A literal is dear or cheap by its role: "-" is a likely mark, and 0.05 a likely step."""
    roles = _roles(operator)
    return roles[min(index, len(roles) - 1)](value)


@cache
def _roles(operator: Operator) -> list[Callable[[Any], int]]:
    names = operator.signature.parameters
    by_role = ROLES | ({"origin": period_cost} if "period" in names else {})
    return [by_role.get(name, literal_cost) for name in names]


@lru_cache(maxsize=1 << 14)
def text_cost(text: str) -> int:
    """Signs are cheap. Words are dearer, and digits, which are mostly data, the dearest."""
    runs = re.findall(r"[^\W\d_]+|\d+|.", text, re.DOTALL)
    return 1 + sum(map(_token_cost, runs))


def _token_cost(token: str) -> int:
    if token.isdecimal():
        return weights.DIGITS + weights.DIGIT * len(token)
    if not token.isalnum():
        return weights.SIGN
    is_calendar = bool(token[0].isupper() and CALENDAR_WORD.fullmatch(token.lower()))
    return weights.WORD + weights.LETTER * len(token) + weights.CALENDAR_WORD * is_calendar


def number_cost(value: Number) -> int:
    if value != int(value):
        whole, _, fraction = f"{value:f}".rstrip("0").partition(".")
        return weights.DECIMAL_PLACE * (1 + len(fraction)) + number_cost(int(whole + fraction))
    size = abs(int(value))
    figures = weights.TWO_FIGURES if size < 100 else weights.FIGURE * len(str(size))
    return weights.SMALL_NUMBERS.get(size, figures) + weights.MINUS * (value < 0)


def step_cost(step: Number) -> int:
    figures = f"{Decimal(step):f}".replace(".", "").strip("0")
    return weights.ROUND_STEPS.get(figures) or number_cost(step)


def occurrence_cost(n: int) -> int:
    far = weights.FAR_OCCURRENCE + weights.DOUBLING * math.log2(abs(n) or 1)
    return weights.OCCURRENCES.get(n) or round(far) + weights.MINUS * (n < 0)


@lru_cache(maxsize=1 << 14)
def mark_cost(mark: str) -> int:
    """A word that is a mark stands in the questions, so its letters need no spelling out."""
    parts = KIND.split(mark)
    kinds, texts = set(parts[1::2]), set(parts[::2]) - {""}
    repeats = sum(map(bool, parts)) - len(kinds) - len(texts)
    letters = sum(len(word) for text in texts for word in re.findall(r"[^\W\d_]{2,}", text))
    return (
        sum(weights.KINDS_OF_MARK.get(kind, weights.RARE_KIND) for kind in kinds)
        + sum(text_cost(text) + 1 + weights.LONE_SPACE * (text == " ") for text in texts)
        + repeats
        - weights.LETTER * letters
    )


@lru_cache(maxsize=1 << 14)
def style_cost(style: str) -> int:
    parts = parts_of_style(style)
    fields = [part for part, is_field in parts if is_field]
    meanings = [FIELDS[field][0] for field in fields]
    order = "".join(each[0] for each in meanings if each in ("year", "month", "day"))
    padded = {len(field) for field in fields if field in ("M", "MM", "d", "dd")}
    return (
        sum(weights.FIELD + weights.RARE_FIELDS.get(field, 0) for field in fields)
        + sum(text_cost(part) // 2 for part, is_field in parts if not is_field)
        + (weights.USUAL_ORDERS.get(order, weights.RARE_ORDER) if len(order) > 1 else 0)
        + weights.MIXED_PADDING * (len(padded) > 1)
        + weights.ODD_CLOCK * (("half" in meanings) != ("h" in fields or "hh" in fields))
        + weights.ISO_DATE * (order == "ymd" and padded == {2})
    )


def pattern_cost(pattern: str) -> int:
    match = NUMBER_PATTERN.fullmatch(pattern)
    if not match:
        return text_cost(pattern)
    _, blanks, zeros, point, fixed, optional = match.groups("")
    return (
        weights.PATTERN
        + weights.LEADING_ZEROS * (len(zeros) > 1)
        + weights.ALIGNING * ("?" in blanks + optional)
        + weights.OPTIONAL_DIGITS * (bool(optional) + bool(fixed and optional))
        + (point == ",")
        + (len(fixed + optional) != 2)
        + max(0, len(fixed + optional) - 3)
    )


def period_cost(period: str) -> int:
    return weights.PERIODS.get(period, weights.RARE_PERIOD)


ROLES: dict[str, Callable[[Any], int]] = {
    "mark": mark_cost,
    "closing": mark_cost,
    "word": mark_cost,
    "n": occurrence_cost,
    "step": step_cost,
    "pattern": pattern_cost,
    "style": style_cost,
    "styles": lambda style: 1 + style_cost(style) // 3,
    "period": period_cost,
    "mask": lambda mask: text_cost(mask.replace("#", "")),
    "shapes": lambda shape: weights.SHAPE + len(shape),
    "fill": lambda _: weights.FILL,
}
"""By the name of the operator's parameter."""
