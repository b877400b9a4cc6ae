"""What the runtime needs from a front end."""

from contextlib import AbstractContextManager, nullcontext

from cdlang.language.syntax import Statement
from cdlang.models.model import Model
from cdlang.models.words import Cells
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
lazy from cdlang.runtime.correcting import ReviewedColumn


class Stopped(KeyboardInterrupt):
    """The user asked for a stop, and the running statement has kept what it could."""


class Host(Monitor):
    """A host with no terminal: it shows nothing and can ask nobody. Front ends subclass it."""

    def begin(self, statement: Statement) -> None:
        """A statement is about to run."""

    def end(self) -> None:
        """The statement is over, however it went: progress should leave the screen."""

    def completed(self, statement: Statement) -> None:
        """The statement ran without an error."""

    def running_users_code(self) -> AbstractContextManager[None]:
        """It does not poll for a stop, so a host may raise `KeyboardInterrupt` in it."""
        return nullcontext()

    def ask(self, question: Cells, guesses: tuple[str | None, ...]) -> str | None:
        """The user's answer to a question of `teach`, or None to skip it.

        `guesses` are the rival models' answers, with None for undefined. Raises `EOFError` when
        the user has had enough.
        """
        raise CdlangError(
            "there is nobody to ask", hint='run it in a terminal, or add `with oracle = "f.py:fn"`'
        )

    def open_debugger(self, name: str, model: Model, question: Cells) -> bool:
        """Opens the debugger, or returns False if there is no screen for it."""
        return False

    def open_grid(self, column: ReviewedColumn) -> bool:
        """Lets the user correct a column, or returns False if there is no screen for that."""
        return False

    def open_live(self, name: str) -> bool:
        """Opens the colouring prompt for a network, or returns False if there is no screen."""
        return False
