"""Runs some or all of the benchmarks of the work on tables."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.choosing import run_parts
from benchmarks.tables import finding, speed

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        parts = {
            "finding": finding.on_prose,
            "export": lambda _: finding.on_the_export(),
            "apply": lambda _: speed.applying(folder),
            "start": lambda _: speed.starting(folder),
            "grid": lambda _: asyncio.run(speed.correcting(folder)),
        }
        run_parts(__doc__, parts)
