"""Settles whether a model has the fewest nodes possible, by trying all that could be smaller."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.cover.candidates import Pool
from cdlang.learning.cds.cover.set_cover import Problem, cheapest_covers, good_covers
from cdlang.learning.cds.proof.states import States, TooLarge
from cdlang.learning.cds.tapes import MAX_ROWS, Tapes
from cdlang.learning.cds.task import Task
from cdlang.learning.costs import NODE, NODES, FactCosts
from cdlang.learning.result import Proof
from cdlang.models.cd.program import FIXED_NODES
from cdlang.models.dataset import WordExample
from cdlang.models.model import Case, Model
from cdlang.models.words import Words

FIRST_DEPTH = 3
GROWTH = 8
"""The least by which one more node multiplies the work."""
SMALLEST_WITH_MEMORY = FIXED_NODES + 4
"""A memory does more than a constant only if a cycle relates it to the question."""
SMALLEST_RECURSION = 2 * FIXED_NODES + 3
"""A CD that assigns, pushes and solves, and a base case."""


@dataclass(frozen=True, slots=True)
class Attempt:
    size: int
    smaller: tuple[Case, ...] | None = None
    """Cases that, with facts for the rows that they miss, make a model of only `size` nodes."""
    proof: Proof | None = None
    """That no model has fewer nodes than `size`."""


def prove(task: Task, model: Model, examples: Sequence[WordExample], budget: Budget) -> Attempt:
    """When nodes are what counts, it looks for smaller models even if a proof is out of reach."""
    capacities, improve = replace(task.capacities, pushes=0, solves=0), task.counts_nodes
    memories = [*task.declared, *(each.question + each.answer for each in examples)]
    if not any(cd.memories for cd in model.cds):
        capacities, memories = replace(capacities, memories=0), []
    if len(memories) > MAX_ROWS - 1:
        return Attempt(model.size)
    tapes = Tapes(task.lexicon, examples, memories)
    kinds = [] if task.counts_nodes else task.kinds_that_part(1)
    overhead = FIXED_NODES * (1 if one_cd_could_do(examples, memories) else 2)
    fact_costs = np.array(FactCosts().each(examples, ()))
    size, smaller = model.size, None
    if not improve and size - 1 - overhead > FIRST_DEPTH + math.log(
        max(1, budget.left / 1e5), GROWTH
    ):
        return Attempt(size)
    for depth in _depths(max(0, size - 1 - overhead), budget):
        depth = min(depth, max(0, size - 1 - overhead))
        try:
            states = States(tapes, capacities, kinds, depth, budget)
        except TooLarge:
            break
        pool = Pool(tapes, states.verdicts, states.write, NODES, support=1)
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
            return Attempt(size, smaller, Proof(capacities, _left_out(task, size, bool(memories))))
    return Attempt(size, smaller)


def _left_out(task: Task, size: int, tried_memories: bool) -> tuple[str, ...]:
    """What was not tried, and could be in a model of fewer than `size` nodes."""
    allowed = task.capacities
    untried = {
        "a memory": allowed.memories and not tried_memories and size > SMALLEST_WITH_MEMORY,
        "recursion": allowed.pushes and allowed.solves and size > SMALLEST_RECURSION,
        "a test with `is`": task.counts_nodes and task.kinds_that_part(1),
    }
    return tuple(what for what, matters in untried.items() if matters)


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
