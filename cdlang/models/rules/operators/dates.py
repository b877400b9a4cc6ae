"""Operators that read, round and write dates and times."""

import re
from datetime import datetime, timedelta
from functools import lru_cache

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.operators.date_styles import date_of, style_reader, write_date
from cdlang.models.rules.values import Undefined


@operator(cost=6)
def date(text: str, *styles: str) -> datetime:
    """The first date or time in a text that has one of these styles, as in `date("d MMM yyyy")`."""
    found = []
    for style in styles:
        pattern, fields = style_reader(style)
        if match := pattern.search(text):
            found.append(((match.start(), -match.end()), match, fields))
    if len(found) == 1:
        return date_of(*found[0][1:])
    moments = set()
    for span, match, fields in found:
        if span == min(each[0] for each in found):
            try:
                moments.add(date_of(match, fields))
            except Undefined:
                continue
    if len(moments) != 1:
        raise Undefined("it can be read in two ways" if moments else "there is no such date")
    return moments.pop()


@operator("format", cost=3)
def format_date(moment: datetime, style: str) -> str:
    """Written in a style, as in `format("yyyy-MM-dd")`."""
    return write_date(moment, style)


@lru_cache(maxsize=256)
def length_of(period: str) -> timedelta:
    match = re.fullmatch(r"(-?\d{1,6}) ?(second|minute|hour|day|week)s?", period)
    if not match:
        raise Undefined(f'"{period}" is not a period, as "30 minutes" and "1 day" are')
    return timedelta(**{f"{match[2]}s": int(match[1])})


def shifted(moment: datetime, length: timedelta) -> datetime:
    try:
        return moment + length
    except OverflowError:
        raise Undefined("the year would not lie from 1 to 9999") from None


@operator(cost=16)
def plus(moment: datetime, period: str) -> datetime:
    """Later by a period, as in `plus("90 minutes")` or `plus("-1 day")`."""
    return shifted(moment, length_of(period))


@operator("range", cost=4)
def date_range(moment: datetime, period: str, origin: str = "0 hours") -> tuple[datetime, ...]:
    """The two ends of the period that holds it, counting from midnight or so long after it."""
    length = length_of(period)
    if length <= timedelta():
        raise Undefined("the period has to be above 0")
    low = shifted(moment, -((moment - datetime.min - length_of(origin)) % length))
    return low, shifted(low, length)


@operator("short_by", cost=3)
def date_range_short_by(ends: tuple[datetime, ...], period: str) -> tuple[datetime, ...]:
    """A range that ends sooner: `range("1 hour").short_by("1 minute")` gives 8:00 to 8:59."""
    return (*ends[:-1], *(shifted(end, -length_of(period)) for end in ends[-1:]))


@operator("round", cost=12)
def round_date(moment: datetime, period: str) -> datetime:
    """The nearest whole period, as in `round("15 minutes")`. A half goes up."""
    low, high = date_range(moment, period)
    return low if moment - low < high - moment else high


@operator("round_down", cost=11)
def round_date_down(moment: datetime, period: str) -> datetime:
    """The start of the period that holds it. A week starts on Monday."""
    return date_range(moment, period)[0]


@operator("round_up", cost=14)
def round_date_up(moment: datetime, period: str) -> datetime:
    """The first whole period that is not before it."""
    low, high = date_range(moment, period)
    return low if low == moment else high
