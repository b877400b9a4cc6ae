"""The compiled half of the search for a template: where parts lead, and how promising that is.

A state holds, for each row, how many words of its answer are spelled. One past the answer's length
is an early end.
"""

import math

from cdlang.learning.compiled import Array, kernel

LOST = -1
LENIENT = 16
"""The cost of letting an answer end where a part is undefined."""
PER_WORD_LEFT, PER_ROW_LOST = 9, 45
GO_ON, STOP = range(2)


@kernel
def match(
    text: Array, positions: Array, step: int, answers: Array, offsets: Array, out: Array
) -> None:
    """For how many words each pointer, moving by `step`, follows the rest of each answer."""
    for pointer in range(len(positions)):
        for row in range(len(offsets)):
            at, length = positions[pointer, row], 0
            while (
                offsets[row] >= 0
                and text[at + step * length] == answers[row, offsets[row] + length]
            ):
                length += 1
            out[pointer, row] = length


@kernel
def follow(
    before: Array,
    lengths: Array,
    counted: Array,
    least: int,
    counts: Array,
    fits: Array,
    gives_up: Array,
    after: Array,
    to_pay: Array,
) -> None:
    """For each part, the next state, and what is still to pay to go on from it or to stop there.

    The first is a guess, and either is infinite where it is hopeless.
    On each row a part writes `counts` words, which fit the answer or not, and may then give up.
    """
    for part in range(len(counts)):
        alive = done = lost = left = advanced = unfinished = early = 0
        for row in range(len(before)):
            at, length = before[row], lengths[row]
            if at != LOST and at <= length:
                at += counts[part, row]
                if not fits[part, row] or (gives_up[part, row] and at != length):
                    at = LOST
                else:
                    at += gives_up[part, row]
            after[part, row] = at
            early |= at > length
            if counted[row]:
                unfinished += LOST < before[row] < length
                lost += at == LOST
                if at != LOST:
                    alive += 1
                    done += at >= length
                    left += max(0, length - at)
                    advanced += min(at, length) > before[row]
        to_pay[GO_ON, part] = to_pay[STOP, part] = math.inf
        if alive >= max(1, least) and advanced > (unfinished > 2):
            sure = PER_ROW_LOST * lost + LENIENT * early
            to_pay[GO_ON, part] = sure + PER_WORD_LEFT * left / alive
            if done >= least:
                to_pay[STOP, part] = sure + PER_ROW_LOST * (alive - done)
