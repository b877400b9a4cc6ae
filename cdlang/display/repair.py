"""A repair as a difference."""

from rich.cells import cell_len
from rich.console import RenderableType
from rich.text import Text

from cdlang.display.render import render
from cdlang.display.text import lines
from cdlang.runtime.validity_results import Repaired
from cdlang.support.text import counted, listed, printable, quoted
from cdlang.validity.repair.difference import Fate, Repair

CONTEXT = 30
"""Characters shown on each side of a change in a long text."""
SIDES: dict[Fate, tuple[str, str]] = {"removed": ("-", "red"), "added": ("+", "green")}


@render.register
def _repaired(result: Repaired) -> RenderableType:
    repair = result.repair
    if not repair.edits:
        return outcome(repair)
    rows = [row for fate in SIDES for row in _side(repair, fate) if row.plain.strip()]
    return lines([*rows, outcome(repair)])


def outcome(repair: Repair) -> Text:
    if repair.edits is None:
        why = " before time ran out" if repair.timed_out else ""
        return Text(f"no repair was found in {counted(repair.calls, 'call')}{why}", "yellow")
    if not repair.edits:
        return Text("it is valid as it is", "green")
    return Text(f"{counted(repair.edits, 'edit')}, confirmed by the validator", "dim")


def in_one_line(repair: Repair) -> Text:
    """The repaired text with its additions underlined, and then what was taken out."""
    styles = {"kept": "", "added": "green underline"}
    shown = [(_shown(fate, text), styles[fate]) for fate, text in repair.pieces if fate in styles]
    removed = [quoted(text) for fate, text in repair.pieces if fate == "removed"]
    return Text.assemble(*shown, (f"  without {listed(removed, 'and')}" if removed else "", "dim"))


def _side(repair: Repair, changed: Fate) -> tuple[Text, Text]:
    """One of the texts, and marks beneath its changes for where there are no colours."""
    sign, colour = SIDES[changed]
    row, marks = Text(f"{sign} ", colour), Text("  ", colour)
    for fate, text in repair.pieces:
        if fate in ("kept", changed):
            shown = _shown(fate, text)
            row.append(shown, "reverse" if fate == changed else "default")
            marks.append(("^" if fate == changed else " ") * cell_len(shown))
    marks.rstrip()
    return row, marks


def _shown(fate: Fate, text: str) -> str:
    if fate == "kept" and len(text) > 3 * CONTEXT:
        text = f"{text[:CONTEXT]}…{text[-CONTEXT:]}"
    return printable(text)
