"""The running CD or rule, as a graph or as source, with the current node and the breakpoints."""

from functools import lru_cache

from rich.text import Text

from cdlang.display.graph import CURRENT, FAILED, TAKEN, Layout
from cdlang.display.reasons import answered_by
from cdlang.display.rules import brief_value, outline_lines
from cdlang.display.text import source_text
from cdlang.language.printer import cd_lines, rule_head
from cdlang.models.cd.graph import NO_EDGE
from cdlang.models.cd.instructions import AssembledCD
from cdlang.models.cd.program import Solve
from cdlang.models.rules.expressions import Rule
from cdlang.models.rules.notation import around
from cdlang.models.rules.recording import RuleRecording
from cdlang.models.trace import RuleRun
from cdlang.models.words import Split
from cdlang.support.text import shortened
from cdlang.tui.debugger.timeline import Breakpoints, Moment
from cdlang.tui.rows import Rows

LONGEST_LINE = 200
BREAKPOINT = ("● ", "bold red")


class CodePane(Rows):
    """Its entries are the vertices of the CD, or the operations of the rule."""

    def __init__(self, id: str, split: Split, as_source: bool = False) -> None:
        super().__init__(id=id)
        self.split, self.as_source = split, as_source

    def view(self, moment: Moment, breakpoints: Breakpoints, cursor: int | None = None) -> None:
        if not moment.run:
            self.retitle("nothing runs")
            source = moment.frame.asked
            self.show_lines([Text(f"  {answered_by(source) or 'the model has no case'}", "dim")])
            return
        if isinstance(moment.run, RuleRun):
            self._view_rule(moment, moment.run.program, breakpoints, cursor)
            return
        code = moment.run.code
        lines, rows = self._source(code, moment) if self.as_source else self._graph(code, moment)
        marked = {rows[vertex] for vertex in breakpoints.nodes.get(code.cd, ())}
        if breakpoints.every_solve:
            marked |= {rows[n] for n, each in enumerate(code.graph) if isinstance(each.node, Solve)}
        self._list(code.cd.name, lines, rows, marked, moment.vertex if cursor is None else cursor)

    def _view_rule(
        self, moment: Moment, rule: Rule, breakpoints: Breakpoints, cursor: int | None
    ) -> None:
        recording, here = moment.rule_recording, moment.vertex
        style = FAILED if recording.steps[moment.step].value is None else TAKEN
        if self.as_source:
            outline = recording.outline
            before, part, after = around(outline.body, outline.operations[here].expression)
            head = rule_head(rule) + before
            text = source_text(head + part + after)
            text.stylize(f"{style} {CURRENT}", len(head), len(head + part))
            lines = list(text.wrap(self.app.console, max(10, self.room - 3)))
            row = len(Text(head + "x").wrap(self.app.console, max(10, self.room - 3))) - 1
            rows = [min(row, len(lines) - 1)] * len(outline.operations)
            self._list(rule.name, lines, rows, set(), here)
            return
        lines = _with_values(recording, moment.step, f"{style} {CURRENT}")
        rows, marked = list(range(len(lines))), breakpoints.nodes.get(rule, set())
        self._list(rule.name, lines, rows, marked, here if cursor is None else cursor)

    def _list(
        self, name: str, lines: list[Text], rows: list[int], marked: set[int], cursor: int
    ) -> None:
        self.retitle(f"{'source' if self.as_source else 'graph'} of {name}")
        self.cursor = cursor
        self.show(
            len(lines),
            lambda row: Text.assemble(BREAKPOINT if row in marked else "  ", lines[row]),
            rows,
        )

    def on_cursor(self, line: int) -> bool:
        return line == self.entries[self.cursor]

    def _graph(self, code: AssembledCD, moment: Moment) -> tuple[list[Text], list[int]]:
        drawing = _drawing(code, True)
        if drawing.height > self.size.height:
            drawing = _drawing(code, False)
        rows = [drawing.rows[vertex] for vertex in range(len(code.graph))]
        return drawing.lines(moment.vertex, moment.going_to), rows

    def _source(self, code: AssembledCD, moment: Moment) -> tuple[list[Text], list[int]]:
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


def _with_values(recording: RuleRecording, step: int, style: str) -> list[Text]:
    """The outline, with the latest value of each line that has had one."""
    latest = {each.line: each.value for each in recording.steps[: step + 1]}
    lines = outline_lines(recording.outline)
    lines[recording.path[step]].stylize(style)
    for line, value in latest.items():
        lines[line].append(
            *((" ✗", FAILED) if value is None else (f"  {brief_value(value)}", "dim"))
        )
    return lines


@lru_cache(maxsize=256)
def _drawing(code: AssembledCD, roomy: bool) -> Layout:
    return Layout(code.cd, roomy)


@lru_cache(maxsize=256)
def _listing(code: AssembledCD, split: Split) -> tuple[list[Text], list[int]]:
    lines = cd_lines(code.cd, split)
    rows = [row for row, (_, node) in enumerate(lines) if node is not None]
    return [source_text(shortened(text, LONGEST_LINE)) for text, _ in lines], rows
