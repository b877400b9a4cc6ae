"""Each key of the debugger, on deep models that are learned here."""

from contextlib import asynccontextmanager

import pytest
from rich.cells import cell_len

from cdlang.models.cd.program import Push, Solve
from cdlang.models.words import cells_of, split_text
from cdlang.tui.debugger.screen import Debugger
from tests.models.samples import model_of, nested
from tests.tui.driver import driving, learned

THREE_NUMBERS = "2 + 2 + 3"
FOUR_DEEP = "^ ~ * | fresh snow | x * ~ y ^"


@asynccontextmanager
async def debugging(model, question, size=(80, 24)):
    words = split_text(question, model.split)
    async with driving(lambda: Debugger("m", model, cells_of(words, model.split)), size) as user:
        await user.wait(lambda: user.screen.timeline or user.screen.has_class("-failed"))
        await user.pilot.pause()
        yield user, user.screen


def node_of(debugger):
    return debugger.moment.run.code.graph[debugger.moment.vertex].node


def question_of(debugger):
    return " ".join(debugger.moment.frame.trace.question)


def word_above(user, pointer):
    """What the screen shows from the cell above a pointer onwards."""
    row = next(row for row, line in enumerate(user.lines) if f"▲{pointer}" in line)
    column, above = user.lines[row].index(f"▲{pointer}"), user.lines[row - 1]
    start = next(index for index in range(len(above)) if cell_len(above[:index]) >= column)
    return above[start:].split()[0]


async def test_stepping_in_over_out_and_back():
    async with debugging(learned("sums"), THREE_NUMBERS) as (user, debugger):
        assert '→ "7"' in user.lines[0] and "2 subproblems, 1 deep" in user.text
        keys = "s in  n over  o out  b back  c continue  r reverse  space play  q leave  ? keys"
        assert keys in user.lines[-1]
        await user.press("b", "s", "s", "n", "b")
        assert debugger.position == 2

        await user.press("X", "c")
        asking, (first, _) = debugger.position, debugger.timeline.trace.subproblems
        assert isinstance(node_of(debugger), Solve)
        assert " │ ".join(first.question) in user.text_of(debugger.tapes).split("queue")[1]
        await user.press("s")
        assert debugger.moment.frame.trace is first and "tapes at depth 1" in user.text
        await user.press("o")
        returned = debugger.position
        assert (question_of(debugger), debugger.moment.phase) == (THREE_NUMBERS, "returned")
        assert f'= "{first.answer[0]}"' in user.text_of(debugger.tapes)

        await user.press("r")
        assert debugger.position == asking
        await user.press("n")
        assert debugger.position == returned
        await user.press("X", "c", "s")
        assert debugger.position == debugger.timeline.length - 1
        assert 'answers "7"' in user.text_of(debugger.status)
        await user.press("r")
        assert debugger.position == 0


async def test_a_breakpoint_on_a_node_stops_both_ways_as_the_queue_fills():
    async with debugging(learned("brackets"), FOUR_DEEP) as (user, debugger):
        graph = debugger.moment.run.code.graph
        push = next(n for n, vertex in enumerate(graph) if isinstance(vertex.node, Push))
        await user.press(*["down"] * push, "x")
        assert user.text_of(debugger.code).count("\n● ") == 1
        queues = []
        for key in "cccr":
            await user.press(key)
            queues.append(user.text_of(debugger.tapes).split("queue")[1].strip())
            assert debugger.moment.vertex == push
        assert queues == ["~", "~ │ *", "~ │ * │ |", "~ │ *"]
        await user.press("enter", "c")  # which takes it away again
        assert debugger.position == debugger.timeline.length - 1


async def test_the_tree_of_subproblems_and_the_timeline_jump():
    async with debugging(learned("brackets"), FOUR_DEEP, (160, 45)) as (user, debugger):
        tree = user.text_of(debugger.subproblems)
        assert '4 "fresh snow" → "white"  a fact' in tree and "4 deep" in user.text
        await user.press("tab", "tab", "tab", "down", "down", "enter")
        assert question_of(debugger) == "* | fresh snow | x *"
        await user.pilot.click(debugger.subproblems, (5, 4))
        assert question_of(debugger) == "| fresh snow | x"
        await user.press("o")
        assert debugger.moment.frame.depth == 2

        last = debugger.timeline.length - 1
        for key, position in (("end", last), ("left", last - 1), ("home", 0), ("right", 1)):
            await user.press(key)
            assert debugger.position == position
        await user.pilot.click(debugger.scrubber, (debugger.scrubber.bar_width // 2, 0))
        assert debugger.position == pytest.approx(last / 2, abs=2)


async def test_playing_at_a_chosen_speed_until_a_breakpoint():
    async with debugging(learned("brackets"), FOUR_DEEP) as (user, debugger):
        await user.press("minus", "minus", "space")
        assert debugger.playing and debugger.speed == 1
        await user.press("space", "X", *["plus"] * 6)
        assert not debugger.playing and " 100/s" in user.text
        await user.press("space")
        await user.wait(lambda: not debugger.playing)
        assert (debugger.moment.phase, debugger.moment.frame.depth) == ("asking", 0)


async def test_a_new_question_and_why_it_is_undefined():
    async with debugging(learned("brackets"), "sky", (120, 30)) as (user, debugger):
        assert "a fact" in user.text_of(debugger.code)
        await user.press("slash", "q", "escape")
        assert debugger.question.text == "sky" and debugger.code.has_focus
        await user.press("slash")
        await user.enter("* | fog | *")
        await user.wait("→ undefined")
        await user.wait('the subproblem "| fog |" is undefined')
        assert '2 "fog" → undefined  ran off the end' in user.text_of(debugger.subproblems)
        await user.press("w")
        assert question_of(debugger) == "fog" and "✗" in user.text_of(debugger.code)


@pytest.mark.parametrize(
    ("name", "question", "reasons"),
    [
        ("tagged", "id 7", ['answers "7"', "blocked by `after_id`"]),
        ("tagged", "a b", ["ran off the end at `a += 1`", 'answers "unknown"']),
        ("torn", "a", ["→ conflict", "conflicts with `other`", "conflicts with `first`"]),
    ],
)
async def test_every_case_has_its_reason(name, question, reasons):
    async with debugging(model_of(name), question, (120, 24)) as (user, _):
        assert [reason for reason in reasons if reason not in user.text] == []


async def test_undefined_cases_are_folded_until_asked_for():
    def names():
        timeline = debugger.timeline
        return {timeline[position].run.program.name for position in range(timeline.length)}

    async with debugging(model_of("tagged"), "a b") as (user, debugger):
        assert names() == {"other"}
        await user.press("a")
        assert names() == {"after_id", "other"} and debugger.moment.run.program.name == "other"
        await user.press("a", "tab", "up", "enter")
        assert debugger.moment.run.failure == "off end" and debugger.moment.step > 0


async def test_graph_source_and_the_list_of_keys():
    async with debugging(model_of("sum"), "1 2 =") as (user, debugger):
        assert "╭▶◆ until x == b" in user.text and "n        S │ 0 │ 1" in user.text
        await user.press("v")
        assert "while x != b {" in user.text and "◀ next" in user.text
        await user.press("question_mark")
        assert "breakpoint on every solve" in user.text
        await user.press("q")
        assert user.app.screen is debugger
        await user.press("q")
        assert user.app.return_code == 0


async def test_rounds_of_a_whole_answer():
    async with debugging(model_of("reverse"), "abc") as (user, debugger):
        await user.press("]", "]", "]", "[")
        assert "cases in round 3 of 4" in user.text and "out      S │ c │ b │ E" in user.text
        assert user.text_of(debugger.rounds).split()[:6] == [
            "1",
            '"c"',
            "mirror",
            "2",
            '"b"',
            "mirror",
        ]
        await user.press("tab", "tab", "down", "enter")
        assert debugger.moment.run.program.name == "done"


async def test_any_word_is_text_with_its_pointer_beneath():
    words = ["[/b]", "語", "\x1b[2J", "[red]", "id", "日本"]
    async with debugging(model_of("after_id"), " ".join(words)) as (user, _):
        for shown in ["[/b]", "語", "\\u001b[2J", "[red]", "id"]:
            assert word_above(user, "a") == shown
            await user.press("s", "s")
        assert word_above(user, "b") == "日本" and "\x1b" not in user.text


async def test_a_long_tape_follows_its_pointer():
    question = " ".join(f"w{n}" for n in range(5000)) + " id 7"
    async with debugging(model_of("after_id"), question) as (user, debugger):
        debugger.go_to(2 * 3000)
        await user.press("s", "s")
        assert word_above(user, "a") == "w3001"
        await user.press("home")
        assert word_above(user, "a") == "w0"


async def test_recursion_a_thousand_deep():
    async with debugging(model_of("peel"), nested(1000)) as (user, debugger):
        debugger.go_to(debugger.timeline.frames[-1].first)
        await user.press("b", "s")
        assert "tapes at depth 1,000" in user.text and '1000 "x" → "x"  word' in user.text


async def test_a_question_past_a_limit_is_a_message():
    stuck = model_of("c", 'cd c { a = S + 1; while a != "." { a += 1; a -= 1 }; answer a }')
    async with debugging(stuck, "a b") as (user, debugger):
        assert "endless cycle" in user.text
        await user.press("ctrl+u")
        await user.enter(". b")
        await user.wait('→ "."')
        await user.press("s")
        assert debugger.position == 1
