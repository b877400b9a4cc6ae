"""Runs some or all of the benchmarks of rules for text."""

from benchmarks.choosing import run_parts
from benchmarks.rules import prose, reports, scaling

if __name__ == "__main__":
    run_parts(
        __doc__,
        {"prose": prose.measure, "reports": reports.measure, "scaling": scaling.measure},
        prose.warm_up,
    )
