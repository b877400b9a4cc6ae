"""The command line that the packages of benchmarks share."""

import argparse
from pathlib import Path


def run_parts(description, parts, warm_up=lambda: None):
    """Runs the parts that are named, or all. Each is given the folder of the published data."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; else all")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    warm_up()
    for part in arguments.parts or parts:
        print(f"\n{part}", flush=True)
        parts[part](arguments.data)
