"""What every search for a model of a few examples has, whatever the length of their answers."""

from cdlang.learning.bank import Bank, Grammar
from cdlang.learning.budget import Budget, Clock
from cdlang.learning.judging import Judge, Judged
from cdlang.learning.table import Table
from cdlang.learning.task import Task
from cdlang.models.model import Case


class Searching:
    def __init__(self, task: Task, table: Table, grammar: Grammar, clock: Clock) -> None:
        self.task = task
        self.table = table
        self.bank = Bank(table, grammar)
        self.judge = Judge(task, table.examples, clock)
        self.budget = Budget(clock, 0)
        self.best = self.judge.facts_only()
        self.found: dict[tuple[Case, ...], Judged] = {}
        """Every model that was judged, since the near misses are the best one's rivals."""

    def record(self, judged: Judged) -> bool:
        """Whether it is the best so far."""
        self.found[judged.model.cases] = judged
        better = judged.cost < self.best.cost
        if better:
            self.best = judged
        return better
