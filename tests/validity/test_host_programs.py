"""The API within a program that uses torch in its own way."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
import torch

import cdlang
from cdlang.api.networks import Network


@contextmanager
def default_dtype(dtype):
    torch.set_default_dtype(dtype)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


SETTINGS = {
    "no_grad": torch.no_grad,
    "inference_mode": torch.inference_mode,
    "autocast": lambda: torch.autocast("cpu"),
    "float64": lambda: default_dtype(torch.float64),
    "bfloat16": lambda: default_dtype(torch.bfloat16),
    "meta": lambda: torch.device("meta"),
}


def everything(path):
    def has_one_c(text):
        return text.count("c") == 1

    network = cdlang.train(has_one_c, "abc", length=5, budget=90, width=16, in_process=True)
    network.save(path)
    network = cdlang.load(path, has_one_c, in_process=True)
    network.train(budget=40)
    mask = network.mask(2)
    viable = mask.advance(torch.tensor([0, 2], device="cpu")).viable.tolist()
    return network.prefix("abc"), network.sample(3), network.repair("ababa"), viable


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_hosts_settings_change_nothing(setting, hasty, tmp_path):
    with SETTINGS[setting]():
        within = everything(tmp_path / "n.safetensors")
    assert within == everything(tmp_path / "n.safetensors")


def test_tiny_floats_are_not_flushed_to_zero_for_a_checker(hasty):
    script = (
        'alphabet a = ["1/(9**-330==0)", "1", "+"]; validator v = python_expression\n'
        "train n on v over a with length = 1..3; sample n with count = 99"
    )
    assert not [text for text in cdlang.run(script).results[-1]["strings"] if "9" in text]


def test_a_saved_network_answers_without_torch(sums, tmp_path):
    Network(sums).save(tmp_path / "n.safetensors")
    script = (
        "import sys, cdlang; cdlang.load('n.safetensors').prefix('1+');"
        'cdlang.run(\'load n from "n.safetensors"; prefix n "1+"; show n\');'
        "import cdlang.display.validity; print({'torch', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"set()\n"
