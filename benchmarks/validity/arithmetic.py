"""The paper's problem: Python arithmetic of 25 symbols, with no examples."""

import math
import time
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.validity.rlcheck import RLCheck
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.expression import reason_against
from cdlang.validity.ledger import keys_of
from cdlang.validity.metrics import mean_prefix_auc, share_accepted, share_rejected
from cdlang.validity.sampling import sample
from cdlang.validity.settings import SampleSettings, TrainSettings
from cdlang.validity.space import Space
from cdlang.validity.training import new_network, train
from cdlang.validity.validators import PythonExpression

LENGTH = 25
SPACE = Space(Alphabet("0123456789-*+/=<>()!"), range(LENGTH, LENGTH + 1))
TEST_SIZE = 2_000
GOAL = 0.92
SAMPLES = 50_000
PAPER_TEMPERATURE = 0.3
"""At 1, most of `active`'s draws are invalid."""


class Point(NamedTuple):
    calls: int
    trained_on: int
    seconds: float
    auc: float


def is_valid(text):
    return reason_against(text) is None


def uniform_texts(count, rng):
    text = SPACE.alphabet.decode("".join(SPACE.uniform(np.full(count, LENGTH), rng)))
    return [text[start : start + LENGTH] for start in range(0, len(text), LENGTH)]


@cache
def held_out():
    """Valid and invalid strings, each uniform among their kind."""
    rng = np.random.default_rng(2017)
    valid = []
    while len(valid) < TEST_SIZE:
        valid += filter(is_valid, uniform_texts(10_000, rng))
    invalid = [text for text in uniform_texts(2 * TEST_SIZE, rng) if not is_valid(text)]
    return [list(map(SPACE.alphabet.encode, texts[:TEST_SIZE])) for texts in (valid, invalid)]


def unseen(network, strings):
    return [strings[row] for row in network.ledger.unseen(keys_of(strings))]


class Scorer(Monitor):
    """Takes the AUC whenever the calls have grown by a sixth, with the clock stopped."""

    def __init__(self, network, most_trained_on):
        super().__init__()
        self.network = network
        self.most_trained_on = most_trained_on
        self.points = []
        self.strings = held_out()
        self.began = time.perf_counter()

    def report(self, progress):
        if self.network.calls >= (1.17 * self.points[-1].calls if self.points else 400):
            self.score()
        self.stop_requested = self.network.trained_on >= self.most_trained_on

    def score(self):
        paused, network = time.perf_counter(), self.network
        auc = mean_prefix_auc(network.model, *(unseen(network, s) for s in self.strings))
        self.points.append(Point(network.calls, network.trained_on, paused - self.began, auc))
        self.began += time.perf_counter() - paused


def learning_curve(strategy, budget, seed, most_trained_on=math.inf):
    def untrained():
        return new_network(
            PythonExpression(), SPACE.alphabet, SPACE.lengths, strategy=strategy, seed=seed
        )

    with suppress(CdlangError):  # so few calls may find no valid string
        train(untrained(), TrainSettings(128))  # torch imports much on first use
    network = untrained()
    scorer = Scorer(network, most_trained_on)
    train(network, TrainSettings(budget), monitor=scorer)
    scorer.score()
    return network, scorer.points


def raw_samples(network, is_valid, count=5_000, **settings):
    """The share that is valid, and the entropy."""
    texts = []
    outcome = sample(network, SampleSettings(count, verify=False, **settings), texts.extend)
    return sum(map(is_valid, texts)) / count, outcome.entropy


def rejection_rate(seconds=10):
    rng, found, began = np.random.default_rng(0), set(), time.perf_counter()
    while time.perf_counter() - began < seconds:
        found.update(filter(is_valid, uniform_texts(10_000, rng)))
    return len(found) / (time.perf_counter() - began)


def measure(seed):
    paper, paper_curve = learning_curve("active", 256_000, seed)
    ours, curve = learning_curve("frontier", 200_000, seed)
    # If the goal is never reached, the whole run stands in, which can only favour `active`.
    paper_goal = next((p for p in paper_curve if p.auc >= GOAL), paper_curve[-1])
    goal = next((p for p in curve if p.auc >= GOAL), Point(math.inf, math.inf, math.inf, 0))
    valid, invalid = (unseen(ours, strings) for strings in held_out())
    validity, entropy = raw_samples(ours, is_valid)
    paper_validity, paper_entropy = raw_samples(paper, is_valid, temperature=PAPER_TEMPERATURE)

    confirmed = sample(ours, SampleSettings(SAMPLES, seed=seed), lambda texts: None)
    rate = confirmed.found / confirmed.seconds
    rejection = rejection_rate()
    rival = RLCheck(SPACE.alphabet.symbols, LENGTH, is_valid, seed)
    rival.run(200_000)  # as many calls to learn from as ours had
    rival_rate, rival_entropy = rival.run(SAMPLES)
    return {
        "calls to AUC 0.92: frontier": goal.calls,
        "calls to AUC 0.92: active": paper_goal.calls,
        "seconds to AUC 0.92: frontier": goal.seconds,
        "seconds to AUC 0.92: active": paper_goal.seconds,
        "seconds to AUC 0.92: frontier / active": goal.seconds / paper_goal.seconds,
        "final AUC: frontier, 200,000 calls": curve[-1].auc,
        "final AUC: active, 256,000 calls": paper_curve[-1].auc,
        "seconds in all: frontier": curve[-1].seconds,
        "seconds in all: active": paper_curve[-1].seconds,
        "seconds in all: frontier / active": curve[-1].seconds / paper_curve[-1].seconds,
        "coverage": share_accepted(ours.model, valid),
        "rejection": share_rejected(ours.model, invalid),
        "raw samples valid: frontier": validity,
        "their entropy, nats": entropy,
        "raw samples valid: active": paper_validity,
        "their entropy, nats: active": paper_entropy,
        "distinct confirmed strings a second: frontier": rate,
        "distinct confirmed strings a second: rejection": rejection,
        "distinct confirmed strings a second: RLCheck": rival_rate,
        "RLCheck's entropy, nats": rival_entropy,
        "frontier / rejection sampling": rate / rejection,
        "frontier / RLCheck": rate / rival_rate,
    }
