"""The cycles that the learner tries: how each runs on one row, and how it is written.

A cycle has a *driver*, the variable that its test reads, which is compared with a fixed word or
with a moving *partner*. It may also *carry* a variable, which then moves once for each lap.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, cast

import numpy as np

from cdlang.learning.cds.compiled import Array, helper
from cdlang.models.cd.program import (
    Compare,
    Condition,
    Constant,
    IsKind,
    Loop,
    Move,
    Operand,
    Require,
    Statement,
    Step,
    Until,
    Variable,
)
from cdlang.models.words import Kind


class Movement(NamedTuple):
    """How a driver or a carried variable moves."""

    step: int = 0
    early: int = 0
    """Whether it moves before the test."""
    scan: int = 0
    """A word up to which an inner cycle takes it before each move."""
    partner_step: int = 0
    partner_early: int = 0
    exit_on_match: int = 1
    fence: int = 0
    """A word that the driver is required not to pass."""


FORM = np.dtype([(name, np.int32) for name in Movement._fields])


def seeking_forms(steps: Sequence[int], words: Sequence[int]) -> Iterator[Movement]:
    for step, early in product(steps, (0, 1)):
        yield Movement(step, early)
        yield Movement(step, early, exit_on_match=0)
        yield from (Movement(step, early, scan=word) for word in words)
        yield from (Movement(step, early, fence=word) for word in words)


def pairing_forms(steps: Sequence[int]) -> Iterator[Movement]:
    for step, other, early, other_early, match in product(steps, steps, (0, 1), (0, 1), (1, 0)):
        yield Movement(step, early, 0, other, other_early, match)


def carrying_forms(steps: Sequence[int], words: Sequence[int]) -> Iterator[Movement]:
    return (Movement(*fields) for fields in product(steps, (0, 1), (0, *words)))


@helper
def advance(text: Array, at: int, step: int, scan: int) -> int:
    """Where one move leads, or 0 if it leaves the tape."""
    if scan:
        while text[at] != scan:
            at += step
            if text[at] == 0:
                return 0
    return at + step if text[at + step] else 0


@helper
def drive(text: Array, kinds: Array, form: Any, at: int, other: int) -> tuple[int, int, int]:
    """The laps made, and where the driver (0 if undefined) and its partner end.

    `other` is the partner's position, or else the word or kind to compare with.
    """
    laps = 0
    if form.early:
        at = advance(text, at, form.step, form.scan)
    if form.partner_early:
        other = advance(text, other, form.partner_step, 0)
    while at and other:
        held = text[at]
        if form.partner_step:
            matched = held == text[other]
        else:
            matched = (held if other > 0 else kinds[held]) == other
        if matched == form.exit_on_match:
            return laps, at, other
        if held == form.fence:
            break
        laps += 1
        at = advance(text, at, form.step, form.scan)
        if form.partner_step:
            other = advance(text, other, form.partner_step, 0)
    return laps, 0, 0


@helper
def carry(text: Array, form: Any, at: int, laps: int) -> int:
    for _ in range(laps + form.early):
        at = advance(text, at, form.step, form.scan)
        if at == 0:
            break
    return at


def condition(left: Variable, right: Operand | Kind, negated: bool = False) -> Condition:
    if isinstance(right, str):
        return IsKind(left, right, negated)
    return Compare(left, right, negated)


def write_cycle(
    words: Sequence[str],
    form: Movement,
    driver: Variable,
    comparand: Operand | Kind,
    carried: tuple[Movement, Variable] | None = None,
) -> Loop:
    moving = [(form, driver)]
    if form.partner_step:
        moving.append((Movement(form.partner_step, form.partner_early), cast(Variable, comparand)))
    if carried:
        moving.append(carried)
    before: list[Statement] = []
    after: list[Statement] = []
    if form.fence:
        after.append(Require(Compare(driver, Constant(words[form.fence]), negated=True)))
    for how, variable in moving:
        (before if how.early else after).extend(write_move(words, how, variable))
    test = Until(condition(driver, comparand, negated=not form.exit_on_match))
    return Loop((*before, test, *after))


def write_move(words: Sequence[str], form: Movement, variable: Variable) -> list[Statement]:
    move = Move(variable, cast(Step, form.step))
    if not form.scan:
        return [move]
    return [Loop((Until(Compare(variable, Constant(words[form.scan]))), move)), move]
