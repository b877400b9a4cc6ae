"""A line to type in, which shows whatever is pasted as text."""

from collections.abc import Callable

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.suggester import Suggester
from textual.widgets import Input

NEWLINE = "⏎"
"""Stands for a line break, so that a pasted block stays whole."""


class _Colours(Highlighter):
    def __init__(self, colour: Callable[[Text], None] | None) -> None:
        self.colour = colour

    def highlight(self, text: Text) -> None:
        if self.colour:
            self.colour(text)
        if not text.plain.isprintable():
            text.plain = "".join(char if char.isprintable() else "�" for char in text.plain)


class Line(Input):
    def __init__(
        self,
        text: str = "",
        *,
        id: str | None = None,
        placeholder: str = "",
        colour: Callable[[Text], None] | None = None,
        suggester: Suggester | None = None,
    ) -> None:
        super().__init__(
            text.replace("\n", NEWLINE),
            placeholder,
            _Colours(colour),
            suggester=suggester,
            select_on_focus=False,
            id=id,
            compact=True,
        )
        self.cursor_blink = False

    @property
    def text(self) -> str:
        return self.value.replace(NEWLINE, "\n")

    @text.setter
    def text(self, text: str) -> None:
        self.value = text.replace("\n", NEWLINE)
        self.cursor_position = len(self.value)

    def on_paste(self, event: events.Paste) -> None:
        event.stop().prevent_default()
        self.replace(NEWLINE.join(event.text.splitlines()), *self.selection)
