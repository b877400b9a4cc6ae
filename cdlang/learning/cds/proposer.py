"""The way into the search for CDs. It loads numba only when there is something to search."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from cdlang.learning.budget import Clock
from cdlang.learning.cds.task import Task
from cdlang.learning.result import Ending, Figures, Proof, Rival
from cdlang.learning.settings import Settings
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.model import Model
from cdlang.models.words import Words

if TYPE_CHECKING:
    from cdlang.learning.cds.refinement import Refinement


class NearModel(NamedTuple):
    model: Model
    extra_cost: int
    """How much dearer than the proposal it is, on the rows that were searched."""


@dataclass(frozen=True, slots=True)
class CDProposal:
    """The cheapest model of CDs that was found. Its methods do further work, if asked."""

    model: Model
    """Its cases, and a fact for each row that they miss, so it is right on every row."""
    cost: int
    facts: tuple[WordExample, ...]
    """The rows that are left to facts, in the dataset's order."""
    unexplained: tuple[WordExample, ...]
    """Those of them that look like slips: no base cases, tables, or rows that rest on a slip."""
    ending: Ending
    size_reached: int
    """The nodes of the largest CDs that the search was trying."""
    _search: Refinement | None = field(default=None, repr=False, compare=False)

    def proof(self) -> Proof | None:
        """That no model has fewer nodes. None if one has, or if that is too much to settle."""
        return self._search.proof() if self._search else None

    def figures(self) -> Figures:
        pcds, vcds, gamma = self._search.figures() if self._search else (0, 0, 0)
        return Figures(pcds, vcds, max(gamma, self.model.size))

    def rivals(self) -> tuple[Rival, ...]:
        """A few models that cost the same, each with a question that it answers differently."""
        return self._search.rivals() if self._search else ()

    def near_models(self, questions: Sequence[Words], slack: int, clock: Clock) -> list[NearModel]:
        """Models at most `slack` dearer that may differ on a few `questions`, cheapest first.

        It raises `Stopped` if the clock does.
        """
        found = self._search.near_models(questions, slack, clock) if self._search else []
        return [NearModel(*each) for each in found]


def propose_cds(
    dataset: WordDataset,
    settings: Settings,
    clock: Clock,
    known: Model | None = None,
    bound: int | None = None,
    share: float = 1.0,
) -> CDProposal:
    """Searches for CDs with `share` of the effort, and builds none that could not beat `bound`.

    A row whose answer is not one word becomes a fact. There is always a proposal, also after a
    stop, but it may cost more than `bound`. `known` is a model of CDs with one-word answers.
    """
    task = Task(dataset, replace(settings, effort=settings.effort * share), known, bound)
    if not task.is_worth_a_search:
        return _facts_only(task, "exhausted")

    started = time.perf_counter()
    from cdlang.learning.cds.compiled import load_kernels
    from cdlang.learning.cds.refinement import Refinement

    load_kernels(clock.monitor)
    clock.discount(time.perf_counter() - started)
    if clock.monitor.stop_requested:
        return _facts_only(task, "interrupted")
    search = Refinement(task, clock)
    ending = search.run()
    whole = search.with_every_row()
    return CDProposal(
        whole.model, whole.cost, whole.facts, whole.unexplained, ending, search.size_reached, search
    )


def _facts_only(task: Task, ending: Ending) -> CDProposal:
    rows = task.rows
    return CDProposal(task.model((), rows), task.costs.of_facts(rows), rows, rows, ending, 0)
