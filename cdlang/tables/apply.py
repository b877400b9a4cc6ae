"""Putting the questions of a table to models, a block of rows at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from cdlang.models.bulk import text_answerer
from cdlang.models.model import Model
from cdlang.models.resemblance import unlike_examples
from cdlang.models.words import Cells, composed
from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.progress import Monitor, Progress
from cdlang.support.text import counted, quoted
from cdlang.tables.columns import Wanted, folded, taken_column
from cdlang.tables.copying import copying
from cdlang.tables.table import Answers, Block, Table, Target

REMEMBERED = 4_096
"""The answers that are kept, as a real column repeats its dates, places and amounts."""
SHORT_ROWS = 200
"""A block of this many rows has short ones, which take little memory to keep."""


@dataclass(frozen=True)
class Job:
    """A column of answers to write. In a column that the table has, only empty cells get one."""

    model: Model
    target: Target = "answer"
    question: tuple[str, ...] = ()
    """The columns to ask, if they are not those that the model remembers."""
    corrected: frozenset[Cells] = frozenset()
    """The questions whose answers replace even a cell that is filled."""

    @property
    def wanted(self) -> Wanted:
        return wanted_by(self.model, self.question)


def wanted_by(model: Model, question: tuple[str, ...] = ()) -> Wanted:
    cells = model.cell_names
    if question and len(question) != len(cells):
        raise CdlangError(
            f"the model reads {counted(len(cells), 'column')}, and `question` names {len(question)}"
        )
    return Wanted(question, labelled=False, remembered=() if cells == ("input",) else cells)


@dataclass
class Count:
    """Rows of one kind, with where to find one."""

    rows: int = 0
    first: Place | None = None

    def add(self, positions: Sequence[int], table: Table, block: Block) -> None:
        self.rows += len(positions)
        if positions and not self.first:
            self.first = table.place(block.lines[positions[0]], block.raw[positions[0]])


@dataclass
class ColumnReport:
    name: str
    questions: tuple[str, ...]
    """The columns that were asked."""
    answered: int = 0
    undefined: Count = field(default_factory=Count)
    past_limit: int = 0
    """The rows without an answer on which the model went past a limit."""
    unlike: Count = field(default_factory=Count)
    """The rows that resemble no example."""
    disagreeing: Count = field(default_factory=Count)
    """The cells that were filled in already, and not as the model would have."""


@dataclass
class ApplyReport:
    columns: list[ColumnReport]
    rows: int = 0
    guarded: int = 0
    """Answers that were given an apostrophe, so that no spreadsheet runs them."""


def apply_models(
    jobs: Sequence[Job],
    table: Table,
    path: Path,
    monitor: Monitor | None = None,
    blocks: Iterable[Block] | None = None,
) -> ApplyReport:
    """Copies `table` to `path` with the answers. A stop raises `KeyboardInterrupt`.

    `blocks` are the table's, for a caller who has already looked at the first.
    """
    monitor, targets = monitor or Monitor(), [job.target for job in jobs]
    _check_names(table, targets)
    columns = [_Column(job, table) for job in jobs]
    applied = ApplyReport([column.report for column in columns])
    with copying(table, path, targets) as write:
        for block in table.blocks() if blocks is None else blocks:
            write(block, [column.answers(block, monitor) for column in columns])
            applied.rows += len(block.rows)
            share = table.share_read()
            total = round(applied.rows / share) if share else None
            missing = sum(column.undefined.rows for column in applied.columns)
            details = {"no answer": f"{missing:,}"}
            monitor.report(Progress("apply", applied.rows, total, "rows", details))
    applied.guarded = table.guarded
    return applied


def _check_names(table: Table, targets: Sequence[Target]) -> None:
    taken = set(map(folded, table.names))
    for name in targets:
        if isinstance(name, str):
            if folded(name) in taken:
                raise taken_column(name)
            taken.add(folded(name))


class _Column:
    def __init__(self, job: Job, table: Table) -> None:
        self.job, self.table, self.answer = job, table, text_answerer(job.model)
        self.answer_again = lru_cache(REMEMBERED)(self.answer)
        self.indices = table.find(job.wanted).question
        name = job.target if isinstance(job.target, str) else table.names[job.target]
        if job.target in self.indices:
            raise CdlangError(f"{quoted(name)} cannot be both the question and the answer")
        self.report = ColumnReport(
            name.strip(), tuple(table.names[x].strip() for x in self.indices)
        )

    def answers(self, block: Block, monitor: Monitor) -> Answers:
        table, report = self.table, self.report
        questions = table.questions(block, self.indices)
        answers = self._ask(questions, monitor)
        undefined = [at for at, answer in enumerate(answers) if answer is None]
        unlike, asked = unlike_examples(self.job.model, questions), len(answers)
        if isinstance(self.job.target, int):
            cells = table.answers(block, self.job.target)
            given = {
                at: cell
                for at, cell in enumerate(cells)
                if cell is not None
                and tuple(map(composed, questions[at])) not in self.job.corrected
            }
            other = [at for at, cell in given.items() if not self._agrees(answers[at], cell)]
            report.disagreeing.add(other, table, block)
            answers = [None if at in given else answer for at, answer in enumerate(answers)]
            undefined, unlike = ([at for at in x if at not in given] for x in (undefined, unlike))
            asked -= len(given)
        report.answered += asked - len(undefined)
        report.undefined.add(undefined, table, block)
        report.unlike.add(unlike, table, block)
        return answers

    def _agrees(self, answer: str | None, cell: str) -> bool:
        return answer is None or self.job.model.is_right(answer, cell)

    def _ask(self, questions: list[Cells], monitor: Monitor) -> list[str | None]:
        answers: list[str | None] = []
        answer = self.answer_again if len(questions) >= SHORT_ROWS else self.answer
        for question in questions:
            if monitor.stop_requested:
                raise KeyboardInterrupt
            try:
                answers.append(answer(question))
            except LimitError:
                answers.append(None)
                self.report.past_limit += 1
        return answers
