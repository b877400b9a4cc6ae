"""Checking in a Dask worker. Each of its threads keeps a guarded worker process of ours."""

import threading
import time
from typing import Any

import distributed

from cdlang.support.errors import CdlangError
from cdlang.validity.checking.pool import Pool
from cdlang.validity.verdict import Answer

IDLE_SECONDS = 5.0
"""A client that is killed cannot tidy up, so a checker that gets no work for this long ends."""

_idle: dict[tuple[str, int], tuple[Pool, threading.Timer]] = {}
"""For each run and thread. Whoever pops a pool from here owns it."""


def check(
    run: str, pickled: bytes, timeout: float, texts: list[str]
) -> tuple[list[Answer], float] | CdlangError:
    """An error is returned and not raised, since the scheduler would have to unpickle it."""
    dask: Any = distributed
    tasks, task = dask.get_worker().state.tasks, dask.worker.thread_state.key
    key = run, threading.get_ident()
    pool, timer = _idle.pop(key, None) or (Pool(pickled, timeout, size=1), None)
    if timer:
        timer.cancel()

    def abandoned() -> bool:
        return task not in tasks or tasks[task].state == "cancelled"

    began = time.monotonic()
    try:
        return pool.check(texts, abandoned), time.monotonic() - began
    except CdlangError as error:
        return error
    finally:
        timer = threading.Timer(IDLE_SECONDS, _close, [key])
        timer.daemon = True
        _idle[key] = pool, timer
        timer.start()


def release(run: str) -> None:
    for key in [key for key in list(_idle) if key[0] == run]:
        _close(key)


def _close(key: tuple[str, int]) -> None:
    if held := _idle.pop(key, None):
        held[1].cancel()
        held[0].close()
