"""How the time of a learn grows with the length of the answers, and with the number of rows."""

import time
from random import Random

import cdlang


def word(random):
    return "".join(random.choices("abcdefghiklmnoprstu", k=random.randint(3, 8)))


def timed(label, rows):
    started = time.perf_counter()
    model = cdlang.learn(rows)
    seconds = time.perf_counter() - started
    print(f"{label:28} {seconds * 1000:7.0f} ms, {len(model.unexplained)} unexplained")


def measure(_data):
    random = Random(0)
    for length in (50, 500, 5000):
        texts = [[word(random) for _ in range(length + more)] for more in range(3)]
        timed(f"{length} words reversed", [(" ".join(x), " ".join(x[::-1])) for x in texts])
        timed(
            f"{length} words after a mark",
            [("id: " + " ".join(x), " ".join(x).upper()) for x in texts],
        )
    for count in (100, 1000, 10_000):
        names = {(word(random).title(), word(random).title()) for _ in range(count)}
        rows = [(f"{first} {last}", f"{last}, {first[0]}.") for first, last in sorted(names)]
        timed(f"{count} rows", rows)
        timed(f"{count} rows, one slip", [(rows[0][0], "ask at the desk"), *rows[1:]])
