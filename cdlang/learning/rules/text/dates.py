"""Edges that read a date or a time, round it, and write it. Styles are read off the answer."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache, partial
from typing import NamedTuple

from cdlang.learning.rules.reading_dates import grow, meanings, readings
from cdlang.learning.rules.terms import Step, Term, applied, step
from cdlang.learning.rules.text.copies import Source
from cdlang.learning.rules.text.edges import Edge, Seed
from cdlang.learning.rules.text.items import each_joined
from cdlang.models.rules.operators import dates
from cdlang.models.rules.operators import text as operators
from cdlang.models.rules.operators.date_styles import FIELD, FIELDS, write_date

PERIODS = {
    "1 minute": "30 seconds",
    "5 minutes": "1 minute",
    "10 minutes": "5 minutes",
    "15 minutes": "5 minutes",
    "20 minutes": "10 minutes",
    "30 minutes": "15 minutes",
    "1 hour": "30 minutes",
    "2 hours": "1 hour",
    "3 hours": "1 hour",
    **{f"{count} hours": f"{count // 2} hours" for count in (4, 6, 8, 12)},
}
"""What people round a time to, each with where else than at midnight a range of it may start."""
ROUNDINGS = (dates.round_date_down, dates.round_date, dates.round_date_up)
WHOLE_DATE = {"year", "month", "day"}
IMPLIED = [
    (WHOLE_DATE, {"weekday", "day of the year", "week of the year", "week of the month"}),
    ({"month"}, {"quarter"}),
    ({"hour"}, {"half", "minute", "second"}),
]
"""What can be written, once the first is known."""
FOLLOWS = {"minute": "[Hh]", "second": "m", "microsecond": "s"}
FIXED_WIDTH = {"yyyy", "yy", "MM", "dd", "HH", "hh", "mm", "ss", "fff"}
BETWEEN_FIELDS = re.compile(r"[^\w']{0,3}")
WORD_BETWEEN_FIELDS = re.compile(r"[^\w']{0,3}([^\W\d_]{1,4})[^\w']{0,3}")
MOST_READINGS = 12
LONGEST_ANSWER = 120


class Writing(NamedTuple):
    """A stretch of the answer that a style writes."""

    start: int
    end: int
    style: str
    case: tuple[Step, ...]

    @property
    def steps(self) -> tuple[Step, ...]:
        return (step(dates.format_date, self.style), *self.case)


class DateEdges:
    def __init__(self, seed: Seed, cells: list[Source]) -> None:
        self.seed, self.cells = seed, cells
        self._writings: dict[tuple[datetime, frozenset[str]], list[Writing]] = {}

    def __iter__(self) -> Iterator[Edge]:
        if len(self.seed.answer) > LONGEST_ANSWER:
            return
        for cell in self.cells:
            for start, end, style in readings(cell.text)[:MOST_READINGS]:
                moment = dates.date(cell.text[start:end], style)
                read = partial(self._read, cell, (start, end), style, moment)
                yield from self._edges(
                    moment, style, read, cell.cost + step(dates.date, style).cost
                )

    def _read(
        self, cell: Source, piece: tuple[int, int], style: str, moment: datetime
    ) -> list[Term]:
        texts = cell.terms
        if applied(step(dates.date, style), [cell.text]) != [moment]:
            texts = cell.likeliest(piece)
        labelled = len(self.seed.rows.answers)
        return [
            text.then(dates.date, *styles)
            for text in texts
            for styles in grow(
                style, [value or "" for value in text.values[: self.seed.rows.real]], labelled
            )
        ]

    def _edges(
        self, moment: datetime, style: str, read: Callable[[], list[Term]], floor: int
    ) -> Iterator[Edge]:
        known = meanings(style)
        if len(known) == 1 and "MMM" not in style and not re.search("[A-Za-z]", self.seed.answer):
            return
        if (
            "hour" in known
            and ":" not in style
            and not re.search(r"\d:\d|\d ?[ap]m", self.seed.folded)
        ):
            return
        known = known.union(*(more for needed, more in IMPLIED if needed <= known))
        terms = cache(read)

        def edge(start: int, end: int, ways: list[tuple[Step, ...]]) -> Edge:
            least = min(sum(each.cost for each in way) for way in ways)
            return Edge(
                start,
                end,
                floor + least,
                lambda: [x.followed_by(*w) for x in terms() for w in ways],
            )

        for changed, changes in self._changes(moment, known).items():
            for writing in self._written(changed, known):
                fitting = [x for x in changes if not x or _shows(x[0], writing.style)]
                if fitting:
                    yield edge(writing.start, writing.end, [(*x, *writing.steps) for x in fitting])
        for steps, writing, between, end in self._ranges(moment, known) if "hour" in known else ():
            cost = floor + 20 + sum(each.cost for each in (*steps, *writing.steps))
            yield Edge(writing.start, end, cost, partial(_ranged, terms, steps, writing, between))

    def _changes(
        self, moment: datetime, known: frozenset[str]
    ) -> dict[datetime, list[tuple[Step, ...]]]:
        """The roundings and shifts of a moment, by what they give."""
        changes: dict[datetime, list[tuple[Step, ...]]] = defaultdict(list, {moment: [()]})
        steps = [step(x, period) for x in ROUNDINGS for period in PERIODS if "hour" in known]
        if "weekday" in known and len(self.seed.rows.answers) > 1:
            steps += [step(dates.plus, x) for x in ("1 day", "-1 day", "1 week", "30 days")]
            steps.append(step(dates.round_date_down, "1 week"))
        for each in steps:
            if changed := applied(each, [moment])[0]:
                changes[changed].append((each,))
        return changes

    def _ranges(
        self, moment: datetime, known: frozenset[str]
    ) -> Iterator[tuple[tuple[Step, ...], Writing, str, int]]:
        for period, origin in PERIODS.items():
            for ranging in (step(dates.date_range, period), step(dates.date_range, period, origin)):
                if not (ends := applied(ranging, [moment])[0]):
                    continue
                for writing in self._written(ends[0], known):
                    if not re.search("[Hh]", writing.style):
                        continue
                    for less in ("", "1 minute", "1 second"):
                        short = [step(dates.date_range_short_by, less)] if less else []
                        high = dates.date_range_short_by(ends, less)[1] if less else ends[1]
                        text = write_date(high, writing.style).lower()
                        at = self.seed.folded.find(
                            text, writing.end + 1, writing.end + len(text) + 8
                        )
                        if at >= 0 and at in self.seed.is_boundary:
                            yield (
                                (ranging, *short),
                                writing,
                                self.seed.answer[writing.end : at],
                                at + len(text),
                            )

    def _written(self, moment: datetime, known: frozenset[str]) -> list[Writing]:
        if (moment, known) not in self._writings:
            self._writings[moment, known] = list(self._find_writings(moment, known))
        return self._writings[moment, known]

    def _find_writings(self, moment: datetime, known: frozenset[str]) -> Iterator[Writing]:
        seed = self.seed
        texts = (
            (field, meaning, write(moment).lower())
            for field, (meaning, _, write) in FIELDS.items()
            if meaning in known
        )
        fields = [each for each in texts if each[2] in seed.folded]

        def extend(
            start: int, at: int, style: str, used: frozenset[str], joined: bool
        ) -> Iterator[Writing]:
            for field, meaning, text in fields:
                if (
                    meaning in used
                    or not seed.folded.startswith(text, at)
                    or (joined and field not in FIXED_WIDTH)
                ):
                    continue
                if (
                    used
                    and meaning in FOLLOWS
                    and not re.search(FOLLOWS[meaning] + r"('h')?\W*$", style)
                ):
                    continue
                if meaning == "hour" and used & FOLLOWS.keys():
                    continue
                end, longer = at + len(text), style + field
                if end not in seed.is_boundary:
                    if field in FIXED_WIDTH or field == "H":
                        yield from extend(start, end, longer, used | {meaning}, True)
                    continue
                yield from _cased(moment, start, end, longer, seed.answer[start:end])
                for gap in (
                    BETWEEN_FIELDS.match(seed.answer, end),
                    WORD_BETWEEN_FIELDS.match(seed.answer, end),
                ):
                    if (
                        gap
                        and gap.end() in seed.is_boundary
                        and not (gap.lastindex and any(gap[1].lower() == x[2] for x in fields))
                    ):
                        literal = (
                            gap[0].replace(gap[1], f"'{gap[1]}'")
                            if gap.lastindex and FIELD.search(gap[1])
                            else gap[0]
                        )
                        yield from extend(
                            start, gap.end(), longer + literal, used | {meaning}, False
                        )

        for start in seed.boundaries[:-1] if fields else ():
            if seed.answer[start].isalnum():
                yield from extend(start, start, "", frozenset(), False)


def _cased(moment: datetime, start: int, end: int, style: str, wanted: str) -> Iterator[Writing]:
    text = write_date(moment, style)
    if text == wanted:
        yield Writing(start, end, style, ())
    elif "MMM" in style or "ddd" in style:
        for case in (operators.upper, operators.lower):
            if case(text) == wanted:
                yield Writing(start, end, style, (step(case),))


def _shows(change: Step, style: str) -> bool:
    """Whether the style writes what the change is about."""
    return bool(re.search("[Hh]" if change.arguments[0] in PERIODS else "d", style))


def _ranged(
    terms: Callable[[], list[Term]], steps: tuple[Step, ...], writing: Writing, between: str
) -> list[Term]:
    return [
        each_joined(term.followed_by(*steps), writing.steps, between, "end") for term in terms()
    ]
