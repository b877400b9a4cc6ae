"""The search for a model of a few examples with one-word answers.

The bank grows a round at a time, and the examples are covered after each. The best model so far
bounds the cost of any CD worth building, and is what a stop leaves.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from cdlang.cd.bulk import Answerer, answerer
from cdlang.cd.dataset import Example
from cdlang.cd.model import Case
from cdlang.cd.program import CD, Constant
from cdlang.cd.words import Words
from cdlang.learning import bank_kernel
from cdlang.learning.assembly import Writer
from cdlang.learning.bank import Bank
from cdlang.learning.budget import Budget, Clock
from cdlang.learning.cover import Problem, good_covers
from cdlang.learning.deep import propose
from cdlang.learning.judging import Judge, Judged
from cdlang.learning.pool import Pool, Verdicts, Written
from cdlang.learning.proof import one_cd_could_do
from cdlang.learning.queues import Oracle, RuleOracle
from cdlang.learning.recursion import measure, on_top_of
from cdlang.learning.result import Ending
from cdlang.learning.table import Table
from cdlang.learning.task import Task
from cdlang.support.errors import LimitError

WORK = 40_000_000
"""The work that `effort = 1` allows."""
ROUND = 8
FIRST_COVER = 40
DEBUG = False
LEAST_DEEP = 30
DEEP_TRIALS = 4


class Search:
    def __init__(
        self,
        task: Task,
        examples: Sequence[Example],
        clock: Clock,
        on_round: Callable[["Search"], None] = lambda search: None,
        probes: Sequence[Words] = (),
        slack: int = 0,
    ) -> None:
        self.task = task
        self.table = Table(examples, task.memories, probes)
        self.bank = Bank(self.table, task.grammar(slack))
        self.judge = Judge(task, examples, clock)
        self.budget = Budget(clock, WORK * task.settings.effort)
        self.on_round = on_round
        self.best = self.judge.facts_only()
        self.found: list[Judged] = []
        self.limit = 0
        self.written: list[Written] = []
        self._cds: dict[tuple[int, Constant | None], CD] = {}

    def run(self) -> Ending:
        import time

        while self.budget.left > 0:
            self.limit += ROUND
            t0 = time.perf_counter()
            self.bank.grow(self.limit, self.ceiling, self.budget)
            t1 = time.perf_counter()
            self.cover()
            self.on_round(self)
            if DEBUG:
                print(
                    f"  limit {self.limit} work {self.budget.spent / 1e6:.2f}M items {self.bank.count} pool {len(self.pool().candidates)} best {self.best.cost} n={self.best.model.size} grow {1e3 * (t1 - t0):.1f} cover {1e3 * (time.perf_counter() - t1):.1f}"
                )
            if self.limit >= self.ceiling:
                return "exhausted"
        return "effort"

    @property
    def ceiling(self) -> int:
        """The most that the statements of a CD in a model as good as the best can cost."""
        return self.best.cost + self.bank.grammar.slack - self._least_overhead

    @cached_property
    def _least_overhead(self) -> int:
        costs = self.task.costs
        alone = self.task.known_cds or one_cd_could_do(self.table.examples, self.task.memories)
        return costs.cd + (0 if alone else costs.cd + costs.constant_answer)

    def pool(self) -> Pool:
        bank, costs = self.bank, self.task.costs
        sorts = bank.items["sort"][: bank.count]
        items = np.flatnonzero((sorts == bank_kernel.FILTER) | (sorts == bank_kernel.ANSWER))
        items = items[bank.costs(items) <= self.ceiling]
        verdicts = Verdicts(
            items, bank.costs(items), bank.items["defined"][items], bank.items["right_on"][items]
        )
        return Pool(
            self.table,
            verdicts,
            self.write,
            costs.cd,
            costs.constant_answer,
            bank.grammar.support,
            self.written,
        )

    def write(self, item: int, constant: Constant | None) -> CD:
        if (item, constant) not in self._cds:
            writer = Writer(self.bank, [item])
            answer = writer.verdict(item) or constant
            assert answer is not None
            self._cds[item, constant] = writer.finish(answer)
        return self._cds[item, constant]

    def problem(self, pool: Pool, looked_up: Iterable[Words] = ()) -> Problem:
        costs, cheap = self.task.costs, set(looked_up)
        fact_costs = [costs.of_fact(each, each.question in cheap) for each in self.table.examples]
        return Problem(pool.candidates, np.array(fact_costs), costs, self.task.capacities.negatives)

    def cover(self, looked_up: Iterable[Words] = ()) -> None:
        pool, slack = self.pool(), self.bank.grammar.slack
        bound = self.best.cost + slack - (not slack)
        for cover in good_covers(self.problem(pool, looked_up), bound, slack, self.budget):
            if cover.cost < self.best.cost + slack:
                self.consider(pool.cases(cover))

    def consider(self, cases: tuple[Case, ...]) -> None:
        judged = self.judge.judge(cases)
        if judged:
            self.found.append(judged)
            if judged.cost < self.best.cost:
                self.best = judged

    def go_deep(self) -> None:
        """Adds deep CDs for as long as they make the model cheaper."""
        task, capacities = self.task, self.task.capacities
        if not (capacities.solves and capacities.pushes) or self.ceiling < LEAST_DEEP:
            return
        self._try_deep(Oracle(task.answers, self.table.questions), ())
        while task.known.cases or self._is_poor():
            before, base = self.best, self._base()
            if not base:
                return
            ask = _forgiving(answerer(task.model(base, before.facts), self.judge.limits))
            self._try_deep(RuleOracle(task.answers, self.table.questions, ask), base)
            if self.best is before or not self._is_poor():
                return

    def _is_poor(self) -> bool:
        return len(self.best.unexplained) >= 2 or len(self.best.model.cases) > 3

    def _base(self) -> tuple[Case, ...]:
        known = self.task.known
        if known.cases and not set(known.cds) <= set(self.best.model.cds):
            return known.cases
        return self.best.model.cases

    def _try_deep(self, oracle: Oracle, base: tuple[Case, ...]) -> None:
        unexplained = set(self.best.unexplained)
        wanted = sum(
            1 << row for row, each in enumerate(self.table.examples) if each in unexplained
        )
        rules = self._base()
        for cd in islice(propose(self.bank, oracle, wanted, self.budget), DEEP_TRIALS):
            if not self.task.capacities.admit(cd) or self.task.cost_of(cd) >= self.best.cost:
                continue
            measured = measure(self.judge, cd, base)
            if DEBUG:
                from cdlang.language.printer import model_source

                print(
                    model_source(self.task.model([Case(cd)]), "d"),
                    measured and (bin(measured.vector.right), bin(measured.vector.wrong)),
                )
            if not measured or measured.vector.right.bit_count() < self.bank.grammar.support:
                continue
            self.written.append(measured.vector)
            self.cover(measured.looked_up | self.best.looked_up)
            stacked = self.judge.judge((*on_top_of(rules, [cd]), Case(cd)))
            if stacked:
                self.consider(self.judge.trim(stacked).model.cases)


def _forgiving(answer: Answerer) -> Answerer:
    def forgiving(question: Words) -> Words | None:
        try:
            return answer(question)
        except LimitError:
            return None

    return forgiving
