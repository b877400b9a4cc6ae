"""The candidate CDs of a search: characteristic vectors, written out only when chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.cover.kernel import CANDIDATE
from cdlang.learning.cds.cover.set_cover import Cover
from cdlang.learning.cds.masks import masks_of
from cdlang.learning.cds.tapes import Tapes
from cdlang.learning.costs import Costs
from cdlang.models.cd.program import CD, Constant
from cdlang.models.model import Case

UNCONDITIONAL = -1
"""The source of the CDs that only answer a constant."""
OWN_ANSWER = 0


class Verdicts(NamedTuple):
    """What a search found. One that is right nowhere is a filter, which any constant may follow."""

    sources: Array
    costs: Array
    defined: Array
    right: Array


@dataclass(frozen=True, slots=True)
class Written:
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
        written: Sequence[Written] = (),
    ) -> None:
        self.tapes = tapes
        self._write = write
        self._written = written
        sources, own_costs, defined, right = (
            np.append(column, unconditional)
            for column, unconditional in zip(
                verdicts, (UNCONDITIONAL, 0, tapes.all_examples, 0), strict=True
            )
        )
        words = np.array(list(dict.fromkeys(tapes.answers.tolist())))
        right_with = defined[:, None] & masks_of(tapes.answers == words[:, None])
        counts = np.bitwise_count(right_with)
        useful = counts >= support
        useful[-1] = True
        useful[np.arange(len(sources)), counts.argmax(axis=1)] = True  # at least as a negative
        useful[right != 0] = False
        filters, which = np.nonzero(useful)
        own = np.flatnonzero(right)

        picked = np.concatenate([own, filters])
        candidates = np.empty(len(picked) + len(written), CANDIDATE)
        found = candidates[: len(picked)]
        found["cost"] = own_costs[picked] + costs.cd + costs.constant_answer * (right[picked] == 0)
        found["defined"] = defined[picked]
        found["right"] = np.concatenate([right[own], right_with[filters, which]])
        found["wrong"] = found["defined"] & ~found["right"]
        candidates[len(picked) :] = [(w.cost, w.defined, w.right, w.wrong) for w in written] or 0
        self._sources = sources[picked]
        self._answers = np.concatenate([np.full(len(own), OWN_ANSWER), words[which]])
        self._order = np.argsort(candidates["cost"].astype(np.int16), kind="stable")
        self.candidates: Array = candidates.take(self._order)

    def cd(self, candidate: int) -> CD:
        index = int(self._order[candidate])
        if index >= len(self._sources):
            return self._written[index - len(self._sources)].cd
        answer = self._answers[index]
        constant = None if answer == OWN_ANSWER else Constant(self.tapes.words[answer])
        if self._sources[index] == UNCONDITIONAL and constant:
            return CD("cd", (), constant)
        return self._write(int(self._sources[index]), constant)

    def cases(self, cover: Cover) -> tuple[Case, ...]:
        return tuple(
            Case(self.cd(positive), tuple(map(self.cd, negatives)))
            for positive, negatives in cover.cases
        )
