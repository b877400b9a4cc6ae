"""Tries what the searches propose on all the examples, and has the cover choose among it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log2

from cdlang.learning.budget import Clock
from cdlang.learning.costs import (
    EXCEPTION,
    FACTS_IN_LISTS,
    FURTHER_CASE,
    FURTHER_CASE_IN_LISTS,
    TABLE_OF_FACTS,
    bits,
    lone_case_cost,
)
from cdlang.learning.cover import Candidate, Condition, Cover, cheapest_covers
from cdlang.learning.rules.conditions import Conditions
from cdlang.learning.rules.costs import expression_cost, text_cost
from cdlang.learning.rules.slips import RIGHT_ROWS_PER_CONSTANT_SLIP, cost_per_slip, slips_among
from cdlang.learning.rules.task import Task, as_set, members
from cdlang.learning.rules.terms import Proposal, Rows, fold
from cdlang.learning.rules.text.constants import is_data
from cdlang.models.model import Model
from cdlang.models.rules.expressions import Call, Expression, If, Literal
from cdlang.models.rules.operators.text import concatenate
lazy from cdlang.learning.cds.proposer import CDProposal

CONSTANT_BY_REPEATS = 3
"""What so many rows write is no one row's data."""


class Judge:
    def __init__(self, task: Task, clock: Clock) -> None:
        self.task, self.clock = task, clock
        self.all_rows = (1 << len(task.examples)) - 1
        self.further_case = FURTHER_CASE_IN_LISTS if task.has_number_lists else FURTHER_CASE
        self.most_facts = int(len(task.examples) * (FACTS_IN_LISTS if task.has_number_lists else 1))
        self.lone_case = lone_case_cost(len(task.examples))
        self.candidates: dict[Expression | Model, Candidate] = {}
        self._tried: set[Expression] = set()
        self._conditions = Conditions(task)
        self._covers: list[Cover] | None = None

    def covers(self) -> list[Cover]:
        """Cheapest first."""
        if self._covers is None:
            candidates = sorted(self.candidates.values(), key=lambda each: each.cost)
            self._covers = cheapest_covers(candidates, self)
        return self._covers

    def add(self, proposal: Proposal) -> None:
        expression, task = proposal.expression, self.task
        if expression in self._tried:
            return
        self._tried.add(expression)
        values = task.answers_of(expression)
        right = as_set(a == b for a, b in zip(values, task.answers, strict=True))
        if right and not (self._writes_data(expression, right) or self._hides_a_fact(expression)):
            wrong = as_set(value is not None for value in values) & ~right
            cost = expression_cost(expression) + proposal.doubt
            slips = slips_among(task, right, wrong, values)
            per_slip = cost_per_slip(task, slips, values)
            self._enter(Candidate(expression, cost, right, wrong, slips, per_slip))

    def add_cds(self, proposal: CDProposal) -> None:
        """They come with their base cases and tables, and leave the other rows to the cover.

        Their search charges more for a fact of one word than the cover does. So where they have
        facts, it is what they save against facts alone that carries over.
        """
        words, model = self.task.dataset.in_words(), proposal.model
        left = {row.as_text(words.split).question for row in proposal.unexplained}
        right = as_set(example.question not in left for example in self.task.examples)
        is_majority_vote = all(not cd.body for cd in model.cds)
        if is_majority_vote and RIGHT_ROWS_PER_CONSTANT_SLIP * len(left) > right.bit_count():
            return
        as_facts = self.cost_of_facts(self.all_rows) - self.cost_of_facts(self.all_rows & ~right)
        saving = (
            bits(words.train, words.memories, words.split).of_facts(words.train) - proposal.cost
        )
        cost = as_facts - max(saving, 1) if model.facts else min(proposal.cost, as_facts - 1)
        self._enter(Candidate(model, cost, right, 0))

    def draw_conditions_from(self, sample: Sequence[int], rows: Rows) -> None:
        self._conditions.draw_from(sample, rows)

    def separating(self, wanted: int, unwanted: int) -> list[Condition]:
        return self._conditions.separating(wanted, unwanted)

    def shaped_like(self, row: int) -> Condition:
        return self._conditions.shaped_like(row)

    def cost_of_facts(self, rows: int) -> int:
        told = sum(self._told[row] for row in members(rows)) if rows else 0
        return told + min(EXCEPTION * rows.bit_count(), TABLE_OF_FACTS)

    @cached_property
    def _told(self) -> list[int]:
        """What each answer tells: a share of its text, and which of the answers it is."""
        answers = self.task.answers
        counts = Counter(answers)
        return [
            round(text_cost(x) / counts[x] + 3 * log2(len(answers) / counts[x])) for x in answers
        ]

    def _enter(self, candidate: Candidate) -> None:
        self.candidates[candidate.program] = candidate
        self._covers = None

    def _writes_data(self, expression: Expression, right: int) -> bool:
        """Whether a constant is text of the very rows that it is right on, or one row's answer."""
        if isinstance(expression, Literal) and right.bit_count() == 1:
            return True
        constants = list(_constants(expression)) if right.bit_count() < CONSTANT_BY_REPEATS else []
        rows = members(right) if constants else ()
        questions = [fold("\n".join(self.task.questions[row])) for row in rows]
        return any(is_data(text, questions) for text in constants)

    def _hides_a_fact(self, expression: Expression) -> bool:
        """Whether it has a branch that gives a constant text to one row alone."""
        branches = (y for x in expression.walk() if isinstance(x, If) for y in x.children[1:])
        texts = (x.value for x in branches if isinstance(x, Literal) and isinstance(x.value, str))
        return not self.task.has_number_lists and any(
            self.task.answers.count(x) == 1 for x in texts
        )


def _constants(expression: Expression) -> Iterator[str]:
    """The text that a rule writes whatever the question."""
    if isinstance(expression, Literal):
        yield str(expression.value)
    elif isinstance(expression, Call) and expression.operator.function is concatenate:
        for each in expression.arguments:
            yield from _constants(each)
