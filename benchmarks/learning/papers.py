"""El-Barashy's 32 datasets, beside the figures of his C++ program on an AMD EPYC."""

import csv
import json
import os
import statistics
import subprocess
import sys
import time

from benchmarks.learning.trial import attempt, disguised
from cdlang.tables.dat import read_dat

RUNS = 3
"""Each time is the median of so many."""


def datasets(data):
    return {
        f"{group}{index}": dataset.in_words()
        for group in "ABC"
        for index, dataset in read_dat(data / "cdl" / f"Group_{group}.dat").items()
    }


def references(data):
    with (data / "cdl" / "reference.csv").open(newline="") as file:
        return {row["dataset"]: row for row in csv.DictReader(file)}


def measure(data):
    theirs = references(data)
    their_seconds = {name: float(row["epyc_seconds"]) for name, row in theirs.items()}
    heading = "nodes right seconds  ratio"
    print(f"{'':4}{'the author':>22}{'no options':>30}{'disguised':>11}{'criterion = nodes':>30}")
    print(f"{'':4}{'nodes right seconds':>22}{heading:>30}{'right':>11}{heading:>30}")
    usual, hidden, fewest = {}, {}, {}
    for name, dataset in datasets(data).items():
        usual[name] = _median_attempt(dataset)
        hidden[name] = _median_attempt(disguised(dataset, seed=1))
        fewest[name] = attempt(dataset, criterion="nodes")
        row, seconds = theirs[name], their_seconds[name]
        print(
            f"{name:4}{row['nodes']:>8}{row['test_accuracy_percent']:>5}%{seconds:8.2f}"
            f"{_cells(usual[name], seconds)}{hidden[name].accuracy:11.0%}"
            f"{_cells(fewest[name], seconds)}{'  proved' * fewest[name].learned.minimal}"
        )

    def summary(label, names, solved, seconds):
        ratio = sum(their_seconds[name] for name in names) / seconds
        print(f"{label}: {solved} of {len(names)} right, {seconds:.2f} s, {ratio:.0f} times faster")

    for label, trials in {
        "no options, in a running process": usual,
        "rows shuffled, words renamed": hidden,
        "criterion = nodes": fewest,
        "criterion = nodes, groups A and C": {n: t for n, t in fewest.items() if n[0] != "B"},
    }.items():
        every = trials.values()
        summary(label, trials, sum(x.solved for x in every), sum(x.seconds for x in every))
    summary("no options, as one `cdlang run`", usual, *_whole_run(data, usual))
    larger = [n for n, t in fewest.items() if t.learned.model.size > int(theirs[n]["nodes"])]
    print("larger than the author's under criterion = nodes:", ", ".join(larger) or "none")


def script(data, names):
    """Reads, learns and tests each dataset."""
    return "\n".join(
        f"dataset {name} from {json.dumps(str(data.resolve() / 'cdl' / f'Group_{name[0]}.dat'))}"
        f" with index = {name[1:]}; learn m{name} from {name}; test m{name} on {name}"
        for name in names
    )


def _whole_run(data, names):
    """How many are right, and the seconds from the start of the process to its end."""
    command = [sys.executable, "-m", "cdlang", "run", "-c", script(data, names)]
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # an install has its bytecode
    lines = subprocess.run([*command, "--json"], env=env, capture_output=True).stdout.splitlines()
    tests = [each for each in map(json.loads, lines) if each["statement"] == "test"]
    assert len(tests) == len(names)
    seconds = []
    for _ in range(RUNS):
        started = time.perf_counter()
        subprocess.run(command, env=env, capture_output=True)
        seconds.append(time.perf_counter() - started)
    return sum(not each["wrong"] + each["undefined"] for each in tests), statistics.median(seconds)


def _median_attempt(dataset):
    return sorted((attempt(dataset) for _ in range(RUNS)), key=lambda x: x.seconds)[RUNS // 2]


def _cells(trial, their_seconds):
    size, ratio = trial.learned.model.size, their_seconds / trial.seconds
    return f"{size:9}{trial.accuracy:6.0%}{trial.seconds:8.3f}{ratio:7.0f}"
