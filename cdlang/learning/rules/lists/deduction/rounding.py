"""Numbers that were rounded, and constants that are known only to lie between two limits."""

import itertools
from decimal import Decimal

from cdlang.learning.rules.lists.bank import Bank, Term
from cdlang.learning.rules.lists.programs import NUMBER, Best, Goal, Program, applied, constant
from cdlang.models.rules.expressions import Literal
from cdlang.models.rules.operators.arithmetic import multiply
from cdlang.models.rules.operators.numbers import round_number
from cdlang.models.rules.values import Number

PLACES = 6
"""Floats are taken to be exact up to this decimal place."""
TERMS_PER_BREADTH = 8


def exact(value: float) -> Number:
    rounded = round(float(value), PLACES)
    return int(rounded) if rounded.is_integer() else Decimal(repr(rounded))


def roundest(below: float, above: float) -> Number:
    """A number that is over `below` and not over `above`, with as few figures as can be."""
    for power, factor in itertools.product(range(12, -PLACES - 1, -1), (10, 5)):
        step = factor * 10.0**power
        if (candidate := exact(above // step * step)) > exact(below):
            return candidate
    return exact(above)


def deduce_rounding(bank: Bank, goal: Goal, step: Number, breadth: int, best: Best) -> None:
    """A term of the bank, perhaps times a constant such as 100 or a rate of tax, and rounded."""
    terms = bank.shelves[NUMBER].terms[: TERMS_PER_BREADTH * breadth]
    bank.work.spend(2 * len(terms))
    for term in terms:
        if term.gaps or term.is_constant or (factor := _factor(term, goal, step)) is None:
            continue
        if all(round_number(multiply(term.values[x], factor), step) == y for x, y in goal.pairs):
            scaled = (
                term.program if factor == 1 else applied(multiply, term.program, constant(factor))
            )
            # The answers show the step, so it is not searched for and costs nothing.
            steps = [] if step == 1 else [Program(0, Literal(step))]
            best.offer(applied(round_number, scaled, *steps))


def _factor(term: Term, goal: Goal, step: Number) -> Number | None:
    low, high, half = 0.0, 1e9, float(step) / 2
    for row, wanted in goal.pairs:
        if value := float(term.values[row]):
            least, most = sorted([(float(wanted) - half) / value, (float(wanted) + half) / value])
            low, high = max(low, least), min(high, most)
            if low > high:
                return None
    return 1 if low <= 1 <= high else roundest(low, high)
