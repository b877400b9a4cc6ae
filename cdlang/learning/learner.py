"""Learning, from a dataset to the report.

The searches work on a few examples at a time. With more, the learner takes a sample, checks its
model on all of them, adds some that it missed, and goes again.
"""

import time
from dataclasses import replace

from cdlang.learning import strategy
from cdlang.learning.budget import Budget, Clock, Stopped
from cdlang.learning.census import take_census
from cdlang.learning.judging import Judge, Judged
from cdlang.learning.probes import vary
from cdlang.learning.proof import prove
from cdlang.learning.result import Ending, Learned, Rival
from cdlang.learning.rivals import equal_rivals
from cdlang.learning.sampling import FIRST_SAMPLE, LARGEST_SAMPLE, WHOLE_SAMPLE, choose
from cdlang.learning.settings import Capacities, Settings
from cdlang.learning.strategy import AnySearch
from cdlang.learning.task import Task
from cdlang.learning.warming import warm_up
from cdlang.models.cd.program import FIXED_NODES
from cdlang.models.dataset import WordDataset
from cdlang.models.model import Model
from cdlang.support.progress import Monitor, Progress

PROOF_WORK = {"bits": 2e6, "nodes": 30e6}
COUNTEREXAMPLES = 8
PATIENCE = 2
"""Searches in a row that may bring no better model. What is still missed then is noise."""
PRICE_OF_A_NODE = 9


def learn(
    dataset: WordDataset, settings: Settings, monitor: Monitor, known: Model | None = None
) -> Learned:
    started = time.perf_counter()
    task = Task(dataset, settings, known)
    started += warm_up(monitor)
    return Learner(task, monitor, started).learn()


class Learner:
    def __init__(self, task: Task, monitor: Monitor, started: float) -> None:
        self.task, self.monitor, self.started = task, monitor, started
        timeout = task.settings.timeout
        self.clock = Clock(monitor, None if timeout is None else timeout - self._seconds)
        self.clock.on_tick = self._report
        self.judge = Judge(task, task.examples, self.clock)
        self.best = self.judge.facts_only()
        self.search: AnySearch | None = None
        """The one at work, and in the end the one that found the best model."""
        self.proved_within: Capacities | None = None
        self.rivals: tuple[Rival, ...] = ()

    def learn(self, look_for_rivals: bool = True) -> Learned:
        ending: Ending
        try:
            self.clock.check()
            search = self._search_samples()
            ending = "memory" if search.bank.full else "exhausted" if search.exhausted else "effort"
            self._prove(search)
            if look_for_rivals:
                self.rivals = equal_rivals(search, self.best, vary(self.task), self.judge)
        except Stopped as stopped:
            ending = stopped.ending
            self._salvage()
        pcds, vcds, gamma = take_census(self.search, self.best)
        places = {each.question: place for place, each in enumerate(self.task.dataset.train)}
        facts = sorted(self.best.model.facts, key=lambda fact: places.get(fact.question, -1))
        return Learned(
            replace(self.best.model, facts=tuple(facts)),
            self.task.settings,
            "proved" if self.proved_within else ending,
            self._size_reached,
            pcds,
            vcds,
            gamma,
            self._seconds,
            self.proved_within,
            self.task.as_given(self.best.unexplained),
            self.rivals,
        )

    def _search_samples(self) -> AnySearch:
        examples = self.task.examples
        sample = examples if len(examples) <= WHOLE_SAMPLE else choose(examples, FIRST_SAMPLE)
        winner, failures = None, 0
        while True:
            self.search = strategy.new_search(self.task, sample, self.clock)
            strategy.run(self.search)
            improved = self._adopt(self.search, self.judge)
            winner = self.search if improved or not winner else winner
            failures = 0 if improved else failures + 1
            tried = set(sample)
            missed = [each for each in self.best.unexplained if each not in tried]
            if not missed or failures == PATIENCE or len(sample) + COUNTEREXAMPLES > LARGEST_SAMPLE:
                self.search = winner
                return winner
            sample = [*sample, *choose(missed, COUNTEREXAMPLES)]

    def _adopt(self, search: AnySearch, judge: Judge) -> bool:
        """Takes the model of a search if, on all the examples, it is the best so far."""
        found: Judged | None = search.best
        if len(search.table.examples) < len(self.task.examples):
            found = judge.extend(search.best)
        if found is None or found.cost >= self.best.cost:
            return False
        self.best = found
        return True

    def _salvage(self) -> None:
        """After a stop, checks the unfinished search's model, unless one is checked already."""
        search = self.search
        if search and (
            len(search.table.examples) == len(self.task.examples) or not self.best.model.cases
        ):
            self._adopt(search, Judge(self.task, self.task.examples, Clock(Monitor())))

    def _prove(self, search: AnySearch) -> None:
        task, model, sample = self.task, self.best.model, search.table.examples
        if task.many or task.known_cds:
            return
        whole = len(sample) == len(task.examples)
        # No model of all the examples is smaller than the smallest of a sample, memories aside.
        if not whole and (model.facts or any(cd.memories for cd in model.cds)):
            return
        budget = Budget(self.clock, PROOF_WORK[task.settings.criterion] * task.settings.effort)
        memories = [*task.declared, *(each.question + each.answer for each in sample)]
        proof = prove(model, sample, memories, task.capacities, budget, task.counts_nodes)
        if proof.smaller is not None:
            judged = self.judge.judge(proof.smaller) if task.counts_nodes else None
            if not judged or judged.cost >= self.best.cost:
                return
            self.best = judged
        if (
            self.best.model.size == proof.size
            and proof.within
            and all(map(proof.within.admit, self.best.model.cds))
        ):
            self.proved_within = proof.within

    def _report(self) -> None:
        search = self.search
        best = search.best if search and not self.best.model.cases else self.best
        done = search.budget.spent if search else 0
        details = {
            "size reached": f"{self._size_reached} nodes",
            "best": f"{best.model.size} nodes",
        }
        total = max(done, round(strategy.MOST_WORK * self.task.settings.effort))
        self.monitor.report(Progress("learn", done, total, "steps", details, best.model))

    @property
    def _size_reached(self) -> int:
        limit = self.search.bank.limit if self.search else 0
        return max(
            [FIXED_NODES + limit // PRICE_OF_A_NODE, *(cd.size for cd in self.best.model.cds)]
        )

    @property
    def _seconds(self) -> float:
        return time.perf_counter() - self.started
