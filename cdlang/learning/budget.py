"""When a search has to end."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cdlang.learning.result import Ending
from cdlang.support.progress import Monitor, Progress

TICK = 0.1


class Stopped(Exception):
    """Unwinds a search, whose best model so far stands."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(ending)
        self.ending: Ending = ending


class Clock:
    """The two reasons to stop that do not repeat exactly: the user, and a timeout."""

    def __init__(self, monitor: Monitor, timeout: float | None = None) -> None:
        self.monitor = monitor
        self.timeout = timeout
        self._started = time.perf_counter()
        self._progress: Callable[[], Progress] | None = None
        self._next_tick = 0.0

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def discount(self, seconds: float) -> None:
        """Leaves out a wait that is no part of the search, such as a compile."""
        self._started += seconds

    @contextmanager
    def reporting(self, progress: Callable[[], Progress]) -> Iterator[None]:
        """Meanwhile, `check` now and then tells the monitor where the search is."""
        before, self._progress = self._progress, progress
        try:
            yield
        finally:
            self._progress = before

    def check(self) -> None:
        now = time.perf_counter()
        if self._progress and now > self._next_tick:
            self._next_tick = now + TICK
            self.monitor.report(self._progress())
        if self.monitor.stop_requested:
            raise Stopped("interrupted")
        if self.timeout is not None and now - self._started > self.timeout:
            raise Stopped("timeout")


def rising(effort: float) -> list[float]:
    """Efforts up to this one. A search tries all its means at each, so more is never worse."""
    return [*rising(max(1, effort / 4)), effort] if effort > 1 else [effort]


class Budget:
    """Work, counted in pointer steps, so that a search ends at the same place on any machine."""

    def __init__(self, clock: Clock, allowed: float) -> None:
        self.clock = clock
        self.allowed = int(allowed)
        self.spent = 0

    @property
    def left(self) -> int:
        return self.allowed - self.spent

    def affords_round(self, work: float) -> bool:
        """A round is always finished, and about doubles the work, so none starts near the end."""
        return self.spent * 1.3 < work

    def spend(self, work: int) -> None:
        self.spent += work
        self.clock.check()
