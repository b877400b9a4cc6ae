"""The search for a template: parts that, one after the other, spell the answer of every row.

A state is how far each row's answer is spelled. It is a best-first search, led by what is left.
"""

import heapq
import math
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from cdlang.learning.compiled import Array, distinct_rows, masks_of
from cdlang.learning.composing_kernel import LENIENT, LOST, PER_ROW_LOST, follow
from cdlang.learning.parts import Options, Parts
from cdlang.learning.templates import Part, Template

BRANCHING, EXPANSIONS = 10, 80
AFTERTHOUGHTS = 15
"""How many more states are tried once there is a template."""

Noise = Callable[[Array], Array]
"""Adds to the costs of parts, so that another attempt finds another template."""


class _Draft(NamedTuple):
    parts: tuple[Part, ...]
    cost: int
    score: int
    """The cost, with any noise."""
    offsets: Array

    def extended(self, options: Options, index: int, scores: Array, after: Array) -> "_Draft":
        cost = self.cost + int(options.costs[index])
        parts = (*self.parts, options.part(index))
        return _Draft(parts, cost, int(scores[index]), after[index].copy())


def compose(
    parts: Parts, wanted: int, may_lose: bool, noise: Noise | None = None
) -> Template | None:
    """The cheapest template found for the `wanted` rows or, if it may lose some, for most."""
    counted, lengths = (wanted >> np.arange(parts.rows) & 1).astype(bool), parts.lengths
    least = min(2, wanted.bit_count()) if may_lose else wanted.bit_count()
    best = _Draft((), 0, 0, np.zeros(parts.rows, np.int64))
    unwritten = np.count_nonzero(lengths[counted])
    best_score = PER_ROW_LOST * unwritten if counted.sum() - unwritten >= least else math.inf
    order = count()
    queue = [(0.0, next(order), best)]
    seen: set[bytes] = set()
    expansions = EXPANSIONS
    while queue and len(seen) < expansions:
        *_, draft = heapq.heappop(queue)
        offsets = draft.offsets
        alive = counted & (offsets != LOST)
        if (offsets >= lengths)[alive].all():
            expansions = min(expansions, len(seen) + AFTERTHOUGHTS)
            continue
        if (
            offsets.tobytes() in seen
            or draft.score + PER_ROW_LOST * (counted & ~alive).sum() >= best_score
        ):
            continue
        parts.clock.check()
        seen.add(offsets.tobytes())
        for options in parts.options(offsets, counted):
            scores = draft.score + options.costs + (noise(options.costs) if noise else 0)
            after, to_pay = _follow(options, offsets, lengths, counted, least)
            promise, final = scores + to_pay
            if final.min(initial=math.inf) < best_score:
                best, best_score = (
                    draft.extended(options, int(final.argmin()), scores, after),
                    final.min(),
                )
            for index in _most_promising(promise, after):
                child = draft.extended(options, index, scores, after)
                heapq.heappush(queue, (float(promise[index]), next(order), child))
    if best_score == math.inf:
        return None
    early, right = bool((best.offsets > lengths).any()), int(masks_of(best.offsets >= lengths))
    return Template(best.parts, early, best.cost + LENIENT * early, right)


def _follow(
    options: Options, before: Array, lengths: Array, counted: Array, least: int
) -> tuple[Array, Array]:
    counts = np.ascontiguousarray(options.counts, np.int64)
    fits, gives_up = np.ascontiguousarray(options.fits), np.ascontiguousarray(options.gives_up)
    after, to_pay = np.empty_like(counts), np.empty((2, len(counts)))
    follow(before, lengths, counted, least, counts, fits, gives_up, after, to_pay)
    return after, to_pay


def _most_promising(promise: Array, after: Array) -> list[int]:
    """A few options that lead to different states."""
    usable = np.flatnonzero(promise < math.inf)
    if len(usable) > 1:
        usable = usable[np.argsort(promise[usable], kind="stable")[: 20 * BRANCHING]]
        usable = usable[distinct_rows(after[usable])[:BRANCHING]]
    return list(usable.tolist())
