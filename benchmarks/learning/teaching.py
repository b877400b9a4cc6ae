"""How many examples `teach` needs for the right model, beside examples drawn at random.

Both start from the same two rows and draw on the same 200 unlabelled questions, short and long. A
model is right when it answers all 200 and the test rows rightly.
"""

import statistics
from dataclasses import replace

from benchmarks.learning.families import FAMILIES, Draw, draw_rows
from benchmarks.learning.trial import accuracy, as_text, attempt
from cdlang.learning.settings import Settings
from cdlang.learning.teaching import teach
from cdlang.support.progress import Monitor

START, POOL, MOST = 2, 200, 30
SEEDS = range(100, 103)


def measure(_data, held_out=True, seeds=SEEDS):
    totals = []
    print(f"{'questions answered:':32}{'at random':>12}{'by teach':>12}{'till it stops':>15}")
    for family in FAMILIES:
        if family.row and family.held_out == held_out:
            runs = [_compare(family, seed) for seed in seeds]
            random, needed, asked, _ = map(statistics.mean, zip(*runs, strict=True))
            print(f"{family.name:32}{random:12.1f}{needed:12.1f}{asked:15.1f}", flush=True)
            totals += runs
    random, needed, asked, right = map(statistics.mean, zip(*totals, strict=True))
    print(f"{'mean':32}{random:12.1f}{needed:12.1f}{asked:15.1f}")
    print(
        f"teach needs {needed / random:.0%} of the questions,"
        f" or {(START + needed) / (START + random):.0%} of the examples;"
        f" it stops with the right model in {right:.0%} of runs"
    )


def _compare(family, seed):
    given = family.make(seed)
    start = (*given.train[:START], *given.train[family.rows :])
    known = {row.question for row in start}
    pool = [
        row
        for testing in (False, True)
        for row in draw_rows(family.row, Draw(seed + 1000, testing), POOL // 2, known)
    ]
    pool = list(dict.fromkeys(pool))
    Draw(seed, False).shuffle(pool)
    dataset = replace(given, train=start, test=(*pool, *given.test))

    rows = {row.as_text(dataset.split).question: row for row in pool}
    taught = teach(
        as_text(replace(dataset, test=())),
        Settings(rules=False),
        Monitor(),
        lambda query: rows[query.question].as_text(dataset.split).answer,
        list(rows),
        most=MOST,
    )
    chosen = taught.dataset.in_words().train[len(start) :]
    right = accuracy(taught.learned.model, as_text(dataset).test) == 1
    return _needed(dataset, pool), _needed(dataset, chosen), taught.asked, right


def _needed(dataset, rows):
    """How many of `rows` give the right model. A failure counts as the most allowed."""
    for count in range(min(len(rows), MOST) + 1):
        if attempt(replace(dataset, train=(*dataset.train, *rows[:count])), rules=False).solved:
            return count
    return MOST
