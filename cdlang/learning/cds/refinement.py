"""Counter-example guided search.

A search works on a few examples at a time. With more, this takes a sample, checks the sample's
model on all of them, adds some that it missed, and goes again.
"""

from collections.abc import Sequence
from contextlib import suppress

from cdlang.learning.budget import Budget, Clock, Stopped
from cdlang.learning.cds import strategy
from cdlang.learning.cds.bank.grammar import Grammar
from cdlang.learning.cds.figures import count_figures
from cdlang.learning.cds.judging.judge import Judge, Judged
from cdlang.learning.cds.judging.slips import with_slips
from cdlang.learning.cds.proof.minimality import Attempt, prove
from cdlang.learning.cds.rivals import equal_rivals, near_models
from cdlang.learning.cds.sampling import choose
from cdlang.learning.cds.search import Search
from cdlang.learning.cds.task import Task
from cdlang.learning.probes import vary
from cdlang.learning.result import Ending, Figures, Proof, Rival
from cdlang.models.cd.program import FIXED_NODES
from cdlang.models.model import Model
from cdlang.models.words import Words
from cdlang.support.progress import Monitor, Progress

WHOLE_SAMPLE = 32
"""Up to this many examples are searched all at once."""
FIRST_SAMPLE, COUNTEREXAMPLES, LARGEST_SAMPLE = 20, 8, 52
"""A set of rows is the bits of one integer, and the rest of its 62 are for probes."""
PATIENCE = 2
"""Searches in a row that may bring no better model. What is still missed then is noise."""
PROOF_WORK = {"bits": 2e6, "nodes": 30e6}
"""Under `nodes` a proof also improves the model, so it gets more."""
NEAR_WORK, NEAR_ATTEMPTS = 4e6, 8
BITS_OF_A_NODE = 9
"""What a node costs on average, for telling users how far the search has come."""


class Refinement:
    def __init__(self, task: Task, clock: Clock) -> None:
        self.task, self.clock = task, clock
        self.judge = Judge.of(task, task.examples, clock)
        self.best = Judged.facts_only(task, task.examples)
        self.search: Search | None = None
        """The one at work, and in the end the one that found the best model."""
        self._attempt: Attempt | None = None

    def run(self) -> Ending:
        try:
            with self.clock.reporting(self._progress):
                self.clock.check()
                search = self._search_samples()
                if self.task.counts_nodes:
                    self._shrink(search)
        except Stopped as stopped:
            self._salvage()
            return stopped.ending
        return "memory" if search.bank.full else "exhausted" if search.exhausted else "effort"

    def with_every_row(self) -> Judged:
        return with_slips(self.task, self.best)

    def proof(self) -> Proof | None:
        with suppress(Stopped):
            self.clock.check()
            attempt = self._try_proof(self.search) if self.search else None
            if attempt and attempt.proof and attempt.size == self.best.model.size:
                within = attempt.proof.within
                return attempt.proof if all(map(within.admit, self.best.model.cds)) else None
        return None

    def figures(self) -> Figures:
        return count_figures(self.search, self.best) if self.search else Figures(0, 0, 0)

    def rivals(self) -> tuple[Rival, ...]:
        with suppress(Stopped):
            self.clock.check()
            if self.search and self.best.model.cases:
                probes = vary([each.question for each in self.task.examples], self.task.split)
                return equal_rivals(self.search, self.best, probes, self.judge)
        return ()

    def near_models(
        self, questions: Sequence[Words], slack: int, clock: Clock
    ) -> list[tuple[Model, int]]:
        search = self.search
        if search is None:
            return []
        search.budget.clock = search.judge.clock = clock
        work = NEAR_WORK * self.task.settings.effort
        near = near_models(search, questions, slack, work, NEAR_ATTEMPTS)
        return [(each.model, each.cost - search.best.cost) for each in near]

    @property
    def size_reached(self) -> int:
        level = self.search.bank.level if self.search else 0
        sizes = (cd.size for cd in self.best.model.cds)
        return max([FIXED_NODES + level // BITS_OF_A_NODE, *sizes])

    def _search_samples(self) -> Search:
        examples = self.task.examples
        sample = examples if len(examples) <= WHOLE_SAMPLE else choose(examples, FIRST_SAMPLE)
        winner, failures = None, 0
        while True:
            self.search = Search(self.judge.on(sample), Grammar.of(self.task))
            strategy.run(self.search)
            improved = self._adopt(self.search, self.judge)
            winner = self.search if improved or not winner else winner
            failures = 0 if improved else failures + 1
            tried = set(sample)
            missed = [each for each in self.best.unexplained if each not in tried]
            if (
                not missed
                or failures == PATIENCE
                or len(sample) + COUNTEREXAMPLES > LARGEST_SAMPLE
                or self.search.best.cost >= self.task.bound
            ):
                self.search = winner
                return winner
            sample = [*sample, *choose(missed, COUNTEREXAMPLES)]

    def _adopt(self, search: Search, judge: Judge) -> bool:
        """Takes the model of a search if, on all the examples, it is the best so far."""
        found = search.best if self._is_whole(search) else judge.judge(search.best.model.cases)
        if found is None or found.cost >= self.best.cost:
            return False
        self.best = found
        return True

    def _salvage(self) -> None:
        """After a stop, checks the unfinished search's model, unless one is checked already."""
        if self.search and (self._is_whole(self.search) or not self.best.model.cases):
            self._adopt(
                self.search,
                Judge(self.task, self.judge.machine, self.task.examples, Clock(Monitor())),
            )

    def _shrink(self, search: Search) -> None:
        attempt = self._try_proof(search)
        judged = self.judge.judge(attempt.smaller) if attempt.smaller is not None else None
        if judged and judged.cost < self.best.cost:
            self.best = judged

    def _try_proof(self, search: Search) -> Attempt:
        task, model = self.task, self.best.model
        if self._attempt is None:
            # No model of all the examples is smaller than the smallest of a sample, memories aside.
            partial = not self._is_whole(search) and (
                model.facts or any(cd.memories for cd in model.cds)
            )
            if partial or task.known_cds or any(len(row.answer) == 1 for row in task.set_aside):
                return Attempt(model.size)
            budget = Budget(self.clock, PROOF_WORK[task.settings.criterion] * task.settings.effort)
            self._attempt = prove(task, model, search.tapes.examples, budget)
        return self._attempt

    def _is_whole(self, search: Search) -> bool:
        return len(search.tapes.examples) == len(self.task.examples)

    def _progress(self) -> Progress:
        search = self.search
        best = search.best if search and not self.best.model.cases else self.best
        done = search.budget.spent if search else 0
        details = {
            "size reached": f"{self.size_reached} nodes",
            "best": f"{best.model.size} nodes",
        }
        settings = self.task.settings
        total = max(done, round(strategy.MOST_WORK[settings.criterion] * settings.effort))
        return Progress("learn", done, total, "steps", details, best.model)
