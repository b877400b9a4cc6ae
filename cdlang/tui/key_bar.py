"""The footer: as many of the keys as fit, the most useful first."""

from collections.abc import Container, Iterable

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import Input

from cdlang.tui.rows import Lines

GAP = 2
WHILE_TYPING = (
    Binding("escape", "escape", "back to the keys"),
    Binding("enter", "focused.submit", "submit"),
    Binding("ctrl+q", "app.quit", "leave"),
)
"""Letters are text then."""


def focusing(key: str, action: str, description: str = "", tooltip: str = "") -> Binding:
    """A key that moves the focus. It acts at once, or keys typed right after it would go astray."""
    return Binding(key, action, description, bool(description), priority=True, tooltip=tooltip)


def first_key(binding: Binding) -> Binding:
    return binding.with_key(binding.key.split(",")[0], binding.key_display)


class KeyBar(Lines):
    def __init__(
        self, bindings: Iterable[BindingType], while_typing: Iterable[Binding] = WHILE_TYPING
    ) -> None:
        super().__init__()
        self.bindings = [first_key(x) for x in bindings if isinstance(x, Binding) and x.show]
        self.while_typing = [binding for binding in while_typing if binding.show]
        self.passed_over: Container[str] = ()
        """The actions that are of no use just now."""

    def on_mount(self) -> None:
        self.watch(self.screen, "focused", self._focus_moved)

    def _focus_moved(self) -> None:
        self.refresh()

    def text_at(self, y: int) -> Text:
        return Text.assemble(" ", *(label for label, _ in self._fitting()))

    async def on_click(self, event: events.Click) -> None:
        end = 1
        for label, binding in self._fitting():
            if event.x < (end := end + label.cell_len):
                await self.screen.run_action(binding.action)
                return

    def _fitting(self) -> list[tuple[Text, Binding]]:
        fitting, room = [], self.size.width + GAP - 1
        useful = [x for x in self.bindings if x.action.partition("(")[0] not in self.passed_over]
        for binding in self.while_typing if isinstance(self.screen.focused, Input) else useful:
            key = self.app.get_key_display(binding)
            label = Text.assemble((key, "bold yellow"), f" {binding.description}")
            if (room := room - label.cell_len - GAP) < 0:
                break
            fitting.append((label.append(" " * GAP), binding))
        if fitting:
            fitting[-1][0].rstrip()
        return fitting
