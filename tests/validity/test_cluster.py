import os
import signal

import pytest

from cdlang.support.progress import Monitor
from cdlang.validity.validators import Regex

distributed = pytest.importorskip("distributed")


class Killer(Monitor):
    def __init__(self, pid):
        super().__init__()
        self.pid = pid

    def report(self, progress):
        if self.pid and progress.done > 200:
            os.kill(self.pid, signal.SIGKILL)
            self.pid = None


def test_a_cluster_gives_the_same_network_though_a_worker_is_killed(trained, hasty):
    problem = Regex("[ab]*c[ab]*"), "abc", range(8, 9), 600
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        killer = Killer(next(iter(client.run(os.getpid).values())))
        remote, spell = trained(*problem, monitor=killer, scheduler=cluster.scheduler_address)
    local, _ = trained(*problem)
    assert killer.pid is None
    assert (spell.calls, spell.crashes, spell.timeouts) == (600, 0, 0)
    assert remote.model.lstm.weight_hh_l0.equal(local.model.lstm.weight_hh_l0)
