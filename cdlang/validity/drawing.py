"""Drawing strings from a network symbol by symbol, a batch at a time."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cdlang.support.matrices import product
from cdlang.validity.alphabet import Coded
from cdlang.validity.cursor import Cursor
from cdlang.validity.space import Floats, Ints, unpack

CAUTION = 50.0
"""Weights are multiplied by viability to this power, so that doubtful symbols are seldom drawn."""
COLDEST = 1e-3
FREE = -1


class Draws(NamedTuple):
    strings: list[Coded]
    """Without the prefix that the cursor had already read."""
    surprisal: Floats
    """Minus the log of the probability of drawing each; their mean estimates the entropy."""


def reachable_lengths(cursor: Cursor, lengths: Iterable[int]) -> Ints:
    """Of the lengths past the cursor's one prefix, those at which it can best become valid."""
    at = int(cursor.at[0])
    further = np.array(sorted(n for n in lengths if n > at), np.int64)
    if not len(further):
        return further
    reach = np.exp(cursor.model.log_reach(cursor.memory, further - at - 1).max(-1))
    reachable: Ints = further[reach >= reach.max() / 2]
    return reachable


def draw(
    start: Cursor,
    lengths: Ints,
    rng: np.random.Generator,
    *,
    temperature: float = 1.0,
    caution: float = CAUTION,
    forced: Ints | None = None,
) -> Draws:
    """Boltzmann sampling: continues the cursor's one prefix to each of the total `lengths`.

    `forced` has a row for each string, of symbols that it must take, or FREE.
    """
    order = np.argsort(-lengths, kind="stable")  # longest first, so finished rows drop off the end
    todo = lengths[order] - start.at[0]
    symbols = np.zeros((int(todo.max(initial=0)), len(todo)), np.int64)
    surprisal = np.zeros(len(todo))
    cursor = start.select(np.zeros(len(todo), np.int64))
    running_total = np.tri(start.model.space.end, dtype=np.float32)  # faster than `cumsum`
    for step in range(len(symbols)):
        count = int((todo > step).sum())
        cursor = cursor.select(slice(count))
        if step:
            cursor = cursor.advance(symbols[step - 1, :count])
        left = todo[:count] - step - 1
        liking = cursor.model.log_preference(
            cursor.memory, left, max(temperature, COLDEST), caution
        )
        # With a row for each symbol, the sums run along the long side, which is much the faster.
        liking = np.ascontiguousarray(liking.T)
        shares = np.exp((liking - liking.max(0)).clip(min=-80))
        bounds = product(running_total, shares)
        chosen = (bounds < (1 - rng.random(count, np.float32)) * bounds[-1]).sum(0)
        chosen = chosen.clip(max=len(bounds) - 1)
        if forced is not None:
            wanted = forced[order[:count], step]
            chosen = np.where(wanted == FREE, chosen, wanted)
        symbols[step, :count] = chosen
        surprisal[:count] -= np.log(shares[chosen, np.arange(count)] / bounds[-1])
    back = np.argsort(order)
    return Draws(unpack(symbols.T[back], todo[back]), surprisal[back])
