"""A network's opinion of many whole strings at once."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from cdlang.validity.alphabet import Coded
from cdlang.validity.lstm import Model, pick
from cdlang.validity.space import Floats, Ints, lengths_of

SYMBOLS_AT_ONCE = 3_000
"""Keeps the work in the processor's cache."""


@torch.inference_mode()
def log_complete(model: Model, strings: Sequence[Coded]) -> Floats:
    """The log of the probability that each string is valid. Only for models with `viable`."""
    result = np.zeros(len(strings), np.float32)
    for rows, symbols, lengths, at in batches(model, strings):
        log_viable = model.log_health(model.read(symbols), at)
        result[rows] = (pick(log_viable, symbols) * (at <= lengths)).sum(0).numpy()
    return result


@torch.inference_mode()
def log_chances(model: Model, strings: Sequence[Coded]) -> Floats:
    """[string, position]: the chance of each prefix, given its string's length. NaN past that."""
    result = np.full((len(strings), model.space.longest + 1), np.nan, np.float32)
    for rows, symbols, lengths, at in batches(model, strings):
        memory = model.read(symbols)
        chances = model.log_chance(memory, at, (lengths - at - 1).clamp(min=0))
        chance = pick(chances, symbols.clamp(max=model.space.end - 1))
        if model.knows_viable:
            chance[1:] += model.discount(pick(model.log_health(memory, at), symbols).cumsum(0))[:-1]
        result[rows, : len(symbols)] = chance.where(at < lengths, torch.nan).T.numpy()
    return result[:, :-1]


def batches(
    model: Model, strings: Sequence[Coded]
) -> Iterator[tuple[Ints, Tensor, Tensor, Tensor]]:
    lengths = lengths_of(strings)
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        rows, order = np.split(order, [max(16, SYMBOLS_AT_ONCE // (lengths[order[0]] + 1))])
        symbols = torch.from_numpy(model.space.pack([strings[row] for row in rows.tolist()]).T)
        at = torch.arange(len(symbols)).unsqueeze(1)
        yield rows, symbols, torch.from_numpy(lengths[rows]), at
