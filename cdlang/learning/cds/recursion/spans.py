"""Runs of words that a CD can point out: what subproblems are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from cdlang.learning.cds.bank import items as k
from cdlang.learning.cds.bank.bank import Bank
from cdlang.learning.cds.bank.cycles import FORM, condition, drive
from cdlang.learning.cds.bank.items import CONSTANT, NOTHING
from cdlang.learning.cds.bank.writer import Writer
from cdlang.learning.cds.compiled import Array, IntRows, Ints, kernel, widen
from cdlang.learning.cds.recursion.kernel import UNDEFINED
from cdlang.models.cd.program import Condition, IsKind, Step, Variable


class Span(NamedTuple):
    """The words from the pointer `start` to where a test on `stop` holds, or to the tape's end."""

    start: int
    step: Step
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
    levels: Array
    starts: Array
    lengths: Array

    def __getitem__(self, index: int) -> Span:
        start, step, stop, on_match, inclusive = self.fields[index].tolist()
        return Span(start, step, stop, bool(on_match), bool(inclusive))

    @property
    def steps(self) -> Array:
        return self.fields[:, 1]


def words_of(bank: Bank, limit: int, constants: bool = True) -> Array:
    """The words at pointers up to a level, and the constants, cheapest first."""
    items = bank.of_sort(k.WORD, limit)
    # A fixed place in a memory is only a constant in disguise.
    in_memory = bank.vectors[bank.items["left"][items], 0] >= bank.tapes.first_memory_position
    items = items[~in_memory | (bank.items["root"][items] > 0)]
    if constants:
        items = np.concatenate([items, bank.of_sort(CONSTANT, limit)])
    return items[np.argsort(bank.levels(items), kind="stable")]


def spans_of(
    bank: Bank,
    headings: Sequence[tuple[Array, int]],
    stops: Array,
    to_end: bool,
) -> Spans:
    """The spans that are ever longer than a word, from some starts for each step to some stops."""
    tapes = bank.tapes
    kinds = stops[bank.vectors[stops, 0] < 0]
    endings = [(stop, 1) for stop in (*[NOTHING] * to_end, *stops)] + [(kind, 0) for kind in kinds]
    starts = np.concatenate([starts for starts, _ in headings])
    steps = np.concatenate([np.full(len(starts), step) for starts, step in headings])
    start, step = np.repeat(starts, len(endings)), np.repeat(steps, len(endings))
    stop, on_match = np.tile(np.array(endings, np.int32).reshape(-1, 2), (len(starts), 1)).T

    forms = np.zeros(len(start), FORM)
    forms["step"], forms["exit_on_match"] = step, on_match
    laps = np.empty((len(start), tapes.height), np.int32)
    _count_laps(tapes.text, tapes.kinds, forms, bank.vectors, start, stop.copy(), laps)
    longest = laps.max(axis=1, initial=0)
    exclusive = np.flatnonzero(longest > 1)
    inclusive = np.flatnonzero((longest > 0) & (on_match == 1))
    chosen = np.concatenate([exclusive, inclusive])
    includes = np.arange(len(chosen)) >= len(exclusive)

    fields = np.column_stack(
        [start[chosen], step[chosen], stop[chosen], on_match[chosen], includes]
    )
    weights = bank.grammar.levels
    cycle = weights.test + weights.move + weights.backward * (step < 0)
    level = bank.levels(start) + bank.levels(stop) + cycle + weights.skipping * (1 - on_match)
    level = level[chosen] + weights.backward * includes
    lengths = np.where(laps[chosen] == UNDEFINED, UNDEFINED, laps[chosen] + includes[:, None])
    order = np.argsort(level, kind="stable")
    return Spans(fields[order], level[order], bank.vectors[fields[order, 0]], lengths[order])


@kernel
def _count_laps(
    text: Ints,
    kinds: Ints,
    forms: Annotated[Array, FORM],
    vectors: IntRows,
    starts: Ints,
    stops: Ints,
    out: IntRows,
) -> None:
    for index in range(len(starts)):
        form = forms[index]
        for row in range(out.shape[1]):
            at, laps = widen(vectors[starts[index], row]), 0
            if stops[index] != NOTHING:
                laps, at, _ = drive(text, kinds, form, at, widen(vectors[stops[index], row]))
            elif at:
                while text[at + (laps + 1) * form.step]:
                    laps += 1
            out[index, row] = laps if at else UNDEFINED
