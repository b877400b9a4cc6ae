"""A terminal host that can also prompt and open views. Scripts use it as the REPL does."""

from cdlang.cd.model import Model
from cdlang.display.terminal import TerminalHost
from cdlang.runtime.session import Session


class PromptingHost(TerminalHost):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)

    def open_debugger(self, name: str, model: Model, question: str) -> bool:
        if not self.has_screen:
            return False
        from cdlang.tui.app import run_debugger

        run_debugger(name, model, question)
        return True
