"""CSV and TSV as spreadsheets and people save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TextIO

from cdlang.support.errors import CdlangError, LimitError
from cdlang.tables.columns import Columns, Wanted
from cdlang.tables.formulas import NO_ANSWER, guarded, unguarded
from cdlang.tables.table import MAX_ROW_CHARACTERS, SAMPLE_LINES, Row, Table

DELIMITERS = ",;\t|"
DECLARED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?\s*', re.IGNORECASE)
HEADER_LINES = 50


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quotes: bool = True
    """False in a TSV whose quotation marks are plain text."""
    spaced: bool = False
    """Whether a space follows each delimiter."""

    def parse(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
            strict=True,
        )

    def sample(self, lines: list[str], most: int | None = None) -> list[list[str]]:
        """The rows that can be read, up to the first that cannot."""
        rows = []
        try:
            for cells in islice(self.parse(lines), most):
                rows.append(cells)
        except csv.Error:
            pass
        return rows

    def cell(self, text: str, always_quoted: bool = False) -> str:
        """`text` as it is written in a file of this dialect."""
        special = self.delimiter in text or "\n" in text or "\r" in text
        special = special or (self.quotes and '"' in text) or (self.spaced and text[:1] == " ")
        return '"' + text.replace('"', '""') + '"' if special or always_quoted else text


def _width(cells: list[str]) -> int:
    """The cells up to the last one that is filled."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)


class Delimited(Table):
    def __init__(self, path: Path, stream: TextIO, wanted: Wanted, usual_delimiter: str) -> None:
        super().__init__(path, stream)
        declared = DECLARED_DELIMITER.fullmatch(self.sample[0])
        self._delimiters = declared[1] if declared else usual_delimiter + DELIMITERS
        start, self.dialect, self.names, self.columns = self._find_header(wanted)
        self._title = "".join(islice(self.lines, start))
        self._records = self._read_records(start + 1)
        _, self._header, _ = next(self._records)
        self._always_quoted = self._header.startswith('"') and self._header.rstrip().endswith('"')

    def rows(self) -> Iterator[Row]:
        width, (question_at, answer_at, role_at) = len(self.names), self.columns
        padded = [index for index, name in enumerate(self.names) if name.endswith(" ")]
        for line, raw, cells in self._records:
            count = len(cells)
            if not "".join(cells).strip() or (cells == self.names and width > 1):
                yield Row(line, raw)  # blank, or the header of a second file joined on
                continue
            if count > width and _width(cells) > width:
                raise CdlangError(
                    f"this row has {_width(cells)} cells, and the header has {width}",
                    self.place(line, raw),
                    hint=f"a cell that holds {self.dialect.delimiter!r} needs double quotes",
                )
            cells += [""] * (width - count)
            for index in padded:
                cells[index] = cells[index].rstrip(" ")
            question, answer = cells[question_at], "" if answer_at is None else cells[answer_at]
            if role := "" if role_at is None else cells[role_at]:
                yield Row(line, raw, unguarded(question), unguarded(answer), role, count)
            else:
                given = answer.strip() not in ("", NO_ANSWER)
                yield Row(line, raw, question, answer if given else None, "", count)

    def heading(self, column: str) -> str:
        header = self._appended(self._header, len(self.names), guarded(column))
        return self.mark + self._title + header

    def extended(self, row: Row, column: str, answer: str | None) -> str:
        text = NO_ANSWER if answer is None else guarded(answer)
        self.guarded += answer is not None and text != answer
        return self._appended(row.raw, row.cells, text)

    def _appended(self, raw: str, cells: int, text: str) -> str:
        delimiter, body = self.dialect.delimiter, raw.rstrip("\r\n")
        ending, missing = raw[len(body) :], len(self.names) - cells
        if missing < 0:
            body = body.rsplit(delimiter, -missing)[0]  # what is cut off is empty
        cell = self.dialect.cell(text, self._always_quoted)
        gap = delimiter * (max(missing, 0) + 1) + " " * self.dialect.spaced
        return f"{body}{gap}{cell}{ending}"

    def _read_records(self, line: int) -> Iterator[tuple[int, str, list[str]]]:
        taken: list[str] = []

        def lines() -> Iterator[str]:
            length = 0
            for text in self.lines:
                length = len(text) + (length if taken else 0)
                if length > MAX_ROW_CHARACTERS:
                    raise self.too_long(line)
                taken.append(text)
                yield text

        try:
            for cells in self.dialect.parse(lines()):
                yield line, "".join(taken), cells
                line += len(taken)
                taken.clear()
        except csv.Error as error:
            place = self.place(line, taken[0])
            if "field limit" in str(error):
                most = f"the limit of {csv.field_size_limit():,} characters"
                hint = "is a closing quotation mark missing?"
                raise LimitError(f"a cell is longer than {most}", place, hint=hint) from error
            raise CdlangError(
                "a quoted cell in this row does not close at its end",
                place,
                hint='quote the whole cell, and write a quotation mark inside it as ""',
            ) from error

    def _find_header(self, wanted: Wanted) -> tuple[int, Dialect, list[str], Columns]:
        """The first line that has the wanted names. A title may be above it."""
        filled = [index for index, line in enumerate(self.sample[:HEADER_LINES]) if line.strip()]
        for start, below in zip(filled, [*filled[1:], None], strict=False):
            readings = self._readings(start, wanted)
            if not readings:
                continue
            dialect, names, columns = min(readings, key=lambda each: self._misfit(start, *each[:2]))
            again = self._readings(below, wanted) if below and _width(names) == 1 else []
            # A title may be the very name that is wanted; then a gap or a wider header follows.
            if not any(below != start + 1 or _width(other) > 1 for _, other, _ in again):
                return start, dialect, names, columns
        start, dialect, names = self._likely_header()
        alone = _width(names) == 1 and filled[:2] in ([start], [start, start + 1])
        if alone and not wanted.labelled and wanted.question is None:
            return start, dialect, names, Columns(0)
        raise wanted.not_found(names, self.place(start + 1, self.sample[start]))

    def _readings(self, start: int, wanted: Wanted) -> list[tuple[Dialect, list[str], Columns]]:
        place = self.place(start + 1, self.sample[start])
        return [
            (dialect, names, columns)
            for dialect in self._dialects(start)
            for names in dialect.sample(self.sample[start:], 1)
            if (columns := wanted.find(names, place))
        ]

    def _dialects(self, start: int) -> Iterator[Dialect]:
        line = self.sample[start]
        for delimiter in dict.fromkeys(self._delimiters):
            spaced = 0 < line.count(delimiter) == line.count(f"{delimiter} ")
            dialect = Dialect(delimiter, spaced=spaced)
            if delimiter == "\t" and self._has_stray_quote(dialect, start):
                dialect = replace(dialect, quotes=False)
            yield dialect

    def _has_stray_quote(self, dialect: Dialect, start: int) -> bool:
        try:
            list(dialect.parse(self.sample[start:]))
        except csv.Error as error:
            cut_short = len(self.sample) == SAMPLE_LINES and "end of data" in str(error)
            return not cut_short
        return False

    def _misfit(self, start: int, dialect: Dialect, names: list[str]) -> int:
        """Rows with more cells than the header, which tell delimiters apart in a single column."""
        return sum(_width(cells) > len(names) for cells in dialect.sample(self.sample[start:]))

    def _likely_header(self) -> tuple[int, Dialect, list[str]]:
        """The first line that is as wide as most, by the delimiter that gives the most cells."""
        guesses = []
        for delimiter in self._delimiters:
            dialect = Dialect(delimiter)
            rows = [next(iter(dialect.sample([line])), []) for line in self.sample]
            widths = Counter(_width(cells) for cells in rows if _width(cells))
            usual = max(widths, key=lambda width: (widths[width], width), default=0)
            start = next(index for index, cells in enumerate(rows) if _width(cells) >= usual)
            guesses.append((usual, start, dialect, rows[start]))
        return max(guesses, key=lambda guess: guess[0])[1:]
