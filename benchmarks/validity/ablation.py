"""What each edit and loss term of `frontier` earns: `python -m benchmarks.validity.ablation`.

Runs differ more by chance than by any one part. So each run leaves out a random fifth of the parts,
and a regression over all runs gives what leaving out each does to the mistakes on fixed strings.
No grammar is inferred, so that the edits do all the work.
"""

import argparse
import math
import random
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import compress
from unittest.mock import patch

import numpy as np

from benchmarks.validity.formats import FORMATS
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.frontier import losses, mutation, proposals, strategy
from cdlang.validity.functions import Predicate
from cdlang.validity.metrics import share_accepted, share_rejected
from cdlang.validity.settings import TrainSettings
from cdlang.validity.strings import Sourced
from cdlang.validity.training import new_network, train

TRIED = ("json", "patterns", "xml")
EXAMPLES, TEST_SIZE, BUDGET, WIDTH, LEFT_OUT = 20, 1_000, 5_000, 64, 0.2
TERMS = {
    "leniency": (losses, "LENIENCY", 1.0),
    "early blame": (losses, "LATE", 1.0),
    "dead ends": (losses, "DEAD_END_WEIGHT", 0.0),
    "culprit": (losses, "CULPRIT_WEIGHT", 0.0),
    "habit": (losses, "HABIT_WEIGHT", 0.0),
    "probes": (proposals, "PROBE_SHARE", 0.0),
}
PARTS = [*TERMS, *mutation.WEIGHTS]


def without(name):
    if name in TERMS:
        return patch.object(*TERMS[name])
    return patch.dict(mutation.WEIGHTS, {name: 0.0})


def mistakes(each, seed):
    draw, alphabet = random.Random(seed), Alphabet(each.symbols)
    texts = each.texts(EXAMPLES + TEST_SIZE, draw)
    examples, valid = list(map(Sourced, texts[:EXAMPLES])), texts[EXAMPLES:]
    network = new_network(
        Predicate(each.is_valid), alphabet, each.lengths, examples, seed=seed, width=WIDTH
    )
    train(network, TrainSettings(BUDGET), examples)
    edits = [each.edit(text, draw) for text in valid]
    invalid = [text for text in edits if len(text) in each.lengths and not each.is_valid(text)]
    accepted = share_accepted(network.model, list(map(alphabet.encode, valid)))
    return 100 * (2 - accepted - share_rejected(network.model, list(map(alphabet.encode, invalid))))


def trial(seed):
    """Which format it had and which parts it lacked, as 0 or 1, and the log of its mistakes."""
    draw, name = random.Random(seed), TRIED[seed % len(TRIED)]
    lacking = [draw.random() < LEFT_OUT for _ in PARTS]
    with ExitStack() as stack:
        stack.enter_context(patch.object(strategy.Frontier, "_infer"))
        stack.enter_context(patch.object(strategy, "CATCH_UP_STEPS", 0))
        for part in compress(PARTS, lacking):
            stack.enter_context(without(part))
        figure = mistakes(FORMATS[name], seed)
    return [*lacking, *(name == each for each in TRIED)], math.log(figure)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=180)
    with ProcessPoolExecutor() as pool:
        trials = pool.map(trial, range(parser.parse_args().runs))
        design, figures = (np.array(column, float) for column in zip(*trials, strict=True))
    effects, [squares], *_ = np.linalg.lstsq(design, figures)
    variance = squares / (len(design) - len(effects))
    errors = np.sqrt(variance * np.linalg.inv(design.T @ design).diagonal())
    for effect, error, part in sorted(zip(effects, errors, PARTS, strict=False), reverse=True):
        print(f"without {part:<20}{math.expm1(effect):+6.0%} mistakes, give or take {error:.0%}")


if __name__ == "__main__":
    main()
