"""Multiplying matrices on one core.

numpy's BLAS would use every core. At our sizes that gains nothing, and it changes the last digits
with the number of cores. Its threads also spin as they wait, so two runs at once would crawl.
"""

import threading
from functools import cache
from typing import Any

from numpy.typing import NDArray
lazy from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

NEVER_SHARED = 2**16
"""BLAS keeps so few multiplications on one core by itself."""

_changing_threads = threading.Lock()


def product(left: NDArray[Any], right: NDArray[Any]) -> Any:
    if left.size * right.shape[-1] <= NEVER_SHARED:
        return left @ right
    with _changing_threads, _blas().limit(limits=1):  # the host program gets its setting back
        return left @ right


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")
