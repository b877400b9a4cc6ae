"""The steps from which the bank builds programs: operators, and templates of a few operators."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from cdlang.learning.rules.costs import FORMS, expression_cost
from cdlang.learning.rules.lists.programs import (
    COUNT,
    DATE,
    ITEM,
    NUMBER,
    NUMBERS,
    POSITION,
    TEXT,
    TEXTS,
    A,
    B,
    Kind,
    list_kind,
)
from cdlang.learning.rules.lists.running import as_function
from cdlang.models.model import Model
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.expressions import Ask, Call, Expression, Lambda, ListOf, Variable, call
from cdlang.models.rules.operators import arithmetic, lists, logic, loops, numbers, summaries, text
from cdlang.models.rules.values import Number, Undefined

Builder = Callable[..., Expression]
HOLES = tuple(Variable(name) for name in ("first", "second", "third"))
LONGEST_RANGE, LONGEST_REPEAT = 200, 3000
DEAREST_RANK = 16
"""A template adds no more terms than an operator does, so it need not wait for its full cost."""


@dataclass(frozen=True)
class Production:
    build: Builder
    """Makes the expression from those of its arguments."""
    kinds: tuple[Kind, ...]
    result: Kind
    delay: int = 0
    """Puts off what makes many terms of little use, and what deduction finds anyway."""

    @cached_property
    def template(self) -> Expression:
        return self.build(*HOLES[: len(self.kinds)])

    @cached_property
    def cost(self) -> int:
        return expression_cost(self.template) - FORMS[Variable] * len(self.kinds)

    @cached_property
    def rank(self) -> int:
        return min(self.cost, DEAREST_RANK) + self.delay

    @cached_property
    def steps(self) -> int:
        """About how long it takes on one row."""
        parts = {type(each) for each in self.template.walk()}
        return 20 if Ask in parts else 3 if Lambda in parts else 1

    @cached_property
    def function(self) -> Function:
        holes = HOLES[: len(self.kinds)]
        if isinstance(self.template, Call) and self.template.arguments == holes:
            return SHORTCUTS.get(self.template.operator.function, self.template.operator.function)
        return as_function(self.template, [hole.name for hole in holes], SHORTCUTS)


def grammar_for(
    items: Collection[Kind], fractions: bool, known: Mapping[str, Model], separator: str
) -> list[Production]:
    """For questions that hold these kinds of value."""
    found = [*_on_lists(NUMBER), *_on_numbers(fractions)]
    if TEXT in items:
        found += [*_on_lists(TEXT), *_on_texts()]
    if DATE in items:
        found += _on_dates()
    for name, model in known.items():
        found += _asking(name, model, separator)
    return found


def _plain(
    kinds: Sequence[Kind], result: Kind, *functions: Function, delay: int = 0
) -> list[Production]:
    return [Production(partial(call, each), tuple(kinds), result, delay) for each in functions]


def _looping(
    loop: Function, body: Builder, kinds: Sequence[Kind], result: Kind, delay: int = 0
) -> Production:
    """`list.loop(x => body(x, ...))`, where any further arguments go to the body."""

    def build(items: Expression, *others: Expression) -> Expression:
        return call(loop, items, Lambda((ITEM.name,), body(ITEM, *others)))

    return Production(build, tuple(kinds), result, delay)


def _pairing(loop: Function, combine: Function, *kinds: Kind, result: Kind = NUMBERS) -> Production:
    """`list.loop((a, b) => combine(a, b))`."""
    both = Lambda((A.name, B.name), call(combine, A, B))
    return Production(lambda *given: call(loop, *given, both), kinds, result, 4)


def _extremes(items: Expression) -> tuple[Expression, Expression]:
    return call(summaries.smallest, items), call(summaries.largest, items)


def _one(item: Expression) -> Expression:
    return ListOf((item,))


@cache
def _on_lists(item: Kind) -> list[Production]:
    many = list_kind(item)
    picks = lists.first_item, lists.last_item, summaries.smallest, summaries.largest
    ends = lists.take, lists.drop, lists.take_last, lists.drop_last
    return [
        *_plain([many], NUMBER, lists.list_length),
        *_plain([many], item, *picks),
        *_plain([many], item, summaries.most_common_item, delay=4),
        *_plain([many, COUNT], item, lists.item),
        *_plain([many, item], NUMBER, summaries.count_item, summaries.position_of_item),
        *_plain([many], many, lists.reverse_items, summaries.sort_items, summaries.distinct),
        *_plain([many], NUMBERS, summaries.counts),
        *_plain([many, COUNT], many, *ends, lists.every),
        *_plain([many, COUNT], many, lists.remove_at, lists.rotate, lists.repeat_items, delay=3),
        *_plain([many, item], many, lists.without_item),
        *_plain([many, item], many, lists.without_first_item, delay=4),
        *_plain([many, item], NUMBERS, summaries.positions_of_item),
        *_plain([many, many], many, lists.chain_lists, lists.interleave, delay=4),
        *_plain([many, many], many, summaries.also_in, summaries.not_in, delay=2),
        *_plain([many, COUNT, COUNT], many, lists.slice_items, lists.swap_items, delay=6),
        *_plain([many, COUNT, item], many, lists.insert_item, lists.replace_at, delay=8),
        Production(lambda xs, x: call(lists.chain_lists, xs, _one(x)), (many, item), many, 6),
        Production(lambda xs, x: call(lists.chain_lists, _one(x), xs), (many, item), many, 6),
        Production(lambda x, n: call(lists.repeat_items, _one(x), n), (item, COUNT), many),
        _looping(loops.flat_map, lambda x: ListOf((x, x)), [many], many),
        *_on_groups(item),
    ]


def _on_groups(item: Kind) -> list[Production]:
    many = list_kind(item)
    groups = list_kind(many)
    picks = lists.first_item, lists.last_item, summaries.smallest, summaries.largest
    orders = lists.reverse_items, summaries.sort_items
    return [
        *_plain([many, COUNT], groups, summaries.chunks),
        *_plain([many, item], groups, summaries.split_items),
        *_plain([many], groups, summaries.runs),
        _looping(loops.group_by, lambda x: x, [many], groups),
        *_plain([groups], many, summaries.flatten, lists.first_item, lists.last_item),
        *_plain([groups, COUNT], many, lists.item),
        *_plain([groups], groups, *orders),
        *_plain([groups], NUMBER, lists.list_length),
        *(_looping(loops.map_items, partial(call, each), [groups], many) for each in picks),
        *(_looping(loops.flat_map, partial(call, each), [groups], many) for each in orders),
        _looping(loops.map_items, partial(call, lists.list_length), [groups], NUMBERS),
        _looping(loops.sort_by, partial(call, lists.list_length), [groups], groups),
        *(
            _looping(loops.flat_map, partial(call, each), [groups, COUNT], many)
            for each in (lists.take, lists.drop, lists.drop_last)
        ),
    ]


def _short_range(count: Function, start: Number, end: Number) -> tuple[Number, ...]:
    if not -LONGEST_RANGE < end - start < LONGEST_RANGE:
        raise Undefined("the range is longer than any answer")
    found: tuple[Number, ...] = count(start, end)
    return found


def _short_repeat(items: tuple[object, ...], times: Number) -> tuple[object, ...]:
    if len(items) * times > LONGEST_REPEAT:
        raise Undefined("the list is longer than any answer")
    return lists.repeat_items(items, times)


SHORTCUTS: dict[Function, Function] = {lists.repeat_items: _short_repeat} | {
    each: partial(_short_range, each) for each in (lists.count_to, lists.steps_to)
}
"""Stand-ins that give up early on values that the bank would throw away."""


@cache
def _on_numbers(fractions: bool) -> list[Production]:
    add, subtract, multiply = arithmetic.add, arithmetic.subtract, arithmetic.multiply
    signs = [add, subtract, multiply, arithmetic.floor_divide, arithmetic.remainder]
    signs += [arithmetic.divide] * fractions
    totals = summaries.sum_items, summaries.multiply_items, summaries.mean_of_items
    groups = list_kind(NUMBERS)
    return [
        *_plain([NUMBERS], NUMBER, *totals, arithmetic.from_digits),
        *_plain([NUMBERS], NUMBERS, summaries.running_sum, summaries.differences),
        *_plain([NUMBER, NUMBER], NUMBER, *signs, delay=3),
        *_plain([NUMBER], NUMBER, arithmetic.absolute),
        *_plain(
            [NUMBER, NUMBER], NUMBER, *(arithmetic.lesser, arithmetic.greater) * fractions, delay=3
        ),
        *_plain([NUMBER], NUMBERS, arithmetic.digits_of_number),
        *_plain([COUNT, COUNT], NUMBERS, lists.count_to),
        Production(lambda xs: call(lists.count_to, *_extremes(xs)), (NUMBERS,), NUMBERS, 4),
        _pairing(loops.neighbours, lists.steps_to, NUMBERS, result=groups),
        *(
            _looping(loops.filter_items, partial(call, test), [NUMBERS], NUMBERS)
            for test in (logic.is_even, logic.is_odd)
        ),
        *(
            _looping(loops.filter_items, partial(call, test), [NUMBERS, NUMBER], NUMBERS)
            for test in (logic.less, logic.more)
        ),
        *(
            _looping(loops.map_items, partial(call, sign), [NUMBERS, NUMBER], NUMBERS, delay=3)
            for sign in signs
        ),
        _looping(loops.flat_map, partial(call, arithmetic.digits_of_number), [NUMBERS], NUMBERS),
        _looping(loops.map_items, partial(call, summaries.sum_items), [groups], NUMBERS),
        *(
            _looping(loops.group_by, partial(call, sign), [NUMBERS, COUNT], groups)
            for sign in (arithmetic.remainder, arithmetic.floor_divide)
        ),
        Production(
            lambda xs: call(
                loops.map_with_position,
                xs,
                Lambda((ITEM.name, POSITION.name), call(add, ITEM, POSITION)),
            ),
            (NUMBERS,),
            NUMBERS,
        ),
        *(_pairing(loops.zip_items, each, NUMBERS, NUMBERS) for each in (add, subtract, multiply)),
        *(
            _pairing(loop, each, NUMBERS)
            for loop in (loops.running, loops.neighbours)
            for each in (arithmetic.greater, arithmetic.lesser, multiply, subtract, add)
        ),
    ]


@cache
def _on_texts() -> list[Production]:
    cases = text.lower, text.upper, text.title
    length = partial(call, text.text_length)
    return [
        *_plain([TEXT], NUMBER, text.text_length),
        *_plain([TEXT], TEXT, *cases),
        *_plain([TEXTS], TEXT, summaries.longest, summaries.shortest),
        *(_looping(loops.map_items, partial(call, each), [TEXTS], TEXTS) for each in cases),
        _looping(loops.map_items, length, [TEXTS], NUMBERS),
        _looping(loops.sort_by, length, [TEXTS], TEXTS),
        _looping(loops.sort_by, partial(call, text.lower), [TEXTS], TEXTS),
    ]


@cache
def _on_dates() -> list[Production]:
    return [
        *_plain([DATE, DATE], NUMBER, arithmetic.days_until, arithmetic.minutes_until),
        *_plain([DATE, NUMBER], DATE, arithmetic.add_days),
    ]


def _asking(name: str, model: Model, separator: str) -> Iterator[Production]:
    """A known model, as an operator on texts, on numbers, and on lists of either."""
    writers: dict[Kind, Builder] = {
        TEXT: lambda cell: cell,
        NUMBER: partial(call, numbers.plain_number),
        NUMBERS: lambda xs: call(summaries.join_numbers, xs, separator),
        TEXTS: lambda xs: call(summaries.join_texts, xs, separator),
    }
    readers: dict[Kind, Builder] = {
        TEXT: lambda answer: answer,
        NUMBER: partial(call, numbers.number),
        NUMBERS: partial(call, numbers.numbers),
        TEXTS: lambda answer: call(summaries.listed_items, answer, separator.strip() or " "),
    }
    cells = len(model.cell_names)

    def ask(given: Kind, result: Kind, *values: Expression) -> Expression:
        return readers[result](Ask(name, model, tuple(map(writers[given], values))))

    for given in writers if cells <= len(HOLES) else ():
        for result in readers:
            body = partial(ask, given, result)
            yield Production(body, (given,) * cells, result, delay=-4)
            if cells == 1 and given in (TEXT, NUMBER) and result in (TEXT, NUMBER):
                yield _looping(loops.map_items, body, [list_kind(given)], list_kind(result), -4)
