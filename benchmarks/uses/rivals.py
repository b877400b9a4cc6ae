"""Other ways to find bugs. Each calls `target` with text after text, until it raises `Enough`."""

import contextlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path

from benchmarks.uses.parsers import bugs_of


class Enough(BaseException):
    pass


class Target:
    """Notes the call at which each bug first shows, and hides it so that the search goes on."""

    def __init__(self, parser, budget):
        self.parser, self.budget = parser, budget
        self.calls, self.first, self.bugs = 0, {}, len(bugs_of(parser))

    def __call__(self, text):
        if self.calls >= self.budget or len(self.first) == self.bugs:
            raise Enough
        self.calls += 1
        try:
            self.parser.parse(text)
        except self.parser.ParseError:
            return False
        except Exception as error:
            self.first.setdefault(traceback.extract_tb(error.__traceback__)[-1].name, self.calls)
            return False
        return True


def hypothesis_text(parser, budget, seed):
    import hypothesis

    target = Target(parser, budget)

    @hypothesis.seed(seed)
    @hypothesis.settings(max_examples=budget, database=None, deadline=None)
    @hypothesis.given(hypothesis.strategies.text())
    def test(text):
        target(text)

    with contextlib.suppress(Enough):
        test()
    return target.first


def splicer(parser, budget, seed):
    """Replaces a run of words by a run from another string. Valid results become parents too."""
    target, draw = Target(parser, budget), random.Random(seed)
    parents = [re.findall(r"\w+|.", text, re.DOTALL) for text in parser.EXAMPLES]
    seen = set()

    def span(words):
        start = draw.randint(0, len(words))
        return start, min(len(words), start + int(draw.expovariate(1 / 3)))

    with contextlib.suppress(Enough):
        while True:
            host, donor = draw.choice(parents), draw.choice(parents)
            (start, stop), (first, last) = span(host), span(donor)
            words = host[:start] + donor[first:last] + host[stop:]
            if (text := "".join(words)) not in seen and len(text) < 200:
                seen.add(text)
                if target(text):
                    parents.append(words)
    return target.first


def atheris(parser, budget, seed):
    """Guided by coverage, from the same examples. It needs a process to itself."""
    with tempfile.TemporaryDirectory() as corpus:
        for number, text in enumerate(parser.EXAMPLES):
            Path(corpus, str(number)).write_text(text)
        command = [sys.executable, "-m", __name__, parser.__name__, str(budget), str(seed), corpus]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return json.loads(printed.splitlines()[-1])


def _run_atheris(name, budget, seed, corpus):
    import atheris

    atheris.enabled_hooks.add("RegEx")
    atheris.enabled_hooks.add("str")
    with atheris.instrument_imports(include=["benchmarks"]):
        parser = import_module(name)
    target = Target(parser, int(budget))

    def fuzz(data):
        try:
            target(data.decode("latin-1"))
        except Enough:
            print(json.dumps(target.first), flush=True)
            os._exit(0)

    atheris.Setup(["fuzz", corpus, f"-seed={int(seed) + 1}", "-max_len=200"], fuzz)
    atheris.Fuzz()


RIVALS = {"hypothesis": hypothesis_text, "atheris": atheris, "splicer": splicer}

if __name__ == "__main__":
    _run_atheris(*sys.argv[1:])
