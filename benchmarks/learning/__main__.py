"""Runs some or all of the benchmarks of learning."""

from benchmarks.choosing import run_parts
from benchmarks.learning import generalising, papers, scaling, teaching, trial

PARTS = {
    "scaling": scaling.measure,  # first, since it reads the peak memory of the process
    "papers": papers.measure,
    "families": generalising.measure_families,
    "text": generalising.measure_text,
    "teach": teaching.measure,
}


if __name__ == "__main__":
    run_parts(__doc__, PARTS, trial.warm_up)
