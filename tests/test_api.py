import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import cdlang
from cdlang.api.models import LearnOptions
from cdlang.language.statements import STATEMENTS

TAGS = {"x y id 41 z": "41", "id 7 id 8": "7", "q id k r s": "k"}


def is_code(text):
    return re.fullmatch("[01]{3}-[01]{3}", text)


@pytest.fixture(scope="module")
def network():
    return cdlang.train(lambda text: is_code(text), "01-x", length=7, budget=1200)


def test_importing_costs_nothing():
    program = "import cdlang, sys; print([m for m in sys.modules if m.startswith('cdlang.')])"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
    assert all(getattr(cdlang, name) for name in cdlang.__all__)


def test_learn_ask_save_and_load(tmp_path):
    model = cdlang.learn(TAGS, name="tag")
    assert (model("a b c id 5"), model.ask(""), model.nodes) == ("5", None, 7)
    model.save(tmp_path / "tag.cd")
    assert cdlang.load(tmp_path / "tag.cd").source == model.source
    assert pickle.loads(pickle.dumps(model))("id 9") == "9"
    exported = {}
    exec(model.export(), exported)
    assert exported["tag"]("id 3") == "3"


def test_learn_has_the_options_of_the_statement():
    assert LearnOptions.__annotations__.keys() == {x.key for x in STATEMENTS["learn"].options}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cdlang.learn(TAGS, efort=2), "did you mean `effort`"),
        (lambda: cdlang.learn(TAGS, criterion="best"), '"bits" or "nodes"'),
        (lambda: cdlang.learn(TAGS, split="lines"), "`split` takes"),
        (lambda: cdlang.learn(TAGS, memory="a b"), "list of strings"),
        (lambda: cdlang.learn(TAGS).ask(1.5), "or a tuple of strings, not 1.5"),
        (lambda: cdlang.learn(["ab"]), "a pair of strings"),
        (lambda: cdlang.learn([("a", "b"), ("a", "c")]), "<examples>:2:1.*two answers"),
        (lambda: cdlang.train(is_code, "01"), "needs an alphabet and a length"),
        (lambda: cdlang.train(is_code, "01", length=range(0, 9, 2)), "`length` takes"),
        (lambda: cdlang.run("show a\nshow b"), "1:6.*\n.*2:6"),
        (lambda: cdlang.run("tour.cd"), "pass Path"),
        (lambda: cdlang.load("missing.cd"), "cannot read"),
    ],
)
def test_mistakes_raise_our_error(call, message):
    with pytest.raises(cdlang.CdlangError, match=message):
        call()


def test_run_gives_results_and_values(tmp_path, capsys):
    script = Path(tmp_path, "s.cd")
    script.write_text('cd last { a = E - 1; answer a }\nshow last\nexpect last "a b" -> "a"')
    ran = cdlang.run(script)
    assert not ran.ok and [(x["statement"], x["line"]) for x in ran.results] == [("expect", 3)]
    assert ran.model("last")("x y") == "y" and capsys.readouterr() == ("", "")


def test_a_network_samples_reads_and_goes_on_after_loading(network, tmp_path):
    found = network.sample(5, prefix="1")
    assert len(set(found)) == 5 and all(is_code(text) and text[0] == "1" for text in found)
    assert len(network.sample(5, key=lambda text: text[0])) == 2
    assert (network.prefix("0101").dead_at, network.prefix("010-111").accepted) == (3, True)
    network.save(tmp_path / "net.safetensors")
    again = cdlang.load(tmp_path / "net.safetensors", is_code)
    assert again.prefix("01").viable == pytest.approx(network.prefix("01").viable)
    again.train(budget=50)
    assert again.training.calls == 50


def test_the_mask_steers_uniform_noise_to_valid_strings(network):
    mask, noise, steps = network.mask(200), torch.Generator().manual_seed(0), []
    for _ in range(7):
        steps.append(torch.multinomial(mask.allowed.float(), 1, generator=noise)[:, 0])
        mask = mask.advance(steps[-1])
    texts = ["".join(network.symbols[step] for step in row) for row in torch.stack(steps, 1)]
    assert sum(bool(is_code(text)) for text in texts) > 190 and len(set(texts)) > 50
    assert mask.allowed[:, mask.end].all()
