import ast
import dataclasses
import ipaddress
import json
import math
import re
import threading
from collections import Counter

import numpy as np
import pytest

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity.checking.start import start_checker
from cdlang.validity.evaluation import evaluate
from cdlang.validity.examples import REJECTED, TRAINED_ON
from cdlang.validity.keys import Key
from cdlang.validity.metrics import auc
from cdlang.validity.sampling import sample
from cdlang.validity.settings import SampleSettings
from cdlang.validity.strings import Sourced
from cdlang.validity.validators import Regex

CODE = "ID-[0-9]{6}"


@pytest.fixture(scope="module")
def codes(trained):
    """Uniform strings are never valid here."""
    return trained(CODE, "ID-0123456789x", range(1, 12), 3_000, ["ID-123456", "ID-907780"])[0]


def drawn(network, count, monitor=None, key=None, **settings):
    texts = []
    return texts, sample(network, SampleSettings(count, **settings), texts.extend, monitor, key)


def test_samples_are_distinct_confirmed_and_spread_over_lengths(sums, is_sum):
    texts, outcome = drawn(sums, 40)
    assert (len(set(texts)), outcome.found, outcome.ending) == (40, 40, "count")
    assert all(map(is_sum, texts))
    assert set(map(len, texts)) == {1, 3, 5, 7, 9}
    assert texts == drawn(sums, 40)[0] != drawn(sums, 40, seed=1)[0]


def test_raw_draws_are_nearly_uniform_over_valid_strings(sums, is_sum):
    texts, outcome = drawn(sums, 4_000, lengths=range(5, 6), verify=False)
    counts = Counter(filter(is_sum, texts))
    assert len(counts) == 22
    assert counts.total() > 3_950
    assert max(counts.values()) < 5 * min(counts.values())
    assert outcome.entropy == pytest.approx(math.log(22), abs=0.1)
    assert drawn(sums, 500, lengths=range(9, 10), verify=False, temperature=0.05)[1].entropy < 4


def test_it_says_when_there_are_fewer_than_asked(sums):
    texts, outcome = drawn(sums, 100, prefix="(1", lengths=range(1, 6))
    assert sorted(texts) == ["(1)", "(1)+1", "(1)+2", "(1+1)", "(1+2)"]
    assert outcome.ending == "dry"
    assert drawn(sums, 5, prefix="+")[0] == []


def test_examples_are_not_samples(codes):
    texts, _ = drawn(codes, 99, prefix="ID-12345")
    assert sorted(texts) == [f"ID-12345{digit}" for digit in "012345789"]


def test_a_key_says_what_is_the_same_even_as_an_example(codes):
    texts, _ = drawn(codes, 99, key=Key(lambda text: text[3]), lengths=range(9, 10), timeout=20)
    assert sorted(text[3] for text in texts) == list("02345678")


def test_a_loaded_network_has_its_samples_confirmed_anew(sums):
    stricter = dataclasses.replace(sums, validator=Regex("[^2]*"))
    assert not any("2" in text for text in drawn(stricter, 10)[0])


def test_a_stop_keeps_what_was_found(codes, stop_after):
    texts, outcome = drawn(codes, 10**9, stop_after(50))
    assert outcome.ending == "interrupted"
    assert len(texts) == outcome.found >= 50
    assert all(re.fullmatch(CODE, text) for text in texts)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"prefix": "1x"}, '"x", which is not in the alphabet'),
        ({"prefix": "1" * 10}, "longer than"),
        ({"lengths": range(20, 21)}, "only length 1..9"),
    ],
)
def test_impossible_requests_are_errors(sums, settings, message):
    with pytest.raises(CdlangError, match=message):
        drawn(sums, 1, **settings)


def test_evaluation_works_where_uniform_sampling_finds_nothing(codes):
    calls, scores = len(codes.ledger), evaluate(codes)
    assert (scores.origin, len(codes.ledger)) == ("walks", calls)
    assert scores.valid > 200
    assert min(scores.rejection, scores.edit_rejection, scores.validity) > 0.97
    assert scores.auc > 0.97
    assert scores.coverage is None
    assert "flatter" in scores.no_coverage


def test_evaluation_leaves_out_training_strings(codes):
    scores = evaluate(codes, [Sourced(text) for text in ["ID-123456", "ID-481516", "ID-xx77xx1"]])
    assert (scores.valid, scores.coverage) == (1, 1)
    assert [skip.why for skip in scores.skipped] == [TRAINED_ON, REJECTED]


def test_auc_counts_a_tie_as_a_half():
    assert auc(np.array([1.0, 3.0]), np.array([1.0, 2.0])) == (0.5 + 0 + 1 + 1) / 4


def test_keys_are_compared_by_what_they_hold():
    def keys(function, *texts):
        with start_checker(Key(function), Monitor()) as keyer:
            digests = [answer.reason for answer in keyer.check(texts)]
        return [digests.index(digest) for digest in digests]

    class Plain:
        def __init__(self, text):
            self.letters, self.itself = set(text), self

    assert keys(ast.parse, "1+2", "1+3", "(1) + 2") == [0, 1, 0]
    assert keys(json.loads, '{"a":1,"b":2}', '{"b":2,"a":1.0}', "-1", "-2") == [0, 0, 2, 3]
    assert keys(Plain, "ab", "ba", "abc") == [0, 0, 2]
    assert keys(ipaddress.ip_address, "::1", "::2", "0::01") == [0, 1, 0]
    assert keys(lambda text: np.arange(5_000) == int(text), "2500", "2501", "02500") == [0, 1, 0]
    with pytest.raises(CdlangError, match="cannot be compared"):
        keys(lambda text: threading.Lock(), "a")
