"""A terminal host that can also prompt and open views. Scripts use it as the REPL does."""

import sys

from rich.text import Text

from cdlang.display.teaching import as_answer, as_typed
from cdlang.display.terminal import TerminalHost
from cdlang.display.text import answer_text
from cdlang.models.model import Model
from cdlang.models.words import Cells
from cdlang.runtime.session import Session
from cdlang.support.text import quoted_cells
lazy from cdlang.repl.colouring import Colourer
lazy from cdlang.repl.live import run_live
lazy from cdlang.repl.questions import prompt_for_answer
lazy from cdlang.runtime.correcting import ReviewedColumn
lazy from cdlang.tui.app import run_debugger, run_grid


class PromptingHost(TerminalHost):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self._was_answered = False

    def ask(self, question: Cells, guesses: tuple[str | None, ...]) -> str | None:
        self.progress.clear()
        guessed = Text(" or ").join(map(answer_text, guesses))
        asking = Text.assemble(
            (quoted_cells(question), "bold"), " -> ?  ", ("guesses: ", "dim"), guessed
        )
        self.print(asking)
        try:
            typed = self._read_answer(as_typed(guesses))
        except KeyboardInterrupt:
            self.stop_requested = True
            raise EOFError from None
        except EOFError:
            if self._was_answered or self.has_screen:
                raise
            return super().ask(question, guesses)
        self._was_answered = True
        return as_answer(typed)

    def _read_answer(self, guesses: list[str]) -> str:
        if self.has_screen:
            return prompt_for_answer(guesses)
        if line := sys.stdin and sys.stdin.readline():
            return line.rstrip("\r\n")
        raise EOFError

    def open_debugger(self, name: str, model: Model, question: Cells) -> bool:
        if self.has_screen:
            run_debugger(name, model, question)
        return self.has_screen

    def open_grid(self, column: ReviewedColumn) -> bool:
        if self.has_screen:
            self.progress.clear()
            run_grid(column)
        return self.has_screen

    def open_live(self, name: str) -> bool:
        if self.has_screen:
            colourer = Colourer.of(self.session.scope, name)
            version = colourer.network.version
            try:
                run_live(name, colourer, self)
            finally:
                self.session.scope[name].unsaved |= colourer.network.version != version
        return self.has_screen
