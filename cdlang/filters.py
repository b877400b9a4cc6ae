"""The commands on tables and lines. Only data goes to standard output."""

import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from itertools import chain, islice
from pathlib import Path
from typing import Any
lazy from tempfile import TemporaryDirectory

from cdlang.display.applied import warnings_of
from cdlang.exit_statuses import FAILED, OK, PIPE_CLOSED, drop_the_output
from cdlang.learning.result import Learned
from cdlang.models.dataset import Dataset, Example
from cdlang.models.model import Model
from cdlang.models.words import Cells
from cdlang.support.errors import CdlangError, Place
from cdlang.support.files import is_stream, reading
from cdlang.support.progress import Monitor
from cdlang.support.text import counted, printable, quoted, shortened
from cdlang.tables.apply import Job, apply_models, wanted_by
from cdlang.tables.columns import Wanted
from cdlang.tables.copying import check_copy
from cdlang.tables.formats import format_of, is_data, open_lines, open_table, usual_split
from cdlang.tables.table import TableFile
lazy from cdlang.display.terminal import TerminalHost
lazy from cdlang.language.printer import model_source
lazy from cdlang.learning.naming import learn_named
lazy from cdlang.learning.settings import Settings
lazy from cdlang.runtime.filling import learn_column, name_for, partly_filled, wanted_for
lazy from cdlang.runtime.scope import Scope
lazy from cdlang.runtime.values import read_value, write_value
lazy from cdlang.tables.rows import read_rows
lazy from cdlang.tui.app import run_sheet

STANDARD_INPUT, STANDARD_OUTPUT = Path("/dev/stdin"), Path("/dev/stdout")
MOST_SLIPS = 10
OPTION_IN_A_SCRIPT = re.compile(r'with (\w+) = (true|false|"[^"]*")')


def command[**P](work: Callable[P, None]) -> Callable[P, int]:
    """Shows an error of the work, and gives the exit status."""

    @wraps(work)
    def run(*arguments: P.args, **options: P.kwargs) -> int:
        try:
            work(*arguments, **options)
        except BrokenPipeError:
            drop_the_output()
            return PIPE_CLOSED
        except CdlangError as error:
            error.hint = error.hint and OPTION_IN_A_SCRIPT.sub(_as_flag, error.hint)
            TerminalHost().show_error(error)
            return FAILED
        return OK

    return run


def _as_flag(option: re.Match[str]) -> str:
    key, value = option.groups()
    switches = {"true": f"--{key}", "false": f"--no-{key}"}
    return switches.get(value) or f"--{key} {shlex.quote(value[1:-1])}"


@command
def answer_lines(
    source: Path | Sequence[tuple[str, str]],
    file: Path,
    into: Path | None,
    question: tuple[str, ...],
    column: str,
    **how: Any,
) -> None:
    """`source` is a saved model, or the examples to learn one from."""
    model = _loaded(source) if isinstance(source, Path) else None
    wanted = wanted_by(model, question) if model else Wanted(question, labelled=False)
    path = STANDARD_INPUT if str(file) == "-" else file
    table_file = TableFile(path, split=model.split if model else "words", **how)
    is_table = _is_table(path, wanted)
    if into and isinstance(source, Path) and into.exists() and into.samefile(source):
        raise CdlangError(f"this would overwrite the model {source}", hint="give a new name")
    with (open_table if is_table else open_lines)(table_file, wanted) as table:
        blocks = table.blocks()
        first = list(islice(blocks, 0 if model else 1))
        if not isinstance(source, Path):
            rows = [cells for block in first for cells in table.questions(block) if any(cells)]
            model = _learned(source, rows, question)
        assert model
        job, target = Job(model, column, question), into or STANDARD_OUTPUT
        applied = apply_models([job], table, target, blocks=chain(first, blocks))
    _say(*warnings_of(applied, "row" if is_table else "line"))


def _is_table(path: Path, wanted: Wanted) -> bool:
    """Whether to look for a header. A CSV file is only lines if nobody knows a column of it."""
    format = format_of(path)
    return bool(wanted.question or (format and wanted.remembered) or format == "a workbook")


def _loaded(path: Path) -> Model:
    if is_data(path):
        raise CdlangError(
            f"{path} is not a model", hint="name a .cd file first, or give `-e QUESTION ANSWER`"
        )
    name, binding = read_value(path)
    if binding.kind not in ("model", "cd"):
        raise CdlangError(f"{path} holds a {binding.kind}, and not a model")
    return Scope({name: binding}).model(name)


def _learned(pairs: Sequence[tuple[str, str]], rows: list[Cells], columns: Cells) -> Model:
    examples = []
    for number, (question, answer) in enumerate(pairs, 1):
        cells = tuple(question.split("\t")) if len(columns) > 1 else (question,)
        if len(cells) < len(columns) or len(cells) > max(1, len(columns)):
            raise CdlangError(f"{quoted(question)} needs {len(columns)} cells, parted by tabs")
        examples.append(Example(cells, answer, Place("-e", number)))
    dataset = Dataset(tuple(examples), unlabelled=tuple(rows), columns=columns)
    return learn_named("answer", dataset, Settings(), Monitor(), None).model


@command
def fill_column(
    file: Path,
    column: str,
    into: Path | None,
    question: tuple[str, ...],
    save: Path | None,
    **how: Any,
) -> None:
    if save and save.suffix.lower() not in (".cd", ".py"):
        raise CdlangError("a model is saved as .cd, or exported as .py")
    wanted, name, target = wanted_for(column, question), name_for(column), into or STANDARD_OUTPUT
    with _readable_twice(STANDARD_INPUT if str(file) == "-" else file) as path:
        table_file = TableFile(path, split=usual_split(path), **how)
        with open_table(table_file, wanted) as table:
            check_copy(table, target)
            _, learned = learn_column(partly_filled(table_file, wanted))
            model = learned.model
            _say(*_rule_lines(learned, name))
            assert table.columns.answer is not None
            applied = apply_models([Job(model, table.columns.answer)], table, target)
    (report,) = applied.columns
    _say(
        f"filled {counted(report.answered, 'cell')} of {quoted(report.name)}", *warnings_of(applied)
    )
    if (report.undefined.rows or report.unlike.rows) and path == file:
        _say(f"to see those rows and correct them: cdlang tui {shlex.quote(str(file))}")
    if save:
        write_value(model, name, save)


def _rule_lines(learned: Learned, name: str) -> Iterator[str]:
    if not learned.model.cases:
        yield "no rule explains the filled cells; check them, or fill in a few more"
        return
    yield from model_source(replace(learned.model, answer_column=None, facts=()), name).splitlines()
    for example in learned.unexplained[:MOST_SLIPS]:
        where = f" at {example.place.file}:{example.place.line}" if example.place else ""
        yield f"the rule does not explain {quoted(shortened(example.answer))}{where}; is it a slip?"


@contextmanager
def _readable_twice(path: Path) -> Iterator[Path]:
    if not is_stream(path):
        yield path
        return
    with TemporaryDirectory() as folder:
        with reading(path), path.open("rb") as pipe, Path(folder, path.name).open("wb") as kept:
            shutil.copyfileobj(pipe, kept)
        yield Path(kept.name)


@command
def open_in_grid(file: Path, **how: Any) -> None:
    table_file = TableFile(file, split=usual_split(file), **how)
    rows = read_rows(table_file, Wanted(labelled=False, every_column=True))
    if not rows.cells:
        raise CdlangError(f"{file} has no rows below its header")
    _say(*(f"wrote {path}" for path in run_sheet(rows)))


def _say(*lines: str) -> None:
    for line in lines if sys.stderr else ():
        print(printable(line), file=sys.stderr)
