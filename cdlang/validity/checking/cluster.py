"""Checking on a Dask cluster, as its client sees it."""

import contextlib
import logging
import queue
import uuid
from collections.abc import Callable, Sequence
from typing import Any

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity.checking.checker import HEARTBEAT, Checker, Pace, Stream

CONNECT_SECONDS = 5
CHUNK_SECONDS = 0.5
QUIET_BEATS = 20
"""Heartbeats without an answer between looks at whether the cluster is still there."""


class Cluster(Checker):
    def __init__(self, pickled: bytes, timeout: float, scheduler: str, monitor: Monitor) -> None:
        try:
            import distributed
        except ImportError as error:
            raise CdlangError(
                "`scheduler` needs Dask", hint="install it with: pip install 'cdlang[dask]'"
            ) from error
        dask: Any = distributed
        self.scheduler, self.monitor = scheduler, monitor
        self.cleanup = contextlib.ExitStack()
        self._silence_dask()
        try:
            self.client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            self.cleanup.close()
            raise CdlangError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
        self.run = uuid.uuid4().hex
        self.job = self.run, pickled, timeout
        self.pace = Pace(CHUNK_SECONDS)
        self.waiting = False

    def stream(self, texts: Sequence[str]) -> Stream:
        try:
            yield from self._stream(texts)
        except CdlangError:
            raise
        except Exception as error:  # Dask's own errors share no base class
            if self.client.status != "running" or isinstance(error, OSError):
                raise self._lost() from error
            raise CdlangError(f"the Dask cluster failed: {error!r}") from error

    def close(self) -> None:
        with self.cleanup, contextlib.suppress(Exception):  # one that has gone needs no tidying
            self.cleanup.callback(self.client.close)
            if self.client.status == "running":
                self.client.run(_on_worker("release"), self.run, on_error="ignore")

    def _stream(self, texts: Sequence[str]) -> Stream:
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        busy: dict[Any, int] = {}
        given = quiet = 0
        threads = self._threads() if texts else 1
        share = -(-len(texts) // threads)
        while given < len(texts) or busy:
            while given < len(texts) and len(busy) < 2 * threads:
                chunk = list(texts[given : given + min(self.pace.size, share)])
                future = self.client.submit(_on_worker("check"), *self.job, chunk, pure=False)
                future.add_done_callback(finished.put)
                busy[future] = given
                given += len(chunk)
            try:
                future = finished.get(timeout=HEARTBEAT)
            except queue.Empty:
                quiet += 1
                threads = threads if quiet % QUIET_BEATS else self._threads()
                yield 0, []
                continue
            if future.cancelled():
                raise self._lost()
            if isinstance(result := future.result(), CdlangError):
                raise result
            answers, seconds = result
            self.pace.record(len(answers), seconds)
            yield busy.pop(future), answers

    def _threads(self) -> int:
        if self.client.status != "running":
            raise self._lost()
        threads = sum(self.client.nthreads().values())
        if not threads and not self.waiting:
            self.monitor.notify(f"there is no Dask worker at {self.scheduler}; waiting for one")
        self.waiting = not threads
        return max(1, threads)

    def _lost(self) -> CdlangError:
        return CdlangError(
            f"the Dask scheduler at {self.scheduler} was lost",
            hint="what was learned is kept; with a `checkpoint`, the same statement goes on",
        )

    def _silence_dask(self) -> None:
        """It logs tracebacks about a lost scheduler, which is reported as one error instead."""
        logger = logging.getLogger("distributed")
        for each in (logger, logging.getLogger("distributed.client")):
            self.cleanup.callback(each.setLevel, each.level)
            each.setLevel(logging.CRITICAL + 1)


def _on_worker(name: str) -> Callable[..., Any]:
    """A nested function travels by value, so the scheduler can unpickle it without cdlang."""

    def cdlang_check(*arguments: Any) -> Any:
        from cdlang.validity.checking import cluster_worker

        return getattr(cluster_worker, name)(*arguments)

    return cdlang_check
