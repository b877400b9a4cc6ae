"""The signs that the evaluator and the notation know by name."""

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.values import Number


@operator("not", cost=4)
def opposite(test: bool) -> bool:
    """Whether the test fails."""
    return not test


@operator("and", cost=6)
def both(first: bool, second: bool) -> bool:
    """Whether both tests hold. The second is left out if the first fails."""
    return first and second


@operator("or", cost=6)
def at_least_one(first: bool, second: bool) -> bool:
    """Whether either test holds. The second is left out if the first holds."""
    return first or second


@operator("-", cost=12)
def negate(number: Number) -> Number:
    """The number with the other sign."""
    return -number if isinstance(number, int) or not number else number.copy_negate()
