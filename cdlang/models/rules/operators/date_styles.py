"""A style spells a date or a time with fields, as in `d MMM yyyy h:mm AM`."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache

from cdlang.models.rules.operators.numbers import ordinal
from cdlang.models.rules.values import Undefined

MONTHS: tuple[str, ...] = ("January", "February", "March", "April", "May", "June", "July", "August")
MONTHS += ("September", "October", "November", "December")
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
MONTH_NAME = "(" + "|".join(f"{x[:3]}(?:{x[3:]})?" for x in MONTHS) + r"|Sept)\.?"
DAY_NAME = "(" + "|".join(f"{x[:3]}(?:{x[3:]})?" for x in DAYS) + r"|Tues|Thurs?)\.?"
UP_TO_TWO, TWO, DAY = r"(\d\d?)", r"(\d\d)", r"(\d\d?)(?:st|nd|rd|th)?"
HALF_OF_DAY = r" ?([ap])\.?m\b\.?"

FIELDS: dict[str, tuple[str, str, Callable[[datetime], str]]] = {
    "yyyy": ("year", r"(\d{4})", lambda x: f"{x.year:04}"),
    "yy": ("year", TWO, lambda x: f"{x.year % 100:02}"),
    "MMMM": ("month", MONTH_NAME, lambda x: MONTHS[x.month - 1]),
    "MMM": ("month", MONTH_NAME, lambda x: MONTHS[x.month - 1][:3]),
    "MM": ("month", TWO, lambda x: f"{x.month:02}"),
    "M": ("month", UP_TO_TWO, lambda x: str(x.month)),
    "dddd": ("weekday", DAY_NAME, lambda x: DAYS[x.weekday()]),
    "ddd": ("weekday", DAY_NAME, lambda x: DAYS[x.weekday()][:3]),
    "dd": ("day", TWO, lambda x: f"{x.day:02}"),
    "do": ("day", DAY, lambda x: ordinal(x.day)),
    "d": ("day", DAY, lambda x: str(x.day)),
    "HH": ("hour", TWO, lambda x: f"{x.hour:02}"),
    "H": ("hour", UP_TO_TWO, lambda x: str(x.hour)),
    "hh": ("hour", TWO, lambda x: f"{x.hour % 12 or 12:02}"),
    "h": ("hour", UP_TO_TWO, lambda x: str(x.hour % 12 or 12)),
    "mm": ("minute", TWO, lambda x: f"{x.minute:02}"),
    "m": ("minute", UP_TO_TWO, lambda x: str(x.minute)),
    "ss": ("second", TWO, lambda x: f"{x.second:02}"),
    "s": ("second", UP_TO_TWO, lambda x: str(x.second)),
    "fff": ("microsecond", r"(\d{1,6})\d*", lambda x: f"{x.microsecond // 1000:03}"),
    "AM": ("half", HALF_OF_DAY, lambda x: "AM" if x.hour < 12 else "PM"),
    "am": ("half", HALF_OF_DAY, lambda x: "am" if x.hour < 12 else "pm"),
    "q": ("quarter", "", lambda x: str((x.month + 2) // 3)),
    "DDD": ("day of the year", "", lambda x: str(x.timetuple().tm_yday)),
    "ww": ("week of the year", "", lambda x: str(x.isocalendar().week)),
    "W": ("week of the month", "", lambda x: str((x.day + 6) // 7)),
}
"""What each field means, how it is read (if it can be), and how it is written."""
FIELD = re.compile("('[^']+'|" + "|".join(FIELDS) + ")")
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
    parts = parts_of_style(style)
    return "".join([FIELDS[part][2](moment) if is_field else part for part, is_field in parts])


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
    start = rf"(?:(?<![^\W_])|(?<=\dT))(?<!\d[{inner}])"
    end = rf"(?:(?![^\W_])|(?=T\d|Z\b))(?![{inner}]\d)(?! ?[ap]\.?m\b)"
    return re.compile(start + body + end, re.IGNORECASE), fields


def date_of(match: re.Match[str], fields: tuple[str, ...]) -> datetime:
    """What a style leaves out is taken from the first moment of the year 2000."""
    read = {
        FIELDS[field][0]: text.lower() for field, text in zip(fields, match.groups(), strict=True)
    }
    half, weekday = read.pop("half", None), read.pop("weekday", None)
    if "microsecond" in read:
        read["microsecond"] = read["microsecond"].ljust(6, "0")
    try:
        values = {"year": 2000, "month": 1, "day": 1}
        values |= {name: MONTH_NUMBERS.get(text[:3]) or int(text) for name, text in read.items()}
        if "yy" in fields:
            values["year"] += 1900 if values["year"] >= CENTURY_PIVOT else 2000
        if half:
            if not 1 <= values.get("hour", 0) <= 12:
                raise ValueError
            values["hour"] = values["hour"] % 12 + 12 * (half == "p")
        moment = datetime(**values)  # type: ignore[arg-type]
    except ValueError:
        raise Undefined(f'there is no such date or time as "{match[0]}"') from None
    if (
        weekday
        and {"year", "day"} <= read.keys()
        and weekday[:3] != f"{DAYS[moment.weekday()]:.3}".lower()
    ):
        raise Undefined(f'the day of the week in "{match[0]}" is wrong')
    return moment
