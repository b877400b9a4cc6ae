"""Runs some or all of the benchmarks of rules over lists and numbers."""

from benchmarks.choosing import run_parts
from benchmarks.lists import measures

PARTS = {
    "functions": measures.published_functions,
    "long": lambda _: measures.long_lists(),
    "text": lambda _: measures.jobs_on_text(),
    "noise": lambda _: measures.random_answers(),
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS, measures.warm_up)
