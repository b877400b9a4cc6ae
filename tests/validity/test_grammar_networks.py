"""A network that was given only examples: its grammar, narrowed by its LSTM."""

import copy
import re
import subprocess
import sys

import numpy as np
import pytest
import torch

from cdlang.support.errors import CdlangError
from cdlang.validity.correction import learn_verdict
from cdlang.validity.cursor import Cursor
from cdlang.validity.evaluation import evaluate
from cdlang.validity.functions import Predicate
from cdlang.validity.reader import Reader
from cdlang.validity.sampling import sample
from cdlang.validity.scoring import log_complete
from cdlang.validity.settings import SampleSettings, TrainSettings
from cdlang.validity.storage import load_network, save_network
from cdlang.validity.strings import Sourced
from cdlang.validity.summary import export, summarise
from cdlang.validity.training import new_network, train

EXAMPLES = ["move 3", "turn 5; paint red", "repeat [move 1; paint blue]", "repeat [wait]; move 7"]


@pytest.fixture(scope="module")
def is_program():
    def is_program(text):
        """A turtle's orders. It cannot move or turn by more than 7."""
        order = r"\b(?:(?:move|turn) [1-7]|paint (?:red|blue|green)|wait|halt)\b"
        text = re.sub(order, "\0", text)
        while (shorter := text.replace("\0; \0", "\0").replace("repeat [\0]", "\0")) != text:
            text = shorter
        return text == "\0"

    return is_program


@pytest.fixture(scope="module")
def turtle(is_program):
    examples = list(map(Sourced, EXAMPLES))
    network = new_network(Predicate(is_program), examples=examples, width=32)
    assert train(network, TrainSettings(), examples).ending == "converged"
    return network


def drawn(network, count, **settings):
    texts = []
    sample(network, SampleSettings(count, verify=False, **settings), texts.extend)
    return texts


def test_the_lstm_learns_a_range_that_the_grammar_lacks(turtle):
    assert turtle.model.recognizer.derives(turtle.alphabet.encode("move 9"))
    reading = Reader(turtle).read("wait; move 9")
    assert (reading.dead_at, reading.expected) == (11, ('"1" to "7"',))


def test_what_it_learned_holds_deep_down_and_far_on(turtle):
    reader, start = Reader(turtle), "turn 2; " * 250 + "repeat [" * 30
    assert reader.read(start + "move 7" + "]" * 30).accepted
    assert not reader.read(start + "move 8" + "]" * 30).accepted
    assert reader.read(start + "wait" + "]" * 31).dead_at == len(start) + 34


def test_a_misspelt_keyword_is_dead_and_a_new_one_is_doubtful(turtle):
    slip, new = Reader(turtle).read("wait; piant red"), Reader(turtle).read("halt; wait")
    assert (slip.dead_at, slip.expected) == (7, ('"paint"',))
    assert (new.dead_at, new.untried_at, new.accepted) == (None, 0, False)
    assert '"repeat"' in new.expected
    assert Reader(turtle).read("wait]").dead_at == 4


def test_a_text_that_fails_only_for_a_limit_is_told_so(turtle):
    texts = ["wait; " * 1_700 + "wait", "wait; é", "]é", "wait"]
    assert [Reader(turtle).read(text).outside for text in texts] == [
        "too long",
        "alphabet",
        None,
        None,
    ]


def test_samples_are_valid_and_use_every_construct(turtle, is_program):
    texts = drawn(turtle, 300)
    assert np.mean([is_program(text) for text in texts]) > 0.95
    assert {*re.findall("[a-z]+", " ".join(EXAMPLES))} <= {*re.findall("[a-z]+", " ".join(texts))}
    assert len("".join(drawn(turtle, 300, temperature=3.0))) > 1.1 * len("".join(texts))


def test_samples_keep_to_a_prefix_and_a_length(turtle, is_program):
    texts = drawn(turtle, 20, prefix="repeat [repeat [pa", lengths=range(200, 260))
    assert all(text.startswith("repeat [repeat [pa") and 200 <= len(text) < 260 for text in texts)
    assert np.mean([is_program(text) for text in texts]) > 0.8
    assert is_program("repeat [tu" + Reader(turtle).ending("repeat [tu"))


def test_stepping_agrees_with_reading_whole_strings(turtle):
    coded = turtle.alphabet.encode("repeat [move 8]")
    cursors = [Cursor.start(turtle.model)]
    viable = Cursor.join(cursors + cursors[0].trail(coded)).viable()
    steps = viable[np.arange(len(coded) + 1), [*map(ord, coded), -1]]
    assert np.log(steps).sum() == pytest.approx(log_complete(turtle.model, [coded])[0], abs=1e-3)


def test_a_revealed_mistake_is_learned_at_once(turtle):
    network = copy.deepcopy(turtle)
    reader = Reader(network)
    assert not reader.read("paint green").accepted
    assert learn_verdict(network, "paint green", True)
    assert reader.read("repeat [paint green]; wait").accepted
    assert not reader.read("move 9").accepted


def test_evaluation_does_not_flatter(turtle):
    held_out = ["turn 1; turn 2; turn 3; turn 4; move 5; move 6", "halt", "wait; " * 1_700 + "wait"]
    assert evaluate(turtle, list(map(Sourced, held_out))).coverage == pytest.approx(1 / 3)


def test_the_summary_says_what_was_learned(turtle, sums):
    summary = summarise(turtle)
    assert {"red", "blue"} in map(set, summary.classes)
    assert summary.brackets == ("[]",)
    assert "repeat [_]" in summary.phrases
    assert "Precision" in export(turtle, "lark")
    with pytest.raises(CdlangError, match=r"no grammar.*examples"):
        export(sums, "lark")


def test_a_saved_network_answers_alike_without_torch(turtle, tmp_path):
    save_network(turtle, tmp_path / "net.safetensors")
    loaded = load_network(tmp_path / "net.safetensors")
    assert Reader(loaded).read("move 8") == Reader(turtle).read("move 8")
    assert drawn(loaded, 20) == drawn(turtle, 20)
    script = (
        "import sys, cdlang; cdlang.load('net.safetensors').prefix('wait');"
        "sys.exit('torch' in sys.modules or 'numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("strategy", ["frontier", "active"])
def test_the_hosts_settings_of_torch_change_nothing(strategy, trained, hasty):
    def weights():
        network, _ = trained("a+b", "ab", range(1, 9), 200, strategy=strategy, width=8)
        return network.model.weights["lstm.weight_hh_l0"].tolist()

    plain = weights()
    torch.set_default_dtype(torch.float64)
    try:
        with torch.inference_mode(), torch.autocast("cpu"), torch.device("meta"):
            assert weights() == plain
        assert torch.get_default_dtype() == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)
    assert sys.float_info.min / 2 > 0
