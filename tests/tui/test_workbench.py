"""The workbench: its tabs, its command line, and that it drops no work without asking."""

import random
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from textual import events

from cdlang.tui.debugger.screen import Debugger
from cdlang.tui.workbench.screen import Workbench
from tests.tui.driver import DEEP, driving

PAIRS = 'dataset d { "a b" -> "b"; "c d" -> "d" }\n'
CODES = """\
alphabet marks = "01-x"
validator code = regex '[01]{3}-[01]{3}'
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@asynccontextmanager
async def working(script=None, size=(80, 24)):
    path = None
    if script is not None:
        (path := Path("script.cd")).write_text(script, encoding="utf-8")
    async with driving(lambda: Workbench(path), size) as user:
        await user.wait(lambda: user.screen.output.lines or user.screen.command_line.has_focus)
        await finished(user)
        yield user, user.screen


async def finished(user):
    await user.pilot.pause()
    await user.wait(lambda: not user.app.workers)
    await user.pilot.pause()


async def command(user, text):
    await user.press("colon")
    await user.enter(text)
    await finished(user)
    await user.press("escape")


async def test_picking_a_dataset_learning_it_and_debugging_a_row():
    async with working(DEEP.read_text(), (160, 45)) as (user, bench):
        assert "dataset brackets" in user.text and "Press l to learn" in user.text
        await user.press("up", "enter", "l")
        await user.wait("learned sums_model from 23 rows")
        await user.wait('R  ✓ "2 + 2 + 3" → "7"  test')
        assert 'U  ✓ "1 + 1" → "2"  fact' in user.text and "*sums_model" in user.text
        assert "= solve" in user.text_of(bench.learning.model_view)

        bench.learning.matrix.focus()
        await user.press("pagedown", "enter")
        await user.wait("2 subproblems")
        assert user.app.screen.question.text == "2 + 2 + 3"
        await user.press("q", "up", "d")
        await user.wait(lambda: isinstance(user.app.screen, Debugger))
        assert user.app.screen.question.text == "1 + 3 + 2"


async def test_the_matrix_marks_wrong_rows_and_compares_text():
    script = """
        dataset d with split = "tokens" { "1" -> "x-y"; "[/b]" -> "語"; "" -> "a" }
        cd c { a = S + 1; answer "x-y" }
        model m with split = "tokens" { c }"""
    async with working(script) as (user, _):
        await user.wait('R  ✓ "1" → "x-y"')
        assert 'W  ✗ "[/b]" → "語"  got "x-y"' in user.text
        assert 'U  ✗ "" → "a"  got undefined' in user.text


async def test_rows_are_marked_as_they_come_into_view():
    rows = "; ".join(f'"a {n}" -> "{n}"' for n in range(100))
    script = f"dataset d {{ {rows} }}; cd c {{ a = E - 1; answer a }}"
    async with working(script) as (user, bench):
        await user.wait('R  ✓ "a 0"')
        bench.learning.matrix.action_move(99)
        await user.wait('R  ✓ "a 99"')
        assert 50 not in bench.learning.matrix.marked


async def test_stopping_learn_keeps_the_best_so_far():
    chance = random.Random(0)
    rows = (f'"{" ".join(chance.choices("abcdef", k=9))}" -> "{x}"' for x in "abcdef" * 5)
    async with working(f"dataset noise {{ {'; '.join(rows)} }}") as (user, bench):
        await user.press("colon")
        await user.enter("learn m from noise with effort = 100000")
        await user.wait("best so far")
        await user.enter("names")
        assert bench.command_line.text == "names"  # kept, for when the other is over
        await user.press("escape", "x")
        await finished(user)
        assert bench.scope["m"].provenance.learned.ending == "interrupted"


async def test_teaching_in_a_dialog():
    async with working(PAIRS + "learn m from d") as (user, bench):
        await user.press("e")
        await user.wait("What is the answer to this?")
        await user.press("enter")  # skips it
        await user.wait("What is the answer to this?")
        await user.press("down")
        guess = user.app.screen.line.text
        await user.press("enter")
        await user.wait(lambda: user.app.screen is not bench or not bench.runner.busy)
        await user.press("escape")
        await finished(user)
        *_, added = rows = bench.scope.dataset("d").train
        assert (len(rows), added.answer, bench.scope["d"].unsaved) == (3, guess, True)


async def test_a_typed_teach_brings_its_model_and_dataset_into_view():
    async with working(PAIRS + 'learn m from d; dataset other { "x" -> "y" }') as (user, bench):
        assert bench.learning.dataset_name == "other"
        await user.press("colon")
        await user.enter("teach m")
        await user.wait("What is the answer to this?")
        assert (bench.learning.model_name, bench.learning.dataset_name) == ("m", "d")


async def test_the_command_line_runs_anything_and_an_error_is_a_message():
    async with working() as (user, bench):
        await command(user, 'cd last {\na = E - 1\nanswer a\n}\nask last "x [/b]"')
        assert bench.tabs.current == "output" and '"x [/b]" -> "[/b]"' in user.text
        await command(user, f'ask last "{"word " * 30}" with speed = 2')
        marked = next(row for row, line in enumerate(user.lines) if "^^^^^" in line)
        assert user.lines[marked - 1].index("speed") == user.lines[marked].index("^")
        await command(user, 'load m from "nowhere.cd"')
        assert "cannot read nowhere.cd" in user.text_of(bench.status)

        await user.press("colon", "up")
        assert bench.command_line.text == 'load m from "nowhere.cd"'
        await user.press("down", *"deb", "right", "space", "l", "right")
        await user.enter(' "a b"')
        await user.wait("graph of last")
        await user.press("q")
        await finished(user)
        await user.press("escape")
        for key, tab in (("1", "learn"), ("2", "validity"), ("3", "output")):
            await user.press(key)
            assert bench.tabs.current == tab
        await user.press("question_mark")
        assert "run the file again" in user.text
        await user.press("escape", "q")
        await user.wait(lambda: user.app.return_code == 0)


async def test_a_file_with_an_error_opens_and_is_reloaded():
    async with working("cd one { answer }") as (user, bench):
        assert "script.cd:1:17" in user.text
        for script in ('cd one { answer "1" }', 'cd two { answer "2" }'):
            Path("script.cd").write_text(script)
            await user.press("ctrl+r")
            await finished(user)
        assert bench.names.names == ["two"]


async def test_what_was_learned_is_never_dropped_without_asking():
    Path("m.cd").write_text("old")
    async with working(PAIRS + "learn m from d") as (user, bench):
        model = bench.scope.model("m")
        for keys in (["ctrl+r"], ["l"], ["q"], ["ctrl+q"], [*":cd m { answer 'x' }", "enter"]):
            await user.press(*keys)
            await user.wait("m is not saved.")
            await user.press("escape")
            await finished(user)
            assert bench.scope.model("m") is model

        await user.press("escape", "ctrl+s", "enter")
        await user.wait("m.cd exists already.")
        await user.press("enter", "q")
        await user.wait("m is not saved.")
        await user.press("enter", "ctrl+u")
        await user.enter("new.cd")
        await user.wait(lambda: user.app.return_code == 0)
    assert Path("m.cd").read_text() == "old" and "rule m = " in Path("new.cd").read_text()


async def test_training_typing_and_sampling():
    async with working(CODES, (120, 40)) as (user, bench):
        pane, typing = bench.validity, bench.validity.typing_in
        await user.press("t", *["backspace"] * len("1..20"))
        await user.enter("7, budget = 1200")
        await user.wait("trained code_net on 1,200 calls")
        await finished(user)
        assert "1,200 calls" in user.text_of(pane.plot)

        await user.press("escape", "i", *"010")
        assert user.text_of(typing.next).split()[0] == "-" and "not complete" in user.text
        await user.press("escape", "plus")
        await user.wait("samples at temperature 1.25")
        await user.wait(lambda: pane.strings)
        assert {text[:4] for text in pane.strings} == {"010-"}

        await user.press("i", "x", "enter")
        await user.wait("invalid; the network was right")
        styles = {x.text: x.style for x in typing.line.render_line(0)}
        assert styles["x"].reverse and not styles["1"].reverse and "▇" not in user.text
        await finished(user)
        await user.press("escape", "t")
        await user.wait(lambda: len(pane.plot.history) and pane.plot.history[-1].calls > 1200)
        await user.press("ctrl+c")
        await finished(user)
        assert 1200 < pane.network.calls < 51_200 and bench.scope["code_net"].unsaved

        await user.press("t")
        await user.wait(lambda: bench.runner.busy)
        user.app.post_message(events.Key("q", "q"))
        await user.wait("A statement is still running.")
        await user.press("enter")
        await user.wait("code_net is not saved.")
        await user.press("right", "enter")
        await user.wait(lambda: user.app.return_code == 0)
