import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from cdlang.support.progress import Monitor
from cdlang.validity.checking.start import start_checker
from cdlang.validity.validators import Regex
from tests.validity.test_checking import eventually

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
    assert (
        remote.model.weights["lstm.weight_hh_l0"] == local.model.weights["lstm.weight_hh_l0"]
    ).all()


@pytest.fixture
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    options |= {"n_workers": 1, "threads_per_worker": 1, "processes": False}
    with distributed.LocalCluster(**options) as cluster:
        yield cluster


def test_losing_the_last_worker_is_said_and_waited_out(cluster):
    class Operator(Monitor):
        def notify(self, message):
            said.append(message)
            cluster.scale(1)

    said = []
    with start_checker(Regex("a"), Operator(), cluster.scheduler_address) as checker:
        assert checker.check(["a"])[0].verdict == 1
        cluster.scale(0)
        eventually(lambda: not cluster.scheduler.workers)
        assert checker.check(["b"])[0].verdict == 0
    assert len(said) == 1
    assert "no Dask worker" in said[0]


def test_a_killed_client_leaves_no_checker_running(cluster, tmp_path):
    script = (
        "from cdlang.support.progress import Monitor;"
        "from cdlang.validity.validators import Command;"
        "from cdlang.validity.checking.start import start_checker;"
        f"hang = Command(('sh', '-c', 'echo $$ > {tmp_path}/pid; sleep 600'), timeout=600);"
        f"start_checker(hang, Monitor(), '{cluster.scheduler_address}').check([''])"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as client:
        eventually(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        client.kill()
    eventually(lambda: not psutil.pid_exists(int((tmp_path / "pid").read_text())))


SCHEDULER = """
import asyncio, sys, distributed
sys.modules["cdlang"] = None  # as if it were not installed
async def main():
    loopback = {"host": "127.0.0.1", "port": 0, "dashboard_address": "127.0.0.1:0"}
    scheduler = await distributed.Scheduler(**loopback)
    print(scheduler.address, flush=True)
    await scheduler.finished()
asyncio.run(main())
"""
CLIENT = """
import os, sys
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity.checking.start import start_checker
from cdlang.validity.validators import Regex
try:
    with start_checker(Regex("a"), Monitor(), sys.argv[1]) as checker:
        print(checker.check(["a"])[0].verdict)
        os.kill(int(sys.argv[2]), 9)
        while True:
            checker.check(["a"] * 99)
except CdlangError as error:
    print(error.message)
"""


def test_the_scheduler_needs_no_cdlang_and_losing_it_is_one_error():
    quietly = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with ExitStack() as stack:

        def started(*arguments):
            process = stack.enter_context(subprocess.Popen([sys.executable, *arguments], **quietly))
            stack.callback(process.kill)
            return process

        scheduler = started("-c", SCHEDULER)
        address = scheduler.stdout.readline().strip()
        worker = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        started("-m", "distributed.cli.dask_worker", address, *worker)
        client = [sys.executable, "-c", CLIENT, address, str(scheduler.pid)]
        ran = subprocess.run(client, capture_output=True, text=True, timeout=90)
    assert (ran.stdout, ran.stderr) == (f"1\nthe Dask scheduler at {address} was lost\n", "")
