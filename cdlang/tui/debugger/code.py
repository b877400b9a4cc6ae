"""The running CD, as a graph or as source, with the current node and the breakpoints."""

from functools import lru_cache

from rich.text import Text

from cdlang.display.graph import CURRENT, FAILED, TAKEN, Drawing
from cdlang.display.reasons import answered_by
from cdlang.display.text import source_text
from cdlang.language.printer import cd_lines
from cdlang.models.cd.graph import NO_EDGE
from cdlang.models.cd.instructions import Code
from cdlang.models.cd.program import Solve
from cdlang.models.words import Split
from cdlang.support.text import shortened
from cdlang.tui.debugger.timeline import Breakpoints, Moment
from cdlang.tui.rows import Rows

LONGEST_LINE = 200
BREAKPOINT = ("● ", "bold red")


class CodePane(Rows):
    """Its entries are the vertices of the CD."""

    def __init__(self, id: str, split: Split, as_source: bool = False) -> None:
        super().__init__(id=id)
        self.split, self.as_source = split, as_source

    def view(self, moment: Moment, breakpoints: Breakpoints, cursor: int | None = None) -> None:
        if not moment.run:
            self.retitle("no CD runs")
            source = moment.frame.asked
            self.show_lines([Text(f"  {answered_by(source) or 'the model has no case'}", "dim")])
            return
        code = moment.run.code
        lines, rows = self._source(code, moment) if self.as_source else self._graph(code, moment)
        marked = {rows[vertex] for vertex in breakpoints.nodes.get(code, ())}
        if breakpoints.every_solve:
            marked |= {rows[n] for n, each in enumerate(code.graph) if isinstance(each.node, Solve)}
        self.retitle(f"{'source' if self.as_source else 'graph'} of {code.cd.name}")
        self.cursor = moment.vertex if cursor is None else cursor
        self.show(
            len(lines),
            lambda row: Text.assemble(BREAKPOINT if row in marked else "  ", lines[row]),
            rows,
        )

    def on_cursor(self, line: int) -> bool:
        return line == self.entries[self.cursor]

    def _graph(self, code: Code, moment: Moment) -> tuple[list[Text], list[int]]:
        drawing = _drawing(code, True)
        if drawing.height > self.size.height:
            drawing = _drawing(code, False)
        rows = [drawing.rows[vertex] for vertex in range(len(code.graph))]
        return drawing.lines(moment.vertex, moment.going_to), rows

    def _source(self, code: Code, moment: Moment) -> tuple[list[Text], list[int]]:
        plain, rows = _listing(code, self.split)
        lines, here, going_to = list(plain), rows[moment.vertex], moment.going_to
        text = lines[here].plain
        style = FAILED if going_to == NO_EDGE else TAKEN
        lines[here] = Text(text)
        lines[here].stylize(f"{style} {CURRENT}", len(text) - len(text.lstrip()))
        if going_to == NO_EDGE:
            lines[here].append(" ✗", FAILED)
        elif going_to is not None:
            lines[rows[going_to]] = lines[rows[going_to]] + Text(" ◀ next", TAKEN)
        return lines, rows


@lru_cache(maxsize=256)
def _drawing(code: Code, roomy: bool) -> Drawing:
    return Drawing(code.cd, roomy)


@lru_cache(maxsize=256)
def _listing(code: Code, split: Split) -> tuple[list[Text], list[int]]:
    lines = cd_lines(code.cd, split)
    rows = [row for row, (_, node) in enumerate(lines) if node is not None]
    return [source_text(shortened(text, LONGEST_LINE)) for text, _ in lines], rows
