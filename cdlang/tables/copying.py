"""Writing a table again: as it was written, or as another kind if the copy's name asks for that."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from cdlang.support.errors import CdlangError
from cdlang.support.files import is_stream, writing
from cdlang.tables.delimited import Delimited
from cdlang.tables.dialect import Dialect
from cdlang.tables.formats import Format, format_of
from cdlang.tables.formulas import NO_ANSWER, guarded
from cdlang.tables.plain_lines import PlainLines
from cdlang.tables.table import Answers, Block, Table, Target, Writer
from cdlang.tables.text_table import encoder_for
lazy from cdlang.tables.workbook_copy import new_workbook

PROGRAMS = (".cd", ".py", ".lark", ".safetensors")

RowWriter = Callable[[Answers], None]


def copying(table: Table, path: Path, targets: Sequence[Target]) -> AbstractContextManager[Writer]:
    if format := check_copy(table, path):
        return _converting(table, path, targets, format)
    return table.copy_to(path, targets)


def check_copy(table: Table, path: Path) -> Format | None:
    """Refuses a name that would lose a file or mislead. Gives the kind to convert to, if any."""
    hint = f"end its name with {table.path.suffix or '.txt'}"
    if os.path.isfile(path) and path.samefile(table.path):  # noqa: PTH113 (it never raises)
        raise CdlangError(f"{path} is the file that is being read", hint="give a new name")
    if path.suffix.lower() in PROGRAMS:
        raise CdlangError(f"a table cannot be written to a {path.suffix} file", hint=hint)
    own, named = format_of(table.path), format_of(path)
    if own is None and isinstance(table, Delimited):
        own = "TSV" if table.dialect.delimiter == "\t" else "CSV"
    if own == "a workbook" and named is None and is_stream(path):
        return "CSV"
    if named == own or (named is None and own != "a workbook"):
        return None
    may_convert = "a workbook" in (own, named) or isinstance(table, PlainLines)
    if not may_convert or named is None or "JSON Lines" in (own, named):
        change = f"from {own or 'plain text'} to {named or 'plain text'}"
        raise CdlangError(f"cannot convert {table.path} {change}", hint=hint)
    return named


@contextmanager
def _converting(
    table: Table, path: Path, targets: Sequence[Target], format: Format
) -> Iterator[Writer]:
    """Only the header and the rows go into a file of another kind."""
    with _rows_to(path, format, table) as write_row:

        def write(block: Block, answers: Sequence[Answers]) -> None:
            columns: list[Answers] = [table.column(block, at) for at in range(len(table.names))]
            for target, new in zip(targets, answers, strict=True):
                if isinstance(target, str):
                    columns.append(new)
                else:
                    pairs = zip(columns[target], new, strict=True)
                    columns[target] = [old if answer is None else answer for old, answer in pairs]
            for row in zip(*columns, strict=True):
                write_row(row)

        write_row([*table.names, *(target for target in targets if isinstance(target, str))])
        yield write


@contextmanager
def _rows_to(path: Path, format: Format, table: Table) -> Iterator[RowWriter]:
    if format == "a workbook":
        with new_workbook(path) as append:
            yield append
        return
    dialect = Dialect("," if format == "CSV" else "\t")
    with writing(path) as stream:
        encode = encoder_for(stream, "utf-8")

        def write_row(cells: Answers) -> None:
            texts = [NO_ANSWER if x is None else guarded(x, dialect.delimiter) for x in cells]
            table.guarded += sum(x not in (None, y) for x, y in zip(cells, texts, strict=True))
            stream.write(encode(dialect.delimiter.join(map(dialect.cell, texts)) + "\n"))

        yield write_row
