import json
import pickle
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from cdlang.language.source import Source
from cdlang.runtime.session import Session
from cdlang.support.errors import CdlangError
from cdlang.validity.reader import Reader
from cdlang.validity.sampling import sample
from cdlang.validity.settings import SampleSettings, TrainSettings
from cdlang.validity.storage import load_network, save_network
from cdlang.validity.training import train
from cdlang.validity.validators import Regex

FIXTURE = Path(__file__).parents[1] / "fixtures" / "network-1.safetensors"


def test_the_first_releases_network_still_opens_and_trains(hasty):
    network = load_network(FIXTURE, Regex("(ab|Cl)+"))
    reader = Reader(network)
    assert reader.read("abClab").accepted
    assert reader.read("abb").dead_at == 2
    assert train(network, TrainSettings(50)).calls == 50


@pytest.mark.parametrize("strategy", ["frontier", "active"])
def test_a_loaded_network_goes_on_exactly_as_the_original(strategy, trained, hasty, tmp_path):
    network, _ = trained("[aé]*Cl", ["a", "é", "Cl"], range(9), 300, ["aCl"], strategy=strategy)
    save_network(network, tmp_path / "net.safetensors")
    loaded = load_network(tmp_path / "net.safetensors", network.validator)
    assert (loaded.history, loaded.examples) == (network.history, network.examples)
    for twin in (network, loaded):
        train(twin, TrainSettings(200))
    assert Reader(loaded).read("aé") == Reader(network).read("aé")
    assert np.array_equal(loaded.ledger.entries(), network.ledger.entries())


def test_without_a_validator_it_reads_and_draws_but_cannot_verify():
    network = load_network(FIXTURE)
    assert sample(network, SampleSettings(verify=False), print).found == 10
    with pytest.raises(CdlangError, match="without a validator"):
        sample(network, SampleSettings(), print)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_foreign_files_are_refused_and_never_run(tmp_path):
    later = {"cdlang.network": json.dumps({"format": 99})}
    for content, message in [
        (b"", "not a saved network"),
        (FIXTURE.read_bytes()[:-100], "cut short"),
        (pickle.dumps(Trap(tmp_path / "ran")), "not a saved network"),
        (safetensors.numpy.save({"weight": np.zeros(2)}), "not a network that cdlang saved"),
        (safetensors.numpy.save({}, later), "later release"),
    ]:
        (tmp_path / "net.safetensors").write_bytes(content)
        with pytest.raises(CdlangError, match=message):
            load_network(tmp_path / "net.safetensors")
    assert not (tmp_path / "ran").exists()


def test_a_changed_byte_is_noticed_or_harmless(tmp_path):
    draw, original = random.Random(0), FIXTURE.read_bytes()
    expected, refused = Reader(load_network(FIXTURE)).read("abCl"), 0
    for _ in range(200):
        damaged = bytearray(original)
        damaged[draw.randrange(draw.choice([4_000, len(original)]))] ^= 1 << draw.randrange(8)
        (tmp_path / "net.safetensors").write_bytes(damaged)
        try:
            assert Reader(load_network(tmp_path / "net.safetensors")).read("abCl") == expected
        except CdlangError:
            refused += 1
    assert refused > 190


def test_a_run_that_is_killed_goes_on_from_its_checkpoint(hasty, tmp_path):
    script, checkpoint = tmp_path / "long.cd", tmp_path / "net.safetensors"
    text = (
        "alphabet abc = \"abc\"; validator v = regex '[ab]*c[ab]*'\n"
        'train net on v over abc with length = 20, width = 16, checkpoint = "net.safetensors", '
    )
    script.write_text(text + "budget = 1000000")
    command = [sys.executable, "-c", "from cdlang.cli import main; main()", "run", str(script)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        try:
            while not (checkpoint.exists() and load_network(checkpoint).steps):
                assert run.poll() is None
                time.sleep(0.1)
        finally:
            run.kill()
    calls = load_network(checkpoint).calls

    with Session() as session:
        script.write_text(text + "seed = 5")
        with pytest.raises(CdlangError, match="holds other training"):
            list(session.run(Source.from_file(script)))
        script.write_text(text + f"budget = {calls + 100}")
        [record] = session.run(Source.from_file(script))
    assert (record.result.spell.calls, load_network(checkpoint).calls) == (100, calls + 100)
