"""The debugger and the workbench in a real terminal."""

from tests.terminal import Terminal
from tests.tui.driver import DEEP


def test_debug_returns_to_the_repl_and_to_a_script(tmp_path):
    script = 'cd last { a = E - 1; answer a }; debug last "[/b] 語"; ask last "and after"'
    with Terminal(tmp_path, rows=24, columns=80) as repl:
        repl.ready()
        repl.type(script + "\r")
        repl.wait("graph of last")
        repl.type("s")
        repl.wait("2/2")
        repl.type("q")
        repl.wait('"and after" -> "after"')
        repl.ready()
    with Terminal(tmp_path, "run", "-c", script, NO_COLOR="1") as run:
        run.wait("question S │ [/b] │ 語")
        run.type("q")
        assert run.exit_status() == 0 and '"and after" -> "after"' in run.text


def test_the_workbench_learns_and_debugs_nested_brackets(tmp_path):
    with Terminal(tmp_path, "tui", str(DEEP), rows=24, columns=80) as bench:
        bench.wait("Press l to learn")
        bench.type("l")
        bench.wait("learned brackets_model")
        bench.wait(lambda: "*brackets" in bench.text)
        bench.type(':debug brackets_model "* | sky | *"\r')  # all at once, and none is a key
        bench.wait("2 subproblems, 2 deep")
        bench.type("Xcs")
        bench.wait("tapes at depth 1")
        bench.type("q")
        bench.wait("back to the keys")
        bench.type("\x11")
        bench.wait(lambda: "not saved" in bench.text or "still running" in bench.text)
        bench.type("\t\r")
        assert bench.exit_status() == 0


def test_the_screen_is_drawn_though_standard_error_is_redirected(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os; os.dup2(os.open('errors', os.O_WRONLY | os.O_CREAT), 2)"
    )
    with Terminal(tmp_path, "tui", rows=24, columns=80, PYTHONPATH=str(tmp_path)) as bench:
        bench.wait("There is no dataset yet")
        bench.type("\x11")
        assert bench.exit_status() == 0
    assert (tmp_path / "errors").read_text() == ""
