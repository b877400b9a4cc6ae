"""Keeping text from becoming a formula, or a missing value, when a spreadsheet opens it."""

import re
from functools import cache

NO_ANSWER = "#N/A"
"""Spreadsheets and data frames both take this for a missing value."""

SIGNS = "=+-@\uff1d\uff0b\uff0d\uff20"
"""What a formula starts with. East Asian versions of Excel take the wide forms too."""
SEPARATORS = ",;\t"
"""Where a spreadsheet may cut a line, depending on its region and not on the file."""

_FORMULA = rf'"*[{re.escape(SIGNS)}]'
_DIGITS = r"(?:[0-9]+(?:[., '\u00a0\u202f][0-9]{2,3})*(?:[.,][0-9]*)?|[.,][0-9]+)"
_NUMBER = rf"[+-][$£€¥]?{_DIGITS}(?:[eE][+-]?[0-9]+)?(?: ?[%£€])?"


def guarded(text: str, delimiter: str) -> str:
    """`text`, with an apostrophe before whatever could start a formula. A number needs none."""
    return _needing_apostrophes(delimiter).sub("'", text)


def unguarded(text: str, delimiter: str) -> str:
    return re.sub(_risky_starts(delimiter, "'"), "", text)


@cache
def _needing_apostrophes(delimiter: str) -> re.Pattern[str]:
    number = rf"{_NUMBER}(?:\Z|[{SEPARATORS}])"
    return re.compile(rf"(?:{_risky_starts(delimiter, '')})(?!{number})")


def _risky_starts(delimiter: str, guard: str) -> str:
    """A cell's start, and the places after another separator than the one that quotes protect."""
    others = SEPARATORS.replace(delimiter, "")
    return (
        rf"\A{guard}(?='*(?:\s*{_FORMULA}|[\t\r]|{NO_ANSWER}\Z))"
        rf"|(?<=[{others}]){guard}(?='*{_FORMULA})"
    )


def may_need_guard(texts: list[str]) -> bool:
    """A quick look at many texts at once. False is certain."""
    joined = "\n" + "\n".join(texts)
    if "\t" in joined or "\r" in joined or NO_ANSWER in joined:
        return True
    return any(sign in joined for sign in SIGNS) and bool(_SIGN_AT_A_START.search(joined))


_SIGN_AT_A_START = re.compile(rf"[\n{SEPARATORS}]['\"\s]*+[{re.escape(SIGNS)}]")
