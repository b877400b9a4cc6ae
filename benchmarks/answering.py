"""How fast models answer: in bulk beside the interpreter, `apply` beside a plain copy, and limits.

python -m benchmarks.answering [ROWS]
"""

import csv
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from random import Random
from statistics import median
from string import ascii_lowercase
from time import perf_counter

from benchmarks.scripts import as_a_process
from cdlang.language.source import Source
from cdlang.models.bulk import answerer
from cdlang.models.cd.interpreter import Interpreter
from cdlang.runtime.session import Session
from cdlang.support.errors import LimitError
from cdlang.tables.datasets import read_dataset

SCRIPT = """
dataset tags {
    "x y id 41 z" -> "41"; "id 7 id 8" -> "7"; "q id k r s" -> "k"; "a b c id 9" -> "9"
    "no tag here" -> "none"; "a b" -> "none"; "p q r s" -> "none"
}
learn tag from tags

dataset flips { "a b c" -> "c b a"; "d e" -> "e d"; "f g f h" -> "h f g f"; "i" -> "i" }
learn flip from flips

dataset urls with split = "tokens" {
    "https://example.org/a/b" -> "example.org"
    "http://www.test.net/" -> "www.test.net"
    "ftp://files.mirror.co.uk/pub/x.zip" -> "files.mirror.co.uk"
    "https://localhost/admin" -> "localhost"
    "http://a1.b-c.de/q?x=1" -> "a1.b-c.de"
    "https://docs.site.io/en/3/index.html" -> "docs.site.io"
}
save urls to "urls.csv"
learn host from urls
dataset letters from "urls.csv" with split = "chars"
learn host_by_letter from letters
save host to "host.cd"; save host_by_letter to "host_by_letter.cd"

cd inner {
    a = S + 1; require a == "("; a += 1
    while a is not last { push a; a += 1 }
    r = solve; answer r
}
cd front { a = S + 1; require a != "("; answer a }
model peel { inner; front }

cd stuck { a = S + 1; while a != "." { a += 1; a -= 1 }; answer a }
cd grow { a = S; while a is not last { a += 1; push a }; push "!"; r = solve; answer r }
model chatter with answers = "many" { front }
"""


def timed(job, *arguments, **options):
    started = perf_counter()
    job(*arguments, **options)
    return perf_counter() - started


def word(random):
    return "".join(random.choices(ascii_lowercase, k=random.randint(2, 8)))


def url(random):
    host = ".".join(word(random) for _ in range(random.randint(2, 4)))
    path = "/".join(random.choice([word(random), str(random.randrange(999))]) for _ in range(3))
    query = random.choice(["", f"?id={random.randrange(99)}", f"#{word(random)}", ".html"])
    return f"{random.choice(['http', 'https'])}://{host}/{path}{query}"


def bulk(scope):
    random = Random(1)

    def tagged():
        words = [word(random) for _ in range(10)]
        words[random.randrange(10)] = "id"
        return tuple(words)

    def digits():
        return tuple(random.choices("0123456789", k=10))

    def bracketed():
        depth = random.randint(1, 4)
        return ("(",) * depth + tuple(word(random) for _ in range(10 - 2 * depth)) + (")",) * depth

    print("| ten-word questions a second | bulk | interpreter | ratio |\n|---|---|---|---|")
    for label, name, make in [
        ("one-word answer (learned)", "tag", tagged),
        ("reversal, words all different (learned)", "flip", tagged),
        ("reversal, random digits (learned)", "flip", digits),
        ("brackets 1 to 4 deep (hand-written)", "peel", bracketed),
    ]:
        model, questions = scope.model(name), [make() for _ in range(50_000)]
        fast = len(questions) / median(
            timed(list, map(answerer(model), questions)) for _ in range(3)
        )
        slow = 3000 / timed(list, map(Interpreter(model).ask, questions[:3000]))
        print(f"| {label} | {fast:,.0f} | {slow:,.0f} | {fast / slow:.0f} |")


def plain_copy(source, target):
    with source.open(newline="") as rows, target.open("w", newline="") as copy:
        csv.writer(copy).writerows([*row, row[1]] for row in csv.reader(rows))


def files(scope, most_rows):
    print("\n| `apply`, host of a URL | rows a second | csv module's copy | peak memory |")
    print("|---|---|---|---|")
    source, target, random = Path("in.csv"), Path("out.csv"), Random(2)
    few = most_rows // 10
    as_a_process('load m from "host.cd"')  # fills the caches
    for name, rows in (("host", few), ("host", most_rows), ("host_by_letter", few)):
        with source.open("w") as stream:
            stream.write("id,url,note\n")
            stream.writelines(f'{row},{url(random)},"a, b"\n' for row in range(rows))
        milliseconds, memory = as_a_process(
            f'load m from "{name}.cd"; apply m to "in.csv" into "out.csv" with question = "url"'
        )
        with target.open(newline="") as stream:
            assert all(x["answer"] == x["url"].split("/")[2] for x in csv.DictReader(stream))
        speed, copying = 1000 * rows / milliseconds, rows / timed(plain_copy, source, target)
        label = f"{rows:,} rows, as {scope.model(name).split}"
        print(f"| {label} | {speed:,.0f} | {copying:,.0f} | {memory:.0f} MB |")
    source.write_text("input,output\n" + "".join(f"{url(random)},a\n" for _ in range(50_000)))
    print(f"\nreading a dataset: {50_000 / timed(read_dataset, source):,.0f} rows a second")


def limits(scope):
    deep = ("(",) * 1000 + ("x",) + (")",) * 1000
    print(f"recursion 1,000 deep: {timed(Interpreter(scope.model('peel')).ask, deep):.2f} s")
    for name in ("stuck", "grow", "chatter"):
        started = perf_counter()
        try:
            Interpreter(scope.model(name)).ask(("a", "b"))
        except LimitError as error:
            print(f"{error.message.partition(':')[0]}: stopped in {perf_counter() - started:.2f} s")


def main():
    session = Session()
    list(session.run(Source(SCRIPT)))
    files(session.scope, int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    limits(session.scope)
    print()
    bulk(session.scope)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
