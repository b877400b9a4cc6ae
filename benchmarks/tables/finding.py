"""Whether `review` shows a wrong row first, and how many corrections put a column right."""

import json
import random
import tempfile
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from benchmarks.customers import customers, write_export
from cdlang.api.examples import cells_in
from cdlang.learning.naming import learn_named
from cdlang.learning.settings import Settings
from cdlang.models.dataset import Dataset, Example
from cdlang.runtime.new_columns import column_from
from cdlang.support.progress import Monitor
from cdlang.tables.columns import Wanted
from cdlang.tables.review import Doubt, review
from cdlang.tables.rows import read_rows
from cdlang.tables.table import TableFile

LEAST_ROWS, LOOKED_AT = 20, 3
MOST_CORRECTIONS = 15
SEEDS = range(10)
"""The first gives the export that is shipped."""


def on_prose(data: Path) -> None:
    """Every third task is set aside: the ranking was not tuned on those."""
    lines = (data / "prose" / "half.jsonl").read_text("utf-8").splitlines()
    tasks = [json.loads(line) for line in lines]
    parts = {"tuned on": (0, 1), "set aside": (2,)}
    print("| tasks | with a row not right | `review` | its JSON | the next three | at random |")
    for part, thirds in parts.items():
        counts = Counter[str]()
        for index, task in enumerate(tasks):
            if index % 3 in thirds and len(task["rows"]) >= LEAST_ROWS:
                counts.update(_finds(task["rows"]))
        shares = (
            f"{counts[way] / counts['tasks']:.0%}" for way in ("review", "json", "next", "random")
        )
        print(f"| {part} | {counts['tasks']} | {counts['review']} = {' | '.join(shares)} |")


def _finds(rows: list[list[str]]) -> dict[str, float]:
    questions, wanted = (
        [cells_in(x if isinstance(x, str) else tuple(x))[0] for x, _ in rows],
        [x for _, x in rows],
    )
    dataset = Dataset((Example(questions[0], wanted[0]),), unlabelled=tuple(questions[1:]))
    learned = learn_named("m", dataset, Settings(), Monitor(), None)
    rivals = [rival.model for rival in learned.rivals]
    reviewed = review(learned.model, questions, dataset.train, rivals)
    pairs = enumerate(zip(reviewed.answers, wanted, strict=True))
    bad = {row for row, (answer, right) in pairs if not learned.model.is_right(answer, right)}
    if not bad:
        return {}
    chance = random.Random(0)
    draws = [chance.sample(range(1, len(rows)), LOOKED_AT) for _ in range(200)]
    return {
        "tasks": 1,
        "review": not bad.isdisjoint([*chain(*reviewed.first_rows())][:LOOKED_AT]),
        "json": any(group.rows[0] in bad for group in reviewed.groups[:LOOKED_AT]),
        "next": not bad.isdisjoint(range(1, 1 + LOOKED_AT)),
        "random": sum(not bad.isdisjoint(draw) for draw in draws) / len(draws),
    }


class Cleaning(NamedTuple):
    corrections: int
    left_wrong: int
    worsened: int
    """The steps that spoiled a row that was right."""
    unannounced: int
    """Those of them that did not say so."""


def cleaned(path: Path, source: str, wanted: list[str]) -> Cleaning:
    """Plays a user who looks at the first row of the first three groups, and corrects one."""
    rows = read_rows(TableFile(path, split="tokens"), Wanted((source,), labelled=False))
    column, monitor = column_from(rows, [0], []), Monitor()
    reviewed, worsened, unannounced = column.work_out(column.version, monitor), 0, 0
    for _ in range(MOST_CORRECTIONS):
        shown = [group.rows[0] for group in reviewed.groups[:LOOKED_AT]]
        row = next((row for row in shown if reviewed.answers[row] != wanted[row]), None)
        if row is None:
            break
        before, column.version = reviewed, column.corrected(row, wanted[row], monitor)
        reviewed = column.work_out(column.version, monitor)
        states = enumerate(zip(before.answers, reviewed.answers, wanted, strict=True))
        if spoiled := {row for row, (old, new, right) in states if old == right != new}:
            changes = column.changes(column.version)
            doubted = {
                x for group in reviewed.groups if group.doubts != Doubt(0) for x in group.rows
            }
            worsened += 1
            unannounced += changes.changed + changes.lost < len(spoiled) or not spoiled <= doubted
    wrong = sum(answer != right for answer, right in zip(reviewed.answers, wanted, strict=True))
    return Cleaning(len(column.corrections), wrong, worsened, unannounced)


def on_the_export() -> None:
    results: dict[str, list[Cleaning]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for seed in SEEDS:
            write_export(path := Path(folder, "export.csv"), seed=seed)
            made = list(customers(seed=seed))
            for source in made[0].clean:
                wanted = [customer.clean[source] for customer in made]
                results.setdefault(source, []).append(cleaned(path, source, wanted))
    print("| column | corrections | rows left wrong | steps that spoiled a row | unannounced |")
    for source, runs in results.items():
        figures = (" ".join(map(str, figure)) for figure in zip(*runs, strict=True))
        print(f"| {source} | {' | '.join(figures)} |")
