"""The command line: JSON, exit statuses, and faults that must lose nothing."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdlang.commands import cdlang
from cdlang.language.source import Source
from cdlang.runtime.session import Session
from cdlang.support.errors import CdlangError

COMMAND = [sys.executable, "-m", "cdlang"]
LAST = "cd last { a = E - 1; answer a }\n"
PEEL = (
    LAST + 'cd inner { a = S + 1; require a == "("; loop { a += 1; push a; until a is last }\n'
    "r = solve; answer r }\nmodel peel { inner; last unless inner }\n"
)
TAGS = 'dataset d { "x y id 41 z" -> "41"; "id 7 id 8" -> "7"; "q id k r s" -> "k" }\n'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke(*arguments, **settings):
    return CliRunner().invoke(cdlang, arguments, catch_exceptions=False, **settings)


def json_of(script):
    return [json.loads(line) for line in invoke("run", "--json", "-c", script).stdout.splitlines()]


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("", 0),
        (LAST + 'expect last "a" -> "b"; expect last "a" -> "a"', 1),
        ('load m from "missing.cd"', 1),
        ('load m from "broken.cd"', 1),
        ('import "broken.cd"', 2),
        (LAST + 'save last to "made.cd"; ask nobody "a"', 2),
    ],
)
def test_exit_status(script, status):
    Path("broken.cd").write_text("cd {")
    assert invoke("run", "-c", script).exit_code == status
    assert not Path("made.cd").exists()


def test_wrong_uses_of_the_command_exit_with_2():
    for arguments in (["run"], ["run", "missing.cd"], ["run", "."], ["check"], ["tui"]):
        assert invoke(*arguments).exit_code == 2
    assert "`cdlang run tour.cd`" in invoke("tour.cd").stderr


def test_standard_input_is_a_script():
    assert invoke(input=LAST + 'ask last "a b"').stdout == '"a b" -> "b"\n'


def test_check_reports_on_every_file_and_runs_nothing():
    Path("bomb.py").write_text("open('ran', 'w')")
    Path("good.cd").write_text('validator v = python "bomb.py:f"\ncheck v "x"')
    Path("a.cd").write_text("show a"), Path("b.cd").write_text("show b")
    assert invoke("check", "good.cd").exit_code == 0
    ran = invoke("check", "a.cd", "good.cd", "b.cd")
    assert ran.exit_code == 2 and "a.cd:1:6" in ran.stderr and "b.cd:1:6" in ran.stderr
    assert not Path("ran").exists()


def test_json_is_all_that_standard_output_holds():
    script = PEEL + 'show peel; names; ask peel ""\nexpect peel "a" -> "a"\ntrace peel "( ( a"'
    asked, expected, traced = json_of(script)
    assert asked == {"statement": "ask", "line": 5, "answer": None, "outcome": "undefined"}
    assert (expected["line"], expected["ok"]) == (6, True)
    innermost = {"question": "a", "answer": "a", "subproblems": []}
    assert traced["subproblems"] == [{"question": "( a", "answer": "a", "subproblems": [innermost]}]


def test_json_holds_subproblems_side_by_side_and_1000_deep():
    twice = (
        'cd c { a = S + 1; require a == "?"; push "x"; r = solve; push "y"; s = solve; answer s }'
    )
    (traced,) = json_of(f'{twice}; model m {{ c; fact "x" -> "1"; fact "y" -> "2" }}; debug m "?"')
    assert [sub["answer"] for sub in traced["subproblems"]] == ["1", "2"]
    line = invoke("run", "--json", "-c", PEEL + f'trace peel "{"( " * 1000} a"').stdout
    assert line.endswith('"subproblems": [' + "]}" * 1001 + "\n")


def test_learn_reports_its_model_and_the_row_with_a_slip():
    rows = "".join(f'"{"w " * (n % 4)}x{n} id v{n} y" -> "v{n}"\n' for n in range(19))
    script = f'dataset d {{\n{rows}"a id b c" -> "slip"\n}}\n'
    script += 'learn m from d\nsave m to "m.cd"'
    report = invoke("run", "-c", script).stdout
    assert (
        Path("m.cd").read_text().partition("model m")[0] in report and "R" * 19 + "W  m_1" in report
    )
    assert '<command>:21: "a id b c" -> "slip"' in report
    (learned,) = json_of(script)
    assert (learned["cases"], learned["facts"], learned["unexplained"]) == (1, 1, [21])


def test_teach_takes_answers_from_an_oracle_and_keeps_them():
    Path("truth.py").write_text(
        "def last(q):\n    print('noise')\n    return (q.split() or [None])[-1]"
    )
    script = 'dataset d { "a b" -> "b"; "c d" -> "d" }\nlearn m from d\n'
    script += 'teach m with oracle = "truth.py:last"\nask m "p q r s"\ntest m on d'
    _, taught, asked, scored = json_of(script)
    assert asked["answer"] == "s" and 2 < scored["right"] <= 2 + taught["asked"]
    assert "nobody to ask" in invoke("run", "-c", script.replace("with oracle", "#")).stderr


@pytest.mark.parametrize(
    ("last_line", "message"),
    [
        ('save net to "nets/n.safetensors"', "there is no folder nets"),
        ('evaluate net with examples = "held.txt"', "there is no file held.txt"),
        ('sample net with into = "s"; alphabet b from "s/1"; load c from "c.cd"', "no file c.cd"),
    ],
)
def test_a_mistyped_path_does_not_cost_a_training_run(last_line, message):
    script = 'alphabet a = "01"; validator v = regex "0+"; check v "0"\n'
    ran = invoke("run", "-c", f"{script}train net on v over a with length = 3\n{last_line}")
    assert (ran.exit_code, ran.stdout) == (1, "") and message in ran.stderr


def test_saving_a_dataset_over_its_file_loses_no_column():
    Path("rows.csv").write_text(content := "id,question,answer\n1,a b,b\n")
    script = 'dataset d from "rows.csv"; save d to "rows.csv"'
    assert 'would lose "id"' in invoke("run", "-c", script).stderr
    assert Path("rows.csv").read_text() == content
    Path("rows.csv").write_text("question,answer\na b,b\n")
    assert invoke("run", "-c", script).exit_code == 0


def test_test_and_expect_compare_text_and_not_pieces():
    script = 'dataset d with split = "tokens" { "q" -> "a-1" }; cd c { answer "a-1" }\n'
    scored, expected = json_of(f'{script}test c on d; expect c "q" -> "a-1"')
    assert (scored["right"], expected["ok"]) == (1, True)


def test_the_answers_before_an_oracle_fails_are_kept():
    Path("once.py").write_text("left = ['x']\ndef ask(q):\n    return left.pop()")
    script = 'dataset d { "a a" -> "a"; "c c" -> "c" }; learn m from d\n'
    with Session() as session, pytest.raises(CdlangError, match="raised IndexError"):
        list(session.run(Source(script + 'teach m with oracle = "once.py:ask"')))
    assert session.scope.dataset("d").train[-1].answer == "x"


def test_ctrl_c_breaks_off_a_slow_oracle_and_teach_still_reports():
    Path("slow.py").write_text(
        "import signal\ndef ask(q):\n    signal.raise_signal(signal.SIGINT)\n    open('on', 'w')"
    )
    script = 'dataset d { "a b" -> "b"; "c d" -> "d" }; learn m from d\n'
    ran = invoke("run", "--json", "-c", script + 'teach m with oracle = "slow.py:ask"')
    assert ran.exit_code == 130 and '"teach"' in ran.stdout and not Path("on").exists()


def test_load_runs_nothing():
    Path("m.cd").write_text(LAST + 'save last to "made.cd"\n' + LAST)
    ran = invoke("run", "-c", 'load m from "m.cd"')
    assert "`load` only reads definitions" in ran.stderr and not Path("made.cd").exists()


def test_a_model_saved_by_the_first_release_still_answers():
    saved = json.dumps(str(Path(__file__).parent / "language" / "saved" / "model-0.1.cd"))
    questions = ["ab-cd", "<x-y", "7", "hi", ""]
    script = f"load m from {saved}\n" + "\n".join(f'ask m "{question}"' for question in questions)
    assert [line["answer"] for line in json_of(script)] == ["ab-cd", "<x-y", "7", "hello!", ""]


def test_a_closed_pipe_ends_the_script_quietly():
    script = LAST + 'ask last "a b"\n' * 5
    with subprocess.Popen([*COMMAND, "run", "-c", script], stdout=-1, stderr=-1) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_an_error():
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([*COMMAND, "run", "-c", "names"], stdout=full, stderr=-1, text=True)
    assert (ran.returncode, ran.stderr) == (
        1,
        "error: cannot write the output: No space left on device\n",
    )


@pytest.mark.parametrize(
    ("fault", "status", "drafts"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))", 1, 0),
        ("os.fsync = lambda _: signal.raise_signal(signal.SIGINT)", 130, 0),
        ("os.fsync = lambda _: signal.raise_signal(signal.SIGKILL)", -signal.SIGKILL, 1),
    ],
    ids=["full disk", "ctrl-c", "kill -9"],
)
def test_a_fault_during_save_keeps_the_old_file(fault, status, drafts):
    Path("m.cd").write_text("old")
    program = (
        "import os, resource, signal, cdlang.cli, cdlang.language.tokens as tokens\n"
        f"tokens.grammar(); {fault}; cdlang.cli.main()"
    )
    script = LAST + 'save last to "m.cd"'
    ran = subprocess.run([sys.executable, "-Bc", program, "run", "-c", script], capture_output=True)
    assert ran.returncode == status and b"Traceback" not in ran.stderr
    assert Path("m.cd").read_text() == "old" and len(list(Path().iterdir())) == 1 + drafts


def test_ctrl_c_during_learn_prints_the_best_model_and_exits_with_130(monkeypatch):
    from cdlang.learning import learner

    def interrupted(*arguments, learn=learner.learn):
        signal.raise_signal(signal.SIGINT)
        return learn(*arguments)

    monkeypatch.setattr(learner, "learn", interrupted)
    ran = invoke("run", "--json", "-c", TAGS + 'learn m from d; ask m "not reached"')
    assert ran.exit_code == 130 and json.loads(ran.stdout)["ending"] == "interrupted"


@pytest.mark.parametrize("module", ["click", "cdlang.scripts", "lark"])
def test_ctrl_c_while_modules_load_ends_quietly(module):
    program = f"""\
import signal, sys, cdlang.cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
def hook(event, arguments):
    if event == "import" and arguments[0] == {module!r}: signal.raise_signal(signal.SIGINT)
sys.addaudithook(hook)
cdlang.cli.main()"""
    ran = subprocess.run([sys.executable, "-c", program, "run", "-c", "names"], capture_output=True)
    assert ran.returncode == 130 and b"Traceback" not in ran.stderr
