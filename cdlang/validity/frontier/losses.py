"""What each output is trained toward. Tensors are [position, string] or [..., symbol]."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, huber_loss, logsigmoid

from cdlang.validity.frontier.appraisal import LATE_PRIORITY, dead_ends, within_lengths
from cdlang.validity.frontier.model import FrontierModel, Outlook
from cdlang.validity.model import Memory
from cdlang.validity.student import pick

LENIENCY = 4.0
"""How much worse it is to reject a valid string than to accept an invalid one."""
LATE = 0.3
"""How readily a late symbol is blamed, beside the first that could be."""
DEAD_END_WEIGHT = 0.5
CULPRIT_SHARE, CULPRIT_WEIGHT = 0.7, 0.5
HABIT_WEIGHT = 0.2
"""Predicting the next symbol also teaches the LSTM to remember what is open."""
REACH_WEIGHT = 0.2
PLENTY_WEIGHT = 0.05
SLOPE_RATE = 0.1


class Batch(NamedTuple):
    symbols: Tensor
    memory: Memory
    lengths: Tensor
    valid: Tensor
    proven: Tensor
    """How many leading symbols each string shares with a valid one; they cannot be to blame."""
    strides: Tensor
    """Besides its own end, each string is imagined to end at every so many symbols."""


def total_loss(model: FrontierModel, batch: Batch, outlooks: int) -> tuple[Tensor, Tensor]:
    """The loss to descend, and for each string how wrong the network was about it.

    Only the first `outlooks` strings train the outlook.
    """
    symbols, memory, lengths, valid, proven, strides = batch
    at = memory.at
    logits = model.viable_logits(memory)
    taken = pick(logits, symbols)
    suspect = (at <= lengths) & (valid | (at >= proven))
    survives, dies = logsigmoid(taken) * suspect, logsigmoid(-taken)
    log_alive = survives.cumsum(0)

    # A string is valid when every step is viable, so blame settles on the step that killed it.
    # Of two steps that would both explain its death, the earlier is preferred.
    promptness = (LATE + (1 - LATE) * 0.75 ** (at - proven).clamp(min=0)).log()
    log_deaths = (log_alive - survives + dies + promptness).where(suspect, -1e4)
    log_invalid = log_deaths.logsumexp(0)
    loss = -torch.where(valid, LENIENCY * log_alive[-1], log_invalid).sum()

    with torch.no_grad():
        viable = within_lengths(model, logits.sigmoid())
        alive_after = torch.where(valid, 1.0, log_alive.exp())
        stuck = dead_ends(viable.amax(-1), alive_after) * (suspect & ~valid & (at < lengths))[:-1]
        log_belief = log_alive[-1].clamp(max=-1e-7)
        errors = -torch.where(valid, log_belief, (-log_belief.expm1()).log())
        errors += LATE_PRIORITY * stuck.amax(0)
        # Later steps of a dead string die too, which would leave the culprit merely doubtful.
        culprit = ~valid & ((log_deaths - log_invalid).exp() > CULPRIT_SHARE) & (taken < -0.5)
    loss = loss - DEAD_END_WEIGHT * (stuck * dies[:-1]).sum()
    loss = loss - CULPRIT_WEIGHT * (culprit * dies).sum()

    if not outlooks:
        return loss / len(errors), errors
    few = slice(outlooks)
    symbols = symbols[:, few].clamp(max=model.space.end - 1)
    lengths, valid, strides = lengths[few], valid[few], strides[few]
    viable, alive_after = viable[:, few], alive_after[:, few]
    # Each string is looked at for its own length and, in a range, for nearer ends as well.
    left = [(lengths - at - 1).clamp(min=0)]
    if len(model.space.lengths) > 1:
        left.append((lengths - at + strides // 2) % strides)
    lefts = torch.stack(left)
    outlook = model.outlook(Memory(memory.hidden[:, few], at, None), lefts)
    habit = pick(outlook.habit[0].log_softmax(-1), symbols)
    loss = loss - HABIT_WEIGHT * (habit * (valid & (at < lengths))).sum()

    goals = at + 1 + lefts
    allowed = (goals >= model.space.shortest) & (goals <= model.space.longest)
    weight = allowed * (at < lengths) * alive_after
    sure = valid & (goals == lengths)
    loss = loss + _outlook_loss(model, outlook, symbols, lefts, viable, weight, sure)
    return loss / len(errors), errors


def _outlook_loss(
    model: FrontierModel,
    outlook: Outlook,
    symbols: Tensor,
    lefts: Tensor,
    viable: Tensor,
    weight: Tensor,
    sure: Tensor,
) -> Tensor:
    """Each step's outlook is trained toward the next step's, so it is right on any data."""
    slope = model.weights["slope"]
    left, weight, taken = (
        lefts[:, :-1].clamp(max=model.horizon),
        weight[:, :-1],
        symbols[:-1].expand(len(lefts), -1, -1),
    )
    with torch.no_grad():
        onward = (viable[1:, :, :-1] * outlook.reach[:, 1:].contiguous().sigmoid()).clamp(min=1e-8)
        best = onward.amax(-1)
        reach = torch.where(left == 0, viable[1:, :, -1], best)
        # Rounded toward a verdict, or slight doubts would compound over a long string.
        reach = torch.where(sure[:, :-1], 1.0, (1.2 * reach - 0.1).clamp(0, 1))
        shares = model.discount((onward / best.unsqueeze(-1)).log()) + outlook.plenty[:, 1:]
        mean = shares.logsumexp(-1) - math.log(model.space.end)
        plenty = torch.where(left == 0, 0.0, mean - slope[left])
    reach_loss = binary_cross_entropy_with_logits(
        pick(outlook.reach[:, :-1], taken), reach, weight, reduction="sum"
    )
    guess = pick(outlook.plenty[:, :-1], taken)
    weight = weight * reach
    _fit_slope(slope, left, plenty - guess.detach(), weight * (left > 0))
    plenty_loss = (huber_loss(guess, plenty, reduction="none") * weight).sum()
    return REACH_WEIGHT * reach_loss + PLENTY_WEIGHT * plenty_loss


def _fit_slope(slope: Tensor, left: Tensor, misfit: Tensor, weight: Tensor) -> None:
    left = left.flatten()
    total = torch.zeros_like(slope).index_add_(0, left, (misfit * weight).flatten())
    count = torch.ones_like(slope).index_add_(0, left, weight.flatten())
    slope += SLOPE_RATE * total / count
