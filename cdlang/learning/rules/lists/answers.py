"""Reads the answers as values, and finds the expression that writes such values back as text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial, reduce
from typing import NamedTuple

from cdlang.learning.rules.lists.inputs import Input
from cdlang.learning.rules.lists.programs import DATE, NUMBER, NUMBERS, TEXT, TEXTS, Kind
from cdlang.learning.rules.lists.running import Column, value_or_none
from cdlang.learning.rules.reading_dates import column_styles
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.expressions import Call, Expression, Lambda, Literal, Variable, call
from cdlang.models.rules.operators import dates, loops, numbers, summaries, text
from cdlang.models.rules.operators.summaries import NUMBER_LIST
from cdlang.models.rules.values import Number

PLAIN_NUMBER = re.compile(r"((?:(?<![\w.])-)?\d{1,30}(?:\.\d{1,30})?)")
GROUPED_NUMBER = re.compile(r"((?:(?<![\w.])-)?(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?)")
LEAST_COPIED = 0.7
"""The share of the answers' words that the questions have to hold. The rest may be constants."""
Writer = Callable[[Expression], Expression]


class Field(NamedTuple):
    """A part of the answers that has to be computed."""

    kind: Kind
    values: Column
    write: Writer
    step: Number | None = None
    """The last decimal place that is written, for a single number."""
    separator: str = " "


Layout = tuple[str | Field, ...]
"""The answer, from left to right: text that is always the same, and fields."""


def written(layout: Layout, expressions: Sequence[Expression]) -> Expression:
    """The whole answer, given an expression for each field."""
    left = iter(expressions)
    parts = [Literal(x) if isinstance(x, str) else x.write(next(left)) for x in layout if x != ""]
    return reduce(partial(call, text.concatenate), parts)


def read_answers(answers: Sequence[str], inputs: Sequence[Input], anything: bool) -> Layout | None:
    """The first layout that writes the answers exactly. Its words have to come from the questions,
    unless a known model can make `anything`."""
    for layout in _layouts(answers, inputs, anything):
        fields = [each for each in layout if isinstance(each, Field)]
        names = [Variable(str(index)) for index in range(len(fields))]
        if fields and all(
            value_or_none(
                written(layout, names), {str(at): x.values[row] for at, x in enumerate(fields)}
            )
            == answer
            for row, answer in enumerate(answers)
        ):
            return layout
    return None


def _layouts(answers: Sequence[str], inputs: Sequence[Input], anything: bool) -> Iterator[Layout]:
    kinds = {each.kind for each in inputs}
    if {DATE, NUMBER} <= kinds:
        yield from _dates(answers)
    if any(map(PLAIN_NUMBER.search, answers)):
        are_lists = NUMBERS in kinds and kinds.isdisjoint((TEXT, NUMBER))
        if not are_lists or not all(map(NUMBER_LIST.fullmatch, answers)):
            yield from _fields_of_numbers(answers)
        yield from _list_of_numbers(answers)
        yield from _fields_of_numbers(answers)
    yield from _lists_of_text(answers, inputs, anything)


def _dates(answers: Sequence[str]) -> Iterator[Layout]:
    for style, *_ in column_styles(answers, len(answers))[:2]:
        values = tuple([value_or_none(call(dates.date, answer, style), {}) for answer in answers])
        padded = re.sub(r"\b[MdH]\b", r"\g<0>\g<0>", style)
        for each in (padded, style) if None not in values else ():
            yield (Field(DATE, values, partial(_with_text, dates.format_date, each)),)


def _number(written: str) -> Number:
    digits = written.replace(",", "")
    return Decimal(digits) if "." in digits else int(digits)


def _pattern(written: Sequence[str]) -> str | None:
    """How the numbers are formatted, or None if they are plain."""
    places = {len(each.partition(".")[2]) for each in written}
    wholes = [each.lstrip("-").partition(".")[0] for each in written]
    zeros = max((len(each) for each in wholes if each[0] == "0"), default=1)
    grouped = any("," in each for each in written)
    if not grouped and zeros == 1 and (len(places) != 1 or places == {0}):
        return None
    fraction = "0" * min(places) + "#" * (max(places) - min(places))
    return "#,##" * grouped + "0" * zeros + "." * bool(fraction) + fraction


def _number_field(written: Sequence[str]) -> Field:
    pattern = _pattern(written)
    places = max(len(each.partition(".")[2]) for each in written)

    def write(number: Expression) -> Expression:
        if pattern is None:
            return call(numbers.plain_number, number)
        if isinstance(number, Call) and number.operator.function is numbers.round_number:
            number = number.arguments[0]  # the pattern rounds it
        return call(numbers.format_number, number, pattern)

    step = Decimal(1).scaleb(-places) if places else 1
    return Field(NUMBER, tuple(map(_number, written)), write, step)


def _fields_of_numbers(answers: Sequence[str]) -> Iterator[Layout]:
    """The same text around the same count of numbers, as in `$12.50` and `3 to 9`."""
    rows = [GROUPED_NUMBER.split(answer) for answer in answers]
    if len({tuple(row[::2]) for row in rows}) != 1:
        return
    if len(rows[0]) > 3 and all(map(NUMBER_LIST.fullmatch, answers)):
        return
    layout: list[str | Field] = [""]
    for index, column in enumerate(zip(*rows, strict=True)):
        if len(set(column)) == 1 and (index % 2 == 0 or len(answers) > 1):
            layout[-1] = f"{layout[-1]}{column[0]}"
        else:
            layout += [_number_field(column), ""]
    yield tuple(layout)


def _list_of_numbers(answers: Sequence[str]) -> Iterator[Layout]:
    rows = [PLAIN_NUMBER.split(answer) for answer in answers]
    longest = max(rows, key=len)
    separator, written = longest[2] if len(longest) > 3 else " ", [x for y in rows for x in y[1::2]]
    if all(len(row) == 3 for row in rows):
        yield longest[0], _number_field(written), longest[-1]
    pattern = _pattern(written)

    def write(items: Expression) -> Expression:
        if pattern is None:
            return call(summaries.join_numbers, items, separator)
        each = Lambda(("x",), call(numbers.format_number, Variable("x"), pattern))
        return call(summaries.join_texts, call(loops.map_items, items, each), separator)

    values = tuple([tuple(map(_number, row[1::2])) for row in rows])
    yield longest[0], Field(NUMBERS, values, write, None, separator), longest[-1]


def _lists_of_text(
    answers: Sequence[str], inputs: Sequence[Input], anything: bool
) -> Iterator[Layout]:
    ends = ("[", "]") if all(x[:1] + x[-1:] == "[]" for x in answers) else ("", "")
    inner = [answer[1:-1] for answer in answers] if ends[0] else answers
    known: list[set[str]] = [set() for _ in answers]
    for each in inputs:
        for row, value in enumerate(each.values if each.kind in (TEXT, TEXTS) else ()):
            known[row].update(map(str.lower, value if each.kind == TEXTS else (value,)))
    signs = Counter(sign for x in inner for sign in re.findall(r"\s*+[,;|/+&>-]\s*+|\s+", x))
    layouts = []
    separators = [*(sign for sign, _ in signs.most_common(3)), None]
    if any(_has_characters_as_items(each, answers) for each in inputs):
        separators.append("")
    for separator in separators:
        values = tuple([_cut(answer, separator) for answer in inner])
        found = [x.lower() in row for row, items in zip(known, values, strict=True) for x in items]
        if separator is None:
            field = Field(TEXT, tuple(inner), lambda answer: answer)
        else:
            join = partial(_with_text, summaries.join_texts, separator)
            field = Field(TEXTS, values, join, None, separator)
        if found and (share := sum(found) / len(found)) >= (0 if anything else LEAST_COPIED):
            layouts.append((share, (ends[0], field, ends[1])))
    yield from (layout for _, layout in sorted(layouts, key=lambda pair: -pair[0]))


def _has_characters_as_items(cell: Input, answers: Sequence[str]) -> bool:
    """Whether its characters are reordered or picked out. A piece of a text is not a list."""
    pairs = list(zip(cell.values, answers, strict=True)) if cell.kind == TEXT else []
    return all(set(x) <= set(text) for text, x in pairs) and any(x not in text for text, x in pairs)


def _with_text(function: Function, argument: str, value: Expression) -> Expression:
    return call(function, value, argument)


def _cut(answer: str, separator: str | None) -> tuple[str, ...]:
    if separator is None or not answer:
        return (answer,) * bool(answer)
    return tuple(answer.split(separator) if separator else answer)
