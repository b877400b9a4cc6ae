"""The ways to read the cells of the questions: as lists, numbers, dates or text."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cdlang.learning.rules.lists.programs import DATE, NUMBER, NUMBERS, TEXT, TEXTS, Kind
from cdlang.learning.rules.lists.running import Column, value_or_none
from cdlang.learning.rules.reading_dates import column_styles, meanings, readings
from cdlang.models.rules.expressions import Expression, ListOf, Variable, call
from cdlang.models.rules.operators import dates, numbers, pieces, summaries
from cdlang.models.rules.operators.summaries import NUMBER_LIST

SEPARATORS = ",;|\n "
RARE_SEPARATORS = "/+&>-"
"""These also stand inside items, so half the questions have to hold one."""
MOST_DATE_STYLES = 3
DATE_LIKE = re.compile(r"\b(?:19|20)\d\d\b|\d:\d\d|\d[-/.]\d\d?[-/.]\d")


class Input(NamedTuple):
    kind: Kind
    expression: Expression
    values: Column


def read_cells(parameters: Sequence[str], questions: Sequence[Sequence[str]]) -> list[Input]:
    """Those readings that have a value on every row, without two that have the same."""
    found: dict[tuple[Kind, Column], Input] = {}
    for name, texts in zip(parameters, zip(*questions, strict=True), strict=True):
        for kind, expression in _readings(Variable(name), texts):
            values = tuple([value_or_none(expression, {name: text}) for text in texts])
            if None not in values:
                found.setdefault((kind, values), Input(kind, expression, values))
    return [*found.values(), *_across_columns(list(found.values()))]


def _across_columns(inputs: Sequence[Input]) -> Iterator[Input]:
    """Three columns of numbers or more are also a list, to add up or to find the largest in."""
    columns = [each for each in inputs if each.kind == NUMBER]
    if len(columns) > 2:
        values = tuple(zip(*[each.values for each in columns], strict=True))
        yield Input(NUMBERS, ListOf(tuple([each.expression for each in columns])), values)


def _readings(cell: Variable, texts: Sequence[str]) -> Iterator[tuple[Kind, Expression]]:
    if any(map(re.compile(r"\d").search, texts)):
        counts = {len(re.findall(r"\d+(?:[.,]\d+)*", text)) for text in texts}
        single = counts == {1} and None not in [
            value_or_none(call(numbers.number, text), {}) for text in texts
        ]
        if single:
            yield NUMBER, call(numbers.number, cell)
        else:  # the strict reading first, so that stray text gets no answer
            yield from ((NUMBERS, call(x, cell)) for x in (summaries.number_list, numbers.numbers))
    if all(map(DATE_LIKE.search, texts)):
        yield from ((DATE, each) for each in _dates(cell, texts))
    if not all(map(NUMBER_LIST.fullmatch, texts)):
        yield TEXT, cell
        yield from ((TEXTS, each) for each in _lists_of_text(cell, texts))


def _lists_of_text(cell: Expression, texts: Sequence[str]) -> Iterator[Expression]:
    if all(text[:1] + text[-1:] == "[]" for text in texts):
        cell = call(pieces.before, call(pieces.after, cell, "["), "]", -1)
    common = [x for x in SEPARATORS if any(x in text for text in texts)]
    common += [x for x in RARE_SEPARATORS if 2 * sum(x in text for text in texts) >= len(texts)]
    for separator in common:
        if separator in "\n ":
            yield call(pieces.words if separator == " " else pieces.lines, cell)
        else:
            yield call(summaries.listed_items, cell, separator)
    if not common:
        yield call(pieces.characters, cell)


def _dates(cell: Expression, texts: Sequence[str]) -> Iterator[Expression]:
    """The first date of the cell and, if there is another, the second."""
    ways = column_styles(texts, len(texts))
    spans = {way: sorted(x[:2] for x in readings(texts[0]) if x.style in way) for way in ways}
    # In "1 May 2024 - 3 May 2024", the style that reads the most is not "yyyy - d MMM".
    covered = {way: len({at for span in spans[way] for at in range(*span)}) for way in ways}
    best = [way for way in ways if covered[way] == max(covered.values())][:MOST_DATE_STYLES]
    for styles in (way for way in best if meanings(way[0]) == meanings(best[0][0])):
        yield call(dates.date, cell, *styles)
        first, *later = spans[styles]
        if later and (between := texts[0][first[1] : later[-1][0]]):
            yield call(dates.date, call(pieces.after, cell, between), *styles)
