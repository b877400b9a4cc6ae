"""What the kinds of table have in common: they are read a row at a time, and can be extended."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from cdlang.models.words import Words
from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import reading
from cdlang.tables.columns import Columns

MAX_ROW_CHARACTERS = 1_000_000
SAMPLE_LINES = 100
"""The lines from which a file's columns and dialect are told."""
BYTE_ORDER_MARK = "\ufeff"

Cell = str | Words
"""Text, or words that are already cut."""


class Row(NamedTuple):
    line: int
    raw: str
    """As it is in the file, with its line ending."""
    question: Cell | None = None
    """None in a row that holds no data."""
    answer: Cell | None = None
    role: str = ""
    cells: int = 0


class Table(ABC):
    names: list[str]
    """Of all its columns."""
    columns: Columns

    def __init__(self, path: Path, stream: TextIO) -> None:
        self.path = path
        self.characters = 0
        """How many have been read."""
        self.guarded = 0
        """How many answers `extended` has kept from being formulas."""
        self.mark = ""
        lines = self._lines(stream)
        self.sample = list(islice(lines, SAMPLE_LINES))
        self.lines = chain(self.sample, lines)
        if not any(line.strip() for line in self.sample):
            raise CdlangError(f"{path} is empty")

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """Those below the heading, blank ones included."""

    @abstractmethod
    def heading(self, column: str) -> str:
        """All that comes before the rows, with one more column."""

    @abstractmethod
    def extended(self, row: Row, column: str, answer: str | None) -> str:
        """The row as it was written, with one more column."""

    def place(self, line: int, raw: str) -> Place:
        text = raw.partition("\n")[0].rstrip("\r")
        return Place(str(self.path), line, 1, len(text), text)

    def too_long(self, line: int) -> LimitError:
        return LimitError(
            f"this row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters",
            self.place(line, ""),
        )

    def _lines(self, stream: TextIO) -> Iterator[str]:
        with reading(self.path):
            for number, line in enumerate(iter(lambda: stream.readline(MAX_ROW_CHARACTERS), ""), 1):
                if len(line) == MAX_ROW_CHARACTERS:
                    raise self.too_long(number)
                self.characters += len(line)
                if number == 1 and line.startswith(BYTE_ORDER_MARK):
                    self.mark, line = BYTE_ORDER_MARK, line[1:]
                yield line
