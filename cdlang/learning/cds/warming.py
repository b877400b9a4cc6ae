"""Loads the compiled kernels, or compiles them if this is their first use on this machine."""

import time
from functools import cache
from threading import Event, Thread

from numba.core import event

from cdlang.learning.budget import TICK, Budget, Clock
from cdlang.learning.cds import strategy
from cdlang.learning.cds.bank.kernel import POINTER
from cdlang.learning.cds.proof.states import States
from cdlang.learning.cds.recursion.spans import spans_of, words_of
from cdlang.learning.cds.search import Search
from cdlang.learning.cds.task import Task
from cdlang.learning.settings import Settings
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.support.progress import Monitor

MESSAGE = "compiling the search; this takes some seconds, once, and is then cached"


def warm_up(monitor: Monitor) -> float:
    """Waits for the kernels or for a stop, and returns the seconds that it waited."""
    started = time.perf_counter()
    loader, told = _loader(), False
    while loader.is_alive() and not monitor.stop_requested:
        if loader.compiling.is_set() and not told:
            monitor.notify(MESSAGE)
            told = True
        loader.join(TICK)
    return time.perf_counter() - started


class _Loader(Thread, event.Listener):
    """A thread, because a compile cannot be interrupted."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.compiling = Event()

    def run(self) -> None:
        with event.install_listener("numba:compile", self):
            _use_every_kernel()

    def on_start(self, _: event.Event) -> None:
        self.compiling.set()

    def on_end(self, _: event.Event) -> None:
        pass


@cache
def _loader() -> _Loader:
    loader = _Loader()
    loader.start()
    return loader


def _use_every_kernel() -> None:
    clock = Clock(Monitor())
    task = Task(WordDataset((WordExample(("a", "b"), ("a",)),)), Settings())
    search = Search.of(task, task.examples, clock)
    strategy.run(search)
    spans_of(search.bank, [(search.bank.of_sort(POINTER), 1)], words_of(search.bank, 50), True)
    search.bank.reserve(len(search.bank.items))
    States(search.tapes, task.capacities, (), 1, Budget(clock, 1e6))
