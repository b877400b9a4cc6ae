"""Runs some or all of the validity benchmarks, and prints the median over seeds of each figure."""

import argparse
import statistics
from functools import partial
from pathlib import Path

import torch

from benchmarks.validity import arithmetic, figure1, formats, later_formats, real, smiles

PARTS = {
    "arithmetic": arithmetic.measure,
    **{name: each.measure for name, each in formats.FORMATS.items()},
    "smiles": smiles.measure,
    **{
        f"examples:{name}": partial(real.measure, name)
        for name in ("sql", "python", "cron", *real.STANDARD, *later_formats.LANGUAGES)
    },
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.validity", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}, figure1; else all")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--picture", type=Path, default=Path("docs/images/figure1.svg"))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - {*PARTS, "figure1"}:
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    torch.set_num_threads(1)
    for part in arguments.parts or [*PARTS, "figure1"]:
        print(part, flush=True)
        if part == "figure1":
            figure1.redraw(arguments.picture, arguments.seeds[0])
            continue
        runs = [PARTS[part](seed) for seed in arguments.seeds]
        for label in runs[0]:
            figures = [run[label] for run in runs]
            each = ", ".join(map(spelled, figures))
            print(f"  {label:<52} {spelled(statistics.median(figures)):>9}  ({each})", flush=True)


def spelled(figure):
    return f"{figure:,.0f}" if abs(figure) >= 1000 else f"{figure:.4g}"


if __name__ == "__main__":
    main()
