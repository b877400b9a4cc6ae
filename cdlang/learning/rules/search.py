"""The way into the search for rules.

It works on a few examples at a time. With more, it checks its best cover on all of them, adds
some that were missed to the sample, and goes again.
"""

from collections.abc import Mapping

from cdlang.learning.budget import Budget, Clock, Stopped
from cdlang.learning.cover import Cover
from cdlang.learning.result import Ending, Figures, Learned, Rival
from cdlang.learning.rules.assembly import facts_of, model_of
from cdlang.learning.rules.judge import Judge
from cdlang.learning.rules.rivals import Comparison
from cdlang.learning.rules.task import Task, members
from cdlang.learning.rules.terms import Proposal
from cdlang.learning.rules.text import proposals as text
from cdlang.learning.rules.withholding import Withholding
from cdlang.learning.settings import Settings
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.support.progress import Progress
lazy from cdlang.learning.rules.lists.proposals import propose

FIRST_SAMPLE = 10
COUNTEREXAMPLES = 6
LARGEST_SAMPLE = 40
WORK = 6000
"""Steps of all the A* searches on one sample, at an `effort` of 1."""
BELIEVABLE, PER_EXAMPLE = 55, 15
"""A rule of text that costs no more is no coincidence, so lists and arithmetic are not tried."""
DEAREST_ON_TEXT = 130
"""Arithmetic that costs more has fitted its constants to the few examples."""
REPORTED_RIVALS = 4


class RuleSearch:
    def __init__(
        self, dataset: Dataset, settings: Settings, clock: Clock, known: Mapping[str, Model]
    ) -> None:
        self.settings, self.clock = settings, clock
        self.task = Task(dataset, known)
        self.judge = Judge(self.task, clock)

    @property
    def best(self) -> Cover:
        return self.judge.covers()[0]

    @property
    def is_unconvincing(self) -> bool:
        """Whether it takes several cases, or leaves rows to facts that do not look like slips."""
        return len(self.best.cases) != 1 or bool(self.best.facts & ~self.best.cases[0].slips)

    @property
    def chose_cds(self) -> bool:
        return any(isinstance(case.program, Model) for case in self.best.cases)

    @property
    def _believable(self) -> int:
        return BELIEVABLE + PER_EXAMPLE * len(self.task.examples)

    def run(self) -> Ending:
        try:
            with self.clock.reporting(self._progress):
                if self.task.has_number_lists:
                    self._search_lists()
                    if self.is_unconvincing:
                        self._search_text()
                else:
                    self._search_text()
                    if self.is_unconvincing or self.best.facts or self.best.cost > self._believable:
                        self._search_lists()
        except Stopped as stopped:
            return stopped.ending
        return "exhausted"

    def learned(self, ending: Ending) -> Learned:
        task, best = self.task, self.best
        rivals: list[Rival] = []
        if best.cases:
            comparison = Comparison(self.judge.covers(), task)
            rivals = [Rival(model_of(x, task), question) for x, question in comparison.rivals()]
            if task.unlabelled and not task.has_number_lists:
                best = Withholding(comparison).cover()
        model = model_of(best, task)
        return Learned(
            model,
            self.settings,
            ending,
            self.clock.seconds,
            facts_of(best, task),
            tuple(rivals[:REPORTED_RIVALS]),
            figures=Figures(0, 0, model.size),
        )

    def _search_text(self) -> None:
        task = self.task
        sample = task.by_shapes(range(len(task.examples)))[:FIRST_SAMPLE]
        while True:
            before, rows = self.best.cost, task.rows(sample)
            self.judge.draw_conditions_from(sample, rows)
            budget = Budget(self.clock, WORK * self.settings.effort)
            for proposal in text.propose(rows, before, budget):
                self.judge.add(proposal)
            missed = task.by_shapes(set(members(self.best.facts)).difference(sample))
            is_stuck = self.best.cost == before and len(sample) > FIRST_SAMPLE
            if not missed or is_stuck or len(sample) >= LARGEST_SAMPLE:
                return
            sample = sample + missed[:COUNTEREXAMPLES]

    def _search_lists(self) -> None:
        task, effort = self.task, self.settings.effort
        rows = list(zip(task.questions, task.answers, strict=True))
        bound = self.best.cost if task.has_number_lists else min(self.best.cost, DEAREST_ON_TEXT)
        for rule in propose(task.parameters, rows, task.known, bound, effort, self.clock.check):
            self.judge.add(Proposal(rule))

    def _progress(self) -> Progress:
        return Progress("learn", len(self.judge.candidates), None, "rules")
