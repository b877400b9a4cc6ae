"""Tries deep CDs in whole models, since only there do their subproblems have a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

from cdlang.learning.cds.cover.candidates import Written
from cdlang.learning.cds.judge import Judge
from cdlang.models.cd.program import CD
from cdlang.models.model import Case
from cdlang.models.words import Words
from cdlang.support.errors import LimitError


@dataclass(frozen=True, slots=True)
class Measured:
    vector: Written
    looked_up: frozenset[Words]
    """The examples that its right answers lean on."""

    @property
    def score(self) -> int:
        return self.vector.right.bit_count() - self.vector.wrong.bit_count()


def on_top_of(base: Sequence[Case], deep: Sequence[CD]) -> tuple[Case, ...]:
    """The cases of `base`, giving way wherever one of `deep` is defined."""
    return tuple(
        Case(
            case.positive,
            (*case.negatives, *(cd for cd in deep if cd not in (case.positive, *case.negatives))),
        )
        for case in base
    )


def measure(judge: Judge, cd: CD, base: Sequence[Case]) -> Measured | None:
    """The characteristic vector of `cd`, when `base` and the other examples answer its subproblems.

    It is not credited with an example that one of its credited examples leans on in a circle.
    """
    interpreter = judge.interpreter([Case(cd), *on_top_of(base, [cd])])
    defined = right = wrong = 0
    leans_on: dict[Words, set[Words]] = {}
    for row, example in enumerate(judge.examples):
        judge.clock.check()
        interpreter.facts.pop(example.question, None)
        try:
            verdict = interpreter.round(example.question).verdicts[0]
        except LimitError:
            return None
        interpreter.facts[example.question] = example.answer
        if verdict.word is None:
            continue
        defined |= 1 << row
        if (verdict.word,) != example.answer:
            wrong |= 1 << row
            continue
        asked = {trace.question for sub in verdict.decider.subproblems for _, trace in sub.walk()}
        asked.discard(example.question)
        if example.question not in _reachable(asked, leans_on):
            right |= 1 << row
            leans_on[example.question] = asked
    looked_up = frozenset().union(*leans_on.values())
    return Measured(Written(cd, judge.task.cost_of(cd), defined, right, wrong), looked_up)


def _reachable(start: set[Words], edges: dict[Words, set[Words]]) -> set[Words]:
    reached, pending = set(start), list(start)
    while pending:
        new = edges.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached
