"""Writing a dataset as a table that reads back as the same dataset."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cdlang.models.dataset import Dataset
from cdlang.models.words import Cells, ListedWords
from cdlang.support.errors import CdlangError
from cdlang.support.files import writing
from cdlang.support.text import quoted, quoted_cells
from cdlang.tables.columns import ANSWER_NAMES, QUESTION_NAMES, ROLE, folded
from cdlang.tables.dialect import Dialect
from cdlang.tables.formats import format_of
from cdlang.tables.formulas import guarded
from cdlang.tables.table import is_empty
lazy from cdlang.tables.workbook_copy import new_workbook


class Entry(NamedTuple):
    question: Cells
    answer: str | None
    role: str


def write_dataset(dataset: Dataset, path: Path) -> None:
    """Writes the questions and the answers, and a column of roles if those would lose any."""
    entries = [
        *(Entry((memory,), None, "memory") for memory in dataset.memories),
        *(Entry(each.question, each.answer, "train") for each in dataset.train),
        *(Entry(each.question, each.answer, "test") for each in dataset.test),
        *(Entry(cells, None, "unlabelled") for cells in dataset.unlabelled),
    ]
    names = _question_names(dataset, max((len(each.question) for each in entries), default=1))
    entries = [
        x._replace(question=(*x.question, *[""] * len(names))[: len(names)]) for x in entries
    ]
    match format_of(path):
        case "JSON Lines":
            _write_text(_json_lines(entries, names), path)
        case "a workbook":
            with new_workbook(path) as append:
                for row in _rows(entries, names):
                    append(row)
        case "CSV":
            _write_text(_delimited_lines(entries, names, ","), path)
        case "TSV":
            _write_text(_delimited_lines(entries, names, "\t"), path)
        case None:
            raise CdlangError(
                f"a dataset cannot be saved as {path.suffix}", hint="use .csv, .jsonl, .xlsx or .cd"
            )


def _question_names(dataset: Dataset, cells: int) -> Cells:
    if cells == 1:
        return QUESTION_NAMES[:1]
    taken = set(map(folded, (*QUESTION_NAMES, *ANSWER_NAMES)))
    if len(dataset.columns) == cells and taken.isdisjoint(map(folded, dataset.columns)):
        return dataset.columns
    return tuple(f"question {number}" for number in range(1, cells + 1))


def _write_text(lines: Iterable[str], path: Path) -> None:
    try:
        with writing(path) as stream:
            stream.writelines(line.encode() for line in lines)
    except UnicodeEncodeError as error:
        raise CdlangError("a cell is not valid Unicode", hint="save it as .jsonl") from error


def _json_lines(entries: list[Entry], names: Cells) -> Iterator[str]:
    def value(text: str | None) -> str:
        if isinstance(text, ListedWords):
            return f"[{', '.join(map(quoted, text.words))}]"
        return "null" if text is None else quoted(text)

    # A reader tells the keys from the first lines, so the role's key is on all or on none.
    has_roles = len(names) > 1 or any(each.role in ("test", "memory") for each in entries)
    for question, answer, role in entries:
        members = [*zip(names, question, strict=True), ("answer", answer), (ROLE, role)]
        pairs = (
            f"{quoted(key)}: {value(text)}" for key, text in members[: len(members) - 1 + has_roles]
        )
        yield f"{{{', '.join(pairs)}}}\n"


def _rows(entries: list[Entry], names: Cells, delimiter: str = "") -> list[Cells]:
    """With the header. Under a delimiter, text is guarded against being taken for a formula."""
    rows, is_plain = [(*names, "answer", ROLE)], len(names) == 1
    for question, answer, role in entries:
        texts = (*question, answer or "")
        if any(isinstance(text, ListedWords) for text in texts):
            raise CdlangError(
                f"the words of {quoted_cells(question, 60)} would not be cut in the same way "
                "when read again",
                hint="save it as .jsonl or .cd",
            )
        cells = tuple(guarded(text, delimiter) for text in texts) if delimiter else texts
        telling = texts[-1] if role == "train" else texts[0] if role == "unlabelled" else ""
        is_plain &= cells == texts != rows[0][:-1] and not is_empty(telling)
        rows.append((*cells, role))
    return [row[:-1] for row in rows] if is_plain else rows


def _delimited_lines(entries: list[Entry], names: Cells, delimiter: str) -> Iterator[str]:
    header, *rows = _rows(entries, names, delimiter)
    # A quoted header tells a reader that no quotation mark below it is a stray one.
    has_breaks = any("\n" in cell or "\r" in cell for row in rows for cell in row)
    yield delimiter.join(map(Dialect(delimiter, always_quoted=has_breaks).cell, header)) + "\r\n"
    for row in rows:
        yield delimiter.join(map(Dialect(delimiter).cell, row)) + "\r\n"
