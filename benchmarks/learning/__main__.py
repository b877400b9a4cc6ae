"""Runs some or all of the benchmarks of learning."""

import argparse
from pathlib import Path

from benchmarks.learning import generalising, papers, scaling, teaching, trial

PARTS = {
    "scaling": scaling.measure,  # first, since it reads the peak memory of the process
    "papers": papers.measure,
    "families": generalising.measure_families,
    "text": generalising.measure_text,
    "teach": teaching.measure,
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; else all")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds cdl/")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    trial.warm_up()
    for part in arguments.parts or PARTS:
        print(f"\n{part}", flush=True)
        PARTS[part](arguments.data)


if __name__ == "__main__":
    main()
