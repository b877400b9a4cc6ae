"""How one delimited file writes its cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

QUOTED = r'"(?:[^"]|"")*+"'


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    spaced: bool = False
    """Whether a space follows each delimiter."""
    quotes: bool = True
    """False where quotation marks are plain text."""
    always_quoted: bool = False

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

    def parse_loosely(self, line: str) -> list[str]:
        """Cuts at every delimiter. A quotation mark is text, unless it is around a whole cell."""
        cells = line.rstrip("\r\n").split(self.delimiter)
        return [x[1:-1].replace('""', '"') if re.fullmatch(QUOTED, x) else x for x in cells]

    def written(self, texts: list[str]) -> list[str]:
        """Each text as a cell, with the delimiter that comes before it."""
        delimiter, gap = self.delimiter, self.delimiter + " " * self.spaced
        joined = "".join(texts)
        if self.always_quoted or self.spaced or '"' in joined or "\n" in joined or "\r" in joined:
            # No space before a quotation mark: other readers would take the mark for text.
            return [delimiter + x if x[:1] == '"' else gap + x for x in map(self.cell, texts)]
        return [f'{delimiter}"{x}"' if delimiter in x else gap + x for x in texts]

    def cell(self, text: str) -> str:
        special = self.always_quoted or self.delimiter in text or "\n" in text or "\r" in text
        has_quote = text.startswith('"') if self.delimiter == "\t" else '"' in text
        if special or has_quote or (self.spaced and text.startswith(" ")):
            return '"' + text.replace('"', '""') + '"'
        return text

    def span(self, raw: str, cells: list[str], index: int) -> tuple[int, int]:
        """Where a cell is in its row, which was read as `cells`."""
        start, end = 0, -1
        for cell in cells[: index + 1]:
            start = end + 1
            while self.spaced and raw.startswith(" ", start):
                start += 1
            in_quotes = '"' + cell.replace('"', '""') + '"'
            end = start + len(in_quotes if raw.startswith(in_quotes, start) else cell)
        return start, end


def width_of(cells: list[str]) -> int:
    """The cells up to the last one that is filled."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)
