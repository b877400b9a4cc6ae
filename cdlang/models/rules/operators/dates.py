"""Operators that read, round and write dates and times."""

import re
from calendar import monthrange
from datetime import datetime, timedelta
from functools import lru_cache

from cdlang.models.rules.declaration import operator
from cdlang.models.rules.operators.arithmetic import multiply
from cdlang.models.rules.operators.date_styles import date_of, style_reader, write_date
from cdlang.models.rules.operators.numbers import round_number
from cdlang.models.rules.values import Number, Undefined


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


@operator(cost=16)
def unix_time(seconds: Number) -> datetime:
    """The moment so many seconds after the start of 1970, in UTC."""
    return counted_from(datetime(1970, 1, 1), seconds)


@operator(cost=16)
def spreadsheet_date(days: Number) -> datetime:
    """The date that a spreadsheet keeps as this number of days, from March 1900 on."""
    if days < 61:
        raise Undefined("spreadsheets differ on dates before March 1900")
    return counted_from(datetime(1899, 12, 30), round_number(multiply(days, 86400)))


def counted_from(start: datetime, seconds: Number) -> datetime:
    return shifted(start, timedelta(seconds=float(max(-(10**12), min(seconds, 10**12)))))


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


def months_of(period: str) -> int | None:
    """For the periods that have no one length."""
    match = re.fullmatch(r"(-?\d{1,6}) ?(month|quarter|year)s?", period)
    return int(match[1]) * {"month": 1, "quarter": 3, "year": 12}[match[2]] if match else None


def months_later(moment: datetime, months: int) -> datetime:
    """A day that the month lacks becomes its last."""
    year, month = divmod(moment.year * 12 + moment.month - 1 + months, 12)
    if not 1 <= year <= 9999:
        raise Undefined("the year would not lie from 1 to 9999")
    return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))


def shifted(moment: datetime, length: timedelta) -> datetime:
    try:
        return moment + length
    except OverflowError:
        raise Undefined("the year would not lie from 1 to 9999") from None


@operator(cost=16)
def plus(moment: datetime, period: str) -> datetime:
    """Later by a period, as in `plus("90 minutes")`, `plus("-1 day")` or `plus("3 months")`."""
    if (months := months_of(period)) is not None:
        return months_later(moment, months)
    return shifted(moment, length_of(period))


@operator("range", cost=4)
def date_range(moment: datetime, period: str, origin: str = "0 hours") -> tuple[datetime, ...]:
    """The two ends of the period that holds it, counting from midnight or so long after it."""
    if (months := months_of(period)) is not None and months > 0:
        into = (moment.year * 12 + moment.month - 1 - (months_of(origin) or 0)) % months
        low = months_later(datetime(moment.year, moment.month, 1), -into)
        return low, months_later(low, months)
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
