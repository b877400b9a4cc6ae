"""Opening a table of whichever kind its name says."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from cdlang.models.words import Split, Words, split_text, text_of
from cdlang.support.errors import CdlangError
from cdlang.support.files import reading
from cdlang.tables.columns import Wanted
from cdlang.tables.delimited import Delimited
from cdlang.tables.json_lines import JsonLines
from cdlang.tables.table import Cell, Table

Format = Literal["CSV", "TSV", "JSON Lines"]

FORMATS: dict[str, Format] = {
    ".csv": "CSV",
    ".tsv": "TSV",
    ".tab": "TSV",
    ".txt": "TSV",
    ".jsonl": "JSON Lines",
    ".ndjson": "JSON Lines",
}
USUAL_DELIMITERS = {"CSV": ",", "TSV": "\t"}


def format_of(path: Path) -> Format:
    if found := FORMATS.get(path.suffix.lower()):
        return found
    raise CdlangError(
        f"{path} is not named as a kind of table that can be used here",
        hint="save it as .csv, .tsv or .jsonl",
    )


@contextmanager
def open_table(path: Path, wanted: Wanted) -> Iterator[Table]:
    format = format_of(path)
    with reading(path):
        # Not utf-8-sig: a copy of the table is to keep its byte-order mark.
        stream = path.open(encoding="utf-8", newline="")
    with stream:
        if format == "JSON Lines":
            yield JsonLines(path, stream, wanted)
        else:
            yield Delimited(path, stream, wanted, USUAL_DELIMITERS[format])


def text_in(cell: Cell, split: Split) -> str:
    return cell if isinstance(cell, str) else text_of(cell, split)


def words_of(cell: Cell, split: Split) -> Words:
    return split_text(cell, split) if isinstance(cell, str) else cell
