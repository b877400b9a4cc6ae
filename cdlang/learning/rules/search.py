"""The way into the search for rules.

It works on a few examples at a time. With more, it checks its best cover on all of them, adds
some that were missed to the sample, and goes again.
"""

from collections.abc import Sequence

from cdlang.learning.budget import Budget, Clock
from cdlang.learning.cover import Candidate, Cover, covers
from cdlang.learning.rules.judge import Judge
from cdlang.learning.rules.task import Task, by_shapes, members
from cdlang.learning.rules.text import proposals as text

FIRST_SAMPLE = 10
COUNTEREXAMPLES = 6
LARGEST_SAMPLE = 40
WORK = 1500
"""Steps of one A* search, at an `effort` of 1."""


class RuleSearch:
    def __init__(self, dataset, clock: Clock, effort: float, known) -> None:
        self.task, self.clock, self.effort = Task(dataset), clock, effort
        self.judge = Judge(self.task)
        self.others: list[Candidate] = []

    def covers(self, others: Sequence[Candidate] = ()) -> list[Cover]:
        candidates = sorted([*others, *self.judge.candidates.values()], key=lambda each: each.cost)
        return covers(candidates, self.task.all_rows, self.task, self.judge)

    def run(self):
        self.search_text(self.task.of_facts(self.task.all_rows, 0))

    def search_text(self, bound: int) -> None:
        task = self.task
        sample = by_shapes(task.questions, range(len(task.examples)))[:FIRST_SAMPLE]
        while True:
            rows = task.rows(sample)
            self.judge.work_on(sample, rows)
            for proposal in text.propose(rows, bound, Budget(self.clock, WORK * self.effort)):
                self.judge.add(proposal)
            if len(sample) == len(task.examples):
                return
            best = self.covers()[0]
            missed = by_shapes(task.questions, set(members(best.facts)).difference(sample))
            is_stuck = best.cost >= bound and len(sample) > FIRST_SAMPLE
            if not missed or is_stuck or len(sample) >= LARGEST_SAMPLE:
                return
            bound, sample = min(bound, best.cost), sample + missed[:COUNTEREXAMPLES]
