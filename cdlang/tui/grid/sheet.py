"""A table as it is, in which to pick the column to work on. `cdlang tui data.csv` opens here."""

from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import ClassVar

from rich.text import Text
from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from cdlang.display.text import plain
from cdlang.runtime.correcting import ReviewedColumn
from cdlang.runtime.new_columns import column_from, column_to_fill
from cdlang.support.errors import CdlangError
from cdlang.support.text import counted, listed, printable, quoted
from cdlang.tables.columns import ANSWER_NAMES, folded
from cdlang.tables.formulas import NO_ANSWER
from cdlang.tables.rows import TableRows
from cdlang.tables.table import is_empty
from cdlang.tui.background import in_background
from cdlang.tui.dialogs import Choice, Keys
from cdlang.tui.grid.cells import GAP, MEASURED_ROWS, cell, width_for
from cdlang.tui.grid.keeping import write_file
from cdlang.tui.grid.screen import Grid
from cdlang.tui.key_bar import KeyBar, focusing
from cdlang.tui.rows import Rows

WIDEST_COLUMN = 28


class Cells(Rows):
    """Its cursor is a column. Its first line is the header, which stays."""

    def __init__(self, table: TableRows) -> None:
        super().__init__(f"{printable(table.file.path.name)}, {counted(len(table.cells), 'row')}")
        self.table, self.at, self.leftmost = table, 0, 0
        self.marked: list[int] = []
        self.worked_on: dict[int, ReviewedColumn] = {}
        """The columns that are being filled."""
        self.added: list[ReviewedColumn] = []
        self.show(len(table.cells) + 1, self._line)
        self.measure()

    @property
    def names(self) -> list[str]:
        return [*self.table.names, *(column.heading for column in self.added)]

    def measure(self) -> None:
        rows = map(self._cells, range(min(MEASURED_ROWS, len(self.table.cells))))
        self.widths = [width_for(x, WIDEST_COLUMN) for x in zip(self.names, *rows, strict=True)]
        self.go_to(self.at)

    def go_to(self, column: int) -> None:
        self.at = max(0, min(column, len(self.widths) - 1))
        self.leftmost = min(self.leftmost, self.at)
        while self.leftmost < self.at and self._right_edge(self.at) > self.size.width > 0:
            self.leftmost += 1
        self.refresh()

    def column_at(self, x: int) -> int:
        columns = range(self.leftmost, len(self.widths))
        return next((column for column in columns if x < self._right_edge(column)), self.at)

    def on_resize(self) -> None:
        self.go_to(self.at)

    def text_at(self, y: int) -> Text:
        return super().text_at(y) if y else self._joined(self.names, "bold")

    def _right_edge(self, column: int) -> int:
        return sum(width + len(GAP) for width in self.widths[self.leftmost : column + 1]) + 1

    def _cells(self, row: int) -> list[str]:
        cells = list(self.table.cells[row])
        for at, column in self.worked_on.items():
            cells[at] = (column.answer(row) or "") if is_empty(cells[at]) else cells[at]
        return [*cells, *(column.answer(row) or "" for column in self.added)]

    def _line(self, line: int) -> Text:
        return self._joined(self._cells(line - 1), "")

    def _joined(self, texts: list[str], style: str) -> Text:
        line = Text(" ")
        for at in range(self.leftmost, len(texts)):
            colour = "yellow" if at in self.marked else "cyan" if at == self.at else ""
            pointer = "reverse" if style and at == self.at else ""
            line.append_text(
                cell(texts[at], self.widths[at], f"{style} {colour} {pointer}".strip())
            )
            if line.append(GAP).cell_len > self.room:
                break
        return line


class Sheet(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        replace(focusing("left", "move(-1)", "column", "pick a column"), key_display="← →"),
        focusing("right", "move(1)"),
        focusing("enter", "open", "work on it", tooltip="open it in the grid"),
        focusing("f", "fill", "fill", tooltip="fill its empty cells, from the other columns"),
        focusing("space", "mark", "mark", tooltip="mark several columns to make a new one from"),
        Binding("ctrl+s", "write", "write", tooltip="write a copy of the file, with the answers"),
        Binding("q,escape", "leave", "leave", tooltip="leave, asking about what is not written"),
        Binding("question_mark,f1", "keys", "keys"),
    ]

    def __init__(self, table: TableRows) -> None:
        super().__init__()
        self.table, self.cells, self.status = table, Cells(table), Static(id="said")
        columns = (list(map(itemgetter(at), table.cells)) for at in range(len(table.names)))
        self.empty = [cells.count("") + cells.count(NO_ANSWER) for cells in columns]
        self.made_from: dict[tuple[int, ...], ReviewedColumn] = {}

    @property
    def columns(self) -> list[ReviewedColumn]:
        return [*self.cells.worked_on.values(), *self.made_from.values()]

    def compose(self) -> ComposeResult:
        yield from (self.cells, self.status, KeyBar(self.BINDINGS))

    def on_mount(self) -> None:
        names = self.table.names
        named = [at for at, name in enumerate(names) if folded(name) in ANSWER_NAMES]
        begun = [at for at in range(len(names)) if self._is_to_fill(at) and self.table.cells[0][at]]
        self.cells.at = next(iter(named + begun[::-1]), 0)
        self.action_move(0)
        if named or len(names) == 1:
            self.call_after_refresh(self.action_fill if len(names) > 1 else self.action_open)

    def on_click(self, event: events.Click) -> None:
        self.action_move(self.cells.column_at(event.screen_x) - self.cells.at)
        if event.chain > 1:
            self.action_open()

    def action_move(self, by: int) -> None:
        cells = self.cells
        cells.go_to(cells.at + by)
        name = quoted(cells.names[cells.at])
        if cells.at >= len(self.table.names):
            advice = f"Enter goes on with {name}."
        elif self._is_to_fill(cells.at):
            advice = f"Enter fills the {counted(self.empty[cells.at], 'empty cell')} of {name}."
        else:
            sources = listed((quoted(cells.names[at]) for at in cells.marked or [cells.at]), "and")
            advice = f"Enter makes a new column from {sources}, by your examples."
        self.say(Text(advice, "dim"))

    def say(self, text: Text) -> None:
        self.status.update(text)

    def action_mark(self) -> None:
        marked, at = self.cells.marked, self.cells.at
        if at < len(self.table.names):
            (marked.remove if at in marked else marked.append)(at)
        self.action_move(0)

    @on(Rows.Chosen)
    def action_open(self) -> None:
        cells, own = self.cells, len(self.table.names)
        if cells.at >= own:
            self._open(cells.added[cells.at - own])
        elif self._is_to_fill(cells.at):
            self.action_fill()
        else:
            sources = tuple(cells.marked or [cells.at])
            if sources not in self.made_from:
                taken = [column.heading for column in self.columns]
                self.made_from[sources] = column_from(self.table, sources, taken)
            self._open(self.made_from[sources])

    @work(exclusive=True)
    async def action_fill(self) -> None:
        cells, at = self.cells, self.cells.at
        if at >= len(self.table.names):
            return
        if at not in cells.worked_on:
            self.say(Text("learning…", "cyan"))
            sources = [each for each in cells.marked if each != at]
            try:
                cells.worked_on[at] = await in_background(
                    partial(column_to_fill, self.table, at, sources)
                )
            except CdlangError as error:
                self.say(plain(error.message, "red"))
                return
        self._open(cells.worked_on[at])

    @work(exclusive=True)
    async def action_write(self) -> None:
        if columns := [column for column in self.columns if column.version.examples]:
            await write_file(self.app, columns, self.say)
        else:
            self.say(Text("There are no answers to write yet.", "yellow"))

    @work(exclusive=True)
    async def action_leave(self) -> None:
        if any(column.is_unwritten for column in self.columns):
            question = Choice("Your corrections are in no file.", "Write it", "Discard", "Cancel")
            choice = await self.app.push_screen_wait(question)
            columns = [column for column in self.columns if column.version.examples]
            is_kept = choice == "Write it" and await write_file(self.app, columns, self.say)
            if not is_kept and choice != "Discard":
                return
        self.app.exit()

    def action_keys(self) -> None:
        self.app.push_screen(Keys(self.BINDINGS))

    def _is_to_fill(self, at: int) -> bool:
        is_mostly_empty = 2 * self.empty[at] > len(self.table.cells) and len(self.empty) > 1
        return at in self.cells.worked_on or (is_mostly_empty and at not in self.cells.marked)

    def _open(self, column: ReviewedColumn) -> None:
        self.app.push_screen(Grid(column, self.columns), self._came_back)

    def _came_back(self, _: None) -> None:
        cells = self.cells
        cells.added = [column for column in self.made_from.values() if column.version.examples]
        cells.marked.clear()
        cells.measure()
        self.action_move(0)
