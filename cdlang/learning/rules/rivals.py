"""Failing closed: where a rule that is about as good would answer otherwise, there is no answer.

Such a rival joins the model as a case. Cases have to agree, so the rows in dispute are left open,
also in a saved or exported model.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cdlang.learning.cover import Cover
from cdlang.learning.result import Rival
from cdlang.learning.rules.assembly import model_of
from cdlang.learning.rules.costs import AS_GOOD, GOOD_ON_NEW_SHAPES
from cdlang.learning.rules.task import Task
from cdlang.learning.rules.terms import Cells, values_of
from cdlang.models.model import Case, Model
from cdlang.models.rules.expressions import Expression, Fallback, If, Rule, Variable, call
from cdlang.models.rules.operators.text import like
from cdlang.models.rules.shapes import shape
from cdlang.models.rules.signs import opposite

MOST_COMPARED = 12
MOST_JOINING = 2
MOST_REPORTED = 4
MOST_SHAPES = 5
QUESTIONS = 100


class Dispute(NamedTuple):
    cover: Cover
    rows: set[int]
    """Of the questions that were compared, those that it answers otherwise."""
    answers: Sequence[str]


def with_rivals(best: Cover, others: Sequence[Cover], task: Task) -> tuple[Model, list[Rival]]:
    """The model of the best cover, closed where it is in doubt, and the rivals that were found."""
    model, questions = model_of(best, task), task.unlabelled[:QUESTIONS] or task.variations
    disputes = list(_disputes(best, others, task, questions))
    rivals = [Rival(model_of(x.cover, task), questions[min(x.rows)]) for x in disputes]
    elsewhere, is_new = _new_shapes(_whole(best), task)
    closed: set[int] = set()
    cases = list(model.cases)
    usual = {shape(answer, exact=True) for answer in task.answers}
    for cover, rows, answers in disputes if task.unlabelled else ():
        body = _whole(cover)
        if cover.cost > best.cost + AS_GOOD:
            rows = {row for row in rows if is_new(questions[row]) and shape(answers[row], True) not in usual}
            body = If(elsewhere, body) if elsewhere else body
        if rows - closed and len(cases) < len(model.cases) + MOST_JOINING:
            closed |= rows
            cases.append(Case(Rule(f"rule_{len(cases) + 1}", body, task.parameters)))
    return replace(model, cases=tuple(cases)), rivals[:MOST_REPORTED]


def _disputes(
    best: Cover, others: Sequence[Cover], task: Task, questions: Sequence[Cells]
) -> Iterator[Dispute]:
    near = [
        cover
        for cover in others
        if cover.cost <= best.cost + GOOD_ON_NEW_SHAPES
        and cover.facts == best.facts
        and cover is not best
        and not isinstance(cover.cases[0].program, Model)
    ]
    answers = values_of(_whole(best), task.parameters, questions) if near else []
    seen = []
    for cover in near[:MOST_COMPARED]:
        pairs = zip(answers, values_of(_whole(cover), task.parameters, questions), strict=True)
        rows = {row for row, (a, b) in enumerate(pairs) if a != b and None not in (a, b)}
        if rows and rows not in seen:
            seen.append(rows)
            yield Dispute(cover, rows, answers)


def _whole(cover: Cover) -> Expression:
    """Its cases as one expression."""
    *earlier, whole = (case.body for case in cover.cases)
    for body in reversed(earlier):
        whole = Fallback(body, whole)
    return whole


def _new_shapes(rule: Expression, task: Task) -> tuple[Expression | None, Callable[[Cells], bool]]:
    """Whether a question has a shape that no example has: as a condition, and as a function.

    Free text has a new shape in every row, so it needs no condition.
    """
    read = [x.name for x in rule.walk() if isinstance(x, Variable) and x.name in task.parameters]
    column = task.parameters.index(read[0]) if read else 0
    seen = sorted({shape(question[column]) for question in task.questions})
    if len(seen) > MOST_SHAPES or max(map(len, seen)) > 30:
        return None, lambda question: shape(question[column]) not in seen
    condition = call(opposite, call(like, Variable(task.parameters[column]), *seen))
    return condition, lambda question: shape(question[column]) not in seen
