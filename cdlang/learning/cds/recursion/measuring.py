"""Tries CDs in whole models, since only there do subproblems have a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from cdlang.learning.cds.cover.candidates import ExistingCD
from cdlang.learning.cds.judging.judge import Judge
from cdlang.learning.cds.judging.kernel import RUNAWAY, WITHOUT_OWN_FACT
from cdlang.models.cd.program import CD
from cdlang.models.model import Case
from cdlang.models.words import Words


@dataclass(frozen=True, slots=True)
class Measured:
    vector: ExistingCD
    looked_up: frozenset[Words]
    """The examples that its right answers lean on."""

    @property
    def score(self) -> int:
        return self.vector.right.bit_count() - self.vector.wrong.bit_count()


def on_top_of(base: Sequence[Case], deep: CD) -> tuple[Case, ...]:
    """The cases of `base`, giving way wherever `deep` is defined."""
    return tuple(
        case if deep in case.programs else Case(case.positive, (*case.negatives, deep))
        for case in base
    )


def measure(judge: Judge, cd: CD, base: Sequence[Case] = ()) -> Measured | None:
    """The characteristic vector of `cd`, when `base` and the other examples answer its subproblems.

    It is not credited with an example that one of its credited examples leans on in a circle.
    """
    machine = judge.machine
    machine.load([Case(cd), *on_top_of(base, cd)])
    wanted = machine.rows["answer"][judge.rows].tolist()
    results = machine.ask_rows(judge.rows, WITHOUT_OWN_FACT, judge.clock, first_case=True)
    right = wrong = 0
    leans_on: dict[int, set[int]] = {}
    circular = 0
    for index, (word, visits) in enumerate(results):
        if word == RUNAWAY:
            return None
        if word == wanted[index]:
            asked = {row for _, row, _, _ in visits[1:] if row}
            if judge.rows[index] in _reachable(asked, leans_on):
                circular |= 1 << index
            else:
                right |= 1 << index
                leans_on[judge.rows[index]] = asked
        elif word:
            wrong |= 1 << index
    looked_up = frozenset(judge.questions[row] for asked in leans_on.values() for row in asked)
    vector = ExistingCD(cd, judge.task.cost_of(cd), right | wrong | circular, right, wrong)
    return Measured(vector, looked_up)


def _reachable(start: set[int], edges: dict[int, set[int]]) -> set[int]:
    reached, pending = set(start), list(start)
    while pending:
        new = edges.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached
