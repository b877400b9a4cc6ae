"""Measures networks at work: finding bugs, steering a language model, and repairing text."""

import argparse
from pathlib import Path

from benchmarks.uses import bugs, repair, steering
from benchmarks.uses.formats import Formats


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.uses", description=__doc__)
    parser.add_argument("part", choices=["bugs", "steering", "repair"])
    parser.add_argument("names", nargs="*", help="of parsers or formats; else all")
    parser.add_argument("--formats", type=Path, help="a folder with checkers.py and NAME.json")
    parser.add_argument("--networks", type=Path, help="a folder that keeps trained networks")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--count", type=int, default=100, help="texts to repair or generate")
    arguments = parser.parse_args()
    if arguments.part == "bugs":
        bugs.report(arguments.names, arguments.seeds)
    elif not arguments.formats:
        parser.error(f"{arguments.part} needs --formats")
    else:
        formats = Formats(arguments.formats, arguments.networks)
        part = steering if arguments.part == "steering" else repair
        part.report(formats, arguments.names, arguments.count)


if __name__ == "__main__":
    main()
