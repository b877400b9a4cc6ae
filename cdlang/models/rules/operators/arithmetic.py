"""Arithmetic. It is exact, but for a quotient that has no end."""

import decimal
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.values import Number, Undefined

MOST_FIGURES = 1000
TOO_LARGE = 10**MOST_FIGURES
# Contexts of our own, since the program around us may have changed the thread's.
EXACT = decimal.Context(MOST_FIGURES, decimal.ROUND_HALF_UP, -MOST_FIGURES, MOST_FIGURES)
ROUNDED = decimal.Context(28, decimal.ROUND_HALF_UP, -MOST_FIGURES, MOST_FIGURES)


def whole_number(number: Number) -> int:
    if isinstance(number, int):
        return number
    if not -TOO_LARGE < number < TOO_LARGE or number != int(number):
        raise Undefined("a whole number is needed")
    return int(number)


def within_range(number: int) -> int:
    if -TOO_LARGE < number < TOO_LARGE:
        return number
    raise Undefined("the number is too large")


def in_decimals(step: Callable[[Number, Number], Decimal], first: Number, second: Number) -> Number:
    try:
        return step(first, second)
    except ArithmeticError:
        raise Undefined("the number is too large") from None


@operator("+", cost=10)
def add(first: Number, second: Number) -> Number:
    """The sum of two numbers."""
    if isinstance(first, int) and isinstance(second, int):
        return first + second
    return in_decimals(EXACT.add, first, second)


@operator("-", cost=11)
def subtract(first: Number, second: Number) -> Number:
    """The first number less the second."""
    if isinstance(first, int) and isinstance(second, int):
        return first - second
    return in_decimals(EXACT.subtract, first, second)


@operator("*", cost=11)
def multiply(first: Number, second: Number) -> Number:
    """The product of two numbers."""
    if isinstance(first, int) and isinstance(second, int):
        return within_range(first * second)
    return in_decimals(EXACT.multiply, first, second)


@operator("/", cost=12)
def divide(first: Number, second: Number) -> Number:
    """The quotient, to 28 figures: `7 / 2` is 3.5."""
    if not second:
        raise Undefined("it divides by zero")
    return in_decimals(ROUNDED.divide, first, second)


@operator("//", cost=13)
def floor_divide(first: Number, second: Number) -> Number:
    """The quotient, rounded down to a whole number: `7 // 2` is 3."""
    if not second:
        raise Undefined("it divides by zero")
    if isinstance(first, int) and isinstance(second, int):
        return first // second
    return whole_number(
        in_decimals(EXACT.divide, subtract(first, remainder(first, second)), second)
    )


@operator("%", cost=13)
def remainder(first: Number, second: Number) -> Number:
    """What `//` leaves over: `7 % 2` is 1. It has the sign of the second number."""
    if not second:
        raise Undefined("it divides by zero")
    if isinstance(first, int) and isinstance(second, int):
        return first % second
    rest = in_decimals(EXACT.remainder, first, second)
    return add(rest, second) if rest and (rest < 0) != (second < 0) else rest


@operator("abs", cost=12)
def absolute(number: Number) -> Number:
    """The number without its sign."""
    return abs(number) if isinstance(number, int) else number.copy_abs()


@operator("min", cost=14)
def lesser(first: Number, second: Number) -> Number:
    """The smaller of two numbers."""
    return min(first, second)


@operator("max", cost=14)
def greater(first: Number, second: Number) -> Number:
    """The larger of two numbers."""
    return max(first, second)


@operator("digits", cost=14)
def digits_of_number(number: Number) -> tuple[Number, ...]:
    """The digits of a whole number, as a list: 407 gives `[4, 0, 7]`."""
    if number < 0:
        raise Undefined("the number is negative")
    return tuple(map(int, str(within_range(whole_number(number)))))


@operator(cost=14)
def from_digits(digits: tuple[Number, ...]) -> Number:
    """The number that has these digits: `[4, 0, 7]` gives 407."""
    if not 0 < len(digits) <= MOST_FIGURES or any(digit not in range(10) for digit in digits):
        raise Undefined("the list is not the digits of a number")
    return int("".join([str(int(digit)) for digit in digits]))


@operator(cost=10)
def days_until(start: datetime, end: datetime) -> Number:
    """The days from one date to another, whatever their times. Negative if the other is earlier."""
    return end.toordinal() - start.toordinal()


@operator(cost=12)
def minutes_until(start: datetime, end: datetime) -> Number:
    """The whole minutes from one time to another. Negative if the other is earlier."""
    try:
        return (end - start) // timedelta(minutes=1)
    except TypeError:
        raise Undefined("only one of the times has a time zone") from None


@operator(cost=12)
def add_days(start: datetime, days: Number) -> datetime:
    """The date so many days later, or earlier if the number is negative."""
    try:
        return start + timedelta(days=whole_number(days))
    except OverflowError:
        raise Undefined("the date is not within the years 1 to 9999") from None
