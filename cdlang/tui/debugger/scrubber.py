"""The timeline as a bar to scrub. Its height at each point is the depth of recursion there."""

from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message

from cdlang.tui.debugger.timeline import Timeline
from cdlang.tui.rows import Lines

BLOCKS = " ▁▂▃▄▅▆▇█"


class Scrubber(Lines):
    @dataclass
    class Moved(Message):
        position: int

    def __init__(self) -> None:
        super().__init__(id="scrubber")
        self.timeline: Timeline | None = None
        self.position = 0
        self.caption = ""
        self._heights: list[int] = []
        self._measured: object = None

    @property
    def bar_width(self) -> int:
        return max(2, self.size.width - len(self.caption) - 1)

    def view(self, timeline: Timeline, position: int, playing: bool, speed: int) -> None:
        total = f"{timeline.length:,}"
        self.timeline, self.position = timeline, position
        self.caption = (
            f" {position + 1:>{len(total)},}/{total} {'▶' if playing else '‖'}{speed:>4}/s "
        )
        if self._measured != (measured := (timeline, self.bar_width, self.size.height)):
            self._measured = measured
            eighths = 8 * self.size.height - 2
            depths = (timeline[self._position_at(x)].frame.depth for x in range(self.bar_width))
            self._heights = [2 + eighths * depth // max(timeline.depth, 2) for depth in depths]
        self.refresh()

    def text_at(self, y: int) -> Text:
        if self.timeline is None:
            return Text()
        below = 8 * (self.size.height - 1 - y)
        bar = "".join(BLOCKS[max(0, min(8, height - below))] for height in self._heights)
        knob = round(self.position * (len(bar) - 1) / max(1, self.timeline.length - 1))
        return Text.assemble(
            " ",
            (bar[:knob], "blue"),
            ("█", "yellow"),
            (bar[knob + 1 :], "bright_black"),
            "" if below else self.caption,
        )

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._scrub(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._scrub(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _scrub(self, event: events.MouseEvent) -> None:
        if self.timeline:
            self.post_message(self.Moved(self._position_at(event.x - 1)))

    def _position_at(self, x: int) -> int:
        assert self.timeline is not None
        return round((self.timeline.length - 1) * max(0, min(1, x / (self.bar_width - 1))))
