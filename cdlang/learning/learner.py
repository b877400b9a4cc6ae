"""Learning, from a dataset to the report."""

import time

from cdlang.cd.dataset import Dataset
from cdlang.cd.model import Model
from cdlang.learning.budget import Clock
from cdlang.learning.result import Learned
from cdlang.learning.search import Search
from cdlang.learning.settings import Settings
from cdlang.learning.task import Task
from cdlang.support.progress import Monitor


def learn(
    dataset: Dataset, settings: Settings, monitor: Monitor, known: Model | None = None
) -> Learned:
    started = time.perf_counter()
    task = Task(dataset, settings, known)
    search = Search(task, task.examples[:60], Clock(monitor, None))
    ending = search.run()
    search.go_deep()
    return Learned(
        search.best.model,
        settings,
        ending,
        search.limit,
        search.budget.spent,
        0,
        0,
        time.perf_counter() - started,
        None,
        search.best.unexplained,
    )
