"""Errors in the manner of rustc: the cause, the place, the marked span, a suggestion."""

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from cdlang.display.text import lines, plain
from cdlang.language.source import ScriptErrors
from cdlang.support.errors import CdlangError, Place
from cdlang.support.text import printable, shortened

LONGEST_MESSAGE = 5_000
WIDTH = 100
"""Where the output has none of its own."""


def render_error(error: CdlangError, width: int = WIDTH) -> Text:
    """Source lines are cut to `width`, since a wrapped one would part from its marks."""
    if not isinstance(error, ScriptErrors):
        return _one(error, width)
    parts = [_one(each, width) for each in error.errors]
    if len(parts) > 1:
        parts.append(Text(f"{len(parts)} errors", "bold"))
    return Text("\n\n").join(parts)


def _one(error: CdlangError, width: int) -> Text:
    places = [error.place, *(note.place for note in error.notes)]
    margin = " " * max(len(str(place.line)) if place else 1 for place in places)
    room = max(20, width - len(f"{margin} | "))
    parts = [
        Text.assemble(
            ("error", "bold red"), ": ", plain(shortened(error.message, LONGEST_MESSAGE), "bold")
        )
    ]
    if error.place:
        parts += _snippet(error.place, margin, room, "^", "bold red")
    for note in error.notes:
        parts.append(Text.assemble(("note", "bold cyan"), ": ", plain(note.message)))
        parts += _snippet(note.place, margin, room, "-", "bold cyan")
    if error.hint:
        parts.append(
            Text.assemble((f"{margin} = ", "blue"), ("help", "bold"), ": ", plain(error.hint))
        )
    return lines(parts)


def _snippet(place: Place, margin: str, room: int, mark: str, style: str) -> list[Text]:
    where = Text.assemble((f"{margin}--> ", "blue"), printable(str(place)))
    if not place.text:
        return [where]
    before, marked, after = _around(place, room)
    underline = mark * max(1, cell_len(marked))
    return [
        where,
        Text(f"{margin} |", "blue"),
        Text.assemble((f"{place.line:>{len(margin)}} | ", "blue"), before, marked, after),
        Text.assemble((f"{margin} | ", "blue"), " " * cell_len(before), (underline, style)),
    ]


def _around(place: Place, room: int) -> tuple[str, str, str]:
    """The text before the span, the span and the text after it, within `room` cells."""
    start = place.column - 1
    end = start + place.length
    parts = place.text[:start][-room:], place.text[start:end][:room], place.text[end:][:room]
    before, marked, after = (printable(part.replace("\t", "    ")) for part in parts)
    wanted_after = min(cell_len(marked + after), max(cell_len(marked) + 1, room // 2), room - 10)
    before = _cut(before[::-1], room - max(1, wanted_after))[::-1]
    room -= cell_len(before)
    if cell_len(marked) + bool(after) > room:
        return before, _cut(marked + after, room), ""
    return before, marked, _cut(after, room - cell_len(marked))


def _cut(text: str, cells: int) -> str:
    return text if cell_len(text) <= cells else set_cell_size(text, cells - 1) + "…"
