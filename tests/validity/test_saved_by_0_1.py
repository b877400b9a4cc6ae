"""A network of each kind that release 0.1 saved, and the answers that it gave then."""

import json
from pathlib import Path

import pytest

from cdlang.validity.reader import Reader
from cdlang.validity.sampling import sample
from cdlang.validity.settings import SampleSettings, TrainSettings
from cdlang.validity.storage import load_network, save_network
from cdlang.validity.training import train
from cdlang.validity.validators import Regex

SAVED = Path(__file__).parents[1] / "fixtures" / "networks-0.1"
THEN = json.loads((SAVED / "answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("file", THEN)
def test_it_answers_as_it_did(file, tmp_path):
    save_network(load_network(SAVED / file), tmp_path / "again.safetensors")
    for path in (SAVED / file, tmp_path / "again.safetensors"):
        reader = Reader(load_network(path))
        for text, then in THEN[file].items():
            now = reader.read(text)
            assert now.dead_at == then["dead_at"]
            assert now.health == pytest.approx(then["health"], abs=1e-4)
            assert now.chance == pytest.approx(then["chance"], rel=1e-2, abs=1e-12)
            assert now.complete == pytest.approx(then["complete"], abs=1e-4)


@pytest.mark.parametrize("file", THEN)
def test_it_samples_and_trains_on(file, hasty):
    network, found = load_network(SAVED / file, Regex("[ab]+1*")), []
    steps, known = network.steps, len(network.ledger)
    sample(network, SampleSettings(3), found.extend)
    assert len(found) == 3
    assert train(network, TrainSettings(200)).calls > 0
    assert network.steps > steps
    assert len(network.ledger) > known
