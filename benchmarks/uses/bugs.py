"""The calls that it takes to find each planted bug, beside Hypothesis, Atheris and a splicer."""

import math
import statistics
import warnings

import cdlang
from benchmarks.uses.parsers import bugs_of, config, document, formula, query
from benchmarks.uses.rivals import RIVALS

PARSERS = {"formula": formula, "document": document, "config": config, "query": query}
BUDGET = 20_000
"""For every method. A bug that is not found counts as this many calls."""


def findings(parser, seed):
    with warnings.catch_warnings(action="ignore", category=cdlang.CheckerWarning):
        network = cdlang.train(
            parser.parse,
            examples=parser.EXAMPLES,
            parses=True,
            raises=parser.ParseError,
            budget=BUDGET,
            seed=seed,
        )
    return {found.place.split()[-1]: found for found in network.training.findings if found.place}


def report(names, seeds):
    methods = ["cdlang", *RIVALS]
    print(f"{'median calls':<18}", *(f"{method:>10}" for method in methods), " shrunk/shortest")
    rows, sizes = [], []
    for name in names or PARSERS:
        parser = PARSERS[name]
        ours = [findings(parser, seed) for seed in seeds]
        runs = [[{bug: found.first_call for bug, found in run.items()} for run in ours]]
        runs += [[rival(parser, BUDGET, seed) for seed in seeds] for rival in RIVALS.values()]
        for bug, shortest in bugs_of(parser).items():
            rows.append([statistics.median(run.get(bug, BUDGET) for run in r) for r in runs])
            lengths = [len(run[bug].text) for run in ours if bug in run]
            sizes.append(max(lengths, default=math.nan) / len(shortest))
            calls = (f"{n:>10,.0f}" if n < BUDGET else f"{'-':>10}" for n in rows[-1])
            print(f"{name + '.' + bug:<18}", *calls, f"{sizes[-1]:>8.2f}", flush=True)
    columns = list(zip(*rows, strict=True))
    print(f"{'found':<18}", *(f"{sum(n < BUDGET for n in calls):>10}" for calls in columns))
    print(f"{'calls in all':<18}", *(f"{sum(calls):>10,.0f}" for calls in columns))
    ratios = [ours / min(others) for ours, *others in rows]
    print(
        f"beside the best rival for each bug: {sum(ratio <= 0.5 for ratio in ratios)} of "
        f"{len(ratios)} in half the calls; geometric mean {statistics.geometric_mean(ratios):.3f}"
    )
