"""How fast rules answer: beside the same job written in Python, and `apply` beside a plain copy.

python -m benchmarks.running_rules [ROWS]
"""

import csv
import re
import sys
import tempfile
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random
from time import process_time

import cdlang
from benchmarks.answering import word
from cdlang.models.bulk import text_answerer


def name(random):
    return " ".join(word(random).title() for _ in range(random.randint(2, 3)))


JOBS = [
    (
        'input.after("@").lower()',
        lambda text: text.partition("@")[2].lower(),
        lambda random: f"{word(random)}@{word(random).title()}.org",
    ),
    (
        'input.word(-1) + ", " + input.word(1)',
        lambda text: f"{text.split()[-1]}, {text.split()[0]}",
        name,
    ),
    (
        'input.words().map(w => w.first(1) + ".").join("")',
        lambda text: "".join([each[0] + "." for each in text.split()]),
        name,
    ),
    (
        'input.keep("{digits}").layout("###-####")',
        lambda text: "{}{}{}-{}{}{}{}".format(*re.findall(r"\d", text)),
        lambda random: f"tel. {random.randint(100, 999)} {random.randint(1000, 9999)}",
    ),
    (
        'input.number().format("#,##0.00")',
        lambda text: f"{Decimal(text[1:]):,.2f}",
        lambda random: f"${random.randrange(10**7) / 10}",
    ),
    (
        'input.date("d MMM yyyy").format("yyyy-MM-dd")',
        lambda text: datetime.strptime(text, "%d %b %Y").strftime("%Y-%m-%d"),
        lambda random: f"{date(1900, 1, 1) + timedelta(random.randrange(70_000)):%d %b %Y}",
    ),
]


def seconds(job, *arguments):
    """Of the processor, the least of three runs."""
    taken = []
    for _ in range(3):
        started = process_time()
        job(*arguments)
        taken.append(process_time() - started)
    return min(taken)


def each(function, items):
    return list(map(function, items))


def plain_copy(source, target):
    with source.open(newline="") as rows, target.open("w", newline="") as copy:
        csv.writer(copy).writerows([*row, row[1]] for row in csv.reader(rows))


def measure(expression, by_hand, make, rows, folder):
    random, source, target = Random(1), folder / "in.csv", folder / "out.csv"
    texts = [make(random) for _ in range(rows)]
    questions, script = list(zip(texts)), f"rule m = {expression}"
    answer = text_answerer(cdlang.run(script).model("m").program)
    assert each(answer, questions) == each(by_hand, texts)
    with source.open("w", newline="") as file:
        body = ((number, text, name(random), "a, b") for number, text in enumerate(texts))
        csv.writer(file).writerows([("id", "input", "owner", "note"), *body])
    applying = seconds(cdlang.run, f"{script}\napply m to '{source}' into '{target}'")
    ours, theirs = seconds(each, answer, questions), seconds(each, by_hand, texts)
    share = seconds(plain_copy, source, target) / applying
    print(f"| `{expression}` | {1e6 * ours / rows:.1f} | {1e6 * theirs / rows:.1f} | {share:.2f} |")


def main():
    print("| rule | µs a row | by hand in Python | speed of `apply`, as a share of a copy's |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for job in JOBS:
            measure(*job, int(sys.argv[1]) if sys.argv[1:] else 100_000, Path(folder))


if __name__ == "__main__":
    main()
