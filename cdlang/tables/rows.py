"""All the questions of a file, held in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from operator import itemgetter

from cdlang.models.words import Cells, composed
from cdlang.support.errors import LimitError
from cdlang.tables.columns import Wanted, folded
from cdlang.tables.formats import open_table
from cdlang.tables.table import TableFile

MOST_ROWS = 1_000_000


@dataclass(frozen=True)
class TableRows:
    file: TableFile
    wanted: Wanted
    """What finds the file's header again."""
    names: list[str]
    """Of the columns that are held."""
    indices: tuple[int, ...]
    """Where those are in the file."""
    header: list[str]
    """The names of all the file's columns."""
    cells: list[Cells]
    lines: list[int]

    def questions(self, columns: Sequence[int]) -> list[Cells]:
        if list(columns) == list(range(len(self.names))):
            return self.cells
        return list(zip(*(map(itemgetter(at), self.cells) for at in columns), strict=True))

    def unused_name(self, wish: str, taken: Sequence[str] = ()) -> str:
        """For a new column."""
        used = set(map(folded, [*self.header, *taken]))
        names = chain([wish], (f"{wish} {number}" for number in count(2)))
        return next(name for name in names if folded(name) not in used)


def read_rows(file: TableFile, wanted: Wanted, most: int | None = None) -> TableRows:
    """Given `most`, it stops after about that many."""
    cells: list[Cells] = []
    lines: list[int] = []
    with open_table(file, wanted) as table:
        for block in table.blocks():
            columns = (table.column(block, index) for index in table.columns.question)
            cells += zip(*map(_composed, columns), strict=True)
            lines += block.lines
            if most and len(cells) >= most:
                break
            if len(cells) > MOST_ROWS:
                raise LimitError(
                    f"{file.path} has more than the {MOST_ROWS:,} rows that can be reviewed",
                    hint="review a part of it; `apply` takes a file of any size",
                )
    indices = table.columns.question
    names = [table.names[index].strip() for index in indices]
    return TableRows(file, wanted, names, indices, table.names, cells, lines)


def _composed(texts: list[str]) -> list[str]:
    """As a dataset has them, so that a row is known for the example that it is."""
    return texts if "".join(texts).isascii() else list(map(composed, texts))
