"""A quick test that spares the bank most cycles, since most never find what they look for.

The eight words from each position are packed into one integer, a byte each, so that one comparison
tries eight laps. Words may share a byte, so the test errs only toward running the cycle.
"""

from typing import Any

import numpy as np

from cdlang.learning.cds.compiled import Array, helper

LANES, MASK = 8, 63
EACH = 0x0101010101010101
LOW_BITS, HIGH_BITS = 0x7F * EACH, 0x80 * EACH - 2**64
FIRST_LANE, LAST_LANE = 0xFF, 0x7F << 8 * (LANES - 1)


def windows_of(text: Array) -> Array:
    """For a step to the left and one to the right, the words from each position of `text`."""
    codes = np.where(text > 0, (text & MASK) + 1, 0).astype(np.uint8)
    padded, at = np.pad(codes, LANES), np.arange(len(text))[:, None] + LANES
    lanes = padded[np.stack([at - np.arange(LANES), at + np.arange(LANES)])]
    lanes *= np.logical_and.accumulate(lanes > 0, axis=2)
    return lanes.view("<i8")[:, :, 0].astype(np.int64)


@helper
def may_move(windows: Array, how: Any, left: Array, right: Array, examples: int) -> int:
    """On at most how many examples the cycle makes a lap and then ends."""
    own, others = windows[(how.step + 1) >> 1], windows[(how.partner_step + 1) >> 1]
    if right[0] < 0 or (how.early and not how.exit_on_match):  # a kind, or a start not looked at
        return examples
    lanes = HIGH_BITS & (~FIRST_LANE if how.exit_on_match else FIRST_LANE)
    beyond, count = LAST_LANE * how.exit_on_match, 0
    for row in range(examples):
        ahead, other = own[left[row]], right[row]
        wanted = others[other] if how.partner_step else ((other & MASK) + 1) * EACH
        equal = ~((ahead ^ wanted) + LOW_BITS) & (ahead + LOW_BITS) & lanes
        count += (equal != 0) | (ahead & beyond != 0) & (wanted & beyond != 0)
    return count
