"""What the network makes of proposed strings, before the validator is asked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import logsigmoid

from cdlang.validity.alphabet import Coded
from cdlang.validity.frontier.losses import LATE_PRIORITY, dead_ends, within_lengths
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.lstm import pick
from cdlang.validity.scoring import batches
from cdlang.validity.space import Bools, Floats, Ints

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
    def blank(cls, count: int) -> "Appraisal":
        """Until a valid string is known, the network has no opinion worth computing."""
        return cls(np.full(count, -2.0), np.zeros(count), np.zeros(count, np.int64))

    def select(self, rows: Ints) -> "Appraisal":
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


@torch.inference_mode()
def appraise(model: FrontierModel, strings: Sequence[Coded]) -> Appraisal:
    seen = Appraisal.blank(len(strings))
    for rows, symbols, lengths, at in batches(model, strings):
        logits = model.viable_logits(model.read(symbols), at)
        survives = logsigmoid(pick(logits, symbols)) * (at <= lengths)
        log_alive = survives.cumsum(0)
        stuck = dead_ends(within_lengths(model, logits), log_alive.exp()) * (at < lengths)[:-1]
        seen.log_belief[rows] = log_alive[-1].numpy()
        seen.lateness[rows] = LATE_PRIORITY * stuck.amax(0).numpy()
        seen.weakest[rows] = survives.numpy().argmin(0)
    return seen
