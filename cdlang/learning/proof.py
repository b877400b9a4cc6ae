"""Settles whether a model has the fewest nodes possible, by trying all that could be smaller."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.costs import NODE, NODES, Tariff
from cdlang.learning.cover import Problem, cheapest_covers, good_covers
from cdlang.learning.pool import Pool
from cdlang.learning.settings import Capacities, uses_kinds
from cdlang.learning.states import States, TooLarge
from cdlang.learning.table import MAX_ROWS, Table
from cdlang.models.cd.program import FIXED_NODES
from cdlang.models.dataset import WordExample
from cdlang.models.model import Case, Model
from cdlang.models.words import Words

FIRST_DEPTH = 3
GROWTH = 8
"""The least by which one more node multiplies the work."""


@dataclass(frozen=True, slots=True)
class Proof:
    size: int
    smaller: tuple[Case, ...] | None = None
    """Cases that, with facts for the rows that they miss, make a smaller model."""
    within: Capacities | None = None
    """Within these, no model has fewer nodes than `size`."""


def prove(
    model: Model,
    examples: Sequence[WordExample],
    memories: Sequence[Words],
    capacities: Capacities,
    budget: Budget,
    improve: bool,
) -> Proof:
    """With `improve`, it looks for smaller models even where a proof is out of reach."""
    if not any(cd.memories for cd in model.cds):
        capacities, memories = replace(capacities, memories=0), ()
    capacities = replace(capacities, pushes=0, solves=0)
    if len(memories) > MAX_ROWS - 1:
        return Proof(model.size)
    table = Table(examples, memories)
    overhead = FIXED_NODES * (1 if one_cd_could_do(examples, memories) else 2)
    fact_costs = np.array(Tariff().charges(examples, ()))
    size, smaller = model.size, None
    if not improve and size - 1 - overhead > FIRST_DEPTH + math.log(
        max(1, budget.left / 1e5), GROWTH
    ):
        return Proof(size)
    for depth in _depths(max(0, size - 1 - overhead), budget):
        depth = min(depth, max(0, size - 1 - overhead))
        try:
            states = States(table, capacities, uses_kinds(model), depth, budget)
        except TooLarge:
            break
        pool = Pool(table, states.verdicts, states.write, NODES, support=1)
        problem = Problem(pool.candidates, fact_costs, NODES, capacities.negatives)
        for cover in good_covers(problem, (size - 1) * NODE, 0, budget)[:1]:
            size, smaller = cover.cost // NODE, pool.cases(cover)
        if smaller is not None and not improve:
            break
        if depth >= size - 1 - overhead:
            covers = cheapest_covers(problem, (size - 1) * NODE, budget)
            if covers is None:
                break
            if covers:
                size, smaller = covers[0].cost // NODE, pool.cases(covers[0])
            return Proof(size, smaller, capacities)
    return Proof(size, smaller)


def one_cd_could_do(examples: Sequence[WordExample], memories: Sequence[Words]) -> bool:
    """Whether a model might be a single CD, whose answers all come from one place."""
    answers = {example.answer[0] for example in examples}
    return (
        len(answers) == 1
        or all(example.answer[0] in example.question for example in examples)
        or any(answers.issubset(memory) for memory in memories)
    )


def _depths(needed: int, budget: Budget) -> Iterator[int]:
    """Ever deeper, for as long as the next depth might fit the budget."""
    for depth in range(min(needed, FIRST_DEPTH), needed + 1):
        before = budget.spent
        yield depth
        if (budget.spent - before) * GROWTH > budget.left:
            return
