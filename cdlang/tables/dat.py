"""El-Barashy's `.dat` files: for each dataset `(index)`, then counted training and test rows."""

import re
from collections.abc import Iterator
from pathlib import Path

from cdlang.models.dataset import Dataset, Example
from cdlang.support.errors import CdlangError, Place
from cdlang.support.files import read_text

HEADING = re.compile(r"\(\s*([0-9]{1,9})\s*\)")
COUNT = re.compile(r"([0-9]{1,9})")


def read_dat(path: Path, encoding: str | None = None) -> dict[int, Dataset]:
    """Every dataset of the file, by its index. The last word of a row is its answer."""
    lines = (
        Place(str(path), number, 1, len(text), text)
        for number, text in enumerate(read_text(path, encoding).split("\n"), 1)
        if text.strip()
    )
    datasets: dict[int, Dataset] = {}
    for heading in lines:
        index = _number(HEADING, heading, "the index of a dataset, such as `(0)`")
        if index in datasets:
            raise CdlangError(f"a second dataset has the index {index}", heading)
        datasets[index] = Dataset(_rows(lines, heading, "training"), _rows(lines, heading, "test"))
    return datasets


def _number(pattern: re.Pattern[str], line: Place, expected: str) -> int:
    match = pattern.fullmatch(line.text.strip())
    if not match:
        raise CdlangError(f"expected {expected}", line, hint="check the counts of rows above")
    return int(match[1])


def _rows(lines: Iterator[Place], heading: Place, kind: str) -> tuple[Example, ...]:
    def next_line() -> Place:
        line = next(lines, None)
        if line is None:
            raise CdlangError(f"the file ends before the {kind} rows of this dataset do", heading)
        return line

    examples = []
    for _ in range(_number(COUNT, next_line(), f"the number of {kind} rows")):
        line = next_line()
        *question, answer = line.text.split()
        examples.append(Example((" ".join(question),), answer, line))
    return tuple(examples)
