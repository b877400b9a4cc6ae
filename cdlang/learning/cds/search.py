"""The search for a model of a few examples.

The bank grows a round at a time, and the examples are covered after each. The best model so far
bounds the cost of any CD worth building, and is what a stop leaves.
"""

from collections.abc import Iterable, Sequence, Set
from functools import cached_property

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.bank import items as k
from cdlang.learning.cds.bank.bank import Bank
from cdlang.learning.cds.bank.grammar import Grammar
from cdlang.learning.cds.bank.usage import LEVEL_BITS, RANK
from cdlang.learning.cds.bank.writer import Writer
from cdlang.learning.cds.cover.candidates import ExistingCD, Pool, Verdicts
from cdlang.learning.cds.cover.set_cover import Problem, cheapest_covers, good_covers
from cdlang.learning.cds.judging.judge import Judge, Judged
from cdlang.learning.cds.proof.minimality import one_cd_could_do
from cdlang.learning.cds.recursion.measuring import measure
from cdlang.learning.cds.tapes import Tapes
from cdlang.models.cd.program import CD, Constant
from cdlang.models.model import Case
from cdlang.models.words import Words

MARGIN = 16
"""By how much the level of a CD may exceed its cost."""
BITS_BREADTH, NODES_BREADTH = 2, 6
"""How much wider the beam of the last cover is. Under `nodes`, far more covers tie."""
EXACT_WORK = 2e6
"""What the last cover may spend on an exact search."""
STAND_INS = 6


class Search:
    def __init__(self, judge: Judge, grammar: Grammar, probes: Sequence[Words] = ()) -> None:
        task = self.task = judge.task
        self.judge = judge
        self.tapes = Tapes(task.lexicon, judge.examples, task.memories, probes)
        self.bank = Bank(self.tapes, grammar)
        self.budget = Budget(judge.clock, 0)
        self.best = Judged.facts_only(task, judge.examples)
        self.found: dict[tuple[Case, ...], Judged] = {}
        """Every model that was judged, since the near misses are the best one's rivals."""
        self.written: list[ExistingCD] = []
        """Candidates that come from elsewhere than the bank."""
        self._covered: tuple[int, ...] = ()
        self._cds: dict[tuple[int, Constant | None], CD] = {}

    def grow(self, work: float, covering: bool = True) -> None:
        """Goes on until about that much work is spent in all, or nothing cheaper is in reach."""
        while self.budget.affords_round(work) and not (self.exhausted or self.bank.full):
            self.bank.grow(self.ceiling, self.budget)
            state = len(self.bank.verdicts), self.best.cost, len(self.written)
            if covering and state != self._covered:
                self._covered = state
                self.cover(self.best.looked_up)

    @property
    def to_beat(self) -> int:
        return min(self.best.cost, self.task.bound)

    @property
    def ceiling(self) -> int:
        """The most that the statements of a CD in a model as good as the best can cost."""
        return self.to_beat + self.bank.grammar.slack - self._least_overhead

    @property
    def exhausted(self) -> bool:
        knowledge = self.best.knowledge if self.best.cost <= self.task.bound else 0
        return self.bank.level >= self.ceiling - knowledge + MARGIN

    @cached_property
    def _least_overhead(self) -> int:
        costs = self.task.costs
        alone = self.task.known_cds or one_cd_could_do(self.tapes.examples, self.task.memories)
        return costs.cd + (0 if alone else costs.cd + costs.constant_answer)

    def pool(self) -> Pool:
        bank, costs = self.bank, self.task.costs
        items, stored = bank.verdicts, bank.items.take(bank.verdicts)
        own = (stored["usage"] & RANK) >> LEVEL_BITS
        kept = np.flatnonzero((stored["sort"] != k.RETIRED) & (own <= self.ceiling))
        verdicts = Verdicts(*(x[kept] for x in (items, own, stored["defined"], stored["right_on"])))
        return Pool(self.tapes, verdicts, self._write, costs, self.task.support, self.written)

    def cover(self, looked_up: Set[Words], thorough: bool = False) -> None:
        """Looks for a better model among the candidates, expecting those facts to be looked up."""
        pool, costs, slack = self.pool(), self.task.costs, self.bank.grammar.slack
        breadth = (NODES_BREADTH if self.task.counts_nodes else BITS_BREADTH) if thorough else 1
        for scheme in reversed(costs.fact_costs):
            bound = self.best.cost + slack - 1 - scheme.entry
            if bound < 0:
                continue
            fact_costs = np.array(
                scheme.each(self.tapes.examples, looked_up | self.task.bits.tables)
            )
            problem = Problem(pool.candidates, fact_costs, costs, self.task.capacities.negatives)
            covers = good_covers(problem, bound, slack, self.budget, breadth)
            if thorough:  # the cheapest by its vectors may fail when it is run, so both count
                exact = cheapest_covers(problem, bound, Budget(self.budget.clock, EXACT_WORK))
                covers = (exact or []) + covers
            for cover in covers:
                if cover.cost + scheme.entry < self.best.cost + slack:
                    self.consider(pool.cases(cover))

    def consider(self, cases: tuple[Case, ...]) -> None:
        judged = self.judge.judge(tuple(dict.fromkeys(cases)))
        if judged and judged.model.is_deep:
            judged = self.judge.trim(judged)
        if judged:
            self.found[judged.model.cases] = judged
            if judged.cost < self.best.cost:
                self.best = judged

    def add(self, cds: Iterable[CD]) -> None:
        """Makes candidates of CDs from elsewhere. Deep ones need more than a vector."""
        measured = (measure(self.judge, cd) for cd in cds if not cd.is_deep)
        self.written += (each.vector for each in measured if each)

    def stand_ins(self, pool: Pool, cd: CD) -> list[CD]:
        """CDs with the same characteristic vector and about the same cost."""
        measured = measure(self.judge, cd) if cd.body and not cd.is_deep else None
        if not measured:
            return []
        own, others = measured.vector, pool.candidates
        alike = (others["defined"] == own.defined) & (others["right"] == own.right)
        near = others["cost"] <= own.cost + self.bank.grammar.slack
        return [pool.cd(index) for index in np.flatnonzero(alike & near)[:STAND_INS]]

    def _write(self, item: int, constant: Constant | None) -> CD:
        if (item, constant) not in self._cds:
            writer = Writer(self.bank, [item])
            answer = writer.verdict(item) or constant
            assert answer is not None
            self._cds[item, constant] = writer.finish(answer)
        return self._cds[item, constant]
