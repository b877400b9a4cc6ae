"""Writing a workbook again with answers in it, unless that would lose a part of it."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy
from datetime import date, time, timedelta
from itertools import count
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from openpyxl.cell.cell import MergedCell
from openpyxl.utils.datetime import to_excel

from cdlang.support.errors import CdlangError, LimitError
from cdlang.support.files import writing
from cdlang.support.text import listed
from cdlang.tables.formulas import NO_ANSWER
from cdlang.tables.table import Answers, Block, Target, Writer
from cdlang.tables.workbook import SheetTable, load, sheet_of, understanding

MOST_CHARACTERS, MOST_ROWS = 32_767, 2**20
"""Excel's limits for a cell and for a sheet."""
NEW_COLUMN_WIDTH = 20
REBUILT = {"calcChain", "customXml", "docProps", "persons", "printerSettings", "sharedStrings"}
"""The parts of a workbook that hold nothing that its user made."""
PART_NAMES = {
    "charts": "the look of its charts",
    "ctrlProps": "buttons",
    "docMetadata": "sensitivity labels",
    "drawings": "shapes and text boxes",
    "media": "pictures",
    "metadata": "formulas that spill",
    "vbaProject": "macros",
}
SHAPE = re.compile(rb"<(?:\w+:)?(?:sp|cxnSp)[ >]")
NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
FORMULA = re.compile(r'<c r="(\w+)"( s="\d+")?>(<f[^<]*(?:</f>)?)<v(?: ?/>|></v>)')


@contextmanager
def filled_copy(table: SheetTable, path: Path, targets: Sequence[Target]) -> Iterator[Writer]:
    with understanding(table.path) as dropped:
        has_macros = path.suffix.lower() == ".xlsm"
        book = openpyxl.load_workbook(table.path, rich_text=True, keep_vba=has_macros)
    sheet = sheet_of(book, table.file)
    columns = [_column_for(target, sheet, table.header_place.line) for target in targets]

    def write(block: Block, answers: Sequence[Answers]) -> None:
        for target, column, texts in zip(targets, columns, answers, strict=True):
            for line, text in zip(block.lines, texts, strict=True):
                if text is not None:
                    put_text(_free(sheet.cell(line, column)), text)
                elif isinstance(target, str):
                    sheet.cell(line, column).value = NO_ANSWER

    yield write
    book.calculation.fullCalcOnLoad = True
    with understanding(table.path):
        data = bytes_of(book)
    lost = [*_lost_parts(table.path, data), *_warned_of(str(each.message) for each in dropped)]
    if lost:
        raise CdlangError(
            f"a copy of {table.path} would lose {listed(dict.fromkeys(lost), 'and')}",
            hint="end the name of the copy with .csv, to have just this sheet's table",
        )
    if all(isinstance(target, str) for target in targets):  # else a result may be out of date
        data = _with_results(data, table.path)
    with writing(path) as stream:
        stream.write(data)


def put_text(cell: Any, text: str) -> None:
    """It stays text, even if it looks like a formula or a number, and even if it is edited."""
    escaped = NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(escaped) > MOST_CHARACTERS:
        raise LimitError(f"a cell of a workbook can hold only {MOST_CHARACTERS:,} characters")
    cell.value = escaped
    cell.data_type, cell.number_format = "s", "@"


def bytes_of(book: Any) -> bytes:
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _column_for(target: Target, sheet: Any, header_line: int) -> int:
    """A new column goes to the right of all that is in use, and is headed like its neighbour."""
    if isinstance(target, int):
        return target + 1
    cells = (cell for row in sheet.iter_rows(min_row=header_line) for cell in row)
    last = max(x.column for x in cells if x.value is not None or isinstance(x, MergedCell))
    heading, neighbour = sheet.cell(header_line, last + 1), sheet.cell(header_line, last)
    put_text(heading, target)
    for style in ("font", "fill", "border", "alignment"):
        setattr(heading, style, copy(getattr(neighbour, style)))
    if all((each.max or 0) < heading.column for each in sheet.column_dimensions.values()):
        sheet.column_dimensions[heading.column_letter].width = NEW_COLUMN_WIDTH
    return int(heading.column)


def _free(cell: Any) -> Any:
    if isinstance(cell, MergedCell) or cell.data_type == "f":
        what = "its formula" if cell.data_type == "f" else "its merging with another cell"
        raise CdlangError(f"filling {cell.coordinate} would lose {what}", hint="empty it first")
    return cell


def _lost_parts(original: Path, data: bytes) -> list[str]:
    with ZipFile(original) as before, ZipFile(io.BytesIO(data)) as after:
        lost = _parts(before) - _parts(after)
        drawings = (x for x in before.namelist() if x.startswith("xl/drawings/drawing"))
        lost["drawings"] = any(SHAPE.search(before.read(name)) for name in drawings)
    return [
        PART_NAMES.get(kind) or re.sub("(?=[A-Z])", " ", kind).lower()
        for kind in +lost
        if kind not in REBUILT
    ]


def _parts(archive: ZipFile) -> Counter[str]:
    """How many it has of each kind: xl/charts/chart1.xml is of the kind `charts`."""
    names = (x for x in archive.namelist() if "_rels" not in x and not x.endswith("/"))
    kinds = (re.match("[A-Za-z]+", name.removeprefix("xl/")) for name in names)
    return Counter(kind[0] for kind in kinds if kind)


def _warned_of(messages: Iterable[str]) -> Iterator[str]:
    for message in messages:
        feature, is_dropped, _ = message.partition(" extension is not supported")
        if is_dropped and feature != "Unknown":
            yield f"some {feature.lower()}"


def _with_results(data: bytes, original: Path) -> bytes:
    """Puts back the results of formulas, which openpyxl drops and other programs rely on."""
    with (
        ZipFile(io.BytesIO(data)) as before,
        ZipFile(whole := io.BytesIO(), "w", ZIP_DEFLATED) as after,
        closing(load(original, read_only=True, data_only=True)) as book,
        understanding(original),
    ):
        sheets = {f"xl/worksheets/sheet{n}.xml": x for n, x in enumerate(book.worksheets, 1)}
        for name in before.namelist():
            part = before.read(name)
            if name in sheets and re.search(b"<f[ >]", part):
                part = _sheet_with_results(part.decode(), sheets[name], book.epoch).encode()
            after.writestr(name, part)
    return whole.getvalue()


def _sheet_with_results(xml: str, sheet: Any, epoch: Any) -> str:
    sheet.reset_dimensions()
    cells = {x.coordinate: x for row in sheet.iter_rows() for x in row if hasattr(x, "coordinate")}

    def with_result(match: re.Match[str]) -> str:
        cell = cells.get(match[1])
        if cell is None or (cell.value is None and cell.data_type != "str"):
            return match[0]
        value, kind = cell.value, {"s": "str", "d": "n"}.get(cell.data_type, cell.data_type)
        if isinstance(value, date | time | timedelta):
            value = to_excel(value, epoch)  # type: ignore[no-untyped-call]
        text = escape("" if value is None else str(int(value) if kind == "b" else value))
        return f'<c r="{match[1]}"{match[2] or ""} t="{kind}">{match[3]}<v>{text}</v>'

    return FORMULA.sub(with_result, xml)


@contextmanager
def new_workbook(path: Path) -> Iterator[Callable[[Answers], None]]:
    """Yields a function that adds a row of text to its one sheet."""
    book, lines = openpyxl.Workbook(), count(1)

    def append(texts: Answers) -> None:
        if (line := next(lines)) > MOST_ROWS:
            raise LimitError(f"a sheet can hold only {MOST_ROWS:,} rows", hint="write a .csv file")
        for column, text in enumerate(texts, 1):
            if text is None:
                book.worksheets[0].cell(line, column, NO_ANSWER)
            elif text:
                put_text(book.worksheets[0].cell(line, column), text)

    yield append
    with writing(path) as stream:
        stream.write(bytes_of(book))
