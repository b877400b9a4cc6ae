"""The candidate CDs of a search: characteristic vectors, written out only when chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdlang.learning.cds.compiled import Array, Longs, kernel
from cdlang.learning.cds.cover.kernel import CANDIDATE, Candidates
from cdlang.learning.cds.cover.set_cover import CDCover
from cdlang.learning.cds.masks import count_bits
from cdlang.learning.cds.tapes import Tapes
from cdlang.learning.costs import Costs
from cdlang.models.cd.program import CD, Constant
from cdlang.models.model import Case

UNCONDITIONAL = -1
"""The source of the CDs that only answer a constant."""
OWN_ANSWER, WRITTEN = -1, -2
"""In place of a constant answer."""


class Verdicts(NamedTuple):
    """What a search found. One that is right nowhere is a filter, which any constant may follow."""

    sources: Array
    costs: Array
    defined: Array
    right: Array


@dataclass(frozen=True, slots=True)
class ExistingCD:
    """A CD that exists already, such as a deep or a known one."""

    cd: CD
    cost: int
    defined: int
    right: int
    wrong: int


class Pool:
    def __init__(
        self,
        tapes: Tapes,
        verdicts: Verdicts,
        write: Callable[[int, Constant | None], CD],
        costs: Costs,
        support: int,
        written: Sequence[ExistingCD] = (),
    ) -> None:
        self.tapes, self._write, self._written = tapes, write, written
        sources, own, defined, right = (np.ascontiguousarray(x, np.int64) for x in verdicts)
        labels = tapes.label_rows
        room = (len(sources) + 1) * min(len(labels), len(tapes.answers) // support + 1)
        listed = np.empty(room + len(labels) + len(written), CANDIDATE)
        count = _list_candidates(
            sources, own, defined, right, labels, support, costs.cd, costs.constant_answer, listed
        )
        for index, each in enumerate(written):
            listed[count] = each.cost, each.defined, each.right, each.wrong, index, WRITTEN
            count += 1
        order = np.argsort(listed["cost"][:count].astype(np.int16), kind="stable")
        self.candidates: Array = listed.take(order)
        """Cheapest first."""

    def cd(self, candidate: int) -> CD:
        *_, source, answer = self.candidates[candidate].tolist()
        if answer == WRITTEN:
            return self._written[int(source)].cd
        constant = None if answer == OWN_ANSWER else Constant(self.tapes.labels[answer])
        if source == UNCONDITIONAL and constant:
            return CD("cd", (), constant)
        return self._write(source, constant)

    def cases(self, cover: CDCover) -> tuple[Case, ...]:
        return tuple(
            Case(self.cd(positive), tuple(map(self.cd, negatives)))
            for positive, negatives in cover.cases
        )


@kernel
def _list_candidates(
    sources: Longs,
    costs: Longs,
    defined: Longs,
    right: Longs,
    labels: Longs,
    support: int,
    cd_cost: int,
    constant_cost: int,
    out: Candidates,
) -> int:
    """The verdicts with their own answers, then the filters with each constant that suits them.

    `labels` has, for each constant, the rows that it answers. Returns the number of candidates.
    """
    count, every_row = 0, 0
    for index in range(len(sources)):
        if right[index]:
            new, count = out[count], count + 1
            new.cost, new.defined, new.right = costs[index] + cd_cost, defined[index], right[index]
            new.wrong, new.source, new.answer = new.defined & ~new.right, sources[index], OWN_ANSWER
    for label in labels:
        every_row |= label
    for index in range(len(sources) + 1):
        source, cost, rows, least = UNCONDITIONAL, 0, every_row, 0
        if index < len(sources):
            if right[index]:
                continue
            source, cost, rows, least = sources[index], costs[index], defined[index], support
        likeliest = 0  # which is kept in any case, to serve as a negative
        for label in range(len(labels)):
            if count_bits(rows & labels[label]) > count_bits(rows & labels[likeliest]):
                likeliest = label
        for label in range(len(labels)):
            if label == likeliest or count_bits(rows & labels[label]) >= least:
                new, count = out[count], count + 1
                new.cost, new.defined = cost + cd_cost + constant_cost, rows
                new.right, new.wrong = rows & labels[label], rows & ~labels[label]
                new.source, new.answer = source, label
    return count
