"""Keeping text from becoming a formula, or a missing value, when a spreadsheet opens it."""

import re

NO_ANSWER = "#N/A"
"""Spreadsheets and data frames both take this for a missing value."""

RISKY = re.compile(r"'*(?:\s*[=+\-@]|[\t\r]|#N/A\Z)")
NUMBER = re.compile(r"[+-][0-9]+(?:[.,][0-9]+)?")


def guarded(text: str) -> str:
    """`text`, behind an apostrophe if it needs one. A signed number does not."""
    return f"'{text}" if RISKY.match(text) and not NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text
