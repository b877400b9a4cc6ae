"""Joshua Rule's list functions: eight rows to learn from, three to test on, five seconds."""

import json
import statistics
from collections import Counter, defaultdict

from benchmarks.learning.trial import attempt
from cdlang.models.dataset import WordDataset, WordExample

TIMEOUT = 5


def datasets(data):
    def examples(pairs):
        return tuple(WordExample(*(tuple(map(str, side)) for side in pair)) for pair in pairs)

    lines = (data / "list-functions" / "odd.jsonl").read_text().splitlines()
    tasks = map(json.loads, lines)
    return {
        task["id"]: WordDataset(examples(task["train"]), examples(task["test"])) for task in tasks
    }


def measure(data):
    outcomes, seconds = defaultdict(list), []
    for name, dataset in datasets(data).items():
        trial = attempt(dataset, timeout=TIMEOUT)
        outcomes["fully right" if trial.solved else cause(dataset, trial)].append(name)
        seconds.append(trial.seconds)
    for outcome, names in sorted(outcomes.items()):
        print(f"{outcome}: {len(names)} of {len(seconds)}\n ", *names)
    print(f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def cause(dataset, trial):
    rows = (*dataset.train, *dataset.test)
    # A new value that several answers hold may be a constant, which a CD can write.
    new = Counter(word for row in rows for word in set(row.answer) - set(row.question))
    if sum(count < 3 for count in new.values()) >= 2:
        return "needs values that are not in the input"
    if not trial.learned.unexplained:
        return "fits the eight rows, but not the test rows"
    return "out of time" if trial.learned.ending == "timeout" else "no rule found for all the rows"
