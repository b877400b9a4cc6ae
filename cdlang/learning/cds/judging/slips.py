"""Puts back the rows that were set aside, and tells slips from the rows that only rest on one.

A fact is consulted before any case, also for a subproblem. So in a recursion one slip makes
correct rows fail, and they have to be facts too. The user should be sent to the slip alone.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cdlang.learning.budget import Clock
from cdlang.learning.cds.judging.judge import Judge, Judged
from cdlang.learning.cds.task import Task
from cdlang.models.dataset import WordExample
from cdlang.models.words import Words
from cdlang.support.progress import Monitor

MOST_TRIALS = 24
"""Of leaving a fact out. With more doubtful facts than this, they are not a few slips."""


def with_slips(task: Task, best: Judged) -> Judged:
    """The model of all the task's rows, with its facts in their order."""
    whole = best
    if task.set_aside:
        whole = _judge(task, best, task.rows) or Judged.facts_only(task, task.rows)
        if not whole.model.cases:
            return whole
    kept = set(whole.facts)
    slips = [row for row in task.set_aside if row in kept]
    slips += _blame(task, best, slips) if best.model.is_deep else best.unexplained
    facts = task.in_order(whole.facts)
    model = task.model(whole.model.cases, facts)
    return replace(whole, model=model, facts=facts, unexplained=task.in_order(slips))


def _blame(task: Task, judged: Judged, aside: Sequence[WordExample]) -> list[WordExample]:
    rows, slips = task.examples, []
    # A fact that contradicts the cases is a slip if without it they explain other facts.
    failed_on = _askers(judged, judged.facts)
    suspects = [
        x for x in judged.facts if x.question in judged.overruling and failed_on[x.question]
    ]
    for suspect in sorted(suspects, key=lambda fact: len(fact.question))[:MOST_TRIALS]:
        others = [row for row in rows if row != suspect]
        without = _judge(task, judged, others) if suspect in judged.facts else None
        if without and len(without.facts) < len(judged.facts) - 1:
            rows, judged = others, without
            slips.append(suspect)
    # So is a base case that leads several rows to a wrong answer, and none to a right one.
    misled = _askers(judged, [x for x in judged.unexplained if x.question in judged.overruling])
    slips += (
        x for x in judged.facts if misled[x.question] > 1 and x.question not in judged.looked_up
    )
    blamed = {slip.question for slip in (*aside, *slips)}
    return slips + [x for x in judged.unexplained if blamed.isdisjoint(judged.asked[x.question])]


def _askers(judged: Judged, facts: Sequence[WordExample]) -> Counter[Words | int]:
    """For each question, how many of `facts` had it as a subproblem when the cases missed them."""
    return Counter(each for x in facts for each in judged.asked[x.question] - {x.question})


def _judge(task: Task, judged: Judged, rows: Sequence[WordExample]) -> Judged | None:
    """The same cases, if `rows` were all the examples. A stop does not cut this short."""
    return Judge.of(task, rows, Clock(Monitor())).judge(judged.model.cases) if rows else None
