"""`cdlang fill`, `cdlang apply`, and `apply` in a script, on lines and in pipes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from cdlang.commands import cdlang

COMMAND = [sys.executable, "-m", "cdlang"]
DOMAIN = 'rule domain = input.after("@")\n'
MODELS = DOMAIN + 'rule user = input.before("@")\nrule login(first, last) = first + "." + last\n'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.cd").write_text(DOMAIN)


def invoke(*arguments):
    return CliRunner().invoke(cdlang, arguments, catch_exceptions=False)


def piped(*arguments, input):
    ran = subprocess.run([*COMMAND, *arguments], input=input.encode(), capture_output=True)
    return ran.returncode, ran.stdout.decode(), ran.stderr.decode()


def test_a_line_in_and_its_answer_out():
    assert piped("apply", "m.cd", input="a@x\r\nnone\n\nb@=語") == (
        0,
        "x\n\n\n=語\n",
        "2 lines had no answer, the first at /dev/stdin:2\n",
    )


def test_it_answers_as_lines_arrive_and_ends_quietly_on_a_closed_pipe():
    with subprocess.Popen([*COMMAND, "apply", "m.cd"], 0, stdin=-1, stdout=-1, stderr=-1) as ran:
        ran.stdin.write(b"a@x\n")
        assert ran.stdout.readline() == b"x\n"
        ran.stdout.close()
        ran.stdin.write(b"b@y\n")
        assert (ran.stderr.read(), ran.wait()) == (b"", 141)


def test_a_saved_model_finds_its_columns_in_a_table_and_takes_tabs_in_lines():
    Path("m.cd").write_text(MODELS)
    Path("a.csv").write_text("Last,n,First\nMoss,1,Ida\n")
    Path("a.txt").write_text("Ida\tMoss\n")
    assert invoke("apply", "m.cd", "a.csv", "--into", "b.csv").exit_code == 0
    assert Path("b.csv").read_text() == "Last,n,First,answer\nMoss,1,Ida,Ida.Moss\n"
    assert invoke("apply", "m.cd", "a.txt", "--into", "b.txt").exit_code == 0
    assert Path("b.txt").read_text() == "Ida.Moss\n"


def test_an_answer_never_takes_two_lines():
    Path("m.cd").write_text('rule m = input + "\\n" + input')
    Path("a.log").write_text("a\nb\n")
    invoke("apply", "m.cd", "a.log", "--into", "b.log")
    assert Path("b.log").read_text() == "a\\na\nb\\nb\n"


def test_a_hint_is_spelled_for_the_command_line():
    Path("a.txt").write_bytes("é@x".encode("cp1252"))
    ran = invoke("apply", "m.cd", "a.txt", "--into", "b.txt")
    assert ran.exit_code == 1 and "`--encoding cp1252`" in ran.stderr
    assert (
        invoke("apply", "m.cd", "a.txt", "--into", "b.txt", "--encoding", "cp1252").exit_code == 0
    )


@pytest.mark.parametrize(
    ("name", "content", "into", "copy"),
    [
        ("a.txt", "a@x\nb@y\n", "b.txt", "x\ny\n"),
        ("a.log", "a@x\ninput\nb@y\n", "b.txt", "x\n\ny\n"),
        ("a", "a,b@x\n", "b.csv", 'question,answer\n"a,b@x",x\n'),
        ("a.txt", "n\tinput\n1\ta@x\n", "b.txt", "n\tinput\tanswer\n1\ta@x\tx\n"),
    ],
)
def test_a_script_takes_plain_lines_too(name, content, into, copy):
    Path(name).write_text(content)
    assert invoke("run", "-c", f'{DOMAIN}apply domain to "{name}" into "{into}"').exit_code == 0
    assert Path(into).read_text() == copy


@pytest.mark.parametrize(
    ("models", "options", "added"),
    [
        ("domain, user", 'question = "mail"', "domain,user\nIda,Moss,a@x,x,a"),
        (
            "domain, login",
            'question = ["mail", "last", "first"], column = ["D", "L"]',
            "D,L\nIda,Moss,a@x,x,Moss.Ida",
        ),
    ],
)
def test_several_models_in_one_pass(models, options, added):
    Path("a.csv").write_text("first,last,mail\nIda,Moss,a@x")
    script = f'{MODELS}apply {models} to "a.csv" into "b.csv" with {options}'
    assert json.loads(invoke("run", "--json", "-c", script).stdout)["rows"] == 1
    assert Path("b.csv").read_text() == "first,last,mail," + added


def test_standard_output_is_added_to_and_holds_only_the_table():
    Path("a.csv").write_text("input\na@x\n")
    Path("log").write_text("old\n")
    with Path("log").open("a") as log:
        script = DOMAIN + 'apply domain to "a.csv" into "/dev/stdout"'
        ran = subprocess.run([*COMMAND, "run", "-c", script], stdout=log, stderr=-1)
    assert Path("log").read_text() == "old\ninput,answer\na@x,x\n" and b"wrote 1 row" in ran.stderr


@pytest.mark.parametrize("into", ["m.cd", "library", "link.csv", "loop.csv", "tool.py"])
def test_a_script_is_never_overwritten_with_a_table(into):
    Path("a.csv").write_text("input\na@x\n")
    Path("library").write_text(DOMAIN)
    Path("link.csv").symlink_to("library")
    Path("loop.csv").symlink_to("loop.csv")
    ran = invoke("run", "-c", f'import "library"; apply domain to "a.csv" into "{into}"')
    assert ran.exit_code == 1 and ran.stderr.startswith("error:")
    assert Path("m.cd").read_text() == Path("library").read_text() == DOMAIN


def test_learning_on_the_spot():
    examples = ("-e", "-5 kg", "-5", "-e", "12 kg", "12")
    assert piped("apply", *examples, input="7 kg\n\n-30 kg\n")[:2] == (0, "7\n\n-30\n")


STAFF = '\ufeffn;First;Last;Login\r\n1;Nora;"Quill";nquill\r\n2;Abe;Tarn;atarn\r\n\r\n{}'


def test_fill_changes_only_the_empty_cells_and_its_rule_can_be_kept():
    Path("a.csv").write_bytes(STAFF.format("3;Ida;Moss;\r\n4;;;").encode())
    ran = invoke("fill", "a.csv", "login", "--into", "b.csv", "--save", "login.cd")
    assert Path("b.csv").read_bytes() == STAFF.format("3;Ida;Moss;imoss\r\n4;;;").encode()
    assert 'filled 1 cell of "Login"' in ran.stderr and "1 row had no answer" in ran.stderr
    Path("new.csv").write_text("last,first\nLark,Eve\n")
    invoke("apply", "login.cd", "new.csv", "--into", "b.csv")
    assert Path("b.csv").read_text() == "last,first,answer\nLark,Eve,elark\n"


def test_fill_in_a_pipe():
    filled = piped("fill", "-", "Login", input=STAFF.format("3;Ida;Moss;"))
    assert filled[:2] == (0, STAFF.format("3;Ida;Moss;imoss"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["logn", "--into", "b.csv"], "did you mean `login`"),
        (["login", "--into", "a.csv"], "is the file that is being read"),
        (["note", "--into", "b.csv"], "nothing to learn from"),
        (["login", "--into", "b.csv", "--save", "a.csv"], "saved as .cd"),
    ],
)
def test_what_fill_refuses(arguments, message):
    Path("a.csv").write_text(content := "name,login,note\nIda,ida,\nAbe,,\n")
    ran = invoke("fill", "a.csv", *arguments)
    assert ran.exit_code == 1 and message in ran.stderr
    assert Path("a.csv").read_text() == content and not Path("b.csv").exists()


def test_fill_names_a_slip_and_keeps_it():
    rows = "".join(f"{x}@{x}x.org,{x}x.org\n" for x in ("ida", "abe", "eve", "tom", "sue"))
    Path("a.csv").write_text(f"mail,host\n{rows}jo@jox.org,ask Kim\nal@alx.org,\n")
    ran = invoke("fill", "a.csv", "host", "--into", "b.csv")
    assert 'does not explain "ask Kim" at a.csv:7' in ran.stderr
    assert Path("b.csv").read_text().endswith("jo@jox.org,ask Kim\nal@alx.org,alx.org\n")
