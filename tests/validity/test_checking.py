import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing

import psutil
import pytest

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity.checking import pool, start
from cdlang.validity.checking.start import check, start_checker
from cdlang.validity.functions import Parses, Predicate
from cdlang.validity.validators import Command, Grammar, Regex
from cdlang.validity.verdict import Verdict

MOODY = """
import os, subprocess, sys, time
print("noise on import")

def check(text):
    with open(__file__ + ".log", "a") as log:
        print(text, os.getpid(), file=log)
    print("said", text)
    if text == "hang":
        child = subprocess.Popen(["sleep", "600"], start_new_session=True)
        with open(__file__ + ".pids", "w") as pids:
            print(os.getppid(), os.getpid(), child.pid, file=pids)
        time.sleep(600)
    if text == "crash":
        os.abort()
    if text == "exit":
        sys.exit(3)
    return text.startswith("good")
"""


@pytest.fixture
def moody(tmp_path):
    (tmp_path / "moody.py").write_text(MOODY)
    return Predicate("moody.py:check", tmp_path, timeout=0.5)


def verdicts(validator, texts):
    with start_checker(validator, Monitor()) as checker:
        return [Verdict(answer.verdict).name for answer in checker.check(texts)]


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def hung_processes(folder):
    path = folder / "moody.py.pids"
    eventually(lambda: path.exists() and path.read_text().endswith("\n"))
    return list(map(int, path.read_text().split()))


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_hangs_and_crashes_cost_only_their_own_string(moody, tmp_path, capfd):
    texts = ["good", "good1", "bad", "hang", "good2", "crash", "exit", "good3"]
    expected = ["VALID", "VALID", "INVALID", "TIMEOUT", "VALID", "CRASH", "CRASH", "VALID"]
    assert verdicts(moody, texts) == expected
    assert sorted((tmp_path / "moody.py.log").read_text().split()[::2]) == sorted(texts)
    eventually(lambda: all(map(has_ended, hung_processes(tmp_path))))
    assert capfd.readouterr() == ("", "")


def test_nothing_outlives_a_parent_that_is_killed(moody, tmp_path):
    script = (
        "from pathlib import Path; from cdlang.validity import functions as v;"
        "from cdlang.validity.checking.start import check;"
        "check(v.Predicate('moody.py:check', Path(), timeout=600), 'hang')"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as parent:
        processes = hung_processes(tmp_path)
        parent.send_signal(signal.SIGKILL)
    eventually(lambda: all(map(has_ended, processes)))


def test_a_stop_does_not_wait_for_a_hang(moody, tmp_path):
    patient = Predicate(moody.function, tmp_path, timeout=600)
    with start_checker(patient, Monitor()) as checker:
        assert checker.check(["hang"], (tmp_path / "moody.py.pids").exists) == []
        assert checker.check(["good"]) == [(Verdict.VALID, "", "", "")]


def test_work_is_shared_between_cores(moody, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "usable_cores", lambda: 3)
    monkeypatch.setattr(pool, "SOLO_SECONDS", -1)
    assert verdicts(moody, ["good", "bad"] * 20) == ["VALID", "INVALID"] * 20
    assert len(set((tmp_path / "moody.py.log").read_text().split()[1::2])) == 3


def test_what_it_prints_is_the_reason(moody):
    assert check(moody, "bad").reason == "said bad\nreturned False"
    assert check(Command(("sh", "-c", "echo no >&2; exit 4")), "").reason == "no\nexit status 4"
    assert "JSONDecodeError" in check(Parses("json:loads"), "[1,").reason


def test_checks_share_a_worker_until_the_checker_could_have_been_edited(
    moody, tmp_path, monkeypatch
):
    with closing(start.Listener()) as listener:
        for fresh_seconds, text in [(600, "one"), (-1, "two"), (-1, "three")]:
            monkeypatch.setattr(start, "FRESH_SECONDS", fresh_seconds)
            assert listener.check(moody, text, Monitor()).reason == f"said {text}\nreturned False"
    one, two, three = (tmp_path / "moody.py.log").read_text().split()[1::2]
    assert one == two != three


def test_a_regex_matches_the_whole_string_and_may_hang():
    texts = ["aa", "aa\n", "a" * 60 + "b"]
    assert verdicts(Regex("(a+)+", timeout=0.2), texts) == ["VALID", "INVALID", "TIMEOUT"]


def test_a_grammar_accepts_what_larks_own_parser_does(tmp_path):
    grammar = 'start: NAME NAME | "(" start ")"\nNAME: /[a-z]+/\n%ignore " "\n'
    (tmp_path / "names.lark").write_text(grammar)
    found = verdicts(Grammar(tmp_path / "names.lark"), ["(a b)", "(a b", "ab", ""])
    assert found == ["VALID", "INVALID", "INVALID", "INVALID"]


def test_a_command_gets_the_text_on_stdin_or_in_a_file_and_never_through_a_shell(tmp_path):
    (tmp_path / "wanted").write_text("$(touch owned); `touch owned`")
    texts = [(tmp_path / "wanted").read_text(), "other"]
    assert verdicts(Command(("cmp", "wanted"), tmp_path), texts) == ["VALID", "INVALID"]
    assert verdicts(Command(("cmp", "wanted", "{}"), tmp_path), texts) == ["VALID", "INVALID"]
    assert not (tmp_path / "owned").exists()
    assert check(Command(("basename", "{}"), suffix=".json"), "").reason.endswith(".json")


def test_a_command_that_dies_of_a_signal_has_crashed():
    assert check(Command(("sh", "-c", "kill -SEGV $$")), "").verdict is Verdict.CRASH


def test_a_daemon_that_the_checker_started_ends_with_it(tmp_path):
    daemon = "import os, time; os.setsid(); os.fork() and os._exit(0);"
    daemon += "print(os.getpid(), flush=True); time.sleep(600)"
    script = f"'{sys.executable}' -c '{daemon}' > pid;"
    script += "while [ ! -s pid ]; do sleep 0.1; done; kill -SEGV $PPID"
    with start_checker(Command(("sh", "-c", script), tmp_path, timeout=60), Monitor()) as checker:
        assert checker.check([""])[0].verdict == Verdict.CRASH
        assert has_ended(int((tmp_path / "pid").read_text()))


def test_any_callable_will_do():
    limit, lock = 2, threading.Lock()
    assert verdicts(Predicate(lambda text: len(text) < limit), ["a", "ab"]) == ["VALID", "INVALID"]
    assert not check(Predicate(lambda text: os.getpid() == int(text)), str(os.getpid())).valid
    assert verdicts(Predicate(lambda text: not lock.locked()), ["a"]) == ["VALID"]


@pytest.mark.parametrize(
    ("make", "source", "message"),
    [
        (lambda _: Predicate("no_such_module:f"), "", "cannot import no_such_module"),
        (lambda _: Parses("json:lods"), "", "did you mean `loads`"),
        (lambda d: Parses("absent.py:f", d), "", "cannot find"),
        (lambda d: Parses("f.py:f", d), "1/0", "ZeroDivisionError"),
        (lambda d: Parses("f.py:f", d), "import os; os.abort()", "while it was being loaded"),
        (lambda d: Parses("f.py:f", d), "def f(text): import absent", "No module named 'absent'"),
        (lambda d: Parses("f.py:f", d), "def f(a, b): pass", "cannot be called with one string"),
        (lambda d: Predicate("f.py:f", d), "def f(text): return {}[text]", "KeyError.*`parses`"),
        (lambda _: Command(("no-such-program",)), "", "not found"),
        (lambda d: Command(("sh", "absent.sh"), d), "", "cannot find"),
        (lambda d: Grammar(d / "f.py"), "start: missing", "not a Lark grammar"),
        (lambda _: Regex("(a"), "", "not a regular expression"),
    ],
)
def test_a_broken_checker_is_an_error(make, source, message, tmp_path):
    (tmp_path / "f.py").write_text(source)
    with pytest.raises(CdlangError, match=message):
        check(make(tmp_path), "text")


def test_checking_imports_nothing_heavy():
    script = (
        "import sys, cdlang.validity.checking.worker, cdlang.runtime.validators,"
        "cdlang.display.validity; print({'torch', 'numpy', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_function_with_a_lazy_import_is_still_guarded():
    names = {"__name__": "__main__"}
    exec("lazy from os import getpid\ndef pid(text): return getpid() != int(text)", names)
    assert check(Predicate(names["pid"]), str(os.getpid())).valid
