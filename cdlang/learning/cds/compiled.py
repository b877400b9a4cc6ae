"""How kernels are compiled, and the bit tricks that they share.

Numba's cache notices an edit only in the file of the function that was called from Python. After
changing a kernel that another file calls, delete the `*.nbi` files under `__pycache__`.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

widen = cast(Callable[[Any], int], np.int64)
"""In a kernel, where every `int` has 64 bits and a variable keeps one type."""


def kernel(function: Function) -> Function:
    """Compiled once, and run without the GIL. It may not allocate, so it counts no references."""
    compiled = helper(function)
    with suppress(RuntimeError):  # if no folder is writable, every process compiles
        cast(Any, compiled).enable_caching()
    return compiled


def helper(function: Function) -> Function:
    """Compiled into the kernels that call it."""
    options: dict[str, Any] = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


@helper
def count_bits(mask: int) -> int:
    count = 0
    while mask:  # LLVM turns this loop into one instruction
        mask &= mask - 1
        count += 1
    return count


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
    weights = np.cumprod(np.full(vectors.shape[1], 0xD1342543DE82EF95, np.uint64))
    return np.sort(np.unique(vectors.astype(np.uint64) @ weights, return_index=True)[1])


def rows_of(mask: int) -> list[int]:
    return [row for row in range(mask.bit_length()) if mask >> row & 1]
