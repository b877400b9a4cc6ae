"""The values that rules compute with, and the one way in which a rule has no value."""

from datetime import datetime
from decimal import Decimal

Number = int | Decimal


class Undefined(Exception):
    """An operator has no value for these arguments. The message says why."""


class Lookup(dict[str, str]):
    """A table of text, written `{"key": "value"}`. It never changes, so it can be hashed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


Value = str | Number | bool | datetime | Lookup | tuple["Value", ...]
"""A list is a tuple."""
