"""Verdicts that no longer hold are not believed, and the last good network is kept."""

import importlib
import multiprocessing
import sys

import pytest

import cdlang
from cdlang.api.networks import CheckerWarning, Network
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity import checkpoint, training
from cdlang.validity.functions import Parses, Predicate
from cdlang.validity.ledger import keys_of
from cdlang.validity.settings import TrainSettings
from cdlang.validity.storage import load_network
from cdlang.validity.validators import Command

SCRIPT = """
alphabet a = "abc"; validator v = parses "c.py:check"
train net on v over a with length = 7, budget = 600, checkpoint = "net.safetensors"
"""
PROBLEM = "abc", range(7, 8)

pytestmark = pytest.mark.usefixtures("hasty")


@pytest.fixture
def checker(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda body: (tmp_path / "c.py").write_text(f"def check(text):\n    {body}\n")


@pytest.mark.parametrize("typo", ["assert txet", "assert text, 'a' in text", "assert ("])
def test_a_rerun_with_a_typo_leaves_the_checkpoint_alone(typo, checker, tmp_path):
    checker("assert text.count('a') == 2")
    cdlang.run(SCRIPT)
    good = (tmp_path / "net.safetensors").read_bytes()
    checker(typo)
    if "," in typo:
        assert "accepted every string" in cdlang.run(SCRIPT).results[0]["warning"]
    else:
        with pytest.raises(CdlangError, match=r"txet|SyntaxError"):
            cdlang.run(SCRIPT)
    assert (tmp_path / "net.safetensors").read_bytes() == good
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.py", "net.safetensors"]


def test_a_rerun_that_is_stopped_goes_on_from_a_side_file(checker, trained, stop_after, tmp_path):
    checker("assert text.count('a') == 2")
    path = tmp_path / "net.safetensors"
    cdlang.run(SCRIPT)
    good = path.read_bytes()
    trained(Parses("c.py:check"), *PROBLEM, 600, monitor=stop_after(300), checkpoint=path)
    assert path.read_bytes() == good
    [resumed] = cdlang.run(SCRIPT).results
    assert (resumed["calls"] <= 300, resumed["total_calls"]) == (True, 600)
    assert not checkpoint.side_file(path).exists()


def test_a_checkpoint_is_not_resumed_with_an_edited_checker(checker, trained, stop_after, tmp_path):
    checker("assert text.count('a') == 2")
    path = tmp_path / "net.safetensors"
    trained(Parses("c.py:check"), *PROBLEM, 600, monitor=stop_after(300), checkpoint=path)
    before = path.read_bytes()
    checker("assert text.count('a') == 2 and text[0] != 'c'")
    with pytest.raises(CdlangError, match=r'since this network was trained: "c.*was valid'):
        cdlang.run(SCRIPT)
    assert path.read_bytes() == before


@pytest.mark.parametrize("emptied", [False, True])
def test_a_checker_that_stops_working_ends_the_run(emptied, trained, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "SHORTEST_PAUSE", 0)
    monkeypatch.setattr(checkpoint, "PAUSE_FOR_EACH_SECOND", 0)
    script, path = tmp_path / "c.sh", tmp_path / "net.safetensors"
    script.write_text('read -r text < "$1"; case $text in a*) exit 0;; esac; exit 1')

    class Saboteur(Monitor):
        def report(self, progress):
            self.network = progress.snapshot.network
            if path.exists():
                script.write_text("") if emptied else script.unlink(missing_ok=True)

    monitor, command = Saboteur(), Command(("sh", "c.sh", "{}"), tmp_path)
    # A worker that starts after the deletion notices it first.
    with pytest.raises(CdlangError, match=r"verdicts changed during this run|cannot find .*c\.sh"):
        trained(command, *PROBLEM, 2_000, monitor=monitor, checkpoint=path)
    for network in (monitor.network, load_network(path)):
        strings = list(network.space.everything())
        verdicts = network.ledger.find(keys_of(strings)).tolist()
        assert 1 in verdicts
        assert all(v in (-1, s[0] == "\0") for s, v in zip(strings, verdicts, strict=True))


def test_more_training_asks_again_first(checker, trained):
    checker("assert text.count('a') == 2")
    network, _ = trained(Parses("c.py:check"), *PROBLEM, 300)
    checker("assert text.count('b') == 2")
    with pytest.raises(CdlangError, match="verdicts changed"):
        training.train(network, TrainSettings(300))


def test_sampling_that_finds_nothing_says_if_the_checker_is_the_cause(checker, trained):
    checker("assert text.count('a') == 2")
    network, _ = trained(Parses("c.py:check"), *PROBLEM, 300)
    checker("assert txet")
    with pytest.raises(CdlangError, match=r"verdicts changed.*NameError"):
        Network(network).sample(5)


def test_a_worker_does_not_confirm_what_the_callers_function_rejects(tmp_path, monkeypatch):
    (tmp_path / "tunable.py").write_text("MOST = 3\ndef check(t): return t.count('a') <= MOST")
    monkeypatch.syspath_prepend(tmp_path)
    tunable = importlib.import_module("tunable")
    monkeypatch.setitem(sys.modules, "tunable", tunable)
    network = cdlang.train(tunable.check, "abc", length=7, budget=300)
    tunable.MOST = 1
    with pytest.raises(CdlangError, match=r"your function rejects .* worker"):
        network.sample(50)
    with pytest.raises(CdlangError, match=r"your function rejects .* worker"):
        cdlang.train(tunable.check, "abc", length=7, budget=900)
    network = cdlang.train(tunable.check, "abc", length=7, budget=300, in_process=True)
    assert all(map(tunable.check, network.sample(20)))


def test_a_checker_may_hold_a_lock():
    lock = multiprocessing.Lock()

    def locked(text):
        with lock:
            return "a" in text

    assert all(map(locked, cdlang.train(locked, "abc", length=4, budget=50).sample(5)))


def test_finding_no_valid_string_is_an_error_with_fitting_advice():
    with pytest.raises(CdlangError, match=r"no valid string .* 50 calls.*with examples"):
        cdlang.train(lambda text: False, "abc", length=7, budget=50)
    with pytest.raises(CdlangError, match=r'such as "abc": rejected.*`check` an example'):
        cdlang.train(lambda text: False, examples=["abc"], budget=50)


def test_a_checker_that_accepts_everything_is_pointed_out(trained):
    async def later(text):
        return False

    with pytest.warns(CheckerWarning, match=r"accepted every string.*returns None"):
        cdlang.train(lambda text: None, "abc", length=7, budget=50, parses=True)
    for kind in (Parses, Predicate):
        with pytest.raises(CdlangError, match="async def"):
            trained(kind(later), *PROBLEM, 50)
        with pytest.raises(CdlangError, match="generator"):
            trained(kind(lambda text: (1 / 0 for _ in text)), *PROBLEM, 50)
