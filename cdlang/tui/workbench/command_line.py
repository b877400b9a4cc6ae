"""The line for any statement, with colours, history and completion of the word being typed."""

import re
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.suggester import Suggester

from cdlang.display.text import source_text
from cdlang.language.statements import STATEMENTS
from cdlang.runtime.scope import Scope
from cdlang.tui.inputs import Line

LAST_WORD = re.compile(r"(?<!\S)\w+\Z")


class _Completer(Suggester):
    def __init__(self, scope: Scope) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.scope = scope

    async def get_suggestion(self, value: str) -> str | None:
        typed = LAST_WORD.search(value)
        if not typed or value.count('"') % 2:
            return None
        words = list(self.scope) if typed.start() else STATEMENTS
        return next((value[: typed.start()] + x for x in words if x.startswith(typed[0])), None)


def _colour(text: Text) -> None:
    coloured = source_text(text.plain)
    if coloured.plain == text.plain:
        text.spans = coloured.spans


class CommandLine(Line):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(-1)", show=False),
        Binding("down", "recall(1)", show=False),
    ]

    def __init__(self, scope: Scope) -> None:
        placeholder = "any statement; `help` lists them"
        super().__init__(
            id="command", placeholder=placeholder, colour=_colour, suggester=_Completer(scope)
        )
        self.history = [""]
        """Its last entry is the line being typed."""
        self._recalled = 0

    def validate_value(self, value: str) -> str:
        """A colon brings the focus here, and is often typed when it is here already."""
        return value.removeprefix(":")

    def take(self) -> str:
        text, self.text = self.text, ""
        self.history[-1:] = [text, ""]
        self._recalled = len(self.history) - 1
        return text

    def action_recall(self, by: int) -> None:
        if self._recalled == len(self.history) - 1:
            self.history[-1] = self.text
        self._recalled = max(0, min(self._recalled + by, len(self.history) - 1))
        self.text = self.history[self._recalled]
