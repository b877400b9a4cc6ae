"""Runs of words that a CD can point out: what subproblems and long answers are made of."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from cdlang.cd.program import Condition, IsKind, Variable
from cdlang.cd.words import Words
from cdlang.learning import bank_kernel as k
from cdlang.learning.assembly import Writer
from cdlang.learning.bank import CONSTANT, NOTHING, Bank
from cdlang.learning.compiled import Array, kernel
from cdlang.learning.cycles import FORM, Form, condition, drive

UNDEFINED = -1


class Span(NamedTuple):
    """The words from the pointer `start` to where a test on `stop` holds, or to the tape's end."""

    start: int
    step: int
    stop: int
    on_match: bool
    inclusive: bool

    @property
    def items(self) -> tuple[int, int]:
        return self.start, self.stop

    def ending(self, writer: Writer, at: Variable) -> Condition:
        if self.stop == NOTHING:
            return IsKind(at, "last" if self.step > 0 else "first")
        return condition(at, writer.comparand(self.stop), negated=not self.on_match)


@dataclass(frozen=True, slots=True)
class Spans:
    """Many spans, cheapest first."""

    fields: Array
    prices: Array
    starts: Array
    lengths: Array

    def __getitem__(self, index: int) -> Span:
        start, step, stop, on_match, inclusive = self.fields[index].tolist()
        return Span(start, step, stop, bool(on_match), bool(inclusive))

    @property
    def steps(self) -> Array:
        return self.fields[:, 1]


def words_of(bank: Bank, limit: int) -> Array:
    """The constants and the words at pointers, up to a price, cheapest first."""
    items = np.concatenate([bank.of_sort(k.WORD, limit), bank.of_sort(CONSTANT, limit)])
    return items[np.argsort(bank.prices(items), kind="stable")]


def spans_of(bank: Bank, starts: Array, stops: Array, most: int, to_end: bool) -> Spans:
    """Of the `most` cheapest ways to pair a start with a stop, the spans that are ever long."""
    prices, table = bank.grammar.prices, bank.table
    stops = np.append(NOTHING, stops) if to_end else stops
    steps = (1, -1) if bank.grammar.capacities.backward else (1,)
    ways = np.array(list(product(steps, (1, 0))))
    first, second = cheapest_pairs(bank.prices(starts), bank.prices(stops), most)
    start, stop = (np.repeat(items, len(ways)) for items in (starts[first], stops[second]))
    step, on_match = np.tile(ways, (len(first), 1)).T

    forms = np.zeros(len(start), FORM)
    forms["step"], forms["exit_on_match"] = step, on_match
    laps = np.empty((len(start), table.height), np.int32)
    _count_laps(table.text, table.kinds, forms, bank.vectors, start, stop.astype(start.dtype), laps)
    long = laps.max(axis=1, initial=0) > 0
    exclusive = np.flatnonzero(long & (stop != NOTHING))
    inclusive = np.flatnonzero(long & (on_match == 1))
    chosen = np.concatenate([exclusive, inclusive])
    includes = np.arange(len(chosen)) >= len(exclusive)

    fields = np.column_stack(
        [start[chosen], step[chosen], stop[chosen], on_match[chosen], includes]
    )
    price = bank.prices(fields[:, 0]) + bank.prices(fields[:, 2]) + prices.test + prices.move
    price += prices.backward * (fields[:, 1] < 0) + prices.skipping * (1 - fields[:, 3])
    lengths = np.where(laps[chosen] == UNDEFINED, UNDEFINED, laps[chosen] + includes[:, None])
    order = np.argsort(price, kind="stable")
    return Spans(fields[order], price[order], bank.vectors[fields[order, 0]], lengths[order])


def span_words(bank: Bank, span: Span, row: int) -> Words:
    table, length = bank.table, np.empty((1, bank.table.height), np.int32)
    form = np.array([Form(span.step, exit_on_match=span.on_match)], FORM)
    start, stop = (np.array([item], np.int32) for item in span.items)
    _count_laps(table.text, table.kinds, form, bank.vectors, start, stop, length)
    at = bank.vectors[span.start, row] + span.step * np.arange(length[0, row] + span.inclusive)
    return tuple(table.words[word] for word in table.text[at])


def cheapest_pairs(firsts: Array, seconds: Array, most: int) -> tuple[Array, Array]:
    """About `most` pairs of indices with the lowest summed prices. `seconds` is sorted."""
    low, high = 0, int(firsts.max(initial=0) + seconds.max(initial=0))
    while low < high and len(firsts) * len(seconds) > most:
        middle = (low + high) // 2
        if np.searchsorted(seconds, middle - firsts, "right").sum() >= most:
            high = middle
        else:
            low = middle + 1
    counts = np.searchsorted(seconds, high - firsts, "right")
    first = np.repeat(np.arange(len(firsts)), counts)
    return first, np.arange(len(first)) - (np.cumsum(counts) - counts)[first]


@kernel
def _count_laps(
    text: Array, kinds: Array, forms: Array, vectors: Array, starts: Array, stops: Array, out: Array
) -> None:
    for index in range(len(starts)):
        form = forms[index]
        for row in range(out.shape[1]):
            at, laps = np.int64(vectors[starts[index], row]), 0
            if stops[index] != NOTHING:
                laps, at, _ = drive(text, kinds, form, at, np.int64(vectors[stops[index], row]))
            elif at:
                while text[at + (laps + 1) * form.step]:
                    laps += 1
            out[index, row] = laps if at else UNDEFINED
