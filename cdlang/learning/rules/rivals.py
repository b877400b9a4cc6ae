"""Rivals: covers that cost little more than the cheapest, and what each answers elsewhere."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from cdlang.learning.costs import GOOD_RIVAL
from cdlang.learning.cover import Cover
from cdlang.learning.rules.task import Task
from cdlang.learning.rules.terms import values_of
from cdlang.models.rules.expressions import Expression, Fallback
from cdlang.models.words import Cells

MOST_COMPARED = 12
QUESTIONS = 100


class Answering(NamedTuple):
    cover: Cover
    rule: Expression
    """Its cases as one expression."""
    answers: Sequence[str | None]


class Comparison:
    """The questions are unlabelled rows if there are any, and else variations of the examples."""

    def __init__(self, covers: Sequence[Cover], task: Task) -> None:
        self.covers, self.task = covers, task
        self.questions = task.unlabelled[:QUESTIONS] or task.variations

    @cached_property
    def best(self) -> Answering:
        return self._answering(self.covers[0])

    @cached_property
    def near(self) -> list[Answering]:
        best, *others = self.covers
        near = [x for x in others if x.cost <= best.cost + GOOD_RIVAL and x.facts == best.facts]
        of_rules = [cover for cover in near if isinstance(cover.cases[0].program, Expression)]
        return [self._answering(cover) for cover in of_rules[:MOST_COMPARED]]

    def rivals(self) -> Iterator[tuple[Cover, Cells]]:
        """One for each way of answering differently, with a question that shows it."""
        seen = set()
        for rival in self.near:
            if (rows := self.disputed(rival)) and rows not in seen:
                seen.add(rows)
                yield rival.cover, self.questions[min(rows)]

    def disputed(self, rival: Answering) -> frozenset[int]:
        pairs = enumerate(zip(self.best.answers, rival.answers, strict=True))
        return frozenset(row for row, (a, b) in pairs if a != b and None not in (a, b))

    def answers(self, rule: Expression) -> Sequence[str | None]:
        return values_of(rule, self.task.parameters, self.questions)

    def _answering(self, cover: Cover) -> Answering:
        *earlier, rule = (case.body for case in cover.cases)
        for body in reversed(earlier):
            rule = Fallback(body, rule)
        return Answering(cover, rule, self.answers(rule))
