"""A style spells a date or a time with fields, as in `d MMM yyyy h:mm AM`."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache

from cdlang.models.rules.operators.numbers import ordinal
from cdlang.models.rules.values import Undefined

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
OTHER_MONTHS = (
    "januar février märz april mai juni juli août septembre oktober novembre dezember",
    "janvier februar mars avril mayo juin juillet agosto septiembre octobre noviembre décembre",
    "enero febrero marzo abril maggio junio julio augustus settembre octubre novembro diciembre",
    "gennaio febbraio março aprile maio giugno luglio agosto setembro ottobre novembro dicembre",
    "janeiro fevereiro maart abril mei junho julho agosto sept outubro novembro dezembro",
    "januari februari mär avr mai juni juil août sept okt novembro dez",
)
"""In German, French, Spanish, Italian, Portuguese and Dutch. These are read, and never written."""
MONTH_NUMBERS = {
    name.lower(): number
    for names in (MONTHS, [x[:3] for x in MONTHS], *map(str.split, OTHER_MONTHS))
    for number, name in enumerate(names, 1)
}
MONTH_NAME = "(" + "|".join(sorted(MONTH_NUMBERS, key=len, reverse=True)) + r")\.?"
DAY_NUMBERS = {name[:3].lower(): number for number, name in enumerate(DAYS)}
DAY_NAME = "(" + "|".join(f"{x[:3]}(?:{x[3:]})?" for x in DAYS) + r"|Tues|Thurs?)\.?"
UP_TO_TWO, TWO, DAY = r"(\d\d?)", r"(\d\d)", r"(\d\d?)(?:st|nd|rd|th)?"
TWO_DIGITS = tuple(f"{number:02}" for number in range(100))
HALF_OF_DAY = r" ?([ap])\.?m\b\.?"

FIELDS: dict[str, tuple[str, str, Callable[[datetime], str]]] = {
    "yyyy": ("year", r"(\d{4})", lambda x: str(x.year).zfill(4)),
    "yy": ("year", TWO, lambda x: TWO_DIGITS[x.year % 100]),
    "MMMM": ("month", MONTH_NAME, lambda x: MONTHS[x.month - 1]),
    "MMM": ("month", MONTH_NAME, lambda x: MONTHS[x.month - 1][:3]),
    "MM": ("month", TWO, lambda x: TWO_DIGITS[x.month]),
    "M": ("month", UP_TO_TWO, lambda x: str(x.month)),
    "dddd": ("weekday", DAY_NAME, lambda x: DAYS[x.weekday()]),
    "ddd": ("weekday", DAY_NAME, lambda x: DAYS[x.weekday()][:3]),
    "dd": ("day", TWO, lambda x: TWO_DIGITS[x.day]),
    "do": ("day", DAY, lambda x: ordinal(x.day)),
    "d": ("day", DAY, lambda x: str(x.day)),
    "HH": ("hour", TWO, lambda x: TWO_DIGITS[x.hour]),
    "H": ("hour", UP_TO_TWO, lambda x: str(x.hour)),
    "hh": ("hour", TWO, lambda x: TWO_DIGITS[x.hour % 12 or 12]),
    "h": ("hour", UP_TO_TWO, lambda x: str(x.hour % 12 or 12)),
    "mm": ("minute", TWO, lambda x: TWO_DIGITS[x.minute]),
    "m": ("minute", UP_TO_TWO, lambda x: str(x.minute)),
    "ss": ("second", TWO, lambda x: TWO_DIGITS[x.second]),
    "s": ("second", UP_TO_TWO, lambda x: str(x.second)),
    "fff": ("microsecond", r"(\d{1,6})\d*", lambda x: f"{x.microsecond // 1000:03}"),
    "AM": ("half", HALF_OF_DAY, lambda x: "AM" if x.hour < 12 else "PM"),
    "am": ("half", HALF_OF_DAY, lambda x: "am" if x.hour < 12 else "pm"),
    "q": ("quarter", "", lambda x: str((x.month + 2) // 3)),
    "DDD": ("day of the year", "", lambda x: str(x.timetuple().tm_yday)),
    "YYYY": ("year of the week", "", lambda x: str(x.isocalendar().year)),
    "ww": ("week of the year", "", lambda x: TWO_DIGITS[x.isocalendar().week]),
    "w": ("week of the year", "", lambda x: str(x.isocalendar().week)),
    "W": ("week of the month", "", lambda x: str((x.day + 6) // 7)),
}
"""What each field means, how it is read (if it can be), and how it is written."""
FIELD = re.compile("('[^']+'|" + "|".join(FIELDS) + ")")
PARTS = ("year", "month", "day", "hour", "minute", "second", "microsecond", "half", "weekday")
CENTURY_PIVOT = 69
"""As in POSIX, a year of two digits lies from 1969 to 2068."""


@lru_cache(maxsize=4096)
def parts_of_style(style: str) -> tuple[tuple[str, bool], ...]:
    """Each part, with whether it is a field. Text in single quotes is never one."""
    return tuple(
        (part[1:-1], False) if index % 2 and part not in FIELDS else (part, part in FIELDS)
        for index, part in enumerate(FIELD.split(style))
        if part
    )


def write_date(moment: datetime, style: str) -> str:
    template, writers = style_writer(style)
    return template % tuple([write(moment) for write in writers])


@lru_cache(maxsize=4096)
def style_writer(style: str) -> tuple[str, tuple[Callable[[datetime], str], ...]]:
    parts = parts_of_style(style)
    template = "".join("%s" if is_field else part.replace("%", "%%") for part, is_field in parts)
    return template, tuple(FIELDS[part][2] for part, is_field in parts if is_field)


@lru_cache(maxsize=1024)
def style_reader(style: str) -> tuple[re.Pattern[str], tuple[str, ...]]:
    """Matches a whole date, and never a piece of a longer one: `1/2` is not in `1/2/2003`."""
    fields = tuple(part for part, is_field in parts_of_style(style) if is_field)
    if not fields or not all(FIELDS[field][1] for field in fields):
        raise Undefined(f'a date cannot be read in the style "{style}"')
    body = "".join(
        FIELDS[part][1] if is_field else re.escape(part).replace("\\ ", r"\s+")
        for part, is_field in parts_of_style(style.replace(" AM", "AM").replace(" am", "am"))
    )
    inner = re.escape("".join(set(style) & set("-./:"))) or "/"
    before = r"(?<!\d)" if style.isalpha() and "MMM" not in style else r"(?:(?<![^\W_])|(?<=\dT))"
    start = rf"{before}(?<!\d[{inner}])"
    end = rf"(?:(?![^\W_])|(?=T\d|Z\b))(?![{inner}]\d)(?! ?[ap]\.?m\b)"
    return re.compile(start + body + end, re.IGNORECASE), fields


def date_of(match: re.Match[str], fields: tuple[str, ...]) -> datetime:
    """What a style leaves out is taken from the first moment of the year 2000."""
    parts = [2000, 1, 1, 0, 0, 0, 0, -1, -1]
    for (place, convert), text in zip(converters(fields), match.groups(), strict=False):
        parts[place] = convert(text)
    year, month, day, hour, minute, second, microsecond, half, weekday = parts
    if half >= 0:
        hour = hour % 12 + half if 1 <= hour <= 12 else -1
    try:
        moment = datetime(year, month, day, hour, minute, second, microsecond)
    except ValueError:
        raise Undefined(f'there is no such date or time as "{match[0]}"') from None
    if weekday >= 0 and weekday != moment.weekday() and any("yy" in field for field in fields):
        raise Undefined(f'the day of the week in "{match[0]}" is wrong')
    return moment


@lru_cache(maxsize=1024)
def converters(fields: tuple[str, ...]) -> tuple[tuple[int, Callable[[str], int]], ...]:
    """For each field, its place among `PARTS` and how its text becomes a number."""
    special: dict[str, Callable[[str], int]] = {
        "yy": lambda text: int(text) + (1900 if int(text) >= CENTURY_PIVOT else 2000),
        "fff": lambda text: int(text.ljust(6, "0")),
        **dict.fromkeys(("MMM", "MMMM"), lambda text: MONTH_NUMBERS.get(text.lower(), 0)),
        **dict.fromkeys(("ddd", "dddd"), lambda text: DAY_NUMBERS.get(text[:3].lower(), 7)),
        **dict.fromkeys(("AM", "am"), lambda text: 12 * (text in "Pp")),
    }
    return tuple((PARTS.index(FIELDS[field][0]), special.get(field, int)) for field in fields)
