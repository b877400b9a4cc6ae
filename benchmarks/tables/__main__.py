"""python -m benchmarks.tables [export] [apply] [start] [grid] [--prose TASKS.jsonl]"""

import argparse
import asyncio
import tempfile
from pathlib import Path

from benchmarks.customers import write_export
from benchmarks.tables import finding, speed

PARTS = ("export", "apply", "start", "grid")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; else all")
parser.add_argument("--prose", type=Path, help="Microsoft's PROSE tasks, as JSON Lines")
parser.add_argument("--tuning", action="store_true", help="leave out the tasks that are set aside")
arguments = parser.parse_args()
parts = arguments.parts or (() if arguments.prose else PARTS)

if arguments.prose:
    finding.on_prose(arguments.prose, set_aside=not arguments.tuning, verbose=arguments.tuning)
with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    if {"apply", "grid"}.intersection(parts):
        write_export(folder / "large.csv", speed.ROWS)
    if "export" in parts:
        finding.on_the_export()
    if "apply" in parts:
        speed.applying(folder)
    if "start" in parts:
        speed.starting(folder)
    if "grid" in parts:
        asyncio.run(speed.correcting(folder))
