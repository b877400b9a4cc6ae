"""Models that fit the examples about as well as the best, and yet answer some question otherwise.

A search keeps one program for each behaviour on the examples. Searching again with unlabelled
questions as probes keeps apart the programs that differ on those.
"""

from collections.abc import Iterator, Sequence

from cdlang.learning.cds.judge import Judge, Judged, asker, forgiving
from cdlang.learning.cds.search import Search
from cdlang.learning.cds.tapes import MAX_ROWS
from cdlang.learning.result import Rival
from cdlang.models.cd.interpreter import Interpreter
from cdlang.models.model import Case, Model
from cdlang.models.words import Words

TIE = 3
"""Costs this near are equal: a step to the left costs a little more only to settle ties."""
TIE_WORK = 0.5e6
MOST_RIVALS = 3


def equal_rivals(
    search: Search, best: Judged, probes: Sequence[Words], judge: Judge
) -> tuple[Rival, ...]:
    chosen = forgiving(asker(Interpreter(best.model, judge.limits)))
    answers = {question: chosen(question) for question in probes}
    rivals: dict[tuple[Words | None, ...], Rival] = {}
    for near in near_models(search, probes, TIE, TIE_WORK, attempts=2):
        ask = forgiving(asker(Interpreter(near.model, judge.limits)))
        given = {question: ask(question) for question in probes}
        # Where only one of the two answers at all, the question may just be ill formed.
        both = (each for each in probes if None not in (given[each], answers[each]))
        question = next((each for each in both if given[each] != answers[each]), None)
        if question is None or tuple(given.values()) in rivals:
            continue
        whole = (
            near
            if len(search.tapes.examples) == len(judge.examples)
            else judge.judge(near.model.cases)
        )
        if whole and whole.cost <= best.cost + TIE:
            rivals[tuple(given.values())] = Rival(whole.model, question)
        if len(rivals) == MOST_RIVALS:
            break
    return tuple(rivals.values())


def near_models(
    search: Search, probes: Sequence[Words], slack: int, work: float, attempts: int
) -> list[Judged]:
    """Models of the search's examples within `slack` of its best, cheapest first."""
    examples = search.tapes.examples
    again = Search.of(
        search.task, examples, search.budget.clock, probes[: MAX_ROWS - len(examples)], slack
    )
    again.best, again.judge = search.best, search.judge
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
