"""Training on a GPU, and serving a program that works on one. Skipped where there is none."""

import re

import pytest
import torch

import cdlang
from cdlang.api.networks import Network
from cdlang.validity.functions import Predicate

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.mark.parametrize("examples", [[], ["1+2", "(1)", "2+(1+1)"]])
def test_a_network_trained_there_samples_and_trains_on_here(trained, is_sum, examples, tmp_path):
    engine, _ = trained(Predicate(is_sum), "12+()", range(1, 10), 4_000, examples, device="cuda")
    Network(engine).save(tmp_path / "n.safetensors")
    network = cdlang.load(tmp_path / "n.safetensors", is_sum, in_process=True)
    assert network.prefix("(1+2)+1").accepted
    assert network.prefix("1+)").dead_at == 2
    assert sum(map(is_sum, network.sample(100, verify=False))) >= 90
    network.train(budget=200)
    assert network.prefix("(1+2)+1").accepted


@pytest.mark.parametrize("strategy", ["vanilla", "balanced", "active"])
def test_the_papers_strategies(trained, strategy):
    engine, _ = trained("a[abc]*", "abc", range(10, 11), 20_000, strategy=strategy, device="cuda")
    samples = Network(engine).sample(100, verify=False)
    assert sum(bool(re.match("a", text)) for text in samples) >= 90


def test_a_host_on_the_gpu_changes_nothing(sums):
    def answers(device):
        network = Network(sums)
        mask = network.mask(2).advance(torch.tensor([0, 3], device=device))
        chosen = mask.select(torch.tensor([1, 1, 0], device=device))
        return chosen.allowed.tolist(), network.sample(5), network.repair("1++2")

    with torch.device("cuda"), torch.autocast("cuda"):
        there = answers("cuda")
    assert there == answers("cpu")
