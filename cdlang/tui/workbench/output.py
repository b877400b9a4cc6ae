"""What statements have printed."""

from rich.console import RenderableType
from rich.text import Text

from cdlang.tui.rows import Rows, lines_of

MOST_OF_ONE_RESULT = 3_000
MOST_KEPT = 20_000


def fitted(renderable: RenderableType, width: int) -> list[Text]:
    """The lines of one result. It may take a while, so this is for the worker's thread."""
    if isinstance(renderable, Text) and len(renderable) > width * MOST_OF_ONE_RESULT:
        renderable = renderable[: width * MOST_OF_ONE_RESULT].append("…")
    lines = lines_of(renderable, width)
    if len(lines) > MOST_OF_ONE_RESULT:
        lines[MOST_OF_ONE_RESULT:] = [Text("… and more; `cdlang run` prints it all", "dim")]
    return lines


class Output(Rows):
    def __init__(self) -> None:
        super().__init__("output", "output")
        self.lines: list[Text] = []

    def add(self, lines: list[Text]) -> None:
        self.lines = (self.lines + lines)[-MOST_KEPT:]
        self.show(len(self.lines), lambda row: Text(" ") + self.lines[row])
        self.scroll_lines(len(self.lines))

    def on_resize(self) -> None:
        self.call_next(self.scroll_lines, len(self.lines))
