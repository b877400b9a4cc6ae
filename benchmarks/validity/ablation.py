"""What each edit and loss term of `frontier` earns: `python -m benchmarks.validity.ablation`.

Each is taken out in turn, on languages that get no grammar, since there the edits do all the work.
The figure is the mistakes on fixed strings, valid and nearly valid, in percent.
"""

import argparse
import random
from contextlib import ExitStack
from unittest.mock import patch

from benchmarks.validity.formats import FORMATS
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.frontier import losses, mutation, proposals, strategy, study
from cdlang.validity.functions import Predicate
from cdlang.validity.metrics import share_accepted, share_rejected
from cdlang.validity.settings import TrainSettings
from cdlang.validity.strings import Sourced
from cdlang.validity.training import new_network, train

EXAMPLES, TEST_SIZE = 20, 1_000
TERMS = {
    "leniency": (losses, "LENIENCY", 1.0),
    "early blame": (losses, "LATE", 1.0),
    "dead ends": (losses, "DEAD_END_WEIGHT", 0.0),
    "culprit": (losses, "CULPRIT_WEIGHT", 0.0),
    "habit": (losses, "HABIT_WEIGHT", 0.0),
    "forgiveness": (study, "FORGIVENESS", 0.0),
    "probes": (proposals, "PROBE_SHARE", 0.0),
}


def without(name):
    if name in TERMS:
        return patch.object(*TERMS[name])
    return patch.dict(mutation.WEIGHTS, dict.fromkeys(name.split("+"), 0.0))


def mistakes(each, budget, seed):
    draw, alphabet = random.Random(seed), Alphabet(each.symbols)
    texts = each.texts(EXAMPLES + TEST_SIZE, draw)
    examples, valid = list(map(Sourced, texts[:EXAMPLES])), texts[EXAMPLES:]
    network = new_network(Predicate(each.is_valid), alphabet, each.lengths, examples, seed=seed)
    train(network, TrainSettings(budget), examples)
    edits = [each.edit(text, draw) for text in valid]
    invalid = [text for text in edits if len(text) in each.lengths and not each.is_valid(text)]
    accepted = share_accepted(network.model, list(map(alphabet.encode, valid)))
    return 100 * (2 - accepted - share_rejected(network.model, list(map(alphabet.encode, invalid))))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*TERMS, *mutation.WEIGHTS])
    parser.add_argument("--formats", nargs="+", default=["json", "patterns"])
    parser.add_argument("--budget", type=int, default=4_000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    for part in ["", *arguments.parts]:
        with ExitStack() as stack:
            stack.enter_context(patch.object(strategy.Frontier, "_infer"))
            stack.enter_context(patch.object(strategy, "CATCH_UP_STEPS", 0))
            if part:
                stack.enter_context(without(part))
            figures = [
                sum(mistakes(FORMATS[name], arguments.budget, seed) for seed in arguments.seeds)
                for name in arguments.formats
            ]
        row = "".join(f"{figure / len(arguments.seeds):8.1f}" for figure in figures)
        print(f"{'without ' + part if part else 'as it is':<60}{row}", flush=True)


if __name__ == "__main__":
    main()
