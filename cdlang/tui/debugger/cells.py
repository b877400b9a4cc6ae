"""The cells of a question, marked where the current step of a rule took its value from."""

from rich.cells import cell_len
from rich.text import Text

from cdlang.models.rules.recording import Span
from cdlang.support.text import printable

MARKED = "bold cyan reverse"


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
