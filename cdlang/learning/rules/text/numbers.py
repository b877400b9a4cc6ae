"""Edges that read a number, scale or round it, and write it. Patterns are read off the answers."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, partial
from itertools import pairwise, product
from typing import NamedTuple

from cdlang.learning.rules.terms import Step, Term, applied, step
from cdlang.learning.rules.text.copies import Source
from cdlang.learning.rules.text.edges import Edge, Seed
from cdlang.learning.rules.text.items import each_joined
from cdlang.models.rules.operators import arithmetic, numbers
from cdlang.models.rules.values import Number, Undefined

MOST_NUMBERS = 8
"""Of a cell or an answer. More are a list, which another search takes."""
LONGEST_NUMBER = 24
ROUNDINGS = (numbers.round_number, numbers.round_number_down, numbers.round_number_up)
STEPS = (1, 5, 2, Decimal("2.5"))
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


class Reading(NamedTuple):
    value: Number
    floor: int
    source: Source
    piece: tuple[int, int] | None
    read: Step

    def terms(self) -> list[Term]:
        texts = self.source.likeliest(self.piece) if self.piece else self.source.terms
        return [text.followed_by(self.read) for text in texts]


def written_numbers(text: str) -> list[Written]:
    found = []
    for point in ".," if re.search(r"\d,\d|\d\.\d{3}\b", text) else ".":
        spaced = SPACED.sub(lambda match: match[0].replace(" ", "\u00a0"), text)
        for version in dict.fromkeys((text, spaced)):
            for match in list(numbers.written_number(point).finditer(version))[:MOST_NUMBERS]:
                if len(match[0]) <= LONGEST_NUMBER:
                    start, end = match.span()
                    found.append(
                        Written(start, end, text[start:end], numbers.value_of(match), point)
                    )
    return list({each[:4]: each for each in reversed(found)}.values())[::-1]


class NumberEdges:
    def __init__(self, seed: Seed, cells: list[Source]) -> None:
        self.seed, self.cells = seed, cells

    def __iter__(self) -> Iterator[Edge]:
        wanted = written_numbers(self.seed.answer)
        readings = [each for cell in self.cells for each in _readings(cell)] if wanted else []
        for reading in readings:
            for written in wanted:
                yield from self._single(reading, written)
            for low, high in pairwise(wanted):
                if low.end < high.start and low.value <= reading.value <= high.value != low.value:
                    yield Edge(
                        low.start,
                        high.end,
                        reading.floor + 30,
                        partial(self._ranges, reading, low, high),
                    )

    def _single(self, reading: Reading, written: Written) -> Iterator[Edge]:
        def terms(
            changes: list[tuple[Step, ...]], writings: list[Step], text: str
        ) -> Iterator[Term]:
            for change in changes:
                value = [reading.value]
                for each in change:
                    value = applied(each, value)
                fitting = [x for x in writings if applied(x, value)[0] == text]
                for term in reading.terms() if fitting else ():
                    yield from (term.followed_by(*change, writing) for writing in fitting)

        start, end, answer = written.start, written.end, self.seed.answer
        changes = list(_changes(reading.value, written, len(self.seed.rows.answers)))
        if changes:
            floor = reading.floor + 6 + min(sum(x.cost for x in change) for change in changes)
            yield Edge(start, end, floor, lambda: terms(changes, self._writings, written.text))
        if answer[end : end + 2] in ("st", "nd", "rd", "th") and reading.value == written.value:
            yield Edge(
                start,
                end + 2,
                reading.floor + 12,
                lambda: terms([()], [step(numbers.ordinal)], answer[start : end + 2]),
            )
        if answer[end : end + 1] in ("K", "M", "B", "T"):
            short = [step(numbers.abbreviate, pattern) for pattern in self._patterns]
            yield Edge(
                start,
                end + 1,
                reading.floor + 15,
                lambda: terms([()], short, answer[start : end + 1]),
            )

    def _ranges(self, reading: Reading, low: Written, high: Written) -> Iterator[Term]:
        between = self.seed.answer[low.end : high.start]
        fitting = [
            x
            for x in self._writings
            if applied(x, [low.value, high.value]) == [low.text, high.text]
        ]
        for less in (0, _tidy(Decimal(1).scaleb(-max(low.decimals, high.decimals)))):
            size = _tidy(high.value - low.value + less)
            origin = _tidy(arithmetic.remainder(low.value, size))
            steps = [step(numbers.number_range, size, *[origin] * bool(origin))]
            steps += [step(numbers.number_range_short_by, less)] * bool(less)
            for term, writing in product(reading.terms(), fitting):
                yield each_joined(term.followed_by(*steps), (writing,), between, "end")

    @cached_property
    def _writings(self) -> list[Step]:
        return [
            step(numbers.plain_number),
            *(step(numbers.format_number, x) for x in self._patterns),
        ]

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
                f"{start}{point}{end}".rstrip(point)
                for start in sorted(starts)
                for end in sorted(ends)
            ]
        return list(dict.fromkeys(patterns))


def _readings(cell: Source) -> Iterator[Reading]:
    text, whole_values = cell.text, set()
    has_suffix = re.search(r"\d ?[KkMmBbTt]", text)
    for function in (numbers.number, numbers.long_number)[: 1 + bool(has_suffix)]:
        for read in (step(function), step(function, ","))[
            : 1 + any("," in x for x in cell.terms[0].values)
        ]:
            try:
                value = function(text, *read.arguments)
            except Undefined:
                continue
            whole_values.add(value)
            if len(str(value)) <= LONGEST_NUMBER:
                yield Reading(value, cell.cost + read.cost, cell, None, read)
    for each in written_numbers(text):
        if each.end - each.start < len(text):
            read = step(numbers.number, *[","] * (each.point == ","))
            yield Reading(each.value, cell.cost + read.cost + 9, cell, each[:2], read)


def _changes(value: Number, written: Written, examples: int) -> Iterator[tuple[Step, ...]]:
    """What may lead from a value to the number that was written, if a pattern then rounds it."""
    wanted, unit = written.value, Decimal(1).scaleb(-written.decimals)
    scalings: list[tuple[Number, tuple[Step, ...]]] = [(value, ())]
    if value and wanted:
        power = Decimal(wanted).adjusted() - Decimal(value).adjusted()
        if 0 < abs(power) <= 12:
            operator = arithmetic.multiply if power > 0 else arithmetic.divide
            scalings.append((Decimal(value).scaleb(power), (step(operator, 10 ** abs(power)),)))
    for scaled, scaling in scalings:
        gap = abs(scaled - wanted)
        # One figure that agrees after scaling is a coincidence.
        if gap * 2 <= unit and not (scaling and gap and abs(wanted) < 10 * unit):
            yield scaling
        if not scaling or gap * 20 < abs(wanted):
            for size in _steps(wanted, gap, unit, scaled):
                yield from (
                    (*scaling, step(x, size)) for x in ROUNDINGS if x(scaled, size) == wanted
                )
    if value < 0 and abs(value + wanted) * 2 <= unit:
        yield (step(arithmetic.absolute),)
    if examples > 1 and value and wanted and value != wanted:
        difference, ratio = _tidy(wanted - value), _tidy(Decimal(wanted) / value)
        yield (
            step(arithmetic.add, difference)
            if difference > 0
            else step(arithmetic.subtract, -difference),
        )
        if len(str(ratio)) <= 8:
            yield (step(arithmetic.multiply, ratio),)
        if len(str(inverse := _tidy(value / Decimal(wanted)))) <= 6:
            yield (step(arithmetic.divide, inverse),)


def _steps(wanted: Number, gap: Number, unit: Decimal, value: Number) -> Iterator[Number]:
    """Round sizes of which `wanted` is a multiple, and within which the value lies."""
    for power in range(unit.adjusted(), Decimal(wanted or value).adjusted() + 2):
        for figures in STEPS:
            size = Decimal(figures).scaleb(power)
            if (
                gap < size
                and not arithmetic.remainder(size, unit)
                and not arithmetic.remainder(wanted, size)
            ):
                yield _tidy(size)


def _tidy(value: Number) -> Number:
    return int(value) if value == int(value) else Decimal(value).normalize()
