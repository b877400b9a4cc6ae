"""The rows of the grid, in their groups. A group shows its first rows until it is unfolded."""

from bisect import bisect_right
from itertools import accumulate

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.strip import Strip

from cdlang.display.doubts import group_heading
from cdlang.models.resemblance import BETWEEN_CELLS, cells_read
from cdlang.models.words import Cells
from cdlang.runtime.correcting import ReviewedColumn
from cdlang.tables.review import Group
from cdlang.tui.grid.cells import GAP, MEASURED_ROWS, cell, width_for
from cdlang.tui.rows import Rows

FOLDED_ROWS = 3
LONGEST_CELL = 300
EXAMPLE, CHANGED = ("✓", "green"), ("●", "magenta")


class AnswerRows(Rows, can_focus=False):
    """Its answers are those of the present model, even while the groups are catching up."""

    def __init__(self, column: ReviewedColumn) -> None:
        super().__init__("", "answers")
        self.column, self.groups = column, list[Group]()
        self.grouped_by = column.version
        self.unfolded: set[str] = set()
        """The shapes whose groups show all their rows."""
        self._starts = [0]
        """The line of each group's heading, and last the number of lines."""
        self._measure()
        self._number_width = max(4, len(str(column.rows.lines[-1])))

    @property
    def row(self) -> int | None:
        """That of the file, under the cursor."""
        if not self.groups:
            return None
        group, at = self._at(self.entries[self.cursor])
        return group.rows[at]

    def regroup(self, keeping: int | None = None) -> None:
        """Shows the groups of the present version, with the cursor on a row or else at the top."""
        self.grouped_by = self.column.version
        assert self.grouped_by.review
        self.groups = self.grouped_by.review.groups
        self._measure()
        self._lay_out(keeping)

    def unfold(self, unfolded: bool) -> None:
        if self.groups:
            group, at = self._at(self.entries[self.cursor])
            (self.unfolded.add if unfolded else self.unfolded.discard)(group.shape)
            self._lay_out(group.rows[at if unfolded else 0])

    def next_group(self, by: int) -> None:
        if self.groups:
            index = bisect_right(self._starts, self.entries[self.cursor]) - 1
            index = (index + by) % len(self.groups)
            self._go_to(self._starts[index] - index - 1)

    def text_at(self, y: int) -> Text:
        if y:
            return super().text_at(y)
        heading = _answer_text(self.column.heading, "")
        return self._columns("line", Text(" "), self._joined(self.column.asked), heading, "bold")

    def render_line(self, y: int) -> Strip:
        """The cursor shows, though the focus is on the editor."""
        is_marked = y > 0 and self.on_cursor(self.top + y)
        strip = super().render_line(y)
        style = self.get_component_rich_style("rows--cursor").background_style
        return Strip(Segment.apply_style(strip, post_style=style)) if is_marked else strip

    def on_click(self, event: events.Click) -> None:
        """A click picks a row or folds a group, and a second one edits."""
        event.prevent_default()
        at = event.get_content_offset(self)
        if at and at.y and self.top + at.y < self.count:
            group, place = self._at(self.top + at.y)
            self._go_to(self._entry_at(self.top + at.y + (place < 0)))
            if place < 0:
                self.unfold(group.shape not in self.unfolded)
            elif event.chain > 1:
                self.action_choose()

    def on_cursor(self, line: int) -> bool:
        return bool(self.entries) and line == self.entries[self.cursor]

    def _measure(self) -> None:
        """Of a question's cells, only those that the model reads are shown."""
        self._read = cells_read(self.grouped_by.model)
        questions = [self.column.asked, *self.column.questions[:MEASURED_ROWS]]
        self._question_width = width_for(map(self._joined, questions), LONGEST_CELL)

    def _joined(self, question: Cells) -> str:
        return BETWEEN_CELLS.join(question[at] for at in self._read)

    def _shown(self, group: Group) -> int:
        is_whole = group.shape in self.unfolded or len(self.groups) == 1
        return len(group.rows) if is_whole else min(len(group.rows), FOLDED_ROWS)

    def _lay_out(self, keeping: int | None) -> None:
        places = (
            (x, x.rows.index(keeping))
            for x in self.groups
            if keeping is not None and keeping in x.rows
        )
        kept, at = next(places, (None, 0))
        if kept and at >= self._shown(kept):
            self.unfolded.add(kept.shape)
        counts = [self._shown(group) for group in self.groups]
        self._starts = list(accumulate((count + 1 for count in counts), initial=1))
        pairs = zip(self._starts, counts, strict=False)
        entries = [line for start, count in pairs for line in range(start + 1, start + 1 + count)]
        self.cursor = sum(counts[: self.groups.index(kept)]) + at if kept else 0
        self.top = self.top if kept else 0
        self.show(self._starts[-1], self._line, entries)

    def _at(self, line: int) -> tuple[Group, int]:
        """A line's group, and its place there. That of the heading is -1."""
        index = bisect_right(self._starts, line) - 1
        return self.groups[index], line - self._starts[index] - 1

    def _line(self, line: int) -> Text:
        group, at = self._at(line)
        if at >= 0:
            return self._row_text(group.rows[at])
        sign = "▸" if self._shown(group) < len(group.rows) else "▾"
        return Text.assemble((f" {sign} ", "dim"), group_heading(group, self.grouped_by.model))

    def _row_text(self, row: int) -> Text:
        column, version = self.column, self.column.version
        question, answer = column.questions[row], column.answer(row)
        before = column.answer(row, version.before) if version.before else answer
        is_example = question in version.given
        mark = Text(*EXAMPLE) if is_example else Text(*CHANGED) if before != answer else Text(" ")
        text = _answer_text(answer, "bold green" if is_example else "")
        if before not in (None, answer):
            text.append("  was ", "dim").append_text(_answer_text(before, "dim"))
        return self._columns(str(column.rows.lines[row]), mark, self._joined(question), text)

    def _columns(self, line: str, mark: Text, question: str, answer: Text, style: str = "") -> Text:
        width = min(self._question_width, (self.room - self._number_width) * 11 // 20)
        number = Text(f"   {line:>{self._number_width}}", "dim")
        return Text.assemble(
            number, GAP, cell(question, width), GAP, mark, " ", answer, style=style
        )


def _answer_text(answer: str | None, style: str) -> Text:
    if not answer:
        return Text("?" if answer is None else '""', "dim")
    return cell(answer, width_for([answer], LONGEST_CELL), style)
