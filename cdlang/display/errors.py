"""Errors in the manner of rustc: the cause, the place, the marked span, a suggestion."""

from rich.cells import cell_len
from rich.text import Text

from cdlang.display.text import lines, plain
from cdlang.language.source import ScriptErrors
from cdlang.support.errors import CdlangError, Place
from cdlang.support.text import printable

MOST_BEFORE, MOST_MARKED, MOST_AFTER = 70, 70, 30
"""The characters of a long line that are shown around a span."""


def render_error(error: CdlangError) -> Text:
    if not isinstance(error, ScriptErrors):
        return _one(error)
    parts = [_one(each) for each in error.errors]
    if len(parts) > 1:
        parts.append(Text(f"{len(parts)} errors", "bold"))
    return Text("\n\n").join(parts)


def _one(error: CdlangError) -> Text:
    places = [error.place, *(note.place for note in error.notes)]
    margin = " " * max(len(str(place.line)) if place else 1 for place in places)
    parts = [Text.assemble(("error", "bold red"), ": ", plain(error.message, "bold"))]
    if error.place:
        parts += _snippet(error.place, margin, "^", "bold red")
    for note in error.notes:
        parts.append(Text.assemble(("note", "bold cyan"), ": ", plain(note.message)))
        parts += _snippet(note.place, margin, "-", "bold cyan")
    if error.hint:
        parts.append(
            Text.assemble((f"{margin} = ", "blue"), ("help", "bold"), ": ", plain(error.hint))
        )
    return lines(parts)


def _snippet(place: Place, margin: str, mark: str, style: str) -> list[Text]:
    where = Text.assemble((f"{margin}--> ", "blue"), printable(str(place)))
    if not place.text:
        return [where]
    start = place.column - 1
    end = start + place.length
    before, marked, after = place.text[:start], place.text[start:end], place.text[end:]
    if len(before) > MOST_BEFORE:
        before = "…" + before[-MOST_BEFORE:]
    if len(marked) > MOST_MARKED:
        marked, after = marked[:MOST_MARKED], "…"
    if len(after) > MOST_AFTER + MOST_BEFORE - len(before):
        after = after[: MOST_AFTER + MOST_BEFORE - len(before)] + "…"
    before, marked, after = (printable(x.replace("\t", "    ")) for x in (before, marked, after))
    underline = mark * max(1, cell_len(marked))
    return [
        where,
        Text(f"{margin} |", "blue"),
        Text.assemble((f"{place.line:>{len(margin)}} | ", "blue"), before, marked, after),
        Text.assemble((f"{margin} | ", "blue"), " " * cell_len(before), (underline, style)),
    ]
