"""The ways in: the workbench, a table, the grid and the debugger."""

import sys
from collections.abc import Callable
from pathlib import Path

from textual.app import App
from textual.screen import Screen

from cdlang.models.model import Model
from cdlang.models.words import Cells
from cdlang.tui.debugger.screen import Debugger
from cdlang.tui.theme import TERMINAL_COLOURS, THEME
lazy from cdlang.runtime.correcting import ReviewedColumn
lazy from cdlang.tables.rows import TableRows
lazy from cdlang.tui.grid.screen import Grid
lazy from cdlang.tui.grid.sheet import Sheet
lazy from cdlang.tui.workbench.screen import Workbench


class CdlangApp(App[None]):
    """Shows one screen, and ends when that is dismissed."""

    TITLE = "cdlang"
    CSS_PATH = [*sorted(Path(__file__).parent.rglob("*.tcss"))]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (34, "-tall")]  # noqa: RUF012

    def __init__(self, first_screen: Callable[[], Screen[None]]) -> None:
        super().__init__()
        self.first_screen = first_screen
        self.register_theme(THEME)
        self.theme, self.ansi_theme_dark = THEME.name, TERMINAL_COLOURS

    def show(self) -> None:
        """Runs it on standard output. Textual draws on standard error, which may be redirected."""
        before, sys.__stderr__ = sys.__stderr__, sys.__stdout__  # type: ignore[misc]
        try:
            self.run()
        finally:
            sys.__stderr__ = before  # type: ignore[misc]

    def on_mount(self) -> None:
        self.home = self.first_screen()
        self.push_screen(self.home, self.exit)

    async def action_quit(self) -> None:
        """The first screen decides, as it may hold work that is not saved."""
        await self.run_action("leave", self.home)


def run_debugger(name: str, model: Model, question: Cells) -> None:
    CdlangApp(lambda: Debugger(name, model, question)).show()


def run_workbench(path: Path | None) -> None:
    CdlangApp(lambda: Workbench(path)).show()


def run_grid(column: ReviewedColumn) -> None:
    CdlangApp(lambda: Grid(column)).show()


def run_sheet(rows: TableRows) -> list[Path]:
    """Gives the files that were written."""
    app = CdlangApp(lambda: Sheet(rows))
    app.show()
    assert isinstance(app.home, Sheet)
    return list(dict.fromkeys(path for column in app.home.columns for path in column.written_to))
