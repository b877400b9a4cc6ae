"""Failing closed: an unlabelled row gets no answer where the examples do not settle it.

That is so when no example has the row's shape, and a good rival would answer otherwise. The rule
then gets a condition on shapes, which a saved or exported model keeps.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from cdlang.learning.costs import GOOD_RIVAL, SETTLED_CASE, UNLIKE
from cdlang.learning.cover import Candidate, Cover
from cdlang.learning.rules.conditions import has_shape, negated
from cdlang.learning.rules.evidence import READERS, Likeness
from cdlang.learning.rules.task import Task
from cdlang.learning.rules.terms import values_of
from cdlang.models.model import Model
from cdlang.models.rules.expressions import Call, Expression, Fallback, Variable, call
from cdlang.models.rules.operators.pieces import find_all
from cdlang.models.rules.shapes import shape
from cdlang.models.rules.signs import both
from cdlang.models.words import Cells

MOST_COMPARED = 12
MOST_SHAPES = 8
"""That one condition lists. With more the text is free, and its shapes say nothing."""
QUESTIONS = 100

Answers = Sequence[str | None]


class Comparison:
    """The cheapest cover beside those that cost little more, on questions that have no answer."""

    def __init__(self, best: Cover, others: Sequence[Cover], task: Task) -> None:
        self.best, self.task = best, task
        self.questions = task.unlabelled[:QUESTIONS] or task.variations
        self.near = [
            cover
            for cover in others
            if cover.cost <= best.cost + GOOD_RIVAL
            and cover.facts == best.facts
            and not isinstance(cover.cases[0].program, Model)
        ][:MOST_COMPARED]

    @cached_property
    def answers(self) -> Answers:
        return self._answers(whole(self.best))

    @cached_property
    def rival_answers(self) -> list[tuple[Cover, Answers]]:
        return [(cover, self._answers(whole(cover))) for cover in self.near]

    def rivals(self) -> Iterator[tuple[Cover, Cells]]:
        """One for each way of answering differently, with a question that shows it."""
        seen = set()
        for cover, answers in self.rival_answers:
            pairs = enumerate(zip(self.answers, answers, strict=True))
            rows = tuple(row for row, (a, b) in pairs if a != b and None not in (a, b))
            if rows and rows not in seen:
                seen.add(rows)
                yield cover, self.questions[rows[0]]

    def closed(self) -> Cover:
        """The cheapest cover, kept away from the shapes that are in doubt."""
        doubted = {*self._odd_answers(), *self._between_cases()} if self.task.unlabelled else set()
        for column in self._columns if doubted else ():
            if condition := self._shapes_without(doubted, column):
                questions = [self.questions[row] for row in doubted]
                cases = (self._narrowed(case, condition, questions) for case in self.best.cases)
                return self.best._replace(cases=tuple(cases))
        return self.best

    def _narrowed(self, case: Candidate, condition: Expression, doubted: list[Cells]) -> Candidate:
        if all(x is None for x in values_of(case.body, self.task.parameters, doubted)):
            return case
        return replace(
            case, condition=call(both, case.condition, condition) if case.condition else condition
        )

    def _odd_answers(self) -> Iterator[int]:
        """Rows of a new shape whose answer is unlike the examples', and need not have been."""
        task, column = self.task, self._columns[0]
        if any(
            isinstance(x, Call) and x.operator.function in READERS for x in whole(self.best).walk()
        ):
            return
        likeness = Likeness(task.answers, [question[column] for question in task.questions])
        seen, outlines = set(map(self._shape, task.questions)), set(map(_outline, task.answers))
        is_settled = (
            len(task.answers) >= SETTLED_CASE and len(outlines) == 1 and "a" not in min(outlines)
        )
        for row, question in enumerate(self.questions):
            answer, cell = self.answers[row], question[column]
            if answer is None or self._shape(question) in seen:
                continue
            others = {answers[row] for _, answers in self.rival_answers}
            if (is_settled and _outline(answer) not in outlines) or (
                likeness.oddness(answer, cell) == UNLIKE
                and any(
                    x and not likeness.oddness(x, cell) and not _cuts_a_name(x, cell)
                    for x in others
                )
            ):
                yield row

    def _between_cases(self) -> Iterator[int]:
        """Rows of a new shape, where few examples chose a condition that decides their answer."""
        cases = self.best.cases
        if (
            len(cases) < 2
            or not cases[0].condition
            or all(case.right.bit_count() >= SETTLED_CASE for case in cases)
        ):
            return
        seen = {self._shape(question) for question in self.task.questions}
        bodies = [self._answers(replace(case, condition=None).body) for case in cases]
        for row, question in enumerate(self.questions):
            is_disputed = len({answers[row] for answers in bodies} - {None}) > 1
            if is_disputed and self._shape(question) not in seen:
                yield row

    def _shapes_without(self, doubted: set[int], column: int) -> Expression | None:
        """Names the shapes that are claimed, or else those that are not, whichever are fewer."""
        name = self.task.parameters[column]
        for exact in (False, True):
            seen = {shape(question[column], exact) for question in self.task.questions}
            refused = {shape(self.questions[row][column], exact) for row in doubted}
            answered = (x for row, x in enumerate(self.questions) if self.answers[row] is not None)
            claimed = (seen | {shape(question[column], exact) for question in answered}) - refused
            if refused & seen or min(len(claimed), len(refused)) > MOST_SHAPES:
                continue
            if len(claimed) <= len(refused):
                return has_shape(name, claimed)
            return negated(has_shape(name, refused))
        return None

    @cached_property
    def _columns(self) -> list[int]:
        """Those that the rules read."""
        read = {each.name for each in whole(self.best).walk() if isinstance(each, Variable)}
        return [at for at, name in enumerate(self.task.parameters) if name in read] or [0]

    def _shape(self, question: Cells) -> Cells:
        return tuple([shape(question[column]) for column in self._columns])

    def _answers(self, expression: Expression) -> Answers:
        return values_of(expression, self.task.parameters, self.questions)


def whole(cover: Cover) -> Expression:
    """Its cases as one expression."""
    *earlier, expression = (case.body for case in cover.cases)
    for body in reversed(earlier):
        expression = Fallback(body, expression)
    return expression


def _outline(answer: str) -> str:
    """Its shape, in which all numbers are alike, and so are all lists of them."""
    return re.sub(r"^-?9(?:[., ]+9)*$", "9", shape(answer).lower())


def _cuts_a_name(answer: str, cell: str) -> bool:
    """`Neill` looks more usual than `O'Neill`, and is no better for it."""
    names = (name for name in find_all(cell, "{name}") if name.lower() not in answer.lower())
    humps = {hump.lower() for name in names for hump in find_all(name, "{hump}")}
    return any(word.lower() in humps for word in find_all(answer, "{letters}"))
