"""A network's opinion of many whole strings at once."""

from collections.abc import Iterator, Sequence

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.model import Memory, Model, pick
from cdlang.validity.space import Floats, Ints, lengths_of

SYMBOLS_AT_ONCE = 4_000
"""Keeps the work in the processor's cache."""
FEWEST_AT_ONCE = 16


def log_complete(model: Model, strings: Sequence[Coded], drawn: bool = False) -> Floats:
    """The log of the probability that each string is valid. Only for models with `viable`."""
    result = np.zeros(len(strings), np.float32)
    log_steps = model.log_trust if drawn else model.log_taken
    for rows, lengths, symbols, memory in read_in_batches(model, strings):
        result[rows] = (log_steps(memory, symbols) * (memory.at <= lengths)).sum(0)
    return result


def log_chances(model: Model, strings: Sequence[Coded], positions: int) -> Floats:
    """[string, position]: the chance of each prefix, given its string's length. NaN past that."""
    result = np.full((len(strings), positions + 1), np.nan, np.float32)
    for rows, lengths, symbols, memory in read_in_batches(model, strings):
        chances = model.log_chance(memory, (lengths - memory.at - 1).clip(min=0))
        chance = pick(chances, symbols.clip(max=model.space.end - 1))
        if model.knows_viable:
            chance[1:] += model.discount(model.log_taken(memory, symbols).cumsum(0))[:-1]
        result[rows, : len(symbols)] = np.where(memory.at < lengths, chance, np.nan).T
    return result[:, :-1]


def read_in_batches(
    model: Model, strings: Sequence[Coded]
) -> Iterator[tuple[Ints, Ints, Ints, Memory]]:
    """Strings of like length together: their rows, their lengths, and what `read` gives."""
    lengths = lengths_of(strings)
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        count = max(FEWEST_AT_ONCE, SYMBOLS_AT_ONCE // (lengths[order[0]] + 1))
        rows, order = np.split(order, [count])
        yield rows, lengths[rows], *model.read([strings[row] for row in rows.tolist()])
