"""What the network makes of proposed strings, before the validator is asked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.model import Array, log_sigmoid, pick
from cdlang.validity.scoring import read_in_batches
from cdlang.validity.space import Bools, Floats, Ints

LATE_PRIORITY = 0.5
"""What a death that is seen too late adds to a string's error, and so to its share of study."""
CURIOSITY = 0.03
"""Interest in a string that the network is sure of: it may be sure and wrong."""
OPTIMISM = 0.3
"""The power of belief in interest. Below a half, strings that seem invalid are favoured."""


class Appraisal(NamedTuple):
    """Each array has an entry for each string."""

    log_belief: Floats
    """That it is valid."""
    lateness: Floats
    """How surely the network lets it pass into a dead end."""
    weakest: Ints
    """The place of its least viable step."""

    @classmethod
    def blank(cls, count: int) -> Appraisal:
        """Until a valid string is known, the network has no opinion worth computing."""
        return cls(np.full(count, -2.0), np.zeros(count), np.zeros(count, np.int64))

    def select(self, rows: Ints) -> Appraisal:
        return Appraisal(self.log_belief[rows], self.lateness[rows], self.weakest[rows])

    def interest(self) -> Floats:
        belief = np.exp(self.log_belief)
        doubt = belief**OPTIMISM * np.sqrt(1 - belief)
        interest: Floats = CURIOSITY * (1 + belief) + doubt + self.lateness / 2
        return interest

    def errors(self, valid: Bools) -> Floats:
        """Minus the log of the belief in the true verdict."""
        log_disbelief = np.log(-np.expm1(np.minimum(self.log_belief, -1e-7)))
        return -np.where(valid, self.log_belief, log_disbelief)


def appraise(model: FrontierModel, strings: Sequence[Coded]) -> Appraisal:
    seen = Appraisal.blank(len(strings))
    for rows, lengths, symbols, memory in read_in_batches(model, strings):
        logits = model.viable_logits(memory)
        survives = log_sigmoid(pick(logits, symbols)) * (memory.at <= lengths)
        log_alive = survives.cumsum(0)
        best = np.exp(log_sigmoid(within_lengths(model, logits, -np.inf).max(-1)))
        stuck = dead_ends(best, np.exp(log_alive)) * (memory.at < lengths)[:-1]
        seen.log_belief[rows] = log_alive[-1]
        seen.lateness[rows] = LATE_PRIORITY * stuck.max(0)
        seen.weakest[rows] = survives.argmin(0)
    return seen


def within_lengths(model: FrontierModel, outputs: Array, never: float = 0.0) -> Array:
    """Rules out, in place, the ends that are too early and the symbols that are too late."""
    outputs[: model.space.shortest, :, -1] = never
    outputs[model.space.longest :, :, :-1] = never
    return outputs


def dead_ends(best: Array, alive_after: Array) -> Array:
    """A symbol after which even the `best` step is not viable is dead, though it was let pass."""
    return (1 - 4 * best[1:]).clip(min=0) * alive_after[:-1] ** 0.5
