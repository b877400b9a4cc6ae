"""The values that rules compute with, and the one way in which a rule has no value."""

from datetime import datetime
from decimal import Decimal
from typing import Any

Number = int | Decimal


class Undefined(Exception):
    """An operator has no value for these arguments. The message says why."""

    origin: Any = None
    """The expression in which it arose, once an evaluator has seen it."""


class Lookup(dict[str, str]):
    """A table of text, written `{"key": "value"}`. It never changes, so it can be hashed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


Value = str | Number | bool | datetime | Lookup | tuple["Value", ...]
"""A list is a tuple."""

LARGEST = 1_000_000
"""The most characters of a text, items of a list, or digits of a number that a rule may make."""


def bounded(size: int) -> int:
    """An operator whose result can be far larger than its arguments asks this before it starts."""
    if size > LARGEST:
        raise Undefined(f"the result would be longer than {LARGEST:,}")
    return size


def whole(number: Number) -> int:
    """The argument for a parameter that is annotated `int`."""
    if isinstance(number, int):
        return number
    if number != number.to_integral_value():
        raise Undefined(f"{number:f} is not a whole number")
    return int(number)
