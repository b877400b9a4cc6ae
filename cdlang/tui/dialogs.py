"""Small windows that ask one thing, or list the keys."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from cdlang.tui.inputs import Line
from cdlang.tui.key_bar import first_key


class Dialog(ModalScreen[str | None]):
    """Escape gives None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", "cancel")]


class Choice(Dialog):
    """Gives the label of the button that was pressed. The first one has the focus."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
    ]

    def __init__(self, message: str, *choices: str) -> None:
        super().__init__()
        self.message, self.choices = message, choices

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(Text(self.message))
            with Horizontal(classes="buttons"):
                yield from (Button(x, name=x, compact=True) for x in self.choices)

    @on(Button.Pressed)
    def _pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.name)


class Prompt(Dialog):
    """Gives the text that was typed. Up and down go through `offers`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "offer(1)", show=False),
        Binding("up", "offer(-1)", show=False),
    ]

    def __init__(
        self, message: Text, keys: str, text: str = "", offers: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self.message, self.keys, self.offers = message, keys, ["", *offers]
        self.line = Line(text)
        self._offered = 0

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(self.message)
            yield self.line
            yield Static(Text(self.keys, "dim"))

    def action_offer(self, by: int) -> None:
        if len(self.offers) > 1:
            self._offered = (self._offered + by) % len(self.offers)
            self.line.text = self.offers[self._offered]

    @on(Input.Submitted)
    def _submitted(self) -> None:
        self.dismiss(self.line.text)


class Keys(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,f1", "dismiss(None)")]

    def __init__(self, bindings: Iterable[BindingType]) -> None:
        super().__init__()
        self.described = [each for each in bindings if isinstance(each, Binding) and each.tooltip]

    def compose(self) -> ComposeResult:
        table = Table.grid(padding=(0, 2))
        for binding in self.described:
            key = self.app.get_key_display(first_key(binding))
            table.add_row(Text(key, "bold yellow"), Text(binding.tooltip))
        with VerticalScroll(classes="dialog keys"):
            yield Static(table)
