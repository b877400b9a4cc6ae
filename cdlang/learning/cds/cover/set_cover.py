"""Chooses, among candidate CDs, the cases that cover the examples most cheaply."""

import sys
from dataclasses import dataclass

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.cover import kernel as k
from cdlang.learning.costs import NODE, Costs

BEAM_WIDTH = 6
BEAM_BUCKETS = 40
MOST_COVERS = 1 << 19
"""The partial covers that an exact search may hold."""
SLICE = 1 << 22
"""Work between two looks at the clock."""

Choice = tuple[int, tuple[int, ...]]
"""A positive candidate and its negatives."""


@dataclass(frozen=True, slots=True)
class CDCover:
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
) -> list[CDCover]:
    """Covers that cost at most `bound`, and at most `slack` more than the best found."""
    if bound < 0:
        return []
    grain = max(NODE // 2, bound // (BEAM_BUCKETS * min(2, breadth)))
    return _search(problem, bound, slack, grain, BEAM_WIDTH * breadth, budget, exact=False) or []


def cheapest_covers(problem: Problem, bound: int, budget: Budget) -> list[CDCover] | None:
    """The cheapest covers within `bound`, if there are any. None if that was too much to settle."""
    return _search(problem, bound, 0, NODE, BEAM_WIDTH, budget, exact=True)


def _search(
    problem: Problem, bound: int, slack: int, grain: int, width: int, budget: Budget, exact: bool
) -> list[CDCover] | None:
    candidates, fact_costs, costs = problem.candidates, problem.fact_costs, problem.costs
    # A decision that costs nothing still moves a cover on by a bucket.
    buckets = np.empty(max(0, bound) // grain + 2 * len(fact_costs) + 2, k.BUCKET)
    buckets.view(np.int64).reshape(-1, 4)[:] = k.NONE, k.NONE, 0, sys.maxsize
    buckets[0] = 0, 0, 1, sys.maxsize
    room = min(MOST_COVERS, max(0, budget.left) // k.PLACING) if exact else len(buckets) * width
    covers = np.empty(room + 2, k.COVER)
    covers[0] = 0
    covers["next"][0] = k.NONE
    row = min(
        int(fact_costs.sum()) * 2 // (3 * len(fact_costs)), max(NODE, bound // len(fact_costs))
    )
    weights = costs.negative, costs.lone_case, costs.override, costs.crowding
    limits = bound, slack, grain, exact, problem.negatives
    config = np.array([(*limits, *weights, row, 0, width, 1, 0, k.NONE)], k.CONFIG)
    least = _least_shares(problem) if exact else fact_costs
    paid, status = np.empty(len(buckets), np.int64), k.PAUSED
    while status == k.PAUSED and (budget.left > 0 or not exact):
        work = config["work"] = min(SLICE, budget.left) if exact else SLICE
        status = k.extend_covers(candidates, fact_costs, least, config, covers, buckets, paid)
        budget.spend(work - int(config["work"][0]))
    if status != k.FINISHED:
        return None
    found, index, bound = [], int(buckets["first"][-1]), int(config["bound"][0])
    while index != k.NONE:
        if covers["cost"][index] <= bound:
            found.append(_read(covers, index))
        index = int(covers["next"][index])
    return sorted(found, key=lambda cover: cover.cost)[:BEAM_WIDTH]


def _least_shares(problem: Problem) -> Array:
    """For each row, the least that covering it can add to a cost, in 1024ths."""
    useful = problem.candidates[problem.candidates["right"] != 0]
    shares = (useful["cost"] << 10) // np.bitwise_count(useful["right"])
    covering = useful["right"] >> np.arange(len(problem.fact_costs))[:, None] & 1 == 1
    least = np.where(covering, shares, sys.maxsize).min(axis=1, initial=sys.maxsize)
    capped: Array = np.minimum(least, problem.fact_costs << 10)
    return capped


def _read(covers: Array, index: int) -> CDCover:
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
    return CDCover(cost, tuple(reversed(cases)))
