"""Which styles the dates and times of a column may be written in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from cdlang.learning.rules.costs import style_cost
from cdlang.models.rules.operators.date_styles import FIELDS, MONTH_NAME, style_reader
from cdlang.models.rules.operators.dates import date
from cdlang.models.rules.shapes import shape
from cdlang.models.rules.values import Undefined

# A text is read as tokens: N has one or two digits and Y four, M is a month's name, P is AM or PM.
DATES = {
    "YNN": ["yyyy M d", "yyyy d M"],
    "NNY": ["M d yyyy", "d M yyyy"],
    "NNN": ["M d yy", "d M yy", "yy M d"],
    "NMY": ["d MMM yyyy"],
    "MNY": ["MMM d yyyy"],
    "YMN": ["yyyy MMM d"],
    "MYN": ["MMM yyyy d"],
    "YNM": ["yyyy d MMM"],
    "NMN": ["d MMM yy"],
    "MNN": ["MMM d yy"],
    "NN": ["M d", "d M"],
    "NY": ["M yyyy"],
    "YN": ["yyyy M"],
    "MY": ["MMM yyyy"],
    "YM": ["yyyy MMM"],
    "NM": ["d MMM"],
    "MN": ["MMM d"],
    "M": ["MMM"],
    "8": ["yyyyMMdd", "MMddyyyy", "ddMMyyyy"],
    "6": ["yyMMdd", "MMddyy", "ddMMyy", "yyyyMM"],
    "E": ["yyyyMMddHHmmss"],
}
TIMES = {
    "NN": ["H mm", "m ss"],
    "NNN": ["H mm ss"],
    "NNN3": ["H mm ss fff"],
    "NNN6": ["H mm ss fff"],
    "NP": ["h AM"],
    "3P": ["hmm AM"],
    "YP": ["hmm AM"],
    "NNP": ["h mm AM"],
    "NNNP": ["h mm ss AM"],
}
ALONE = {"3": ["Hmm"], "Y": ["Hmm"], "6": ["HHmmss"], "N": ["M", "H"]}
"""Readings that are too far-fetched unless the token is all the text."""
LENGTHS = {1: "N", 2: "N", 3: "3", 4: "Y", 6: "6", 8: "8", 14: "E"}
TOKEN = re.compile(r"(\d+)(?:st|nd|rd|th)?|[AaPp]\.[Mm]\.?|[^\W\d_]+")
IS_MONTH = re.compile(MONTH_NAME, re.IGNORECASE).fullmatch
JOINING_WORDS = {"T", "at", "of", "the", "h"}
SIGNS_BEFORE = {"mm": (":", ".", "h"), "ss": (":", "."), "fff": (".", ","), "AM": ("", " ")}
MOST_TOKENS = 60


class Reading(NamedTuple):
    start: int
    end: int
    style: str


def meanings(style: str) -> frozenset[str]:
    return frozenset(FIELDS[field][0] for field in style_reader(style)[1])


@lru_cache(maxsize=1024)
def readings(text: str) -> list[Reading]:
    """Every way in which some stretch of the text is a date, a time or both."""
    tokens = [x for x in TOKEN.finditer(text) if x[0] not in JOINING_WORDS][:MOST_TOKENS]
    kinds = "".join(map(_kind, tokens))
    found = []
    for first in range(len(tokens)):
        for fields in _fields(kinds[first:], alone=len(text.strip()) == len(tokens[0][0])):
            spanned = tokens[first : first + len(fields)]
            between = [text[a.end() : b.start()] for a, b in pairwise(spanned)]
            if _fits(fields, between):
                style = "".join(
                    field + _literal(x) for field, x in zip(fields, [*between, ""], strict=True)
                )
                start, end = spanned[0].start(), spanned[-1].end()
                if style_reader(style)[0].match(text, start) and is_date(text[start:end], style):
                    found.append(Reading(start, end, style))
    return found


def _kind(token: re.Match[str]) -> str:
    if token[1]:
        return LENGTHS.get(len(token[1]), "x")
    if IS_MONTH(token[0]):
        return "M"
    return "P" if token[0].lower().replace(".", "") in ("am", "pm") else "x"


def _fields(kinds: str, alone: bool) -> Iterator[list[str]]:
    """The series of fields that the tokens may start with: a date, a time, or both."""

    def starting(table: dict[str, list[str]], at: int = 0) -> list[list[str]]:
        prefixes = (kinds[at:end] for end in range(at + 1, min(at + 4, len(kinds)) + 1))
        return [each.split() for prefix in prefixes for each in table.get(prefix, ())]

    def clock_times(at: int) -> list[list[str]]:
        return [time for time in starting(TIMES, at) if time[0] != "m"]

    yield from starting(DATES) + starting(TIMES) + (starting(ALONE) if alone else [])
    for day in starting(DATES):
        for time in clock_times(len(day)) if "d" in "".join(day) else ():
            yield day + time
            if kinds[len(day + time) :].startswith("Y") and "yyyy" not in day:
                yield [*day, *time, "yyyy"]
    for time in clock_times(0):
        yield from (time + day for day in starting(DATES, len(time)) if len(day) == 3)


def _fits(fields: list[str], between: list[str]) -> bool:
    """Whether these are the signs that people put between these fields."""
    numeric = []
    for left, sign, right in zip(fields, between, fields[1:], strict=False):
        if right in SIGNS_BEFORE:
            if sign not in SIGNS_BEFORE[right]:
                return False
        elif len(sign) > 5 or (":" in sign and right != "H") or "'" in sign or "\n" in sign:
            return False
        elif {left, right} <= {"M", "d", "yy", "yyyy"} and "MMM" not in fields:
            numeric.append(sign)
    if len(numeric) == 1:
        return numeric[0].strip() not in ("", ",")
    return len(set(numeric)) <= 1 or "yyyy" in fields


def _literal(sign: str) -> str:
    return re.sub(r"[A-Za-z]+", r"'\g<0>'", re.sub(r" +", " ", sign))


def is_date(text: str, *styles: str) -> bool:
    try:
        date(text, *styles)
    except Undefined:
        return False
    return True


def column_styles(texts: Sequence[str], labelled: int = 0) -> list[tuple[str, ...]]:
    """Lists of styles that read the column, each grown from a reading of its first text."""
    grown = (
        styles
        for reading in sorted(
            readings(texts[0]), key=lambda x: (x.start - x.end, style_cost(x.style))
        )
        for styles in grow(reading.style, texts, labelled)
    )
    return list(dict.fromkeys(grown))


def grow(style: str, texts: Sequence[str], labelled: int) -> list[tuple[str, ...]]:
    """Adds a style for each shape of text that the first does not read.

    Where day and month might change places, the first style decides. If it cannot, both ways are
    offered for the first `labelled` texts, whose answers will tell. Other texts stay unread.
    """
    unread: dict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(texts):
        if not style_reader(style)[0].search(text) or (row < labelled and not is_date(text, style)):
            unread[shape(text, exact=True)].append(row)
    choices: list[list[str]] = []
    for rows in unread.values():
        sure = [each[0] for each in choices if len(each) == 1]
        if sure and all(is_date(texts[row], *sure) for row in rows):
            continue
        fitting = [
            other
            for other in dict.fromkeys(reading.style for reading in readings(texts[rows[0]]))
            if _tells_as_much(other, style) and all(is_date(texts[row], other) for row in rows)
        ]
        longest = max((len(meanings(x)) for x in fitting), default=0)
        fitting = sorted((x for x in fitting if len(meanings(x)) == longest), key=style_cost)
        usual = [x for x in fitting if _order(x) in ("", "yMd", _order(style))]
        if rows[0] < labelled and fitting:
            choices.append(fitting[:2] if len(choices) < 3 else (usual or fitting)[:1])
        elif usual or (len(fitting) == 1 and _order(style) in ("", "yMd")):
            choices.append((usual or fitting)[:1])
    return [tuple(dict.fromkeys((style, *others))) for others in product(*choices)]


def _tells_as_much(other: str, style: str) -> bool:
    finer = {"half", "minute", "second", "microsecond"}
    return meanings(other) - finer == meanings(style) - finer and (other not in ALONE["N"])


def _order(style: str) -> str:
    """Of year, month and day, where they are all numbers."""
    units = dict.fromkeys(re.findall("[yMd]", style.replace("AM", "")))
    return "" if "MMM" in style else "".join(units)
