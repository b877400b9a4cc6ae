"""Chooses, among candidate CDs, the cases that cover the examples most cheaply."""

from dataclasses import dataclass

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.cover import kernel as k
from cdlang.learning.costs import NODE, Costs

BEAM_WIDTH = 6
BEAM_BUCKETS = 40
EXACT_WIDTH = 1 << 14
SLICE = 1 << 22
"""Work between two looks at the clock."""

Choice = tuple[int, tuple[int, ...]]
"""A positive candidate and its negatives."""


@dataclass(frozen=True, slots=True)
class Cover:
    cost: int
    cases: tuple[Choice, ...]
    """The rows that these leave, or get wrong, are facts."""


@dataclass(frozen=True, slots=True)
class Problem:
    candidates: Array
    """Of `CANDIDATE`, cheapest first."""
    fact_costs: Array
    costs: Costs
    negatives: int


def good_covers(
    problem: Problem, bound: int, slack: int, budget: Budget, breadth: int = 1
) -> list[Cover]:
    """Covers that cost at most `bound`, and at most `slack` more than the best found."""
    if bound < 0:
        return []
    grain = max(NODE // 2, bound // (BEAM_BUCKETS * min(2, breadth)))
    return _search(problem, bound, slack, grain, BEAM_WIDTH * breadth, budget, exact=False) or []


def cheapest_covers(problem: Problem, bound: int, budget: Budget) -> list[Cover] | None:
    """The cheapest covers within `bound`, if there are any. None if that was too much to settle."""
    return _search(problem, bound, 0, NODE, EXACT_WIDTH, budget, exact=True)


def _search(
    problem: Problem, bound: int, slack: int, grain: int, width: int, budget: Budget, exact: bool
) -> list[Cover] | None:
    candidates, fact_costs, costs = problem.candidates, problem.fact_costs, problem.costs
    # A decision that costs nothing still moves a cover on by a bucket.
    buckets = max(0, bound) // grain + 2 * len(fact_costs) + 2
    covers = np.empty(buckets * width, k.COVER)
    covers[0] = 0
    sizes = np.zeros(buckets, np.int64)
    sizes[0] = 1
    worst = np.full(buckets, np.iinfo(np.int64).max)
    settings = np.zeros(1, k.RULES)
    settings[0] = (
        *(bound, slack, grain, exact, problem.negatives),
        *(costs.negative, costs.lone_case, costs.override, costs.crowding),
        *(min(int(fact_costs.mean()) * 2 // 3, max(NODE, bound // len(fact_costs))), 0, 0, 0),
    )
    least = _least_shares(problem) if exact else fact_costs
    paid, scratch = np.empty(buckets, np.int64), np.empty(1, k.COVER)
    status = k.PAUSED
    while status == k.PAUSED and (budget.left > 0 or not exact):
        work = settings["work"] = min(SLICE, budget.left) if exact else SLICE
        status = k.extend_covers(
            candidates, fact_costs, least, settings, covers, sizes, worst, paid, scratch
        )
        budget.spend(work - int(settings["work"][0]))
    if status != k.FINISHED:
        return None
    finished = np.arange(sizes[-1]) + (buckets - 1) * width
    finished = finished[covers["cost"][finished] <= settings["bound"][0]]
    finished = finished[np.argsort(covers["cost"][finished], kind="stable")[:BEAM_WIDTH]]
    return [_read(covers, index) for index in finished]


def _least_shares(problem: Problem) -> Array:
    """For each row, the least that covering it can add to a cost, in 1024ths."""
    useful = problem.candidates[problem.candidates["right"] != 0]
    shares = (useful["cost"] << 10) // np.bitwise_count(useful["right"])
    return np.array(
        [
            shares[useful["right"] >> row & 1 == 1].min(initial=fact_cost << 10)
            for row, fact_cost in enumerate(problem.fact_costs)
        ]
    )


def _read(covers: Array, index: int) -> Cover:
    cost = int(covers[index]["cost"])
    cases: list[Choice] = []
    negatives: list[int] = []
    while index:
        cover = covers[index]
        if cover["decision"] == k.NEGATIVE:
            negatives.append(int(cover["cd"]))
        elif cover["decision"] == k.POSITIVE:
            cases.append((int(cover["cd"]), tuple(reversed(negatives))))
            negatives = []
        index = int(cover["parent"])
    return Cover(cost, tuple(reversed(cases)))
