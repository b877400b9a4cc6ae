"""Training on the CPU beside a GPU, which it needs: `python -m benchmarks.validity.devices`."""

import random
import string
import time

import cdlang
from benchmarks.validity.formats import FORMATS

JSON, PATTERNS = FORMATS["json"], FORMATS["patterns"]
EXAMPLES, BUDGET, SAMPLES = 20, 10_000, 500
SHORT = {"alphabet": PATTERNS.symbols, "length": PATTERNS.lengths}
JOBS = {
    "JSON, any length": (JSON, {}),
    "regular expressions": (PATTERNS, SHORT),
    "the same, width 512": (PATTERNS, {**SHORT, "width": 512}),
}


def main():
    for device in ("cpu", "cuda"):  # torch imports much on first use
        cdlang.train(str.isdigit, string.hexdigits, length=2, budget=200, device=device)
    for name, (each, options) in JOBS.items():
        examples = each.texts(EXAMPLES, random.Random(1))
        for device in ("cpu", "cuda"):
            began = time.perf_counter()
            network = cdlang.train(
                each.is_valid, examples=examples, budget=BUDGET, device=device, **options
            )
            seconds = time.perf_counter() - began
            valid = sum(map(each.is_valid, network.sample(SAMPLES, verify=False))) / SAMPLES
            print(f"{name:<24}{device:<6}{seconds:6.1f} s {valid:7.1%} of raw samples valid")


if __name__ == "__main__":
    main()
