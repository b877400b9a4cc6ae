"""The line in which an answer is typed. It has the focus all along, so no key can go astray."""

from collections.abc import Awaitable, Callable

from textual import events

from cdlang.tui.inputs import Line


class Editor(Line):
    def __init__(self, takes: Callable[[str], Awaitable[bool]]) -> None:
        """`takes` is offered every key first, in the order of typing."""
        super().__init__(id="answer", placeholder="type the right answer for this row")
        self.takes = takes

    async def on_key(self, event: events.Key) -> None:
        if not event.is_printable and await self.takes(event.key):
            event.stop().prevent_default()
        elif event.key == "backspace":  # as a binding it would come after the letters behind it
            event.stop().prevent_default()
            self.action_delete_left()

    def on_paste(self, event: events.Paste) -> None:
        """A cell that is copied from a spreadsheet ends with a line break."""
        event.text = event.text.rstrip("\r\n")
