"""Scores of a network on strings whose verdicts are known."""

import math
from collections.abc import Sequence

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.model import Model
from cdlang.validity.scoring import log_chances, log_complete
from cdlang.validity.space import Floats


def auc(valid: Floats, invalid: Floats) -> float:
    """The probability that a valid string outscores an invalid one, with a tie as a half."""
    ordered = np.sort(invalid)
    beaten = np.searchsorted(ordered, valid, "left") + np.searchsorted(ordered, valid, "right")
    return float(beaten.mean() / (2 * len(invalid)))


def mean_prefix_auc(model: Model, valid: Sequence[Coded], invalid: Sequence[Coded]) -> float | None:
    """The paper's score: the AUC of `chance`, averaged over the lengths of prefix."""
    longest = max(map(len, [*valid, *invalid, " "]))
    columns = zip(*(log_chances(model, each, longest).T for each in (valid, invalid)), strict=True)
    present = [(good[~np.isnan(good)], bad[~np.isnan(bad)]) for good, bad in columns]
    scores = [auc(good, bad) for good, bad in present if len(good) and len(bad)]
    return sum(scores) / len(scores) if scores else None


def share_accepted(model: Model, strings: Sequence[Coded]) -> float | None:
    """`complete` never exceeds `viable`, so at 0.5 or more no prefix is dead."""
    if not strings or not model.knows_viable:
        return None
    return float(np.mean(log_complete(model, strings) >= math.log(0.5)))


def share_rejected(model: Model, strings: Sequence[Coded]) -> float | None:
    accepted = share_accepted(model, strings)
    return None if accepted is None else 1 - accepted
