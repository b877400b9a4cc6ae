"""What the kinds of table have in common: they are read, and copied, a block of rows at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cdlang.models.words import Cells, Split
from cdlang.support.errors import Place
from cdlang.tables.columns import Columns, Wanted
from cdlang.tables.formulas import NO_ANSWER

Answers = Sequence[str | None]
Target = str | int
"""Where answers go: the name of a new column, or the index of one that the table has."""


@dataclass(frozen=True)
class TableFile:
    """A file, with what the user has said about how to read it."""

    path: Path
    encoding: str | None = None
    sheet: str | None = None
    quotes: bool | None = None
    """Whether a quotation mark opens a quoted cell: always, never, or where that makes sense."""
    split: Split = "words"
    """How a list of words, in JSON, is joined."""


class Gap(NamedTuple):
    """Text between the rows, which a copy keeps: a blank line, or a second file's heading."""

    before_row: int
    raw: str
    is_header: bool = False


@dataclass
class Block:
    """Rows that follow one another. Work is done a column at a time, which is Python's fast way."""

    lines: Sequence[int]
    """Where each row starts."""
    rows: list[Any]
    raw: list[str]
    """Each row as it is in the file, with its line end."""
    gaps: list[Gap] = field(default_factory=list)


Writer = Callable[[Block, Sequence[Answers]], None]
"""Takes a block, and its answers for each target."""


def is_empty(cell: str) -> bool:
    return cell.strip() in ("", NO_ANSWER)


class Table(ABC):
    names: list[str]
    """Of all its columns."""
    columns: Columns
    header_place: Place
    noun = "column"
    guarded = 0
    """How many answers its copy has kept from being formulas."""

    def __init__(self, file: TableFile) -> None:
        self.file, self.path = file, file.path

    @abstractmethod
    def blocks(self) -> Iterator[Block]:
        """The rows below the header. They can be gone through once."""

    @abstractmethod
    def copy_to(self, path: Path, targets: Sequence[Target]) -> AbstractContextManager[Writer]:
        """Writes the table again. Where an answer is None, a cell that is there stays as it is."""

    @abstractmethod
    def column(self, block: Block, index: int) -> list[str]: ...

    def find(self, wanted: Wanted) -> Columns:
        """Other columns than those that it was opened for."""
        return wanted.among(self.names, self.header_place, self.noun)

    def answers(self, block: Block, index: int) -> list[str | None]:
        """A column, with None for the cells that are not filled in."""
        return [None if is_empty(x) else x for x in self.column(block, index)]

    def questions(self, block: Block, indices: Sequence[int] = ()) -> list[Cells]:
        columns = [self.column(block, index) for index in indices or self.columns.question]
        return list(zip(*columns, strict=True))

    def as_saved(self, text: str) -> str:
        """A cell of a saved dataset, without what was added to it in saving."""
        return text

    def share_read(self) -> float | None:
        """How much of the file is behind us, if that is known."""
        return None

    def place(self, line: int, raw: str) -> Place:
        text = raw.partition("\n")[0].rstrip("\r")
        return Place(str(self.path), line, 1, len(text), text)
