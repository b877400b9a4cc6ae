"""A list that makes only the lines in view, so that its length costs nothing."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

MARGIN = 2
"""The lines kept in view on each side of the cursor."""
WHEEL_LINES = 3


class Lines(Widget):
    """A widget that is drawn from one `Text` for each of its lines."""

    ALLOW_SELECT = False

    def text_at(self, y: int) -> Text:
        raise NotImplementedError

    def render_lines(self, crop: Region) -> list[Strip]:
        self.__dict__.pop("_canvas", None)
        return super().render_lines(crop)

    @cached_property
    def _canvas(self) -> tuple[Size, Style]:
        """Textual works these out anew at every use, which would take a third of a redraw."""
        return self.size, self.rich_style

    def render_line(self, y: int) -> Strip:
        size, style = self._canvas
        return Strip(self.segments(self.text_at(y), size.width, style), size.width)

    def segments(self, text: Text, width: int, style: Style) -> list[Segment]:
        if not text:
            return [Segment(" " * width, style)]
        if text.cell_len > width:
            text = text.copy()
            text.truncate(width, overflow="ellipsis")
        console = self.app.console
        segments = Segment.apply_style(text.render(console), style + console.get_style(text.style))
        return Segment.adjust_line_length(list(segments), width, style)


class Rows(Lines, can_focus=True):
    """Its entries may take several lines each. Without entries it only scrolls."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor", "rows--current", "rows--thumb"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Chosen(Message):
        rows: Rows
        entry: int

        @property
        def control(self) -> Rows:
            return self.rows

    def __init__(self, title: str = "", id: str | None = None) -> None:
        super().__init__(id=id, classes="pane")
        self._title, self.border_title = title, Text(title)
        self.count = self.top = self.cursor = 0
        self.current: int | None = None
        self.entries: Sequence[int] = ()
        """The first line of each."""
        self.line: Callable[[int], Text] = lambda _: Text()

    @property
    def room(self) -> int:
        """The cells that a line may take, beside the scroll bar."""
        return max(self.size.width - 1, 10)

    def show(
        self,
        count: int,
        line: Callable[[int], Text],
        entries: Sequence[int] = (),
        current: int | None = None,
    ) -> None:
        """The cursor goes to the `current` entry, if there is one."""
        self.count, self.line, self.entries, self.current = count, line, entries, current
        self._go_to(self.cursor if current is None else current)

    def show_lines(
        self, lines: Sequence[Text], entries: Sequence[int] = (), current: int | None = None
    ) -> None:
        self.show(len(lines), lines.__getitem__, entries, current)

    def retitle(self, title: str) -> None:
        if title != self._title:
            self._title, self.border_title = title, Text(title)

    def on_cursor(self, line: int) -> bool:
        return self._entry_at(line) == self.cursor

    def text_at(self, y: int) -> Text:
        return self.line(self.top + y) if self.top + y < self.count else Text()

    def render_line(self, y: int) -> Strip:
        (width, height), style = self._canvas
        if self.entries and self.top + y < self.count:
            if self.has_focus and self.on_cursor(self.top + y):
                style = self.get_component_rich_style("rows--cursor")
            elif self._entry_at(self.top + y) == self.current:
                style = self.get_component_rich_style("rows--current")
        start = self.top * height // max(self.count, 1)
        on_thumb = self.count > height and start <= y <= start + height * height // self.count
        bar = Segment("▐" if on_thumb else " ", self.get_component_rich_style("rows--thumb"))
        return Strip([*self.segments(self.text_at(y), width - 1, style), bar], width)

    def scroll_lines(self, lines: int) -> None:
        self.top = max(0, min(self.top + lines, self.count - self.size.height))
        self.refresh()

    def action_move(self, by: int) -> None:
        if self.entries:
            self._go_to(self.cursor + by)
        else:
            self.scroll_lines(by)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - 1))

    def action_choose(self) -> None:
        if self.entries:
            self.post_message(self.Chosen(self, self.cursor))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at and self.entries and self.entries[0] <= self.top + at.y < self.count:
            self.cursor = self._entry_at(self.top + at.y)
            self.action_choose()
            self.refresh()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-WHEEL_LINES)

    def on_resize(self) -> None:
        self.top = 0 if self.entries else self.top
        self._go_to(self.cursor)

    def _entry_at(self, line: int) -> int:
        return bisect_right(self.entries, line) - 1

    def _go_to(self, entry: int) -> None:
        self.cursor = max(0, min(entry, len(self.entries) - 1))
        if self.entries and (height := self.size.height):
            line, margin = self.entries[self.cursor], min(MARGIN, (height - 1) // 2)
            self.top = min(max(self.top, line + margin + 1 - height), line - margin)
        self.scroll_lines(0)


def lines_of(renderable: RenderableType, width: int) -> list[Text]:
    """Any renderable as the lines that a terminal of that width would show."""
    console = Console(width=width, force_terminal=True, markup=False, highlight=False, emoji=False)
    return [
        Text.assemble(*((segment.text, segment.style or "") for segment in line))
        for line in console.render_lines(renderable, pad=False)
    ]
