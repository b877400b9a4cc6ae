"""Operators on text. Positions count from 1, and from -1 at the end."""

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.values import Undefined


@operator("+", cost=10)
def concatenate(first: str, second: str) -> str:
    """One text, and then the other."""
    return first + second


@operator(cost=10)
def after(text: str, mark: str) -> str:
    """What follows the mark."""
    if mark not in text:
        raise Undefined("the mark is missing")
    return text[text.find(mark) + len(mark) :]


@operator(cost=10)
def upper(text: str) -> str:
    """In capitals."""
    return text.upper()
