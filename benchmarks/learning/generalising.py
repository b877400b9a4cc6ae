"""How often the default criterion finds the intended model."""

import statistics

from benchmarks.learning import text_jobs
from benchmarks.learning.families import FAMILIES
from benchmarks.learning.trial import attempt

SEEDS = range(100, 105)
"""None of them was used in tuning."""


def measure_families(_data):
    for held_out in (False, True):
        trials = {
            family.name: [attempt(family.make(seed)) for seed in SEEDS]
            for family in FAMILIES
            if family.held_out == held_out
        }
        _report("held out" if held_out else "tuned on", trials)


def measure_text(_data):
    for label, jobs in {"practice": text_jobs.PRACTICE, "held out": text_jobs.JOBS}.items():
        trials = {
            job.__name__: [attempt(text_jobs.dataset(job, seed)) for seed in SEEDS] for job in jobs
        }
        _report(label, trials)


def _report(label, trials):
    every = [trial for each in trials.values() for trial in each]
    by_seed = [sum(trial.solved for trial in each) for each in zip(*trials.values(), strict=True)]
    seconds = [trial.seconds for trial in every]
    print(
        f"{label}: {sum(by_seed) / len(every):.1%} fully right; of {len(trials)},"
        f" by seed {by_seed}; median {statistics.median(seconds):.2f} s,"
        f" slowest {max(seconds):.2f} s"
    )
    for name, each in trials.items():
        if not all(trial.solved for trial in each):
            print(f"  {name:32}", *(f"{trial.accuracy:5.0%}" for trial in each))
