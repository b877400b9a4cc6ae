"""Cells of text, cut to the width of their column."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.text import Text

from cdlang.support.text import printable

GAP = "  "
MEASURED_ROWS = 200
"""The rows that decide how wide a column is."""


def cell(text: str, width: int, style: str = "") -> Text:
    shown = Text(printable(text[: width + 1]), style)
    shown.truncate(width, overflow="ellipsis", pad=True)
    return shown


def width_for(texts: Iterable[str], most: int) -> int:
    return max((min(most, cell_len(printable(text[:most]))) for text in texts), default=0)
