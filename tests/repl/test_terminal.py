"""The REPL as a user meets it: through a real terminal."""

import stat
import subprocess
import sys

import pytest

from tests.terminal import Terminal

LAST = "cd last { a = E - 1; answer a }"
CODES = """\
alphabet marks = "01-x"
validator code = regex '[01]{3}-[01]{3}'
train net on code over marks with length = 7, budget = 1200
save net to "net.safetensors"
"""
UP, RIGHT, TAB = "\x1b[A", "\x1b[C", "\t"


@pytest.fixture
def repl(tmp_path):
    with Terminal(tmp_path) as terminal:
        terminal.ready()
        yield terminal


def test_blocks_completion_errors_and_answers_while_typing(repl):
    repl.type("cd last {\ra = E - 1\ranswer a\r}")
    repl.wait(lambda: repl.line == "..> }")
    assert repl.lines[:3] == ["cd> cd last {", "..>     a = E - 1", "..>     answer a"]
    assert repl.screen.buffer[0][4].fg == "magenta"

    repl.type("\rask l")
    repl.wait("cd: 4 nodes")
    repl.type(f'{TAB} "[/b] 語')
    repl.wait('-> "語"')
    repl.enter('"', '"[/b] 語" -> "語"')

    repl.clear()
    repl.type('ask lats "x"')
    repl.wait("did you mean `last`?")
    assert (repl.cell(5).data, repl.cell(5).fg, repl.cell(5).underscore) == ("s", "red", True)
    repl.enter("", "error: unknown model `lats`")
    repl.enter('load m from "nowhere.cd"', "cannot read")
    repl.enter('cd last { answer "anew" }; ask last "x"', '"x" -> "anew"')
    repl.enter("show last", "╭─ last")
    repl.type("\x04")
    assert repl.exit_status() == 0


def test_a_pasted_script_runs_whole_and_history_is_kept(repl, tmp_path):
    repl.type(f'\x1b[200~dataset d {{\n  "a b" -> "b"\n\n}}\n{LAST}\ntest last on d\n\x1b[201~')
    repl.enter("", "1 of 1 row right")
    repl.type('ask last "remember me"\r\x04')
    assert repl.exit_status() == 0
    assert stat.S_IMODE((tmp_path / "cdlang" / "history").stat().st_mode) == 0o600
    with Terminal(tmp_path) as again:
        again.ready()
        again.type("\x12rememb")
        again.wait('ask last "remember me"')


def test_a_paste_that_is_not_announced_keeps_every_row(repl):
    rows = "".join(f'\t"row {{{n}}}" -> "{n}"\r' for n in range(400))
    repl.type(f"dataset d {{\r{rows}}}\r{LAST}\r")
    repl.enter("names", "400 rows")


def test_work_that_is_not_saved_is_not_dropped_without_asking(repl):
    repl.type('dataset d { "a b" -> "b"; "c d" -> "d" }\rlearn m from d\rlearn m from d\r')
    for dropping in ('cd m { answer "x" }\r', "quit\r", "\x04"):
        repl.enter("names", "not saved")
        repl.type(dropping)
        repl.wait(lambda: repl.line.endswith("and lose it? [y/N]"))
        repl.type("\r")
        repl.ready()
    repl.enter('ask m "p q"', '"p q" -> "q"')
    repl.type('save m to "m.cd"\r\x04')
    assert repl.exit_status() == 0


@pytest.mark.parametrize("rows", [8, 3])
def test_a_low_terminal(tmp_path, rows):
    with Terminal(tmp_path, rows=rows, columns=80) as repl:
        repl.ready()
        repl.enter(f'{LAST}; ask last "a b"', '"a b" -> "b"')
        assert '"a b" -> "b"' in repl.text


def test_the_editor_and_the_pager(tmp_path):
    tools = {"VISUAL": "sed -i s/E.-/S+/", "PAGER": "sed s/^/paged:/"}
    with Terminal(tmp_path, rows=20, **tools) as repl:
        repl.ready()
        repl.type(f"{LAST}\redit last\r")
        repl.wait("a = S+ 1")
        repl.enter('\rask last "one two"', '"one two" -> "one"')
        repl.enter("help", "paged:At this prompt")
        repl.enter("help upper", "In capitals.")


def test_what_was_typed_is_saved_as_a_script_that_runs(repl, tmp_path):
    (tmp_path / "rows.csv").write_text("question,answer\na b,b\n")
    (tmp_path / "kept").mkdir()
    repl.enter(f'{LAST}\rdataset d from "rows.csv"\rdataset e from "no.csv"', "cannot read")
    repl.enter("nonsense\rnames\rtest last on d", "1 of 1 row right")
    repl.enter('write "kept/typed.cd"', "wrote 3 statements")
    repl.enter('write "rows.csv"', "exists already")
    command = [sys.executable, "-m", "cdlang", "run", tmp_path / "kept" / "typed.cd"]
    assert "1 of 1 row right" in subprocess.check_output(command, text=True)


def test_corrections_in_the_grid_join_the_dataset_and_the_written_script(repl, tmp_path):
    (tmp_path / "a.csv").write_text("input,output\n12 kg,12\n7 kg,\nnone,\n")
    repl.type('dataset d from "a.csv"; learn m from d; review m on "a.csv"\r')
    repl.wait("1 like no example")
    repl.type("0\r")
    repl.wait("✓ 0")
    repl.type("\x11")
    repl.wait("1 correction joined `d`")
    repl.ready()
    repl.enter('ask m "none"\rwrite "again.cd"', "wrote")
    command = [sys.executable, "-m", "cdlang", "run", tmp_path / "again.cd"]
    assert subprocess.check_output(command, text=True).endswith('"none" -> "0"\n')


def test_teach_asks_at_the_prompt(repl):
    repl.type('dataset d { "a b" -> "b"; "c d" -> "d" }\rlearn m from d\rteach m\r')
    for _ in range(50):
        repl.wait(lambda: repl.line == "answer>" or "joined `d`" in repl.text)
        if repl.line != "answer>":
            break
        asked = repl.lines[repl.screen.cursor.y - 1]
        words = asked.split('"')[1].split()
        repl.type(f"{words[-1]}\r" if words else "\r")
        repl.wait(lambda asked=asked: repl.lines[repl.screen.cursor.y - 1] != asked)
    repl.ready()
    repl.enter('ask m "p q r s t"', '"p q r s t" -> "t"')


def test_validity_colours_live_and_ctrl_c(repl, tmp_path):
    (tmp_path / "codes.cd").write_text(CODES)
    repl.enter('import "codes.cd"', "saved net")
    repl.clear()

    repl.type('prefix net "010')
    repl.wait(
        lambda: "not complete" in repl.text and "viable" in repl.lines[1] and repl.line[-1] == '"'
    )
    assert repl.lines[1].split()[0] == "-"
    assert (repl.cell().fg, repl.cell().reverse) == ("green", False)
    repl.type("11")
    repl.wait("dead at 3")
    assert (repl.cell(2).fg, repl.cell(2).reverse) == ("red", True)
    assert (repl.cell(1).fg, repl.cell(1).strikethrough) == ("red", True)
    repl.type("\x7f\x7f")
    repl.wait(lambda: "viable" in repl.lines[1] and repl.line[-1] == '"')

    repl.clear()
    repl.type('sample net with count = 2, prefix = "0?')
    repl.wait('"?" is not in the alphabet')
    assert repl.cell().fg == "magenta"

    repl.clear()
    repl.type("live net\r")
    repl.ready("net>")
    repl.type("11")
    repl.wait(lambda: len(repl.line) == len("net> 110-011"))
    repl.type(f"{RIGHT}\r")
    repl.wait("\nvalid; the network was right")
    repl.type("x\r\x04")
    repl.wait("invalid; the network was right")
    repl.ready()

    repl.clear()
    repl.type("train big on code over marks with length = 1..30, budget = 10000000\r")
    repl.wait("left")
    repl.type("\x03")
    repl.wait("interrupted")
    repl.ready()
    repl.enter("names", "network   big")

    with Terminal(tmp_path, NO_COLOR="1") as plain:
        plain.type('load net from "net.safetensors"\rprefix net "0x')
        plain.wait("dead at 1")
        assert plain.cell().reverse and not plain.cell(2).reverse
        assert {cell.fg for row in plain.screen.buffer.values() for cell in row.values()} == {
            "default"
        }
