"""Models that fit the examples about as well as the best, and yet answer some question otherwise.

A search keeps one program for each behaviour on the examples. Searching again with unlabelled
questions as probes keeps apart the programs that differ on those.
"""

from collections.abc import Iterator, Sequence

from cdlang.learning.cds.bank.grammar import Grammar
from cdlang.learning.cds.judging.judge import Judge, Judged
from cdlang.learning.cds.judging.machine import Questions
from cdlang.learning.cds.search import Search
from cdlang.learning.cds.tapes import MAX_ROWS
from cdlang.learning.result import Rival
from cdlang.models.model import Case, Model
from cdlang.models.words import Words

TIE = 3
"""Costs this near are equal: a step to the left costs a little more only to settle ties."""
TIE_WORK = 0.5e6
MOST_RIVALS = 3


def equal_rivals(
    search: Search, best: Judged, probes: Sequence[Words], judge: Judge
) -> tuple[Rival, ...]:
    questions = Questions.of(probes, judge.task.lexicon)

    def replies(model: Model) -> tuple[int, ...]:
        judge.machine.load(model.cases)
        return tuple(judge.machine.answers(questions, judge.clock).tolist())

    answers = replies(best.model)
    rivals: dict[tuple[int, ...], Rival] = {}
    for near in near_models(search, probes, TIE, TIE_WORK, attempts=2):
        given = replies(near.model)
        # Where only one of the two answers at all, the question may just be ill formed.
        pairs = zip(probes, given, answers, strict=True)
        question = next((each for each, one, other in pairs if 0 != one != other != 0), None)
        if question is None or given in rivals:
            continue
        whole = judge.judge(near.model.cases)
        if whole and whole.cost <= best.cost + TIE:
            rivals[given] = Rival(whole.model, question)
        if len(rivals) == MOST_RIVALS:
            break
    return tuple(rivals.values())


def near_models(
    search: Search, probes: Sequence[Words], slack: int, work: float, attempts: int
) -> list[Judged]:
    """Models of the search's examples within `slack` of its best, cheapest first."""
    examples = search.tapes.examples
    again = Search(search.judge, Grammar.of(search.task, slack), probes[: MAX_ROWS - len(examples)])
    again.best = search.best
    again.written = search.written
    again.grow(work, covering=False)
    again.cover(search.best.looked_up)
    cheapest = sorted((search.best, *again.found.values()), key=lambda each: each.cost)
    for judged in cheapest[:attempts]:
        for cases in _with_stand_ins(again, judged.model):
            again.consider(cases)
    found = (search.found | again.found).values()
    return sorted(
        (each for each in found if each.cost <= search.best.cost + slack),
        key=lambda each: each.cost,
    )


def _with_stand_ins(search: Search, model: Model) -> Iterator[tuple[Case, ...]]:
    """The model with one CD replaced by another that has the same characteristic vector."""
    pool = search.pool()
    for cd in model.cds:
        for stand_in in search.stand_ins(pool, cd):
            yield tuple(
                Case(
                    stand_in if case.positive == cd else case.positive,
                    tuple(stand_in if each == cd else each for each in case.negatives),
                )
                for case in model.cases
            )
