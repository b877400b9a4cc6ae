"""Time and memory as datasets grow, and how soon a search stops."""

import resource
import time
from dataclasses import replace
from random import Random

from benchmarks.learning.families import Draw, draw_rows, example
from benchmarks.learning.shallow_families import after_marker, equal_lists, look_up_in_question
from benchmarks.learning.trial import attempt
from cdlang.models.dataset import WordDataset, WordExample


class Long(Draw):
    def __init__(self, seed, words):
        super().__init__(seed, testing=True)
        self.vocabulary = [f"w{number}" for number in range(2000)]
        self.most = words

    def length(self, least=1):
        return self.randint(max(least, self.most // 4), self.most // 2)


def measure(_data):
    print(f"{'':24}", *(f"{label:>14}" for label in ("100 rows", "1,000", "10,000", "200 words")))
    sizes = [(100, 20), (1_000, 20), (10_000, 20), (100, 200)]
    for row in after_marker, look_up_in_question, equal_lists:
        _print_row(row.__name__, [_grown(row, *size) for size in sizes])
    _print_row("reversal", [_reversals(*size) for size in sizes])
    _print_row("one slip in twenty", [_with_slips(_grown(after_marker, *size)) for size in sizes])

    print("rows of noise:")
    for settings in {}, {"timeout": 1, "effort": 1000}, {"effort": 1000}:
        started = time.perf_counter()
        learned = attempt(_noise(), **settings).learned
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"  {settings or 'no options'}: ended by {learned.ending}"
            f" after {time.perf_counter() - started:.2f} s; peak so far {peak:.0f} MB"
        )


def _print_row(name, datasets):
    trials = map(attempt, datasets)
    print(f"{name:24}", *(f"{trial.seconds:7.2f} s {trial.accuracy:4.0%}" for trial in trials))


def _grown(row, rows, words):
    return WordDataset(*(draw_rows(row, Long(seed, words), n) for seed, n in enumerate((rows, 30))))


def _reversals(rows, words):
    def draw(seed, count):
        long = Long(seed, 2 * words)
        questions = (tuple(long.words()) for _ in range(count))
        return tuple(WordExample(question, question[::-1]) for question in questions)

    return WordDataset(draw(0, rows), draw(1, 30))


def _with_slips(dataset):
    rows = (
        row if index % 20 else example(row.question, f"slip{index}")
        for index, row in enumerate(dataset.train)
    )
    return replace(dataset, train=tuple(rows))


def _noise():
    random = Random(0)
    rows = tuple(
        example(random.choices("abcdefgh", k=12), random.choice("abcd")) for _ in range(30)
    )
    return WordDataset(rows, rows)
