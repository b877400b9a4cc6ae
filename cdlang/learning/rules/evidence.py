"""What unlabelled rows say about a term. It should be defined on them, and look as on the examples."""

from collections.abc import Iterator, Sequence

from cdlang.learning.rules.costs import (
    MOSTLY_UNDEFINED,
    UNLIKE,
    UNLIKE_IN_LENGTH,
    UNSEEN_PROBES,
)
from cdlang.learning.rules.terms import Rows, Term
from cdlang.models.rules.operators import dates, numbers, text
from cdlang.models.rules.shapes import shape

MOST_PLACES = 4
WRITERS = {numbers.format_number, numbers.plain_number, dates.format_date}
CASES = {text.lower, text.upper, text.title, text.capitalise, text.capitalise_words}
"""These and the writers make any value look alike, which is no evidence."""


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
    values, is_written = term.values, bool(term.last and term.last.function in WRITERS)
    exact = {shape(values[row] or "", True) for row in examples}
    rough = {shape(values[row] or "") for row in examples}
    cells = term.cell.values
    is_piece = all(values[row] and values[row] in cells[row] for row in examples) and not is_written
    settings = {x for row in examples if is_piece for x in _settings(values[row], cells[row])}
    undefined = odd = 0
    for row, before in enumerate(so_far, len(rows.answers)):
        value = values[row]
        if before is None:
            continue
        if value is None or (not value and "" not in rough):
            undefined += 1
        elif is_written:
            continue
        elif shape(value) not in rough or (is_piece and settings.isdisjoint(_settings(value, cells[row]))):
            odd += UNLIKE
        elif shape(value, True) not in exact:
            odd += UNLIKE_IN_LENGTH
    probes = len(so_far) + UNSEEN_PROBES
    return round((odd + UNLIKE * undefined) / probes + MOSTLY_UNDEFINED * (undefined / probes) ** 2)


def _settings(piece: str, cell: str) -> Iterator[tuple[str, str]]:
    """What stands on either side of a piece. The ends of the cell count as spaces."""
    start = cell.find(piece)
    for _ in range(MOST_PLACES):
        if start < 0:
            return
        end = start + len(piece)
        yield _kind(cell[start - 1 : start]), _kind(cell[end : end + 1])
        start = cell.find(piece, start + 1)


def _kind(character: str) -> str:
    return "a" if character.isalnum() else character.strip()
