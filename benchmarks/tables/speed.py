"""`apply` beside a plain copy, the start of the filters, and a correction in a large grid."""

import asyncio
import csv
import os
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from textual import events

import cdlang
from benchmarks.customers import customers, write_export
from cdlang.models.model import Model
from cdlang.runtime.new_columns import column_from
from cdlang.tables.apply import Job, apply_models
from cdlang.tables.columns import Wanted
from cdlang.tables.formats import open_table
from cdlang.tables.rows import read_rows
from cdlang.tables.table import TableFile
from cdlang.tui.app import CdlangApp
from cdlang.tui.grid.screen import Grid

ROWS, REPEATS, STARTS, CORRECTIONS = 100_000, 3, 7, 4
TAUGHT_ROWS = 30


def cpu_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def plain_copy(source: Path, target: Path) -> None:
    with source.open(newline="") as rows, target.open("w", newline="") as copy:
        csv.writer(copy).writerows(csv.reader(rows))


def apply(model: Model, column: str, source: Path, target: Path) -> None:
    job = Job(model, "new", (column,))
    with open_table(TableFile(source), job.wanted) as table:
        apply_models([job], table, target)


def applying(folder: Path) -> None:
    """Names, phones and dates repeat, which `apply` makes use of. Amounts seldom do."""
    source, target, made = folder / "large.csv", folder / "copy.csv", list(customers())
    write_export(source, ROWS)
    copy = cpu_seconds(lambda: plain_copy(source, target))
    print(f"a plain copy by csv: {ROWS / copy:,.0f} rows a second")
    print("| `apply` | rows a second | of the copy's speed | peak memory |")
    for each in made:
        each.clean["Email"] = each.cells["Email"].partition("@")[2]
    for column in made[0].clean:
        pairs = [(each.cells[column], each.clean[column]) for each in made[:TAUGHT_ROWS]]
        model = cdlang.learn(pairs, unlabelled=[each.cells[column] for each in made]).program
        seconds = cpu_seconds(lambda: apply(model, column, source, target))  # noqa: B023
        tracemalloc.start()
        apply(model, column, source, target)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        print(f"| {column} | {ROWS / seconds:,.0f} | {copy / seconds:.2f} | {peak:.1f} MiB |")


def starting(folder: Path) -> None:
    """Bytecode is cached, as it is for an installed package, but outside the checkout."""
    caching = {"PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    cdlang.learn({"ida@example.org": "example.org"}).save(folder / "m.cd")
    write_export(folder / "small.csv")
    commands = {
        "python -c pass": ["-c", "pass"],
        "cdlang apply m.cd": ["-m", "cdlang", "apply", "m.cd"],
        "cdlang apply -e": ["-m", "cdlang", "apply", "-e", "ida@example.org", "example.org"],
        "cdlang fill, 300 rows of 8 columns": ["-m", "cdlang", "fill", "small.csv", "Sort name"],
    }
    for label, arguments in commands.items():
        walls, cpus = [], []
        for _ in range(STARTS + 1):
            began, before = time.perf_counter(), sum(os.times()[2:4])
            subprocess.run(
                [sys.executable, *arguments],
                input=b"abe@example.net\n",
                capture_output=True,
                check=True,
                cwd=folder,
                env=os.environ | caching,
            )
            walls.append(time.perf_counter() - began)
            cpus.append(sum(os.times()[2:4]) - before)
        wall, cpu = statistics.median(walls[1:]), statistics.median(cpus[1:])
        print(f"{label}: {1000 * wall:.0f} ms from start to end, {1000 * cpu:.0f} ms of CPU")


async def correcting(folder: Path) -> None:
    """From Enter until the rows in view are drawn with the new model, and until all are grouped."""
    made = list(customers(ROWS))
    write_export(folder / "large.csv", ROWS)
    print(f"| a correction, on {ROWS:,} rows | rows in view | all rows |")
    for source in made[0].clean:
        rows = read_rows(TableFile(folder / "large.csv"), Wanted((source,), labelled=False))
        grid, drawn, grouped = Grid(column := column_from(rows, [0], [])), [], []
        async with CdlangApp(lambda: grid).run_test(size=(80, 24)) as pilot:  # noqa: B023
            await _until(lambda: grid.rows.groups)  # noqa: B023
            for _ in range(CORRECTIONS):
                grid.line.text, before = made[grid.rows.row].clean[source], column.version
                await pilot.pause()
                began = time.perf_counter()
                pilot.app.post_message(events.Key("enter", "\r"))
                await _until(lambda: column.version is not before)  # noqa: B023
                grid.rows.render_lines(grid.rows.size.region)
                drawn.append(1000 * (time.perf_counter() - began))
                await _until(lambda: grid.rows.grouped_by is column.version)  # noqa: B023
                grouped.append(1000 * (time.perf_counter() - began))
        figures = (
            f"median {statistics.median(x):.0f}, worst {max(x):.0f} ms" for x in (drawn, grouped)
        )
        print(f"| {source} | {' | '.join(figures)} |")


async def _until(holds: Callable[[], object]) -> None:
    while not holds():
        await asyncio.sleep(0.002)
