"""Users' text made safe to show, and the wording of counts."""

import json
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """`text` with JSON escapes for what a terminal would act on or hide, newlines included."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text).replace(
        "\x7f", "\\u007f"
    )


def quoted(text: str) -> str:
    """`text` as a .cd string, which is also safe to show."""
    return printable(json.dumps(text, ensure_ascii=False))


def quoted_cells(cells: Sequence[str], most: int | None = None) -> str:
    """A question as it is written in a script, with each cell cut to `most` characters."""
    text = ", ".join(quoted(shortened(cell, most) if most else cell) for cell in cells)
    return text if len(cells) == 1 else f"({text})"


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], conjunction: str = "or") -> str:
    """`a, b or c`."""
    *most, last = items
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def spelled(text: str, quote: str) -> str | None:
    """`text` as it is typed within a string of this quote, or None if it cannot be."""
    if quote == '"':
        return quoted(text)[1:-1]
    return text if text.isprintable() and (not quote or quote not in text) else None
