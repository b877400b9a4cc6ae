import os
import time

import pytest

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity.evaluation import evaluate
from cdlang.validity.examples import REJECTED, TOO_LONG, UNCHECKED, UNSPELLABLE
from cdlang.validity.functions import Predicate
from cdlang.validity.reader import Reader
from cdlang.validity.settings import TrainSettings
from cdlang.validity.strings import Sourced
from cdlang.validity.training import new_network, train
from cdlang.validity.validators import Regex

ONE_C = "[ab]*c[ab]*", "abc", range(8, 9)


def weights(network):
    return [tensor.tolist() for tensor in network.model.weights.values()]


@pytest.mark.parametrize("strategy", ["frontier", "active", "balanced", "vanilla"])
def test_few_strings_are_asked_twice_and_the_budget_caps_every_call(
    strategy, trained, hasty, tmp_path
):
    log = tmp_path / "log"

    def logged(text):
        with log.open("a") as file:
            print(text, file=file)
        return text.count("Cl") == 1

    examples = ["CCl", "CCl", "CC"]
    network, spell = trained(
        Predicate(logged), ["C", "Cl", "l"], range(2, 8), 500, examples, strategy=strategy
    )
    more = train(network, TrainSettings(200))
    asked = log.read_text().split()
    assert (spell.calls, more.calls, network.calls) == (500, 200, 700)
    assert len(asked) == 700
    assert len(set(asked)) > 630  # the others see whether its verdicts still hold
    assert {len(network.alphabet.split(text)) for text in asked} == set(range(2, 8))
    assert network.valid == sum(text.count("Cl") == 1 for text in set(asked))
    assert network.history[-1].calls == 700


@pytest.mark.parametrize("strategy", ["frontier", "active"])
def test_the_seed_decides_the_network(strategy, trained, hasty):
    first, again, other = (
        weights(trained(*ONE_C, 400, strategy=strategy, seed=seed)[0]) for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("strategy", ["active", "balanced", "vanilla"])
def test_the_papers_strategies_learn_chance_and_nothing_else(strategy, trained):
    network, _ = trained("[ab]*", "abc", range(9, 10), 8_000, strategy=strategy, width=64)
    reading = Reader(network).read("abab")
    assert (reading.viable, reading.dead_at, reading.complete) == (None, None, None)
    assert reading.next[-1].symbol == "c"
    scores = evaluate(network)
    assert scores.auc > 0.8
    assert (scores.coverage, scores.rejection) == (None, None)


def test_examples_that_cannot_be_used_are_reported(trained, hasty):
    examples = ["ab", "ba", "abababab", "ax", "aab", "aaab"]
    network, spell = trained("a+b", "ab", range(1, 5), 3, examples)
    why = {skip.example.text: skip.why for skip in spell.skipped}
    assert why == {"ba": REJECTED, "abababab": TOO_LONG, "ax": UNSPELLABLE, "aaab": UNCHECKED}
    assert list(map(network.alphabet.decode, network.examples)) == ["ab", "aab"]


def test_examples_alone_allow_any_length_and_printable_ascii():
    space = new_network(Regex("[aé]+"), examples=[Sourced("aa"), Sourced("é")]).space
    assert space.any_length
    assert set(space.alphabet.symbols) == {*map(chr, range(32, 127)), "é"}
    with pytest.raises(CdlangError, match="without examples"):
        new_network(Regex("a+"), lengths=range(5))


def test_a_fruitless_search_stops_and_names_the_cure(trained):
    reports = []
    monitor = Monitor()
    monitor.report = reports.append
    with pytest.raises(
        CdlangError, match=r"no valid string .* 25,0\d\d calls.*not match.*examples"
    ):
        trained("needle-in-a-haystack", "abcdehiklnsty-", range(20, 21), 10**6, monitor=monitor)
    assert reports[-1].done < 25_100


def test_a_tiny_language_in_a_huge_space_is_learned_from_examples(trained):
    days = ["monday", "tuesday", "friday", "sunday"]
    network, _ = trained("|".join(days), "adefimnorstuy", range(1, 9), 2_000, days)
    reader = Reader(network)
    assert all(reader.read(day).accepted for day in days)
    # Each example has a word of its own, so there are likely to be others.
    assert [reader.read(text).untried_at for text in ["mun", "saturday"]] == [1, 1]
    assert not any(reader.read(text).accepted for text in ["mun", "fridayy", "a"])
    assert evaluate(network).coverage is None


@pytest.mark.parametrize("strategy", ["frontier", "vanilla"])
def test_a_small_space_is_exhausted(strategy, trained, hasty):
    _, spell = trained("a*b?", "ab", range(5), 10_000, strategy=strategy)
    assert (spell.ending, spell.calls, spell.valid) == ("exhausted", 31, 9)


def test_failures_are_counted_and_kept(trained, hasty, tmp_path):
    def fragile(text):
        if text == "aaa":
            time.sleep(600)
        if text in ("aba", "bab"):
            os.abort()
        return True

    _, spell = trained(Predicate(fragile, timeout=0.5), "ab", range(3, 4), 99, failures=tmp_path)
    assert (spell.calls, spell.valid, spell.timeouts, spell.crashes) == (8, 5, 1, 2)
    kept = {path.read_text(): path.name.partition("-")[0] for path in tmp_path.iterdir()}
    assert kept == {"aaa": "timeout", "aba": "crash", "bab": "crash"}


def test_a_stop_or_a_timeout_keeps_the_network(trained, stop_after):
    network, spell = trained(*ONE_C, 10**6, monitor=stop_after(300))
    assert spell.ending == "interrupted"
    assert 300 <= network.calls == len(network.ledger) == len(network.replay) < 500
    assert Reader(network).read("abc").viable
    assert train(network, TrainSettings(10**6, timeout=0.01)).ending == "timeout"


def test_an_unknown_device_is_refused(trained):
    with pytest.raises(CdlangError, match="cannot use the device"):
        trained(*ONE_C, 10, device="abacus")
