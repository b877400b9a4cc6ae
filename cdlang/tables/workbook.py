"""A sheet of an .xlsx workbook as a table. Its cells are read as the sheet shows them."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape

from cdlang.support.errors import CdlangError, Place, did_you_mean
from cdlang.support.files import reading
from cdlang.support.text import listed, quoted
from cdlang.tables.cell_formats import UnknownFormat, shown
from cdlang.tables.columns import Wanted
from cdlang.tables.dialect import width_of
from cdlang.tables.headers import HEADER_LINES, first_full_row
from cdlang.tables.table import Block, Table, TableFile, Target, Writer
lazy from cdlang.tables.workbook_copy import filled_copy

BLOCK_ROWS = 500


@contextmanager
def open_sheet(file: TableFile, wanted: Wanted) -> Iterator[SheetTable]:
    with closing(load(file.path, read_only=True, data_only=True)) as book:
        yield SheetTable(file, sheet_of(book, file), wanted)


def load(path: Path, **options: bool) -> Any:
    with understanding(path), reading(path):
        return openpyxl.load_workbook(path, **options)


@contextmanager
def understanding(path: Path) -> Iterator[list[warnings.WarningMessage]]:
    """The library raises errors of all kinds on a damaged file, and warns of what it passes by."""
    try:
        with warnings.catch_warnings(record=True, action="always") as remarks:
            yield remarks
    except CdlangError, MemoryError:
        raise
    except Exception as error:
        raise CdlangError(
            f"{path} is not a workbook that can be read: it is damaged, locked, or of another kind",
            hint="open it in a spreadsheet, and save it as .xlsx with no password",
        ) from error


def sheet_of(book: Any, file: TableFile) -> Any:
    sheets = {sheet.title.casefold(): sheet for sheet in book.worksheets}
    in_view = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
    name = next(iter(in_view), "") if file.sheet is None else file.sheet.casefold()
    if name not in sheets:
        titles = [sheet.title for sheet in book.worksheets]
        found = listed(map(quoted, titles), "and") if titles else "none"
        raise CdlangError(
            f"{file.path} has no sheet {quoted(file.sheet or '')}; it has {found}",
            hint=did_you_mean(file.sheet or "", titles),
        )
    sheet = sheets[name]
    if book.read_only:
        sheet.reset_dimensions()  # some programs write the wrong size, which would cut rows off
    return sheet


class SheetTable(Table):
    """The rows of its blocks are tuples of openpyxl's cells."""

    def __init__(self, file: TableFile, sheet: Any, wanted: Wanted) -> None:
        super().__init__(file)
        self.title: str = sheet.title
        self._wanted, rows = wanted, enumerate(sheet.iter_rows(), 1)
        with understanding(self.path):
            first = list(islice(rows, HEADER_LINES))
        sample = [[str(cell.value or "") for cell in cells] for _, cells in first]
        if not any(map(width_of, sample)):
            raise CdlangError(f"the sheet {quoted(self.title)} of {self.path} is empty")
        likely, usual_width = first_full_row(sample)
        named = (x for x, names in enumerate(sample) if wanted.find(names, self.place(x + 1, "")))
        start = next((x for x in named if width_of(sample[x]) > 1 or usual_width == 1), likely)
        self.names = [self._text(cell) for cell in first[start][1][: width_of(sample[start])]]
        self.header_place = self.place(start + 1, " | ".join(self.names))
        try:
            self.columns = self.find(wanted)
        except CdlangError as error:
            others = [quoted(title) for title in sheet.parent.sheetnames if title != self.title]
            if others and file.sheet is None:
                advice = f"for another sheet, give `sheet`: {listed(others, 'or')}"
                error.hint = f"{error.hint}; {advice}" if error.hint else advice
            raise
        self._rows = chain(first[start + 1 :], rows)

    def blocks(self) -> Iterator[Block]:
        while True:
            with understanding(self.path):
                batch = list(islice(self._rows, BLOCK_ROWS))
            if not batch:
                return
            filled = [(line, cells, raw) for line, cells in batch if (raw := _raw(cells))]
            if filled:
                lines, rows, raws = zip(*filled, strict=True)
                yield Block(lines, list(rows), list(raws))

    def column(self, block: Block, index: int) -> list[str]:
        return [self._text(row[index]) if index < len(row) else "" for row in block.rows]

    @contextmanager
    def copy_to(self, path: Path, targets: Sequence[Target]) -> Iterator[Writer]:
        with filled_copy(self, path, targets) as write:
            yield write

    def place(self, line: int, raw: str) -> Place:
        return Place(f"{self.path}[{self.title}]", line, 1, len(raw), raw.replace("\n", " "))

    def _text(self, cell: Any) -> str:
        if cell.value is None:
            is_bare = isinstance(cell, ReadOnlyCell) and cell.data_type == "n"
            if is_bare and not self._wanted.every_column and cell.coordinate in self._formulas:
                raise CdlangError(
                    f"the formula in {cell.coordinate} has no result saved with it",
                    self.place(cell.row, ""),
                    hint="open the workbook in a spreadsheet, and save it",
                )
            return ""
        try:
            value = unescape(cell.value) if isinstance(cell.value, str) else cell.value
            return shown(value, cell.number_format or "General")
        except (UnknownFormat, ArithmeticError) as error:
            raise CdlangError(
                f"cannot tell what {cell.coordinate} shows, as its format is "
                + quoted(cell.number_format),
                self.place(cell.row, ""),
                hint="give the column a plainer format, or save the sheet as CSV",
            ) from error

    @cached_property
    def _formulas(self) -> set[str]:
        with closing(load(self.path, read_only=True)) as book, understanding(self.path):
            rows = sheet_of(book, self.file).iter_rows()
            return {cell.coordinate for cells in rows for cell in cells if cell.data_type == "f"}


def _raw(cells: Sequence[Any]) -> str:
    """The row as an error shows it. A blank one gives nothing."""
    return " | ".join(str(cell.value) for cell in cells if cell.value is not None).strip(" |")
