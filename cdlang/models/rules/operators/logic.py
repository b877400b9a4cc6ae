"""Comparisons and tests. Text is ordered by its characters' codes, so capitals come first."""

from collections.abc import Callable
from typing import Any

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.operators.arithmetic import whole_number
from cdlang.models.rules.values import Number, Undefined


def comes_before(first: Any, second: Any) -> bool:
    try:
        return bool(first < second)
    except TypeError:
        raise Undefined("these values have no order") from None


@operator("==", cost=8)
def equal[T](first: T, second: T) -> bool:
    """Whether two values are the same."""
    return first == second


@operator("!=", cost=9)
def unequal[T](first: T, second: T) -> bool:
    """Whether two values differ."""
    return first != second


@operator("<", cost=9)
def less[T](first: T, second: T) -> bool:
    """Whether the first is smaller, or comes earlier."""
    return comes_before(first, second)


@operator(">", cost=9)
def more[T](first: T, second: T) -> bool:
    """Whether the first is larger, or comes later."""
    return comes_before(second, first)


@operator("<=", cost=11)
def at_most[T](first: T, second: T) -> bool:
    """Whether the first is smaller or the same."""
    return not comes_before(second, first)


@operator(">=", cost=11)
def at_least[T](first: T, second: T) -> bool:
    """Whether the first is larger or the same."""
    return not comes_before(first, second)


@operator(cost=10)
def is_even(number: Number) -> bool:
    """Whether a whole number is even."""
    return whole_number(number) % 2 == 0


@operator(cost=10)
def is_odd(number: Number) -> bool:
    """Whether a whole number is odd."""
    return whole_number(number) % 2 == 1


@operator(cost=0)
def let[T, U](value: T, body: Callable[[T], U]) -> U:
    """Names a value, which is then worked out once: `input.numbers().let(xs => xs + xs)`."""
    return body(value)
