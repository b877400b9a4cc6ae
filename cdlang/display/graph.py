"""A CD drawn in the terminal: its nodes down a spine, cycles to the left, their exits to the right.

  ○ source
  ● a = S + 1
╭▶◆ until a == "id" ─╮
╰─● a += 1           │
  ╭──────────────────╯
  ■ answer a
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count, pairwise

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from cdlang.display.rules import outline_lines
from cdlang.display.text import source_text
from cdlang.language.printer import fact_source
from cdlang.models.cd.graph import NO_EDGE, graph_of
from cdlang.models.cd.notation import node_text, words_text
from cdlang.models.cd.program import CD, Answer, Node, Require, Solve, Until
from cdlang.models.model import Model, Program
from cdlang.models.rules.outline import Outline
from cdlang.support.text import counted, shortened

Cell = tuple[int, int]
Edge = tuple[int, int]

SOURCE = -1
LABEL_WIDTH = 48
LINE, TAKEN, CURRENT, FAILED = "dim", "bold yellow", "reverse", "bold red"
MARKERS = {Require: "◆", Until: "◆", Solve: "◉", Answer: "■"}
DIRECTIONS = {(-1, 0): "u", (1, 0): "d", (0, -1): "l", (0, 1): "r"}
JOINS = {"du": "│", "lr": "─", "dr": "╭", "dl": "╮", "ru": "╰", "lu": "╯", "dru": "├"}
JOINS |= {"dlu": "┤", "dlr": "┬", "lru": "┴", "dlru": "┼"}


class Layout:
    """The layout of one CD. With `roomy`, every edge along the spine has a row of its own."""

    def __init__(self, cd: CD, roomy: bool = True) -> None:
        self.graph = graph_of(cd)
        self.labels = {SOURCE: Text("source", LINE)}
        self.labels |= {index: _label(vertex.node) for index, vertex in enumerate(self.graph)}
        straight, back, exits = self._edges()
        entered = {end for _, end in exits}
        self.rows = {SOURCE: 0}
        """The row of each vertex."""
        for index in range(len(self.graph)):
            self.rows[index] = self.rows[index - 1] + 1 + (roomy or index in entered)
        self.height = self.rows[len(self.graph) - 1] + 1
        back_lanes, exit_lanes = _lanes(back), _lanes(exits)
        self.spine = 2 * max(back_lanes.values(), default=-1) + 2
        self.paths = {edge: self._straight(*edge) for edge in straight}
        self.paths |= {edge: self._back(*edge, lane) for edge, lane in back_lanes.items()}
        margin = max((self._label_end(index) for index in self._spanned(exits)), default=0)
        self.paths |= {
            edge: self._exit(*edge, margin + 2 + 2 * n) for edge, n in exit_lanes.items()
        }
        self.strokes = _strokes(self.paths.values())
        for start, end in back:
            self.strokes[self.rows[end]][self.spine - 1] = "↻" if start == end else "▶"
        for start, end in exits:
            if end <= start:  # out of an inner cycle, and round the outer one
                self.strokes[self.rows[end] - 1][self.spine + 1] = "◀"

    def lines(self, at: int | None = None, going_to: int | None = None) -> list[Text]:
        """The picture, with a current vertex and the edge taken from it. `NO_EDGE` is the sink."""
        taken = set() if at is None or going_to is None else set(self.paths.get((at, going_to), ()))
        vertices = {row: index for index, row in self.rows.items()}
        lines = []
        for row in range(self.height):
            line, index = Text(no_wrap=True, overflow="ellipsis"), vertices.get(row)
            if index is not None:
                self._draw_strokes(line, row, taken, self.spine)
                line += self._node(index, going_to) if index == at else self._plain_node(index)
            self._draw_strokes(line, row, taken, max(self.strokes[row], default=-1) + 1)
            if index == at and going_to == NO_EDGE:
                line.append(" ✗", FAILED)
            lines.append(line)
        return lines

    def _draw_strokes(self, line: Text, row: int, taken: set[Cell], stop: int) -> None:
        for column in range(line.cell_len, stop):
            line.append(
                self.strokes[row].get(column, " "), TAKEN if (row, column) in taken else LINE
            )

    def _plain_node(self, index: int) -> Text:
        marker = "○" if index == SOURCE else MARKERS.get(type(self.graph[index].node), "●")
        return Text.assemble((marker, "cyan"), " ", self.labels[index])

    def _node(self, index: int, going_to: int | None) -> Text:
        marker = "▼" if going_to == index + 1 else self._plain_node(index).plain[0]
        style = FAILED if going_to == NO_EDGE else TAKEN
        return Text.assemble((marker, style), " ", (self.labels[index].plain, f"{style} {CURRENT}"))

    def _edges(self) -> tuple[list[Edge], list[Edge], list[Edge]]:
        straight = [(SOURCE, 0)]
        back: list[Edge] = []
        exits: list[Edge] = []
        for index, vertex in enumerate(self.graph):
            for end, others in ((vertex.next, back), (vertex.exit, exits)):
                if end != NO_EDGE:
                    (straight if end == index + 1 else others).append((index, end))
        return straight, back, exits

    def _spanned(self, edges: list[Edge]) -> set[int]:
        return {index for start, end in edges for index in (start, *range(*sorted((start, end))))}

    def _label_end(self, index: int) -> int:
        return self.spine + 2 + self.labels[index].cell_len

    def _straight(self, start: int, end: int) -> list[Cell]:
        return _through((self.rows[start], self.spine), (self.rows[end], self.spine))

    def _back(self, start: int, end: int, lane: int) -> list[Cell]:
        bottom, top, column = self.rows[start], self.rows[end], self.spine - 2 - 2 * lane
        if start == end:
            return [(top, self.spine - 1)]
        return _through((bottom, self.spine), (bottom, column), (top, column), (top, self.spine))

    def _exit(self, start: int, end: int, column: int) -> list[Cell]:
        row, above = self.rows[start], self.rows[end] - 1
        corners = (row, column), (above, column), (above, self.spine), (above + 1, self.spine)
        return _through((row, self._label_end(start)), *corners)


def _label(node: Node | Answer) -> Text:
    return source_text(shortened(node_text(node), LABEL_WIDTH))


def _lanes(edges: list[Edge]) -> dict[Edge, int]:
    """Short edges run nearest to the spine, and edges that pass the same rows run apart."""
    lanes: dict[Edge, int] = {}
    for edge in sorted(edges, key=lambda edge: abs(edge[0] - edge[1])):
        beside = (other for other in lanes if min(edge) <= max(other) and min(other) <= max(edge))
        busy = {lanes[other] for other in beside}
        lanes[edge] = next(lane for lane in count() if lane not in busy)
    return lanes


def _through(*corners: Cell) -> list[Cell]:
    cells = [corners[0]]
    for row, column in corners[1:]:
        while (last := cells[-1]) != (row, column):
            down, right = (row > last[0]) - (row < last[0]), (column > last[1]) - (column < last[1])
            cells.append((last[0] + down, last[1] + right))
    return cells


def _strokes(paths: Iterable[list[Cell]]) -> dict[int, dict[int, str]]:
    """The box-drawing character in each row and column. The two ends of a path get none."""
    ways: dict[Cell, set[str]] = defaultdict(set)
    for path in paths:
        for one, other in (*pairwise(path), *pairwise(reversed(path))):
            if one not in (path[0], path[-1]):
                ways[one].add(DIRECTIONS[other[0] - one[0], other[1] - one[1]])
    strokes: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), directions in ways.items():
        strokes[row][column] = JOINS["".join(sorted(directions))]
    return strokes


def draw_program(program: Program, model: Model, roomy: bool = True) -> RenderableType:
    if isinstance(program, CD):
        return draw_cd(program, model, roomy)
    cells = Text(f"○ {', '.join(program.parameters)}", LINE)
    return _framed(program, [cells, *outline_lines(Outline(program.body))])


def draw_cd(cd: CD, model: Model, roomy: bool = True) -> RenderableType:
    memories = (
        shortened(f"memory {memory.name} = {words_text(memory.words, model.split)}", LABEL_WIDTH)
        for memory in cd.memories
    )
    return _framed(cd, [*map(source_text, memories), *Layout(cd, roomy).lines()])


def _framed(program: Program, lines: list[Text]) -> RenderableType:
    return Panel(
        Group(*lines),
        title=Text.assemble((program.name, "bold"), f" · {counted(program.size, 'node')}"),
        title_align="left",
        border_style="blue",
        expand=False,
    )


def draw_model(model: Model) -> RenderableType:
    """The CDs and rules side by side, as far as they fit, above the cases and facts."""
    lines = [f"case {case.source}" for case in model.cases]
    lines += [fact_source(fact, model.split) for fact in model.facts]
    drawings = Columns([draw_program(program, model) for program in model.programs])
    return Group(drawings, *map(source_text, [] if model.only_rule else lines))
