"""The cells of a question: as they are typed, and marked where a rule takes a value from."""

import json

from rich.cells import cell_len
from rich.text import Text

from cdlang.models.rules.recording import Span
from cdlang.models.words import Cells, Split, Words, cells_of
from cdlang.support.text import printable, quoted_cells

MARKED = "bold cyan reverse"


def as_typed(question: Words, split: Split) -> str:
    cells = cells_of(question, split)
    return cells[0] if len(cells) == 1 else quoted_cells(cells)


def cells_typed(text: str, count: int) -> Cells | None:
    if count == 1:
        return (text,)
    try:
        cells = tuple(json.loads(f"[{text.strip().removeprefix('(').removesuffix(')')}]"))
    except ValueError:
        return None
    return cells if len(cells) == count and all(isinstance(x, str) for x in cells) else None


def draw_cell(text: str, spans: list[Span], width: int) -> list[Text]:
    """The part of the text that fits, around the first span, and a line of marks below it."""
    first = spans[0].start if spans else 0
    fits = cell_len(printable(text[: first + 1][-width:])) < width * 3 // 4 and first < width
    start = 0 if fits else max(0, first - width // 8)
    shown, marks = Text("…" if start else ""), Text(" " if start else "")
    for position in range(start, min(len(text), start + width)):
        character = printable(text[position])
        is_marked = any(span.start <= position < span.end for span in spans)
        shown.append(character, MARKED if is_marked else "")
        marks.append(("▔" if is_marked else " ") * cell_len(character), "cyan")
    return [shown.append("…" * (start + width < len(text))), marks]
