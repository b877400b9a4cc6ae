"""The workbench as the runtime's host. It is called on the worker's thread, and posts messages."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from rich.text import Text
from textual.message import Message
from textual.screen import Screen

from cdlang.display.teaching import as_answer, as_typed
from cdlang.display.text import answer_text, lines
from cdlang.language.syntax import Definition, Statement
from cdlang.models.model import Model
from cdlang.models.words import Cells
from cdlang.runtime.correcting import ReviewedColumn
from cdlang.runtime.host import Host
from cdlang.support.progress import Progress
from cdlang.support.text import quoted_cells, shortened
from cdlang.tui.debugger.screen import Debugger
from cdlang.tui.dialogs import Prompt
from cdlang.tui.grid.screen import Grid

TEACHING_KEYS = '↑ ↓ guesses   enter alone skips   "" is empty   esc ends'
FOLLOWED = ("learn", "teach", "train", "sample")
"""The statements that a tab shows as they run."""
LONGEST_SHOWN = 300


@dataclass
class Began(Message):
    statement: Statement


@dataclass
class Defined(Message):
    statement: Definition


@dataclass
class Remarked(Message):
    text: str


@dataclass
class LiveWanted(Message):
    name: str


@dataclass
class ScreenWanted(Message):
    make: Callable[[], Screen[Any]]
    dismissed: Future[Any]


class WorkbenchHost(Host):
    def __init__(self, post: Callable[[Message], object]) -> None:
        super().__init__()
        self.post = post
        self.keyword = ""
        self.progress: Progress | None = None
        """The screen looks at these when it has time, as a script may have many statements."""

    def begin(self, statement: Statement) -> None:
        self.keyword = statement.keyword
        if statement.keyword in FOLLOWED:
            self.post(Began(statement))

    def end(self) -> None:
        self.keyword, self.progress = "", None

    def completed(self, statement: Statement) -> None:
        if isinstance(statement, Definition):
            self.post(Defined(statement))

    def report(self, progress: Progress) -> None:
        self.progress = progress

    def notify(self, message: str) -> None:
        self.post(Remarked(message))

    def ask(self, question: Cells, guesses: tuple[str | None, ...]) -> str | None:
        shown = [each and shortened(each, LONGEST_SHOWN) for each in guesses]
        message = lines(
            [
                Text("What is the answer to this?", "dim"),
                Text(quoted_cells(question, LONGEST_SHOWN), "bold"),
                Text(),
                Text("The rival models say", "dim"),
                *(Text("  ") + answer_text(guess) for guess in shown),
            ]
        )
        typed = self._wait_for(lambda: Prompt(message, TEACHING_KEYS, offers=as_typed(guesses)))
        if typed is None:
            raise EOFError
        return as_answer(typed)

    def open_debugger(self, name: str, model: Model, question: Cells) -> bool:
        self._wait_for(lambda: Debugger(name, model, question))
        return True

    def open_grid(self, column: ReviewedColumn) -> bool:
        self._wait_for(lambda: Grid(column))
        return True

    def open_live(self, name: str) -> bool:
        self.post(LiveWanted(name))
        return True

    def _wait_for(self, make: Callable[[], Screen[Any]]) -> Any:
        """What a screen is dismissed with, or None after a stop."""
        dismissed: Future[Any] = Future()
        self.post(ScreenWanted(make, dismissed))
        while not self.stop_requested:
            try:
                return dismissed.result(timeout=0.1)
            except TimeoutError:
                continue
        return None
