"""What statements have printed."""

from itertools import chain, islice

from rich.console import RenderableType
from rich.text import Text

from cdlang.tui.rows import Rows, lines_of

MOST_OF_ONE_RESULT = 3_000
MOST_KEPT = 20_000


def fitted(renderable: RenderableType, width: int) -> list[Text]:
    """The lines of one result. It may take a while, so this is for the worker's thread."""
    if isinstance(renderable, Text):
        pieces = renderable[: width * MOST_OF_ONE_RESULT].split(allow_blank=True)
        wrapped = ([x] if x.cell_len <= width else lines_of(x, width) for x in pieces)
        lines = list(islice(chain.from_iterable(wrapped), MOST_OF_ONE_RESULT + 1))
        is_cut = len(renderable) > width * MOST_OF_ONE_RESULT
    else:
        lines, is_cut = lines_of(renderable, width), False
    if is_cut or len(lines) > MOST_OF_ONE_RESULT:
        lines[MOST_OF_ONE_RESULT:] = [Text("… and more; `cdlang run` prints it all", "dim")]
    return lines


class Output(Rows):
    def __init__(self) -> None:
        super().__init__("output", "output")
        self.lines: list[Text] = []

    def add(self, lines: list[Text]) -> None:
        self.lines += lines
        del self.lines[:-MOST_KEPT]
        self.show(len(self.lines), lambda row: Text(" ") + self.lines[row])
        self.scroll_lines(len(self.lines))

    def on_resize(self) -> None:
        self.call_next(self.scroll_lines, len(self.lines))
