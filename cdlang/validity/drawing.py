"""Drawing strings from a network, a batch at a time."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch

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


@torch.inference_mode()
def reachable_lengths(cursor: Cursor, lengths: Iterable[int]) -> Ints:
    """Of the lengths past the cursor's one prefix, those at which it can best become valid."""
    further = np.array(sorted(n for n in lengths if n > cursor.at), np.int64)
    if not len(further):
        return further
    left = torch.from_numpy(further - cursor.at - 1)
    reach = cursor.model.log_reach(cursor.memory, cursor.at, left).amax(-1).exp().numpy()
    reachable: Ints = further[reach >= reach.max() / 2]
    return reachable


@torch.inference_mode()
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
    todo = lengths[order] - start.at
    goals = torch.from_numpy(todo)
    steps = int(todo.max(initial=0))
    symbols = torch.zeros(steps, len(todo), dtype=torch.int64)
    likelihood = torch.ones(steps, len(todo))
    dice = torch.from_numpy(1 - rng.random((steps, len(todo), 1), dtype=np.float32))
    cursor = start.select(torch.zeros(len(todo), dtype=torch.int64))
    for step in range(steps):
        rows = slice(int((todo > step).sum()))
        cursor = cursor.select(rows)
        if step:
            cursor = cursor.advance(symbols[step - 1, rows])
        left = steps - step - 1 if todo[-1] == steps else goals[rows] - step - 1
        shares = cursor.model.log_preference(
            cursor.memory, cursor.at, left, max(temperature, COLDEST), caution
        ).softmax(-1)
        bounds = shares.cumsum(-1)
        chosen = torch.searchsorted(bounds, dice[step, rows] * bounds[:, -1:])
        if forced is not None:
            wanted = torch.from_numpy(forced[order[rows], step : step + 1])
            chosen = torch.where(wanted == FREE, chosen, wanted)
        symbols[step, rows] = chosen[:, 0]
        likelihood[step, rows] = shares.gather(1, chosen)[:, 0]
    back = np.argsort(order)
    surprisal = -likelihood.log().sum(0).numpy()
    return Draws(unpack(symbols.numpy().T[back], todo[back]), surprisal[back])
