"""Edges that read a date or a time, perhaps round it, and write it."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property, partial

from cdlang.learning.rules.reading_dates import Reading, grow, meanings, readings
from cdlang.learning.rules.terms import Term, outcome, step
from cdlang.learning.rules.text.copies import Source
from cdlang.learning.rules.text.date_writings import Writing, Writings
from cdlang.learning.rules.text.edges import Edge, Seed
from cdlang.learning.rules.text.items import EACH_JOINED, each_joined
from cdlang.learning.rules.text.periods import Clocks, Steps, changes_of_day
from cdlang.models.rules.operators.date_styles import write_date
from cdlang.models.rules.operators.dates import date, spreadsheet_date, unix_time
from cdlang.models.rules.operators.numbers import number

IMPLIED = [
    (
        {"year", "month", "day"},
        {"weekday", "day of the year", "week of the year", "year of the week", "week of the month"},
    ),
    ({"month"}, {"quarter"}),
    ({"hour"}, {"half", "minute", "second"}),
]
"""What can be written, once the first is known."""
COUNTS = [(unix_time, r"[12]\d{9}|9\d{8}"), (spreadsheet_date, r"[2-5]\d{4}(\.\d{1,12})?")]
MOST_READINGS = 12
LONGEST_ANSWER = 120
LONGEST_SEPARATOR = 8


def date_edges(seed: Seed, cell: Source) -> Iterator[Edge]:
    for reading in (
        readings(cell.text)[:MOST_READINGS] if len(seed.answer) <= LONGEST_ANSWER else ()
    ):
        if not _is_far_fetched(reading.style, seed):
            yield from StyledDate(seed, cell, reading).edges()
    for read, length in COUNTS:
        if re.fullmatch(length, cell.text) and re.search(
            r"\b(19|20)\d\d\b", seed.answer[:LONGEST_ANSWER]
        ):
            yield from CountedDate(seed, cell.terms[0].then(number).then(read)).edges()


def _is_far_fetched(style: str, seed: Seed) -> bool:
    """A bare number is a month or a time only if the answer looks like one."""
    if style == "M":
        return not re.search("[a-z]", seed.folded)
    is_bare_time = style[0] in "Hm" and ":" not in style
    return is_bare_time and not re.search(r"\d:\d|\d ?[ap]m", seed.folded)


class ReadDate(ABC):
    """One way to read a date or a time in the seed's question."""

    def __init__(self, seed: Seed, moment: datetime, read: frozenset[str], floor: int) -> None:
        self.seed, self.moment, self.floor = seed, moment, floor
        self.known = read.union(*(more for needed, more in IMPLIED if needed <= read))
        self._writings: dict[datetime, list[Writing]] = {}

    @property
    @abstractmethod
    def _terms(self) -> list[Term]: ...

    def edges(self) -> Iterator[Edge]:
        yield from self._of_changes([()], "")
        if "weekday" in self.known and len(self.seed.rows.answers) > 1:
            yield from self._of_changes(list(changes_of_day()), "[dyq]")
        if "minute" in self.known:
            clocks = Clocks(self.seed.answer, self.moment, "hour" in self.known)
            unit = "[Hh]" if "hour" in self.known else "m"
            yield from self._of_changes(list(clocks.changes()), unit)
            yield from (edge for steps in clocks.ranges() for edge in self._of_range(steps, unit))

    def _of_changes(self, changes: list[Steps], unit: str) -> Iterator[Edge]:
        """A change only makes sense in a style that shows its unit."""
        by_moment: dict[datetime, list[Steps]] = defaultdict(list)
        for change in changes:
            if moment := outcome(change, self.moment):
                by_moment[moment].append(change)
        for moment, same in by_moment.items():
            least = min(sum(each.cost for each in change) for change in same)
            for writing in self._written(moment, unit):
                floor = self.floor + least + sum(each.cost for each in writing.steps)
                yield Edge(writing.start, writing.end, floor, partial(self._changed, same, writing))

    def _changed(self, changes: list[Steps], writing: Writing) -> list[Term]:
        return [term.followed_by(*x, *writing.steps) for term in self._terms for x in changes]

    def _of_range(self, steps: Steps, unit: str) -> Iterator[Edge]:
        seed, ends = self.seed, outcome(steps, self.moment)
        for writing in self._written(ends[0], unit) if ends else ():
            high = write_date(ends[1], writing.style).lower()
            at = seed.folded.find(
                high, writing.end + 1, writing.end + len(high) + LONGEST_SEPARATOR
            )
            if at in seed.is_boundary:
                floor = self.floor + EACH_JOINED + sum(x.cost for x in (*steps, *writing.steps))
                make = partial(self._ranged, steps, writing, seed.answer[writing.end : at])
                yield Edge(writing.start, at + len(high), floor, make)

    def _ranged(self, steps: Steps, writing: Writing, between: str) -> list[Term]:
        ranges = (term.followed_by(*steps) for term in self._terms)
        return [each_joined(ends, writing.steps, between, "end") for ends in ranges]

    def _written(self, moment: datetime, unit: str) -> list[Writing]:
        if moment not in self._writings:
            self._writings[moment] = list(Writings(self.seed, moment, self.known))
        return [each for each in self._writings[moment] if re.search(unit, each.style)]


class CountedDate(ReadDate):
    """A number of seconds or days since some start."""

    def __init__(self, seed: Seed, term: Term) -> None:
        super().__init__(seed, term.values[seed.row], meanings("yyyy M d H mm ss"), term.cost)
        self.term = term

    @property
    def _terms(self) -> list[Term]:
        return [self.term]


class StyledDate(ReadDate):
    def __init__(self, seed: Seed, cell: Source, reading: Reading) -> None:
        moment = date(cell.text[reading.start : reading.end], reading.style)
        floor = cell.cost + step(date, reading.style).cost
        super().__init__(seed, moment, meanings(reading.style), floor)
        self.cell, self.reading = cell, reading

    @cached_property
    def _terms(self) -> list[Term]:
        """With a further style for each kind of row that this one does not read."""
        cell, rows, (start, end, style) = self.cell, self.seed.rows, self.reading
        is_first = outcome((step(date, style),), cell.text) == self.moment
        return [
            text.then(date, *styles)
            for text in (cell.terms if is_first else cell.likeliest((start, end)))
            for styles in grow(
                style, [x or "" for x in text.values[: rows.real]], len(rows.answers)
            )
        ]
