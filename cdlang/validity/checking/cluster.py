"""Checking on a Dask cluster. Each of its threads keeps a guarded worker process of ours."""

import contextlib
import queue
import threading
import time
import uuid
from collections.abc import Sequence
from typing import Any

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity.checking.checker import HEARTBEAT, Checker, Pace, Stream
from cdlang.validity.checking.pool import Pool
from cdlang.validity.validators import Answer

CONNECT_SECONDS = 5
CHUNK_SECONDS = 0.5

_pools: dict[tuple[str, int], Pool] = {}
"""In a Dask worker: for each run and thread."""


class Cluster(Checker):
    def __init__(self, pickled: bytes, timeout: float, scheduler: str, monitor: Monitor) -> None:
        try:
            import distributed
        except ImportError as error:
            raise CdlangError(
                "`scheduler` needs Dask", hint="install it with: pip install 'cdlang[dask]'"
            ) from error
        dask: Any = distributed
        try:
            self.client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CdlangError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
        self.run = uuid.uuid4().hex
        self.checker = pickled, timeout
        self.pace = Pace(CHUNK_SECONDS)
        if not self.client.nthreads():
            monitor.notify(f"waiting for a Dask worker to join {scheduler}")

    def stream(self, texts: Sequence[str]) -> Stream:
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        busy: dict[Any, int] = {}
        given = 0
        try:
            threads = max(1, sum(self.client.nthreads().values()))
            share = -(-len(texts) // threads)
            while given < len(texts) or busy:
                while given < len(texts) and len(busy) < 2 * threads:
                    chunk = list(texts[given : given + min(self.pace.size, share)])
                    future = self.client.submit(_check, self.run, *self.checker, chunk, pure=False)
                    future.add_done_callback(finished.put)
                    busy[future] = given
                    given += len(chunk)
                try:
                    future = finished.get(timeout=HEARTBEAT)
                except queue.Empty:
                    yield 0, []
                    continue
                answers, seconds = future.result()
                self.pace.record(len(answers), seconds)
                yield busy.pop(future), answers
        except CdlangError:
            raise
        except Exception as error:  # Dask's own errors share no base class
            raise CdlangError(f"the Dask cluster failed: {error!r}") from error

    def close(self) -> None:
        with contextlib.suppress(Exception):  # a cluster that has gone needs no tidying
            self.client.run(_release, self.run, on_error="ignore")
        self.client.close()


def _check(
    run: str, pickled: bytes, timeout: float, texts: list[str]
) -> tuple[list[Answer], float]:
    pool = _pools.setdefault((run, threading.get_ident()), Pool(pickled, timeout, size=1))
    began = time.monotonic()
    return pool.check(texts), time.monotonic() - began


def _release(run: str) -> None:
    for key in [key for key in _pools if key[0] == run]:
        _pools.pop(key).close()
