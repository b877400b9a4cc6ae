import subprocess
import sys

import pytest
from prompt_toolkit.document import Document

from cdlang.language.source import Source
from cdlang.language.unfinished import subjects_of, wanted_depth
from cdlang.repl.assistant import Assistant
from cdlang.runtime.session import Session

DEFINED = """\
dataset rows { "a" -> "b" }
cd last { a = E - 1; answer a }
cd spin { push "x"; a = S + 1; loop { push a; until a is last; a += 1 }; r = solve; answer r }
model both { last }
"""


@pytest.fixture(scope="module")
def assistant():
    session = Session()
    list(session.run(Source(DEFINED)))
    return Assistant(session.scope)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("te", ["test", "teach"]),
        ("ask ", ["last", "spin", "both"]),
        ("test last on ", ["rows"]),
        ("model m { last unless ", ["last", "spin"]),
        ("learn m from rows ", ["using", "with"]),
        ("learn m from rows with cycles = 1, c", ["criterion = ", "conditions = "]),
        ("learn m from rows with criterion = ", ['"bits"', '"nodes"']),
        ('learn m from rows with criterion = "n', ['"nodes"']),
        ("dataset d with ", ["split = ", "question = ", "answer = "]),
        ('dataset d from "f.csv" with h', ["holdout = "]),
        ("train n with le", []),
        ("train n on v over a with le", ["length = "]),
        ("validator v = p", ["parses", "python", "python_expression"]),
        ('validator v = command ["x"] with su', ["suffix = "]),
        ('ask last "a" ', []),
        ("cd c {\n  bad bad\n  word = S + 1\n  w", ["word", "while"]),
        ("cd c { a = S + 1; require a is l", ["last", "letters"]),
        ('dataset more { "a" -> "b" }\nlearn m from m', ["more"]),
        ("help lea", ["learn"]),
        ("edit b", ["both"]),
        ("ask last # as", []),
    ],
)
def test_completion(assistant, typed, offered):
    assert [each.text for each in assistant.completions(Document(typed))] == offered


def test_paths_are_completed(assistant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / 'say "hi".csv').touch()
    for typed, offered in [
        ("import ", '"data/'),
        ('dataset d from "data/s', 'say \\"hi\\".csv"'),
        ("train n with examples = 'da", "data/"),
    ]:
        assert [each.text for each in assistant.completions(Document(typed))] == [offered]


@pytest.mark.parametrize(
    ("typed", "marked"),
    [
        ("lear", []),
        ("lern m", ["lern"]),
        ('ask last "unfinished', []),
        ("cd c {\n  a = S + 1\n", []),
        ("learn m from rows with efort = 2, ", ["efort"]),
        ('import "unread.cd"; ask from_there "x" ', []),
        ('write "file.cd" ', []),
    ],
)
def test_only_settled_errors_are_marked(assistant, typed, marked):
    assert [typed[start:end] for start, end, _ in assistant.spans(typed)] == marked


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ('ask last "a \\u001b[2J', '-> "\\u001b[2J"'),
        ('ask last "', "-> undefined"),
        ('ask spin "a', "this takes too long"),
        ("test ", "test MODEL on DATASET"),
    ],
)
def test_status(assistant, typed, shown):
    assert "".join(text for _, text in assistant.status(Document(typed))).startswith(shown)


@pytest.mark.parametrize(
    ("typed", "depth"),
    [
        ("show x", 0),
        ('ask m "{" # {', 0),
        ('ask m "open', 0),
        ("cd c {", 1),
        ("cd c {\nloop {", 2),
        ("cd c {\nloop {\n}\n}", 0),
        ("learn m from d with effort = 2,", 1),
        ('alphabet a = ["x"', 1),
    ],
)
def test_when_a_line_goes_on(typed, depth):
    assert wanted_depth(typed) == depth


def test_escapes_keep_colours_on_their_characters():
    (subject,) = subjects_of('prefix n "a\\"\\ud83d\\ude00b\\u00')
    assert (subject.text, subject.offsets) == ('a"😀b', [10, 11, 13, 25, 26])


def test_the_prompt_and_models_need_no_heavy_library():
    program = f"""
import sys
import cdlang.cli, cdlang.repl.app
assert not {{"lark", "rich", "click"}} & sys.modules.keys(), "the prompt waits for these"
from cdlang.repl.shell import Shell
Shell().take({DEFINED!r} + 'ask last "a b"; test last on rows; help learn; show both')
assert not {{"torch", "numba", "textual", "numpy"}} & sys.modules.keys()
"""
    assert '"a b" -> "b"' in subprocess.check_output([sys.executable, "-c", program], text=True)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("rule r = input.after(", "text.after(mark, n = 1)  All that follows"),
        ("rule r = input.after(input.word(1), ", "text.after(mark, n = 1)"),
        ("rule r = input.split(", "items.split(divider)  |  text.split(mark)"),
        ('rule r = input.after("@") ', "rule NAME"),
    ],
)
def test_the_status_line_explains_the_operator_being_typed(assistant, typed, shown):
    ((_, text),) = assistant.status(Document(typed))
    assert text.startswith(shown)
