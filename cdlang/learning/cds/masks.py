"""Sets of rows as the bits of one integer, and hashing."""

import numpy as np

from cdlang.learning.cds.compiled import Array, helper

WEIGHTS = np.cumprod(np.full(64, 0xD1342543DE82EF95, np.uint64))
"""A hash of a vector is its dot product with these."""


@helper
def count_bits(mask: int) -> int:
    count = 0
    while mask:  # LLVM turns this loop into one instruction
        mask &= mask - 1
        count += 1
    return count


@helper
def first_row(mask: int) -> int:
    return count_bits((mask & -mask) - 1)


@helper
def mix(digest: int, value: int) -> int:
    """Folds `value` into a 64-bit hash."""
    digest = (digest ^ value) * 0x5851F42D4C957F2D
    return digest ^ (digest >> 29)


@helper
def find_slot(entries: Array, slots: Array, digest: int) -> int:
    """In an open hash table of indices into `entries`, where `digest` is or would go."""
    slot = digest & (len(slots) - 1)
    while slots[slot] and entries[slots[slot]].digest != digest:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


def masks_of(truths: Array) -> Array:
    """Each row of booleans as the bits of one integer."""
    packed: Array = truths @ (np.int64(1) << np.arange(truths.shape[-1]))
    return packed


def distinct_rows(vectors: Array) -> Array:
    """The index of the first of each kind, in order."""
    weights = WEIGHTS[: vectors.shape[1]]
    firsts: Array = np.unique(vectors.astype(np.uint64) @ weights, return_index=True)[1]
    return np.sort(firsts)


def rows_of(mask: int) -> list[int]:
    return [row for row in range(mask.bit_length()) if mask >> row & 1]
