"""How kernels are compiled and cached, and the bit tricks that they share.

A kernel's annotations are its signature, so all of them can be loaded before a search starts.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from threading import Thread
from types import CodeType, ModuleType
from typing import Annotated, Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numpy.typing import NDArray

from cdlang.learning.budget import TICK
from cdlang.support.progress import Monitor

Array = NDArray[Any]
Ints = Annotated[Array, np.int32]
Longs = Annotated[Array, np.int64]
IntRows = Annotated[Array, np.int32, 2]
LongRows = Annotated[Array, np.int64, 2]

COMPILING = "compiling the search; this takes some seconds, once, and is then cached"
COMPILING_EVERY_TIME = (
    "compiling the search; this takes some seconds on every run, as no cache folder is writable. "
    "Set NUMBA_CACHE_DIR to one that is"
)
OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True}
"""Kernels may not allocate, so they count no references."""

widen = cast(Callable[[Any], int], np.int64)
"""In a kernel, where every `int` has 64 bits and a variable keeps one type."""

KERNELS: list[Any] = []


def record(*names: str) -> np.dtype[Any]:
    """A record of whole numbers."""
    return np.dtype([(name, np.int64) for name in names])


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiled, cached on disk, and called from Python."""
    KERNELS.append(numba.njit(**OPTIONS)(function))
    return cast(Function, KERNELS[-1])


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiled into the kernels that call it."""
    inlined: dict[str, Any] = OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(**inlined)(function))


def load_kernels(monitor: Monitor) -> None:
    """Waits for the kernels or for a stop."""
    loader, told = _loader(len(KERNELS)), False
    while loader.is_alive() and not monitor.stop_requested:
        if not told and (missed := [each for each in KERNELS if each.stats.cache_misses]):
            is_cached = isinstance(missed[0]._cache, _KernelCache)
            monitor.notify(COMPILING if is_cached else COMPILING_EVERY_TIME)
            told = True
        loader.join(TICK)


@cache
def _loader(count: int) -> Thread:
    """A thread, because a compile cannot be interrupted."""
    loader = Thread(target=_load, args=[KERNELS[:count]], daemon=True)
    loader.start()
    return loader


def _load(kernels: list[Any]) -> None:
    for compiled in kernels:
        if not compiled.signatures:
            with suppress(RuntimeError):  # if no folder is writable, every process compiles
                compiled._cache = _KernelCache(compiled.py_func)
            compiled.compile(_signature(compiled.py_func))


def _signature(function: Callable[..., Any]) -> tuple[Any, ...]:
    def array(dtype: Any, dimensions: int = 1) -> Any:
        return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")

    hints = (each.annotation for each in inspect.signature(function).parameters.values())
    return tuple(numba.int64 if hint is int else array(*hint.__metadata__) for hint in hints)


class _KernelCache(FunctionCache):
    """Numba's own cache misses a changed callee or constant in another file."""

    def __init__(self, function: Callable[..., Any]) -> None:
        digest = hashlib.sha256(repr([OPTIONS, *_ingredients(function, set())]).encode())
        self._stem = f"{Path(function.__code__.co_filename).stem}.{function.__name__}_"
        self._own = self._stem + digest.hexdigest()[:16]
        function.__qualname__ = self._own.partition(".")[2]  # which names the files
        super().__init__(function)  # type: ignore[no-untyped-call]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Without first importing all that numba could compile, which takes 0.15 s."""
        try:
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except OSError, EOFError, UnpicklingError:  # a damaged file only costs a compile
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk only costs the next process a compile
            for file in Path(self.cache_path).glob(
                f"{self._stem}*.py3{sys.version_info.minor}*.nb[ic]"
            ):
                if not file.name.startswith(self._own):
                    file.unlink()
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def _ingredients(value: Any, seen: set[Any]) -> Iterator[object]:
    """All that compiling `value` freezes: code, and the constants and helpers that it names."""
    function = value.py_func if isinstance(value, Dispatcher) else value
    if not inspect.isfunction(function):
        yield value
    elif function not in seen:
        seen.add(function)
        names = function.__code__.co_names
        yield from _code(function.__code__)
        for named in (function.__globals__[x] for x in names if x in function.__globals__):
            inside = vars(named) if isinstance(named, ModuleType) else None
            if inside is None:
                yield from _ingredients(named, seen)
            elif named is not np:
                yield from (x for n in names if n in inside for x in _ingredients(inside[n], seen))


def _code(code: CodeType) -> Iterator[object]:
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        yield from _code(constant) if isinstance(constant, CodeType) else [constant]
