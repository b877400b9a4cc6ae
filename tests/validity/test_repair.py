import itertools
import random

import pytest

import cdlang
from cdlang.api.networks import Network
from cdlang.support.errors import CdlangError
from cdlang.validity.repair import search
from cdlang.validity.repair.difference import align


def distance(old, new):
    row = list(range(len(new) + 1))
    for i, gone in enumerate(old, 1):
        above, row = row, [i]
        for j, come in enumerate(new):
            row.append(min(above[j] + (gone != come), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def test_a_difference_is_minimal_and_holds_both_texts():
    draw = random.Random(0)
    for _ in range(300):
        old, new = ("".join(draw.choices("abc", k=draw.randrange(7))) for _ in range(2))
        edits, pieces = align(old, new)
        assert edits == distance(old, new)
        assert "".join(text for fate, text in pieces if fate != "added") == old
        assert "".join(text for fate, text in pieces if fate != "removed") == new


def test_it_takes_the_fewest_edits(sums, is_sum, monkeypatch):
    monkeypatch.setattr(search, "BLIND_SECONDS", (60,))
    texts = ("".join(t) for n in range(1, 8) for t in itertools.product("1+()", repeat=n))
    valid, network, draw = list(filter(is_sum, texts)), Network(sums), random.Random(0)
    for text in ["", "1+1", *("".join(draw.choices("1+()", k=4)) for _ in range(20))]:
        repaired = network.repair(text, timeout=60)
        assert is_sum(repaired)
        assert distance(text, repaired) == min(distance(text, other) for other in valid)


def test_what_the_network_cannot_read_is_mended_too(sums):
    network = Network(sums)
    assert network.repair("(1+é)+2") in ("(1+1)+2", "(1+2)+2")
    assert network.repair("1+" * 40 + "+2") in ("1+" * 40 + end for end in ("2", "1+2", "2+2"))


def test_there_may_be_no_repair_within_the_edits_allowed(sums):
    assert Network(sums).repair("++++++", edits=1) is None


def test_a_script_shows_a_difference(sums, tmp_path, monkeypatch):
    from click.testing import CliRunner

    from cdlang.commands import cdlang as command

    monkeypatch.chdir(tmp_path)
    Network(sums).save("n.safetensors")
    script = "validator v = regex '[12](\\+[12])*'; load n from \"n.safetensors\" on v\n"
    [fields] = cdlang.run(script + 'repair n "1(2"').results
    assert (fields["repaired"], fields["edits"]) == ("1+2", 1)
    shown = CliRunner().invoke(command, ["run", "-c", script + 'repair n "1(2"']).output
    assert "- 1(2\n   ^\n+ 1+2\n   ^\n1 edit, confirmed" in shown
    with pytest.raises(CdlangError, match="without a validator"):
        cdlang.load("n.safetensors").repair("1(2")
