"""Finding the header among the first lines of a table, where a title may be above it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cdlang.support.errors import Place
from cdlang.tables.columns import Columns, Wanted
from cdlang.tables.dialect import Dialect, width_of

DELIMITERS = ",;\t|"
DECLARED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?\s*', re.IGNORECASE)
HEADER_LINES = 50


class Header(NamedTuple):
    start: int
    """How many lines are above it."""
    names: list[str]
    columns: Columns
    dialect: Dialect


def named_header(
    sample: list[str], wanted: Wanted, usual: Dialect, place: Callable[[int], Place]
) -> Header | None:
    """The first line that has the wanted names."""

    def readings(start: int) -> list[Header]:
        return [
            Header(start, names, columns, dialect)
            for dialect in _dialects(sample, start, usual)
            for names in dialect.sample(sample[start:], 1)
            if (columns := wanted.find(names, place(start)))
        ]

    def misfits(header: Header) -> int:
        """Rows with more cells than the header, which tell delimiters apart in a single column."""
        rows = header.dialect.sample(sample[header.start :])
        return sum(width_of(cells) > len(header.names) for cells in rows)

    filled = [index for index, line in enumerate(sample[:HEADER_LINES]) if line.strip()]
    for start, below in zip(filled, [*filled[1:], None], strict=False):
        if found := readings(start):
            header = min(found, key=misfits)
            again = readings(below) if below and width_of(header.names) == 1 else []
            # A title may be the very name that is wanted; then a gap or a wider header follows.
            if not any(below != start + 1 or width_of(other.names) > 1 for other in again):
                return header
    return None


def likely_header(
    sample: list[str], wanted: Wanted, usual: Dialect, place: Callable[[int], Place]
) -> Header:
    """The first line that is as wide as most, by the delimiter that gives the most cells."""
    guesses = []
    for choice, dialect in enumerate(_dialects(sample, 0, usual)):
        rows = [next(iter(dialect.sample([line])), []) for line in sample]
        start, width = first_full_row(rows)
        guesses.append((width, start, choice))
    _, start, choice = max(guesses, key=lambda guess: guess[0])
    dialect = _dialects(sample, start, usual)[choice]
    names = next(iter(dialect.sample(sample[start:], 1)), [])
    return Header(start, names, wanted.among(names, place(start)), dialect)


def first_full_row(rows: Sequence[list[str]]) -> tuple[int, int]:
    """Its index, and the usual width."""
    widths = [width_of(cells) for cells in rows]
    counts = Counter(width for width in widths if width)
    usual = max(counts, key=lambda width: (counts[width], width), default=0)
    return next(index for index, width in enumerate(widths) if width >= usual), usual


def _dialects(sample: list[str], start: int, usual: Dialect) -> list[Dialect]:
    declared, line = DECLARED_DELIMITER.fullmatch(sample[0]), sample[start].strip("\r\n")
    return [
        Dialect(
            delimiter,
            spaced=0 < line.count(delimiter) == line.count(f"{delimiter} "),
            quotes=usual.quotes,
            always_quoted=usual.quotes and line.startswith('"') and line.rstrip().endswith('"'),
        )
        for delimiter in dict.fromkeys(declared[1] if declared else usual.delimiter + DELIMITERS)
    ]
