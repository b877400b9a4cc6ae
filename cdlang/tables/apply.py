"""Putting the questions of a file to a model, a row at a time."""

from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from cdlang.models.bulk import text_answerer
from cdlang.models.model import Model
from cdlang.models.words import Split, Words
from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import replacing
from cdlang.support.progress import Monitor, Progress
from cdlang.tables.columns import Wanted, folded, taken_column
from cdlang.tables.formats import FORMATS, format_of, open_table, text_in, words_of
from cdlang.tables.table import Table

REPORT_EVERY = 2_000
MOST_QUESTIONS = 100_000


@dataclass
class Applied:
    question_column: str
    rows: int = 0
    undefined: int = 0
    """Rows with no answer, for whatever reason."""
    first_undefined: Place | None = None
    past_limit: int = 0
    """Those of them on which the model went past a limit."""
    guarded: int = 0
    """Answers written behind an apostrophe, so that no spreadsheet runs them."""


def apply_model(
    model: Model,
    source: Path,
    target: Path,
    *,
    question: str | None = None,
    column: str = "answer",
    usual_question: str | None = None,
    monitor: Monitor | None = None,
) -> Applied:
    """Copies `source` to `target` with a column of answers. A stop raises `KeyboardInterrupt`."""
    with open_table(source, Wanted(question, None, False, usual_question)) as table:
        if target.exists() and target.samefile(source):
            raise CdlangError(f"{target} is the file that is being read", hint="give a new name")
        if (format := format_of(source)) != FORMATS.get(target.suffix.lower(), format):
            raise CdlangError(
                f"the copy of {source} is {format} too", hint=f"end its name with {source.suffix}"
            )
        if folded(column) in map(folded, table.names):
            raise taken_column(column)
        try:
            with replacing(target) as draft, draft.open("w", encoding="utf-8", newline="") as copy:
                return _copy(table, copy, model, column, monitor or Monitor())
        except UnicodeEncodeError as error:
            raise CdlangError("an answer is not valid Unicode") from error


def _copy(table: Table, copy: TextIO, model: Model, column: str, monitor: Monitor) -> Applied:
    applied = Applied(table.names[table.columns.question].strip())
    answer, split, size = text_answerer(model), model.split, table.path.stat().st_size
    copy.write(table.heading(column))
    for row in table.rows():
        if monitor.stop_requested:
            raise KeyboardInterrupt
        if row.question is None:
            copy.write(row.raw)
            continue
        try:
            text = answer((text_in(row.question, split),))
        except LimitError:
            text = None
            applied.past_limit += 1
        if text is None:
            applied.undefined += 1
            applied.first_undefined = applied.first_undefined or table.place(row.line, row.raw)
        copy.write(table.extended(row, column, text))
        applied.rows += 1
        if applied.rows % REPORT_EVERY == 0:
            expected = max(applied.rows, applied.rows * size // table.characters)
            details = {"no answer": f"{applied.undefined:,}"}
            monitor.report(Progress("apply", applied.rows, expected, "rows", details))
    applied.guarded = table.guarded
    return applied


def read_questions(
    path: Path, split: Split, question: str | None = None, usual_question: str | None = None
) -> tuple[Words, ...]:
    """The distinct questions of a file, up to `MOST_QUESTIONS` of them."""
    questions: dict[Words, None] = {}
    with open_table(path, Wanted(question, None, False, usual_question)) as table:
        for row in table.rows():
            if row.question:
                questions[words_of(row.question, split)] = None
            if len(questions) == MOST_QUESTIONS:
                break
    return tuple(questions)
