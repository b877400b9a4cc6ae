"""Reading one row of a delimited file with care, as a stray quotation mark can swallow many."""

import csv
from collections.abc import Iterator

from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import BYTE_ORDER_MARK
from cdlang.tables.dialect import Dialect
from cdlang.tables.text_table import MAX_ROW_CHARACTERS, LineReader

LINES_OF_AN_ADDRESS = 3
"""So many lines of a quoted cell may each hold as many commas as a row does, by chance."""
LINES_OF_A_NOTE = 20
"""In a single column any line looks like a row, so only its length can give a cell away."""


class Records:
    """Cuts `batch`, the lines that were just taken, into rows. The last row may take more lines."""

    def __init__(
        self, lines: LineReader, batch: list[str], dialect: Dialect, trusted: bool
    ) -> None:
        self.lines, self.batch, self.dialect = lines, batch, dialect
        self.trusted = trusted
        """Whether the file is known to quote its cells properly."""
        self.first_line = lines.number - len(batch)

    def read(self, width: int) -> Iterator[tuple[int, str, list[str]]]:
        """The line, the text and the cells of each row, under a header of this width."""
        at, end = 0, len(self.batch)
        while at < end:
            cells, count = self.record(at, width)
            yield self.first_line + at, "".join(self.batch[at : at + count]), cells
            at += count
        self.lines.put_back(self.batch[at:])

    def record(self, at: int, width: int) -> tuple[list[str], int]:
        """The cells of the row that starts at a line of the batch, and how many lines it has."""
        line = self.batch[at].removeprefix(BYTE_ORDER_MARK)
        is_loose = self.dialect.delimiter == "\t" and not self.trusted  # many TSVs quote nothing
        taken: list[str] = []
        try:
            cells = next(self.dialect.parse(self._lines_from(at, taken)))
        except csv.Error as error:
            if is_loose and '"' in line:
                return self.dialect.parse_loosely(line), 1
            raise self._unreadable(at, error) from error
        if self.trusted or (len(taken) == 1 and len(cells) >= width):
            return cells, len(taken)
        are_rows = all(x.count(self.dialect.delimiter) == width - 1 for x in taken if x.strip())
        if is_loose and are_rows and width > 1:
            return self.dialect.parse_loosely(line), 1
        if is_loose:
            is_doubtful = len(taken) > 1 and (width == 1 or any("\t" in cell for cell in cells))
        else:
            most = LINES_OF_AN_ADDRESS if width > 1 else LINES_OF_A_NOTE
            is_doubtful = are_rows and len(taken) > most
        if is_doubtful:
            raise CdlangError(
                f"a quotation mark here closes on line {self.first_line + at + len(taken) - 1}, "
                "and the lines between look like rows of their own",
                self._place(at),
                hint="if the marks are plain text, say `with quotes = false`; "
                "if this is one cell, say `with quotes = true`",
            )
        return cells, len(taken)

    def _lines_from(self, start: int, taken: list[str]) -> Iterator[str]:
        length = 0
        while (at := start + len(taken)) < len(self.batch) or self._take_more():
            taken.append(self.batch[at])
            if (length := length + len(taken[-1])) > MAX_ROW_CHARACTERS:
                raise self.lines.too_long(self.first_line + start)
            yield taken[-1] if at > start else taken[-1].removeprefix(BYTE_ORDER_MARK)

    def _take_more(self) -> bool:
        more = self.lines.take()
        self.batch += more
        return bool(more)

    def _place(self, at: int) -> Place:
        text = self.batch[at].rstrip("\r\n")
        return Place(str(self.lines.text.path), self.first_line + at, 1, len(text), text)

    def _unreadable(self, at: int, error: csv.Error) -> CdlangError:
        if "field limit" in str(error):
            return LimitError(
                f"a cell is longer than the limit of {csv.field_size_limit():,} characters",
                self._place(at),
                hint="is a closing quotation mark missing?",
            )
        return CdlangError(
            "a quoted cell in this row does not close at its end",
            self._place(at),
            hint='quote the whole cell and write a quotation mark inside it as "", '
            "or say `with quotes = false` if this file quotes nothing",
        )
