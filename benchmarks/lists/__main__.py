"""Runs some or all of the benchmarks of rules over lists and numbers."""

import argparse
from pathlib import Path

from benchmarks.lists import measures


def main():
    parts = {
        "functions": lambda: measures.published_functions(arguments.data),
        "long": measures.long_lists,
        "text": measures.jobs_on_text,
        "noise": measures.random_answers,
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lists", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; else all")
    parser.add_argument(
        "--data", type=Path, default=Path("../shared/data"), help="holds list-functions/"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    measures.warm_up()
    for part in arguments.parts or parts:
        print(f"\n{part}", flush=True)
        parts[part]()


if __name__ == "__main__":
    main()
