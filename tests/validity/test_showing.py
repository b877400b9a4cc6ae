"""What scripts show of a network that was trained from examples alone."""

import json

import lark
import pytest
from click.testing import CliRunner

import cdlang
from cdlang.commands import cdlang as command

EXAMPLES = ["go left", "go right 12", "stop", "go left 3; stop", "stop; go right"]
SCRIPT = """
validator v = regex '(go (left|right)( [0-9]+)?|stop)(; (go (left|right)( [0-9]+)?|stop))*'
train net on v with examples = "moves.txt", encoding = "cp1252", budget = 3000
save net to "net.safetensors"; save net to "net.lark"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moves")
    (folder / "moves.txt").write_text("\n".join(EXAMPLES))
    (folder / "train.cd").write_text(SCRIPT)
    cdlang.run(folder / "train.cd")
    return folder


def shown(folder, statement):
    script = f"load net from {json.dumps(str(folder / 'net.safetensors'))}; {statement}"
    return CliRunner().invoke(command, ["run", "-c", script], catch_exceptions=False).output


def test_show_says_what_was_learned(folder):
    rows = {row.split()[0]: row.split()[1:] for row in shown(folder, "show net").splitlines()}
    assert (rows["alphabet"], rows["length"]) == (["printable", "ASCII"], ["any"])
    assert {"go", "left", "stop"} <= set(rows["keywords"])


def test_the_grammar_is_the_same_shown_saved_and_exported(folder):
    grammar = cdlang.load(folder / "net.safetensors").export("lark")
    assert grammar == (folder / "net.lark").read_text()
    assert grammar.strip() == shown(folder, 'show net with format = "lark"').strip()
    assert lark.Lark(grammar).parse("go right 7; go left; stop")


def test_prefix_says_what_could_stand_at_a_dead_symbol(folder):
    [expected] = [
        row for row in shown(folder, 'prefix net "go 7"').splitlines() if "expected" in row
    ]
    assert '"left"' in expected
    assert '"right"' in expected
    assert "not in the alphabet" in shown(folder, 'prefix net "go é"')
