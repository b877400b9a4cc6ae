"""List functions with a reference in Python, so that learned rules can be checked on long lists.

They are model-written, and the search was tuned on them.
"""

from itertools import accumulate, groupby, pairwise, takewhile
from math import prod
from random import Random

EXAMPLES, TEST_ROWS = 8, 8
LONGEST = 10


def once(xs):
    return list(dict.fromkeys(xs))


def swapped(xs, one, other):
    xs = list(xs)
    xs[one], xs[other] = xs[other], xs[one]
    return xs


def flat(lists):
    return [x for items in lists for x in items]


# Each has the fewest items that it needs, the largest item, and its reference.
FUNCTIONS = {
    "middle item": (1, 99, lambda xs: [xs[len(xs) // 2]]),
    "first half": (0, 99, lambda xs: xs[: len(xs) // 2]),
    "halves exchanged": (0, 99, lambda xs: xs[len(xs) // 2 :] + xs[: len(xs) // 2]),
    "spread": (1, 99, lambda xs: [max(xs) - min(xs)]),
    "summary": (1, 99, lambda xs: [len(xs), min(xs), max(xs), sum(xs)]),
    "position of the largest": (1, 99, lambda xs: [xs.index(max(xs)) + 1]),
    "up to the largest": (1, 99, lambda xs: xs[: xs.index(max(xs)) + 1]),
    "after the smallest": (1, 99, lambda xs: xs[xs.index(min(xs)) + 1 :]),
    "largest to the front": (1, 99, lambda xs: swapped(xs, 0, xs.index(max(xs)))),
    "extremes exchanged": (2, 99, lambda xs: swapped(xs, xs.index(min(xs)), xs.index(max(xs)))),
    "less the smallest": (1, 99, lambda xs: [x - min(xs) for x in xs]),
    "above the mean": (1, 99, lambda xs: [x for x in xs if x * len(xs) > sum(xs)]),
    "squares plus one": (0, 9, lambda xs: [x * x + 1 for x in xs]),
    "times position less two": (0, 20, lambda xs: [x * i - 2 for i, x in enumerate(xs, 1)]),
    "halve the even": (0, 99, lambda xs: [x if x % 2 else x // 2 for x in xs]),
    "cap at forty": (0, 99, lambda xs: [min(x, 40) for x in xs]),
    "zero every third": (0, 99, lambda xs: [x if i % 3 else 0 for i, x in enumerate(xs, 1)]),
    "marks of the last": (1, 3, lambda xs: [int(x == xs[-1]) for x in xs]),
    "product of digits": (0, 99, lambda xs: [(x // 10) * (x % 10) for x in xs]),
    "distance from the first": (1, 99, lambda xs: [abs(x - xs[0]) for x in xs]),
    "odd tripled and sorted": (0, 30, lambda xs: sorted(3 * x for x in xs if x % 2)),
    "between 25 and 75": (6, 99, lambda xs: [x for x in xs if 25 <= x < 75]),
    "odd or small": (4, 30, lambda xs: [x for x in xs if x % 2 or x < 10]),
    "no multiples of three": (0, 99, lambda xs: [x for x in xs if x % 3]),
    "below their position": (3, 9, lambda xs: [x for i, x in enumerate(xs, 1) if x < i]),
    "those that occur once": (2, 7, lambda xs: [x for x in xs if xs.count(x) == 1]),
    "repeated ones": (2, 7, lambda xs: once(x for x in xs if xs.count(x) > 1)),
    "last occurrences": (2, 6, lambda xs: once(xs[::-1])[::-1]),
    "rises": (2, 99, lambda xs: [b for a, b in pairwise(xs) if b > a]),
    "count of falls": (2, 99, lambda xs: [sum(b < a for a, b in pairwise(xs))]),
    "gaps": (1, 99, lambda xs: [abs(a - b) for a, b in pairwise(xs)]),
    "sums of neighbours": (1, 40, lambda xs: [a + b for a, b in pairwise(xs)]),
    "new lows": (1, 99, lambda xs: once(accumulate(xs, min))),
    "totals from the end": (0, 20, lambda xs: list(accumulate(xs[::-1]))[::-1]),
    "without stutter": (0, 3, lambda xs: [x for x, _ in groupby(xs)]),
    "run lengths": (0, 2, lambda xs: flat([len(list(run)), x] for x, run in groupby(xs))),
    "pairs exchanged": (0, 99, lambda xs: flat(xs[i : i + 2][::-1] for i in range(0, len(xs), 2))),
    "sums of threes": (0, 30, lambda xs: [sum(xs[i : i + 3]) for i in range(0, len(xs), 3)]),
    "odd before even": (0, 99, lambda xs: sorted(xs, key=lambda x: 1 - x % 2)),
    "by falling last digit": (0, 99, lambda xs: sorted(xs, key=lambda x: -(x % 10))),
    "inside sorted": (3, 99, lambda xs: [xs[0], *sorted(xs[1:-1]), xs[-1]]),
    "zeros between": (1, 99, lambda xs: flat([x, 0] for x in xs)[:-1]),
    "first before each other": (1, 99, lambda xs: flat([xs[0], x] for x in xs[1:])),
    "even ones doubled up": (0, 99, lambda xs: flat([x] * (2 - x % 2) for x in xs)),
    "counting up to each": (0, 4, lambda xs: flat(range(1, x + 1) for x in xs)),
    "all beginnings": (0, 99, lambda xs: flat(xs[: i + 1] for i in range(len(xs)))),
    "countdown": (0, 99, lambda xs: list(range(len(xs), 0, -1))),
    "missing digits": (3, 9, lambda xs: [x for x in range(10) if x not in xs]),
    "while odd": (0, 99, lambda xs: list(takewhile(lambda x: x % 2, xs))),
    "positions of the small": (0, 99, lambda xs: [i for i, x in enumerate(xs, 1) if x < 30]),
    "sum of squares": (0, 9, lambda xs: [sum(x * x for x in xs)]),
    "sum at even positions": (0, 30, lambda xs: [sum(xs[1::2])]),
    "alternating sum": (0, 30, lambda xs: [sum(xs[::2]) - sum(xs[1::2])]),
    "product of the three least": (3, 20, lambda xs: [prod(sorted(xs)[:3])]),
    "largest multiple of three": (6, 30, lambda xs: [max(x for x in xs if x % 3 == 0)]),
    "ends times middle": (3, 20, lambda xs: [(xs[0] + xs[-1]) * xs[1]]),
    "checksum appended": (0, 9, lambda xs: [*xs, sum(xs) % 10]),
    "length in third place": (2, 99, lambda xs: [*xs[:2], len(xs), *xs[2:]]),
    "fourth if any": (0, 9, lambda xs: xs[3:4]),
    "swap if long enough": (0, 9, lambda xs: swapped(xs, 1, 4) if len(xs) > 4 else xs),
    "reversed if long": (1, 9, lambda xs: xs[::-1] if len(xs) > 5 else xs[1:]),
    "ordered by its ends": (2, 9, lambda xs: xs[1:] if xs[0] < xs[-1] else xs[:-1]),
    "marked if it holds four": (1, 9, lambda xs: [7, *xs] if 4 in xs else [*xs, 2]),
    "sorted if even": (2, 99, lambda xs: xs[::-1] if len(xs) % 2 else sorted(xs)),
    "by second and third": (4, 2, lambda xs: xs[:2] if xs[1] == xs[2] else [*xs, 9]),
    "third set by the first": (3, 9, lambda xs: [*xs[:2], 1 if xs[0] > 4 else 8, *xs[3:]]),
    "smaller of the first two": (2, 9, lambda xs: [min(xs[:2]), *xs[2:]]),
}


def row(name, random, shortest, longest):
    """A question and its answer, as lists."""
    least, largest, function = FUNCTIONS[name]
    while True:
        xs = [
            random.randint(0, largest) for _ in range(random.randint(max(least, shortest), longest))
        ]
        try:
            return xs, function(xs)
        except ValueError:  # the largest of none
            continue


def rows(name, seed=0):
    """The examples and the test rows of a function, as (cells, answer)."""
    random, found = Random(f"{name} {seed}"), {}
    while len(found) < EXAMPLES + TEST_ROWS:
        question, answer = map(as_text, row(name, random, 0, LONGEST))
        found[question,] = answer
    made = list(found.items())
    return made[:EXAMPLES], made[EXAMPLES:]


def as_text(items):
    return " ".join(map(str, items))
