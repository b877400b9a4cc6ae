"""What a rule costs. Ten units are about one node, or three bits."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from cdlang.models.rules.operators.date_styles import DAY_NAME, FIELDS, MONTH_NAME, parts_of_style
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
from cdlang.models.rules.operators.numbers import NUMBER_PATTERN
from cdlang.models.rules.values import Lookup, Number, Value

# Rules. Each operator's own cost stands in its declaration.

FORMS: dict[type, int] = {Variable: 3, ListOf: 2, If: 10, Fallback: 8, Ask: 10}
SMALL_NUMBERS = {0: 6, 1: 5, 2: 6, 3: 7, 4: 8, 5: 8, 100: 14, 1000: 14}
SMALL_NUMBERS |= dict.fromkeys(range(6, 11), 10)
OCCURRENCES = {1: 1, -1: 2, 2: 6, -2: 7}
"""People count from either end, and seldom far."""
KINDS_OF_MARK = {"digits": 5, "letters": 6, "number": 6, "space": 6, "word": 7, "capital": 7}
KINDS_OF_MARK |= {"digit": 8, "letter": 9, "alphanumerics": 8, "name": 9, "hump": 11, "capitals": 9}
RARE_KIND = 12
CALENDAR_WORD = re.compile(f"{MONTH_NAME}|{DAY_NAME}|[AP]M")
RARE_FIELDS = {"yy": 2, "HH": 1, "hh": 1, "m": 3, "s": 3, "do": 1, "fff": 2}
RARE_FIELDS |= {"q": 10, "W": 12, "ww": 12, "DDD": 10}
USUAL_ORDERS = {"ymd": 0, "mdy": 0, "dmy": 1, "md": 1, "dm": 2, "my": 1, "ym": 1}
"""Of year, month and day. Month first is a guess, which any row with a 13th overrules."""
PERIODS = {"1 hour": 4, "30 minutes": 4, "15 minutes": 5, "2 hours": 6, "1 minute": 4, "1 day": 5}
PERIODS |= {"1 second": 4, "10 minutes": 6, "5 minutes": 7}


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
        return 16 + 5 * len(token)
    return (9 + 2 * len(token) + 16 * bool(CALENDAR_WORD.fullmatch(token))) if token.isalnum() else 2


def number_cost(value: Number) -> int:
    if value % 1:
        whole, _, fraction = f"{value:f}".rstrip("0").partition(".")
        return 3 + 3 * len(fraction) + number_cost(int(whole + fraction))
    size = abs(int(value))
    return SMALL_NUMBERS.get(size, 16 if size < 100 else 11 * len(str(size))) + 2 * (value < 0)


def step_cost(step: Number) -> int:
    figures = f"{Decimal(step):f}".replace(".", "").strip("0")
    return {"1": 4, "5": 7, "25": 10, "2": 10}.get(figures) or number_cost(step)


def occurrence_cost(n: int) -> int:
    return OCCURRENCES.get(n) or round(4 + 3 * math.log2(abs(n) or 1) + 2 * (n < 0))


@lru_cache(maxsize=1 << 14)
def mark_cost(mark: str) -> int:
    parts = KIND.split(mark)
    kinds = sum(KINDS_OF_MARK.get(kind, RARE_KIND) for kind in parts[1::2])
    return kinds + sum(text_cost(text) + 1 + 2 * (text == " ") for text in parts[::2] if text)


@lru_cache(maxsize=1 << 14)
def style_cost(style: str) -> int:
    parts = parts_of_style(style)
    fields = [part for part, is_field in parts if is_field]
    meanings = [FIELDS[field][0] for field in fields]
    order = "".join(each[0] for each in meanings if each in ("year", "month", "day"))
    padded = {len(field) for field in fields if field in ("M", "MM", "d", "dd")}
    return (
        sum(2 + RARE_FIELDS.get(field, 0) for field in fields)
        + sum(text_cost(part) // 2 for part, is_field in parts if not is_field)
        + (USUAL_ORDERS.get(order, 6) if len(order) > 1 else 0)
        + 2 * (len(padded) > 1)
        + 9 * (("half" in meanings) != ("h" in fields or "hh" in fields))
        - (order == "ymd" and padded == {2})
    )


def pattern_cost(pattern: str) -> int:
    match = NUMBER_PATTERN.fullmatch(pattern)
    if not match:
        return text_cost(pattern)
    _, blanks, zeros, point, fixed, optional = match.groups("")
    return (
        3
        + (4 if len(zeros) > 1 else 0)
        + (8 if blanks or "?" in optional else 0)
        + (point == ",")
        + (2 if optional else 0)
        + (2 if fixed and optional else 0)
        + (len(fixed + optional) != 2)
        + max(0, len(fixed + optional) - 3)
    )


def period_cost(period: str) -> int:
    return PERIODS.get(period, 9)


ROLES: dict[str, Callable[[Any], int]] = {
    "mark": mark_cost,
    "closing": mark_cost,
    "n": occurrence_cost,
    "step": step_cost,
    "pattern": pattern_cost,
    "style": style_cost,
    "styles": lambda style: 2 + style_cost(style) // 3,
    "period": period_cost,
    "mask": lambda mask: text_cost(mask.replace("#", "")),
    "shapes": lambda shape: 4 + len(shape),
    "fill": lambda _: 3,
}
"""By the name of the operator's parameter."""

INSIDE_WORD, INSIDE_NUMBER = 2, 14
MOSTLY_UNDEFINED, UNLIKE, UNLIKE_IN_LENGTH, UNSEEN_PROBES = 30, 16, 6, 2
GOOD_RIVAL, STRICTER_RIVAL = 8, 8
SETTLED_CASE = 3
CONSTANT_ANSWER = 12
DROPPED_ROW = 40
RIVAL_MARGIN = 8
FURTHER_CASE = 16
EXCEPTION, SLIP, TABLE_OF_FACTS = 75, 30, 150
