"""Puts back the rows that were set aside, and tells slips from the rows that only rest on one.

A fact is consulted before any case, also for a subproblem. So in a recursion one slip makes
correct rows fail, and they have to be facts too. The user should be sent to the slip alone.
"""

from collections.abc import Sequence
from dataclasses import replace

from cdlang.learning.budget import Clock
from cdlang.learning.cds.judging.judge import Judge, Judged
from cdlang.learning.cds.task import Task
from cdlang.models.dataset import WordExample
from cdlang.support.progress import Monitor

MOST_TROUBLES = 12
"""With more doubtful facts than this, they are not a few slips, and none is traced to another."""


def with_slips(task: Task, best: Judged) -> Judged:
    """The model of all the task's rows, with its facts in their order."""
    whole, slips = best, best.unexplained
    if task.set_aside:
        whole = _judge(task, best, task.rows) or Judged.facts_only(task, task.rows)
        if not whole.model.cases:
            return whole
    aside = [row for row in task.set_aside if row in set(whole.facts)]
    if any(cd.is_deep for cd in best.model.cds):
        slips = _blame(task, best, aside)
    facts, unexplained = (task.in_order(rows) for rows in (whole.facts, (*slips, *aside)))
    model = task.model(whole.model.cases, facts)
    return replace(whole, model=model, facts=facts, unexplained=unexplained)


def _blame(task: Task, judged: Judged, aside: Sequence[WordExample]) -> tuple[WordExample, ...]:
    """Takes out, one at a time, the row whose absence leaves the fewest doubtful facts."""
    rows, slips = list(task.examples), list(aside)
    while 0 < len(troubles := _troubles(judged, slips)) <= MOST_TROUBLES:
        asked = {question for row in troubles for question in judged.asked[row.question]}
        suspects = dict.fromkeys([*troubles, *(x for x in judged.facts if x.question in asked)])
        trials = [
            (len(_troubles(without, [*slips, suspect])), suspect, without)
            for suspect in suspects
            if (without := _judge(task, judged, [row for row in rows if row != suspect]))
        ]
        left, slip, without = min(trials, key=lambda trial: trial[0], default=(None, None, None))
        if left is None or slip is None or without is None or left >= len(troubles):
            break
        rows.remove(slip)
        slips.append(slip)
        judged = without
    return (*slips, *(row for row in judged.unexplained if row in troubles))


def _troubles(judged: Judged, slips: Sequence[WordExample]) -> list[WordExample]:
    """The facts that are unexplained or that overrule a case, unless they ask about a slip."""
    wrong = {slip.question for slip in slips}
    unexplained = set(judged.unexplained)
    return [
        fact
        for fact in judged.facts
        if fact.question in judged.overruling
        or (fact in unexplained and wrong.isdisjoint(judged.asked[fact.question]))
    ]


def _judge(task: Task, judged: Judged, rows: Sequence[WordExample]) -> Judged | None:
    """The same cases, if `rows` were all the examples. A stop does not cut this short."""
    return Judge.of(task, rows, Clock(Monitor())).judge(judged.model.cases) if rows else None
