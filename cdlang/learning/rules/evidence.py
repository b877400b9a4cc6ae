"""Unlabelled rows as evidence: a term should be defined on them, and look as on the examples."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from cdlang.learning.costs import (
    MOSTLY_UNDEFINED,
    UNLIKE,
    UNLIKE_IN_LENGTH,
    UNSEEN_PROBES,
)
from cdlang.learning.rules.terms import Rows, Term
from cdlang.learning.rules.text.edges import places_in
from cdlang.models.rules.operators import dates, numbers, text
from cdlang.models.rules.shapes import shape

MOST_PLACES = 4
NUMBERS = re.compile(r"-?9(?:[., ]+9)*")
READERS = {numbers.number, numbers.long_number, dates.date}
CASES = {text.lower, text.upper, text.title, text.capitalise, text.capitalise_words}
"""What is read and written again, or put in one letter case, looks alike whatever it was."""


class Likeness:
    """How some values look: their shapes and, if they are pieces of cells, what is beside them."""

    def __init__(self, values: Sequence[str], cells: Sequence[str]) -> None:
        self.exact = {shape(value, True) for value in values}
        self.longest = max(map(len, values))
        self.rough = {outline(value) for value in values}
        settings = [set(_settings(*pair)) for pair in zip(values, cells, strict=True)]
        self.settings = set().union(*settings) if all(settings) else None

    def oddness(self, value: str, cell: str) -> int:
        if outline(value) not in self.rough:
            return UNLIKE
        if self.settings and self.settings.isdisjoint(_settings(value, cell)):
            return UNLIKE
        if shape(value, True) in self.exact:
            return 0
        return UNLIKE if value.isdecimal() and len(value) > self.longest + 1 else UNLIKE_IN_LENGTH


def doubt_from_probes(
    rows: Rows, term: Term, examples: Sequence[int], so_far: Sequence[str | None]
) -> int:
    """A probe that is undefined `so_far` has been counted already.

    A few undefined probes weigh no more than as many odd values would, so a rule gains nothing by
    making up answers for rows that hold no data.
    """
    if not rows.unlabelled:
        return 0
    while term.last and term.last.function in CASES:
        term = term.origin
    values, cells = term.values, [x if isinstance(x, str) else "" for x in term.cell.values]
    likeness = None
    if not any(each.function in READERS for each in term.steps):
        likeness = Likeness([values[x] or "" for x in examples], [cells[x] for x in examples])
    undefined = odd = 0
    for row, before in enumerate(so_far, len(rows.answers)):
        if before is not None and values[row] is None:
            undefined += 1
        elif before is not None and likeness:
            odd += likeness.oddness(values[row], cells[row])
    probes = len(so_far) + UNSEEN_PROBES
    return round((odd + UNLIKE * undefined) / probes + MOSTLY_UNDEFINED * (undefined / probes) ** 2)


def outline(value: str) -> str:
    """Its shape, in which all numbers are alike, and so are all lists of them."""
    rough = shape(value)
    return "9" if "9" in rough and NUMBERS.fullmatch(rough) else rough


def _settings(piece: str, cell: str) -> Iterator[tuple[str, str]]:
    """What stands on either side of a piece. The ends of the cell count as spaces."""
    for start in islice(places_in(cell, piece), MOST_PLACES) if piece else ():
        end = start + len(piece)
        yield _kind(cell[start - 1 : start]), _kind(cell[end : end + 1])


def _kind(character: str) -> str:
    return "a" if character.isalnum() else character.strip()
