"""Cases against rows: Right, Wrong or Undefined. Rows are worked out as they come into view."""

from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual import work

from cdlang.display.learned import MARK_STYLES
from cdlang.display.reasons import answer_text
from cdlang.models.dataset import Dataset, Example
from cdlang.models.interpreter import Interpreter
from cdlang.models.model import Model
from cdlang.models.trace import Trace
from cdlang.models.vectors import marks
from cdlang.models.words import join_words, question_of
from cdlang.support.errors import LimitError
from cdlang.support.text import counted, quoted, quoted_cells, shortened
from cdlang.tui.background import in_background
from cdlang.tui.rows import Rows


class Marked(NamedTuple):
    letters: str
    trace: Trace | None
    """None past a limit."""


class Matrix(Rows):
    """Its first line is a heading, which stays; its entries are the rows of the dataset."""

    def __init__(self) -> None:
        super().__init__("rows", "matrix")
        self.dataset, self.model = Dataset(()), Model(())
        self.rows: tuple[Example, ...] = ()
        self.marked: dict[int, Marked] = {}
        self._wanted: set[int] = set()
        self._has_model = False

    def view(self, dataset: Dataset | None, model: Model | None) -> None:
        if dataset is not self.dataset:
            self.cursor = self.top = 0
        self.dataset = dataset or Dataset(())
        self.model, self._has_model = model or Model((), split=self.dataset.split), bool(model)
        self.rows, self.marked, self._wanted = self.dataset.train + self.dataset.test, {}, set()
        hint = "; enter debugs one" * bool(model and self.rows)
        self.retitle(counted(len(self.rows), "row") + hint)
        self.show(len(self.rows) + 1, self._line, range(1, len(self.rows) + 1))

    def text_at(self, y: int) -> Text:
        return super().text_at(y) if y else self._line(0)

    def _line(self, line: int) -> Text:
        width = 2 if len(self.model.cases) < 10 else 3
        cases = min(len(self.model.cases), self.room // 2 // width)
        if not line:
            numbers = "".join(f"{number:>{width}}" for number in range(1, cases + 1))
            return Text.assemble(
                (numbers, "cyan"), ("    question → answer" * bool(self.rows), "dim")
            )
        row = line - 1
        example, marked = self.rows[row], self.marked.get(row)
        if marked is None and self._has_model:
            self._want(row)
        letters = marked.letters[:cases] if marked else "·" * cases
        start = Text.assemble(*((f"{x:>{width}}", MARK_STYLES.get(x, "dim")) for x in letters))
        sign, remark = self._verdict(row, marked)
        end = Text.assemble(
            (" → ", "dim"),
            quoted(shortened(example.answer, self.room // 3)),
            remark,
            ("  test" * (row >= len(self.dataset.train)), "cyan"),
        )
        room = max(12, self.room - start.cell_len - end.cell_len - 4)
        question = Text(quoted_cells(example.question, room))
        question.truncate(room, overflow="ellipsis")
        return Text.assemble(start, "  ", sign, " ", question, end)

    def _verdict(self, row: int, marked: Marked | None) -> tuple[Text, Text]:
        if marked is None:
            return Text(" "), Text()
        if marked.trace is None:
            return Text("✗", "red"), Text("  past a limit", "red")
        answer, wanted, split = marked.trace.answer, self.rows[row].answer, self.model.split
        if answer is None or not self.model.is_right(join_words(answer, split), wanted):
            found = answer_text(marked.trace, split, 16).plain
            return Text("✗", "red"), Text(f"  got {found}", "red")
        return Text("✓", "green"), Text("  fact" * (marked.trace.source == "fact"), "yellow")

    def _want(self, row: int) -> None:
        if not self._wanted:
            self.call_later(self._mark_wanted)
        self._wanted.add(row)

    @work(exclusive=True)
    async def _mark_wanted(self) -> None:
        interpreter, wanted, marked = Interpreter(self.model), self._wanted, self.marked
        while wanted:
            examples = {row: self.rows[row] for row in wanted}
            marked |= await in_background(partial(_mark, interpreter, examples))
            wanted.difference_update(examples)
            self.refresh()


def _mark(interpreter: Interpreter, examples: dict[int, Example]) -> dict[int, Marked]:
    marked = {}
    for row, example in examples.items():
        try:
            marked[row] = Marked(
                marks(interpreter, example),
                interpreter.ask(question_of(example.question, interpreter.model.split)),
            )
        except LimitError:
            marked[row] = Marked("?" * len(interpreter.cases), None)
    return marked
