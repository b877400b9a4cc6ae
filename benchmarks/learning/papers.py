"""El-Barashy's 32 datasets, beside the figures of his C++ program."""

import csv

from benchmarks.learning.trial import attempt, disguised
from cdlang.tables.dat import read_dat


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
    print(f"{'':4}{'the author':>22}{'no options':>30}{'disguised':>11}{'criterion = nodes':>30}")
    print(
        f"{'':4}{'nodes right seconds':>22}{'nodes right seconds  ratio':>30}{'right':>11}", end=""
    )
    print(f"{'nodes right seconds  ratio':>30}")
    usual, hidden, fewest = {}, {}, {}
    for name, dataset in datasets(data).items():
        usual[name] = attempt(dataset)
        hidden[name] = attempt(disguised(dataset, seed=1))
        fewest[name] = attempt(dataset, criterion="nodes")
        _, nodes, percent, seconds = theirs[name].values()
        print(
            f"{name:4}{nodes:>8}{percent:>5}%{seconds:>8}{_cells(usual[name], float(seconds))}"
            f"{hidden[name].accuracy:11.0%}{_cells(fewest[name], float(seconds))}"
            + "  proved"
            * fewest[name].learned.minimal
        )

    shallow = {name: trial for name, trial in fewest.items() if name[0] != "B"}
    larger = [n for n, t in fewest.items() if t.learned.model.size > int(theirs[n]["nodes"])]
    for label, trials in {
        "no options": usual,
        "rows shuffled, words renamed": hidden,
        "criterion = nodes": fewest,
        "criterion = nodes, groups A and C": shallow,
    }.items():
        seconds = sum(trial.seconds for trial in trials.values())
        ratio = sum(float(theirs[name]["seconds"]) for name in trials) / seconds
        solved = sum(trial.solved for trial in trials.values())
        print(
            f"{label}: {solved} of {len(trials)} right, {seconds:.2f} s, {ratio:.0f} times faster"
        )
    print("larger than the author's under criterion = nodes:", ", ".join(larger) or "none")


def _cells(trial, their_seconds):
    size, ratio = trial.learned.model.size, their_seconds / trial.seconds
    return f"{size:9}{trial.accuracy:6.0%}{trial.seconds:8.3f}{ratio:7.0f}"
