"""Reads styles off an answer: the stretches of it that some style writes for a given moment."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from cdlang.learning.rules.terms import Step, step
from cdlang.learning.rules.text.edges import Seed
from cdlang.models.rules.operators.date_styles import FIELD, FIELDS, write_date
from cdlang.models.rules.operators.dates import format_date
from cdlang.models.rules.operators.pieces import first_chars
from cdlang.models.rules.operators.text import lower, upper

FOLLOWS = {"minute": r"[Hh]('h')?\W*$", "second": r"m\W*$", "microsecond": r"s\W*$"}
"""Unless it comes first, each of these comes right after the next larger unit."""
FIXED_WIDTH = {"yyyy", "yy", "MM", "dd", "HH", "hh", "mm", "ss", "fff"}
SIGNS = re.compile(r"[^\w']{0,3}")
SHORT_WORD = re.compile(r"[^\w']{0,3}([^\W\d_]{1,4})[^\w']{0,3}")


class Writing(NamedTuple):
    start: int
    end: int
    style: str
    case: tuple[Step, ...]

    @property
    def steps(self) -> tuple[Step, ...]:
        return (step(format_date, self.style), *self.case)


class Writings:
    """A depth-first search that adds one field to a style at a time."""

    def __init__(self, seed: Seed, moment: datetime, known: frozenset[str]) -> None:
        """`known` are the meanings that may be written."""
        self.seed, self.moment, self.known = seed, moment, known
        texts = (
            (field, x[0], x[2](moment).lower()) for field, x in FIELDS.items() if x[0] in known
        )
        self.fields = [each for each in texts if each[2] in seed.folded]

    def __iter__(self) -> Iterator[Writing]:
        for start in self.seed.boundaries[:-1]:
            if self.seed.answer[start].isalnum():
                yield from self._extended(start, start, "", frozenset())
            if self.seed.answer[start].isalpha():
                yield from self._shortened(start, self.seed.boundaries_after(start, 1)[0])

    def _shortened(self, start: int, end: int) -> Iterator[Writing]:
        """A letter or two of a name, as `Mo` is of Monday and `P` of PM."""
        for field in ("ddd", "MMM", "AM", "am") if end - start < 3 else ():
            if FIELDS[field][0] in self.known:
                text = write_date(self.moment, field)
                if text != self.seed.answer[start:end] == text[: end - start]:
                    yield Writing(start, end, field, (step(first_chars, end - start),))

    def _extended(self, start: int, at: int, style: str, used: frozenset[str]) -> Iterator[Writing]:
        seed = self.seed
        for field, meaning, text in self.fields:
            if not seed.folded.startswith(text, at) or not _may_follow(meaning, style, used):
                continue
            end, longer, now_used = at + len(text), style + field, used | {meaning}
            if at not in seed.is_boundary and field not in FIXED_WIDTH:
                continue
            if end in seed.is_boundary:
                yield from self._cased(start, end, longer)
                for after, literal in self._gaps(end):
                    yield from self._extended(start, after, longer + literal, now_used)
            elif field in FIXED_WIDTH or field == "H":
                yield from self._extended(start, end, longer, now_used)

    def _gaps(self, at: int) -> Iterator[tuple[int, str]]:
        """What may stand before the next field: a few signs, or a word such as `the` or `at`."""
        answer, signs = self.seed.answer, SIGNS.match(self.seed.answer, at)
        if signs:
            yield signs.end(), signs[0]
        gap = SHORT_WORD.match(answer, at)
        if (
            gap
            and gap.end() in self.seed.is_boundary
            and all(gap[1].lower() != x[2] for x in self.fields)
        ):
            yield (
                gap.end(),
                gap[0].replace(gap[1], f"'{gap[1]}'") if FIELD.search(gap[1]) else gap[0],
            )

    def _cased(self, start: int, end: int, style: str) -> Iterator[Writing]:
        text, wanted = write_date(self.moment, style), self.seed.answer[start:end]
        if text == wanted:
            yield Writing(start, end, style, ())
        elif "MMM" in style or "ddd" in style:
            cases = (case for case in (upper, lower) if case(text) == wanted)
            yield from (Writing(start, end, style, (step(case),)) for case in cases)


def _may_follow(meaning: str, style: str, used: frozenset[str]) -> bool:
    if meaning in used or (meaning == "hour" and used & FOLLOWS.keys()):
        return False
    if meaning not in FOLLOWS:
        return not style.endswith(":") or meaning == "hour"
    return not used or bool(re.search(FOLLOWS[meaning], style))
