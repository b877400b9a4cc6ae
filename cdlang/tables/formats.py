"""Opening a table of whichever kind its name says."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from cdlang.models.words import Split
from cdlang.support.errors import CdlangError, Place
from cdlang.support.files import open_text
from cdlang.tables.columns import Wanted
from cdlang.tables.delimited import Delimited
from cdlang.tables.dialect import Dialect, width_of
from cdlang.tables.headers import likely_header, named_header
from cdlang.tables.json_lines import JsonLines
from cdlang.tables.plain_lines import PlainLines
from cdlang.tables.table import Table, TableFile
from cdlang.tables.text_table import LineReader
lazy from cdlang.tables.workbook import open_sheet

Format = Literal["CSV", "TSV", "JSON Lines", "a workbook"]

FORMATS: dict[str, Format] = {
    ".csv": "CSV",
    ".tsv": "TSV",
    ".tab": "TSV",
    ".jsonl": "JSON Lines",
    ".ndjson": "JSON Lines",
    ".xlsx": "a workbook",
    ".xlsm": "a workbook",
}
"""A file with another name is plain lines, or a table if it has the header that is wanted."""
UNREADABLE = (".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".json", ".gz", ".zip")


def format_of(path: Path) -> Format | None:
    if (suffix := path.suffix.lower()) in UNREADABLE:
        raise CdlangError(
            f"cdlang cannot read or write {suffix} files, such as {path}",
            hint="use .csv, .tsv, .xlsx, or .jsonl with one object on each line",
        )
    return FORMATS.get(path.suffix.lower())


def usual_split(path: Path) -> Split:
    return "words" if format_of(path) == "JSON Lines" else "tokens"


def is_data(path: Path) -> bool:
    """Whether its name says that it holds rows, and is no script."""
    return path.suffix.lower() in (*FORMATS, *UNREADABLE, ".txt", ".log")


@contextmanager
def open_table(file: TableFile, wanted: Wanted) -> Iterator[Table]:
    format = format_of(file.path)
    if format == "a workbook":
        with open_sheet(file, wanted) as sheet:
            yield sheet
        return
    if file.sheet is not None:
        raise CdlangError(f"{file.path} is not a workbook, so it has no sheets")
    with open_text(file.path, file.encoding) as text:
        if format == "JSON Lines":
            yield JsonLines(file, LineReader(text), wanted)
        else:
            yield _table_of(file, LineReader(text), wanted, format)


@contextmanager
def open_lines(file: TableFile, wanted: Wanted) -> Iterator[Table]:
    """Takes every line for a question, and so never waits for a second one."""
    with open_text(file.path, file.encoding) as text:
        yield PlainLines(file, LineReader(text), wanted.remembered)


def _table_of(file: TableFile, lines: LineReader, wanted: Wanted, format: Format | None) -> Table:
    sample = lines.sample()
    may_be_lines = format is None and not (wanted.labelled or wanted.question)
    if not any(line.strip() for line in sample):
        if may_be_lines:
            return PlainLines(file, lines, wanted.remembered)
        raise CdlangError(f"{file.path} is empty")

    def place(start: int) -> Place:
        text = sample[start].rstrip("\r\n")
        return Place(str(file.path), start + 1, 1, len(text), text)

    usual = Dialect("," if format == "CSV" else "\t", quotes=file.quotes is not False)
    header = named_header(sample, wanted, usual, place)
    if may_be_lines:
        # Further down in a log, a line that reads "input" is only a line.
        is_table = header and (header.start == 0 or _has_full_rows(sample, header.dialect))
        if not (is_table or (wanted.every_column and _has_full_rows(sample, usual))):
            return PlainLines(file, lines, wanted.remembered)
    return Delimited(file, lines, header or likely_header(sample, wanted, usual, place))


def _has_full_rows(sample: list[str], dialect: Dialect) -> bool:
    rows = [cells for cells in dialect.sample(sample) if width_of(cells)]
    return 2 * sum(len(cells) == len(rows[-1]) > 1 for cells in rows) > len(rows)
