"""Writes a cover out as a model."""

from cdlang.learning.cover import Cover
from cdlang.learning.rules.task import Task, members
from cdlang.models.dataset import Example
from cdlang.models.model import Case, Fact, Model
from cdlang.models.rules.expressions import Rule


def facts_of(cover: Cover, task: Task) -> tuple[Example, ...]:
    """In the dataset's order."""
    left = {id(task.examples[row]) for row in members(cover.facts)}
    return tuple(example for example in task.given if id(example) in left)


def model_of(cover: Cover, task: Task) -> Model:
    """A case gives way to an earlier one that has a condition, or whose rows it gets Wrong."""
    cases: list[Case] = []
    for number, chosen in enumerate(cover.cases, 1):
        negatives = tuple(
            case.positive
            for case, earlier in zip(cases, cover.cases, strict=False)
            if earlier.right & chosen.wrong
        )
        cases.append(Case(Rule(f"rule_{number}", chosen.body, task.parameters), negatives))
    split = task.dataset.split
    return Model(tuple(cases), tuple(Fact.of(x, split) for x in facts_of(cover, task)), split)
