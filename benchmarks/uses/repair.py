"""Repairing unseen valid strings after one or two random edits, beside blind search."""

import itertools
import random
import statistics
import time

from cdlang.validity.repair.difference import align

SYMBOLS = [chr(code) for code in range(32, 127)]


def damaged(texts, is_valid, count, draw):
    """Pairs of an invalid text and the number of edits that made it."""
    for edits in itertools.islice(itertools.cycle((1, 2)), count):
        while True:
            text = draw.choice(texts)
            for _ in range(edits):
                at, symbol = draw.randrange(len(text) + 1), draw.choice(SYMBOLS)
                removed, added = draw.choice([(0, symbol), (1, symbol), (1, "")])
                text = text[:at] + added + text[at + removed :]
            if not is_valid(text):
                yield text, edits
                break


def blind(text, is_valid):
    """Asks about every single edit in turn, in this process."""
    return any(
        is_valid(text[:at] + added + text[at + removed :])
        for added in ["", *SYMBOLS]
        for at in range(len(text) + 1)
        for removed in (1, 0)
    )


def report(formats, names, count):
    print(f"{'':<8} {'mended':>7} {'median':>9} {'90%':>9}   all single edits: mended")
    everything = []
    for name in names or formats.names:
        network, is_valid = formats.network(name), formats.checker(name)
        texts, runs, rival = formats.strings(name, "test"), [], []
        for text, edits in damaged(texts, is_valid, count, random.Random(name)):
            began = time.perf_counter()
            repaired = network.repair(text)
            seconds = time.perf_counter() - began
            is_mended = repaired is not None and is_valid(repaired)
            runs.append((is_mended and align(text, repaired)[0] <= edits, seconds))
            rival.append(len(text) < 100 and blind(text, is_valid))
        print(_row(name, runs), f"{statistics.mean(rival):>26.0%}", flush=True)
        everything += runs
    print(_row("all", everything))


def _row(name, runs):
    mended, seconds = zip(*runs, strict=True)
    deciles = statistics.quantiles(seconds, n=10)
    times = (f"{1000 * deciles[index]:>6.0f} ms" for index in (4, 8))
    return f"{name:<8} {statistics.mean(mended):>7.1%} {' '.join(times)}"
