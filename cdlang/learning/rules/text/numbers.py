"""Edges that read a number, scale or round it, and write it. Patterns are read off the answers."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from itertools import islice, pairwise, product
from typing import NamedTuple

from cdlang.learning.rules.terms import Step, Term, applied, outcome, step
from cdlang.learning.rules.text.copies import FLOORS, Source
from cdlang.learning.rules.text.edges import Edge, Seed
from cdlang.learning.rules.text.items import each_joined
from cdlang.learning.rules.text.number_changes import (
    Steps,
    fitted_changes,
    plain_changes,
    range_steps,
)
from cdlang.models.rules.operators import numbers
from cdlang.models.rules.values import Number

MOST_NUMBERS = 8
"""Of a cell or an answer. More are a list, which another search takes."""
LONGEST_NUMBER = 24
WRITING_FLOOR, FITTED_FLOOR, RANGE_FLOOR = 6, 15, 30
"""About the least that each adds to a term."""
SPACED = re.compile(r"-?\b\d{1,3}(?: \d{3})+(?:[.,]\d+)?\b")


class Written(NamedTuple):
    """A number as it stands in a text."""

    start: int
    end: int
    text: str
    value: Number
    point: str

    @property
    def decimals(self) -> int:
        return len(self.text.partition(self.point)[2])

    @property
    def unit(self) -> Decimal:
        return Decimal(1).scaleb(-self.decimals)


class Reading(NamedTuple):
    value: Number
    floor: int
    source: Source
    piece: tuple[int, int] | None
    read: Step

    def terms(self) -> list[Term]:
        texts = self.source.likeliest(self.piece) if self.piece else self.source.terms
        return [text.followed_by(self.read) for text in texts]


@lru_cache(maxsize=256)
def written_numbers(text: str) -> list[Written]:
    """With a decimal point and, if there is a sign of it, a decimal comma or spaced thousands."""
    found: dict[tuple[int, int, Number], Written] = {}
    spaced = SPACED.sub(lambda match: match[0].replace(" ", "\u00a0"), text)
    points = ".," if re.search(r"\d,\d|\d\.\d{3}\b", text) else "."
    for point, version in product(points, dict.fromkeys((text, spaced))):
        for match in islice(numbers.written_number(point).finditer(version), MOST_NUMBERS):
            if len(match[0]) <= LONGEST_NUMBER and abs(int(match["exponent"] or 0)) < 10:
                (start, end), value = match.span(), numbers.value_of(match)
                found.setdefault(
                    (start, end, value), Written(start, end, text[start:end], value, point)
                )
    return list(found.values())


class NumberEdges:
    def __init__(self, seed: Seed, cells: list[Source]) -> None:
        self.seed, self.cells = seed, cells
        self.wanted = written_numbers(seed.answer)

    def __iter__(self) -> Iterator[Edge]:
        for reading in (each for cell in self.cells if self.wanted for each in _readings(cell)):
            for position in range(len(self.wanted)):
                yield from self._one_number(reading, position)
            for low, high in pairwise(self.wanted):
                if low.end < high.start and low.value <= reading.value <= high.value != low.value:
                    make = partial(self._ranges, reading, low, high)
                    yield Edge(low.start, high.end, reading.floor + RANGE_FLOOR, make)

    def _one_number(self, reading: Reading, position: int) -> Iterator[Edge]:
        written, answers = self.wanted[position], self.seed.rows.answers
        end, after = written.end, self.seed.answer[written.end : written.end + 2]

        def edge(end: int, floor: int, changes: Iterable[Steps], writers: list[Step]) -> Edge:
            text = self.seed.answer[written.start : end]
            make = partial(_written_as, text, reading, changes, writers)
            return Edge(written.start, end, reading.floor + floor, make)

        if changes := list(plain_changes(reading.value, written.value, written.unit)):
            least = min(sum(each.cost for each in change) for change in changes)
            yield edge(end, WRITING_FLOOR + least, changes, self._writers)
        if len(answers) > 1:
            seen = [x.value for each in answers for x in written_numbers(each)[position:][:1]]
            fitted = fitted_changes(reading.value, written.value, written.unit, seen)
            yield edge(end, WRITING_FLOOR + FITTED_FLOOR, fitted, self._writers).long_shot()
        if after in ("st", "nd", "rd", "th") and reading.value == written.value:
            yield edge(end + 2, 2 * WRITING_FLOOR, [()], [step(numbers.ordinal)])
        if after[:1] in ("K", "M", "B", "T"):
            short = [step(numbers.abbreviate, pattern) for pattern in self._patterns]
            yield edge(end + 1, 2 * WRITING_FLOOR, [()], short)
        if aligned := self._aligned(written):
            make = partial(_written_as, self.seed.answer, reading, changes, [aligned])
            yield Edge(0, len(self.seed.answer), reading.floor + 2 * WRITING_FLOOR, make)

    def _aligned(self, written: Written) -> Step | None:
        """The writer of an answer that is a number with spaces around it, to align its point."""
        answer, whole = self.seed.answer, written.text.partition(".")[0]
        before, after = answer[: written.start], answer[written.end :]
        if before.strip(" ") or after.strip(". ") or not (before or " " in after):
            return None
        places = len(answer.partition(".")[2])
        pattern = "?" * (len(before + whole) - 1) + "0" + ("." + "?" * places) * bool(places)
        return step(numbers.format_number, pattern)

    def _ranges(self, reading: Reading, low: Written, high: Written) -> Iterator[Term]:
        between, texts = self.seed.answer[low.end : high.start], [low.text, high.text]
        fitting = [x for x in self._writers if applied(x, [low.value, high.value]) == texts]
        for steps in range_steps(low.value, high.value, min(low.unit, high.unit)):
            for term, writer in product(reading.terms(), fitting):
                yield each_joined(term.followed_by(*steps), (writer,), between, "end")

    @cached_property
    def _writers(self) -> list[Step]:
        formats = (step(numbers.format_number, pattern) for pattern in self._patterns)
        return [step(numbers.plain_number), *formats]

    @cached_property
    def _patterns(self) -> list[str]:
        """Every pattern that is made of what the answers' numbers show."""
        seen = [each for answer in self.seed.rows.answers for each in written_numbers(answer)]
        patterns = []
        for point in dict.fromkeys(each.point for each in seen):
            wholes = [x.text.lstrip("-").partition(point)[0] for x in seen if x.point == point]
            groups = {x[-4] for x in wholes if len(x) > 4 and not x[-4].isdecimal()}
            starts = {"0" * len(x) if x[:1] == "0" else "0" if x else "#" for x in wholes}
            starts |= {f"#{group}##0" for group in groups}
            counts = sorted({x.decimals for x in seen if x.point == point or x.text.isdecimal()})
            ends = {"0" * count for count in counts} | {"#" * counts[-1], "*"}
            ends |= {"0" * counts[0] + rest for rest in ("*", "#" * (counts[-1] - counts[0]))}
            patterns += [
                f"{a}{point}{b}".rstrip(point) for a in sorted(starts) for b in sorted(ends)
            ]
        return list(dict.fromkeys(patterns))


def _written_as(
    text: str, reading: Reading, changes: Iterable[Steps], writers: list[Step]
) -> Iterator[Term]:
    for change in changes:
        value = outcome(change, reading.value)
        fitting = [writer for writer in writers if outcome((writer,), value) == text]
        for term in reading.terms() if fitting else ():
            yield from (term.followed_by(*change, writer) for writer in fitting)


def _readings(cell: Source) -> Iterator[Reading]:
    """The cell as one number, and each number within it."""
    text = cell.text
    readers = [numbers.number, *[numbers.long_number] * bool(re.search(r"\d ?[KkMmBbTt]", text))]
    points = [(), *[(",",)] * any("," in each for each in cell.terms[0].values)]
    for read in (step(reader, *point) for reader in readers for point in points):
        value = outcome((read,), text)
        if value is not None and len(numbers.plain_number(value)) <= LONGEST_NUMBER:
            yield Reading(value, cell.cost + read.cost, cell, None, read)
    for each in written_numbers(text):
        if each.end - each.start < len(text):
            read = step(numbers.number, *[","] * (each.point == ","))
            yield Reading(each.value, cell.cost + FLOORS[1] + read.cost, cell, each[:2], read)
