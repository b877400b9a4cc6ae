"""The search for a model of a few examples whose answers have any length.

One template may do for all. Otherwise each of a few takes the questions that pass its guard.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from cdlang.learning import bank_kernel
from cdlang.learning.bank import Grammar
from cdlang.learning.budget import Clock, rising
from cdlang.learning.compiled import rows_of
from cdlang.learning.composing import Noise, compose
from cdlang.learning.parts import Parts
from cdlang.learning.searching import Searching
from cdlang.learning.table import Table
from cdlang.learning.task import Task
from cdlang.learning.templates import Branch, Template, write_branches

STAGES = (0.3e6, 3e6, 20e6)
"""The work that `effort = 1` gives the bank before each attempt."""
DEAREST_POINTER = 130
PLAIN = 45
"""A part that costs more than this may be standing in for one that the bank does not hold yet."""
BRANCH = 30
MOST_BRANCHES = 3


class TemplateSearch(Searching):
    def __init__(self, task: Task, table: Table, grammar: Grammar, clock: Clock) -> None:
        super().__init__(task, table, grammar, clock)
        self.exhausted = False
        self._branches: Sequence[Branch] = ()

    def run(self, stages: Sequence[float] = ()) -> None:
        first, *further = rising(self.task.settings.effort)
        usual = [*(work * first for work in STAGES), *(STAGES[-1] * each for each in further)]
        for stage, work in enumerate(stages or usual):
            while (
                not self.bank.full
                and self.bank.limit < DEAREST_POINTER
                and self.budget.affords_round(work)
            ):
                self.bank.grow(DEAREST_POINTER, self.budget)
            self._parts = Parts(self.bank, self.task.declared, self.budget.clock)
            self.attempt(may_branch=stage > 0)
            if len(self._branches) == 1 and not self.best.facts:
                template = self._branches[0].template
                self.exhausted = template.cost <= (1 + stage) * PLAIN * max(1, len(template.parts))
            if self.exhausted or self.bank.full:
                return

    def attempt(self, may_branch: bool = True, noise: Noise | None = None) -> None:
        everything = self.table.all_examples
        whole = compose(self._parts, everything, False, noise)
        if whole:
            self._consider([Branch(whole)], whole.cost)
        if not may_branch or (whole and whole.cost <= 2 * PLAIN + BRANCH):
            return
        templates: list[Template] = []
        wanted = everything
        while wanted and len(templates) < MOST_BRANCHES:
            template = compose(self._parts, wanted, True, noise)
            # One row among many is a slip, unless something very plain explains it.
            lone = wanted.bit_count() == 1 < len(self.table.examples) // 4
            if not template or (lone and template.cost > PLAIN):
                break
            templates.append(template)
            wanted &= ~template.right
        arrangements = list(self._arrangements(templates))
        if arrangements:
            _, cost, branches = min(arrangements, key=lambda arrangement: arrangement[0])
            self._consider(branches, cost)

    def _arrangements(
        self, templates: Sequence[Template]
    ) -> Iterator[tuple[int, int, list[Branch]]]:
        """Each order of some of the templates, with its cost with and without the facts."""
        filters = self.bank.of_sort(bank_kernel.FILTER)
        passing, guard_costs = self.bank.items["defined"][filters], self.bank.costs(filters)
        costs, examples = self.task.costs, self.table.examples
        for size in range(1, len(templates) + 1):
            for order in permutations(templates, size):
                left, missed, cost, branches = self.table.all_examples, 0, 0, []
                for index, template in enumerate(order[:-1] if len(filters) else ()):
                    later = 0
                    for other in order[index + 1 :]:
                        later |= other.right
                    misses = left & (passing & ~template.right | ~passing & ~later)
                    guard = int(np.argmin(guard_costs + 100 * np.bitwise_count(misses).astype(int)))
                    taken = left & int(passing[guard])
                    cost += template.cost + BRANCH + int(guard_costs[guard])
                    cost += costs.lone_case * (taken.bit_count() < 2)
                    missed |= taken & ~template.right
                    left &= ~taken
                    branches.append(Branch(template, int(filters[guard])))
                missed |= left & ~order[-1].right
                cost += order[-1].cost + costs.lone_case * (size > 1 and left.bit_count() < 2)
                facts = costs.of_facts([examples[row] for row in rows_of(missed)])
                yield cost + facts, cost, [*branches, Branch(order[-1])]

    def _consider(self, branches: Sequence[Branch], cost: int) -> None:
        """A template is priced by its parts: its CDs repeat each other only because they must."""
        judged = self.judge.judge(write_branches(self.bank, branches))
        if judged:
            cost += self.task.costs.of_facts(judged.facts)
            if self.record(replace(judged, cost=cost)):
                self._branches = branches
