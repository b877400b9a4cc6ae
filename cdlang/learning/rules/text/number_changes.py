"""What may lead from a number of the question to one of the answer, before it is written."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import reduce

from cdlang.learning.rules.terms import Step, step
from cdlang.models.rules.operators import arithmetic, numbers
from cdlang.models.rules.operators.arithmetic import absolute, remainder
from cdlang.models.rules.values import Number

Steps = tuple[Step, ...]

ROUNDINGS = (numbers.round_number, numbers.round_number_down, numbers.round_number_up)
ROUND_FIGURES = (1, 5, 2, Decimal("2.5"))
UNITS = (60, 12, 24, 100, 1000, 3600)
"""What a quantity is commonly split by, as 135 minutes are into 2:15."""
GREATEST_POWER = 12
LONGEST_FACTOR = 8


def plain_changes(value: Number, wanted: Number, unit: Decimal) -> Iterator[Steps]:
    """Those that one example can show. `unit` is the last place that was written."""
    for scaled, scaling in _scalings(value, wanted):
        gap = absolute(scaled - wanted)
        # One figure that agrees after scaling and rounding is a coincidence.
        if gap * 2 <= unit and not (scaling and gap and absolute(wanted) < 10 * unit):
            yield scaling
        if not scaling or gap * 20 < absolute(wanted):
            sizes = [x for x in _round_sizes(unit, wanted or scaled) if gap < x]
            yield from ((*scaling, each) for each in _roundings(scaled, wanted, sizes))
    if value < 0 and absolute(value + wanted) * 2 <= unit:
        yield (step(absolute),)


def fitted_changes(
    value: Number, wanted: Number, unit: Decimal, seen: Sequence[Number]
) -> Iterator[Steps]:
    """Those with a free constant, which any one example would fit. `seen` are the other answers."""
    if value and wanted and value != wanted:
        yield (_shift(wanted - value),)
        ratio, inverse = tidy(Decimal(wanted) / value), tidy(value / Decimal(wanted))
        for operator, factor in ((arithmetic.multiply, ratio), (arithmetic.divide, inverse)):
            if len(str(factor)) <= LONGEST_FACTOR and Decimal(
                factor
            ).normalize().as_tuple().digits != (1,):
                yield (step(operator, factor),)
    if common := reduce(_greatest_divisor, seen, wanted):
        yield from ((each,) for each in _roundings(value, wanted, [tidy(absolute(common))]))
    for size in _round_sizes(unit, wanted or value):
        above = remainder(wanted, size)
        if absolute(value - wanted) <= size and all(remainder(x, size) == above for x in seen):
            for off in (above, above - size) if above else (size, -size):
                yield from ((each, _shift(off)) for each in _roundings(value, wanted - off, [size]))
    for figures in (1, 2, 3, 4):
        if value != wanted == numbers.significant(value, figures):
            yield (step(numbers.significant, figures),)
    for size in UNITS if value == int(value) else ():
        splits = (arithmetic.floor_divide, remainder)
        yield from (
            (step(split, size),)
            for split in splits
            if value > size and split(value, size) == wanted
        )


def range_steps(low: Number, high: Number, unit: Decimal) -> Iterator[Steps]:
    """The ranges that have these ends: with the upper one shared, or one unit short of the next."""
    for less in (0, tidy(unit)):
        size = tidy(high - low + less)
        origin = tidy(remainder(low, size))
        shorter = [step(numbers.number_range_short_by, less)] if less else []
        yield (step(numbers.number_range, size, *[origin] * bool(origin)), *shorter)


def _scalings(value: Number, wanted: Number) -> Iterator[tuple[Number, Steps]]:
    yield value, ()
    near = Decimal(wanted).adjusted() - Decimal(value).adjusted()
    for power in (near, near - 1) if value and wanted else ():
        if 0 < abs(power) <= GREATEST_POWER:
            operator = arithmetic.multiply if power > 0 else arithmetic.divide
            yield Decimal(value).scaleb(power), (step(operator, 10 ** abs(power)),)


def _round_sizes(unit: Decimal, largest: Number) -> Iterator[Number]:
    for power in range(unit.adjusted(), Decimal(largest).adjusted() + 2):
        sizes = (Decimal(figures).scaleb(power) for figures in ROUND_FIGURES)
        yield from (tidy(size) for size in sizes if not remainder(size, unit))


def _roundings(value: Number, wanted: Number, sizes: Sequence[Number]) -> Iterator[Step]:
    for size in sizes:
        if not remainder(wanted, size):
            yield from (step(x, size) for x in ROUNDINGS if x(value, size) == wanted)


def _shift(by: Number) -> Step:
    return step(arithmetic.add, tidy(by)) if by > 0 else step(arithmetic.subtract, tidy(-by))


def _greatest_divisor(first: Number, second: Number) -> Number:
    while second:
        first, second = second, remainder(first, second)
    return first


def tidy(value: Number) -> Number:
    return int(value) if value == int(value) else Decimal(value).normalize()
