"""How fast CDs answer: in bulk beside the interpreter, on a long answer, and at their limits.

python -m benchmarks.answering
"""

from random import Random
from statistics import median
from string import ascii_lowercase
from time import perf_counter

from cdlang.language.source import Source
from cdlang.models.bulk import answerer, text_answerer
from cdlang.models.interpreter import Interpreter
from cdlang.runtime.session import Session
from cdlang.support.errors import LimitError

SCRIPT = """
cd after_id { a = S + 1; while a != "id" { a += 1 }; b = a + 1; answer b }
cd none { answer "none" }
model tag { after_id; none unless after_id }

cd mirror { a = E - 1; o = out.S; while o is not last { o += 1; a -= 1 }; answer a }
cd done { answer end }
model flip with answers = "many" { mirror; done unless mirror }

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
        ("one-word answer", "tag", tagged),
        ("reversal, words all different", "flip", tagged),
        ("reversal, random digits", "flip", digits),
        ("brackets 1 to 4 deep", "peel", bracketed),
    ]:
        model, questions = scope.model(name), [make() for _ in range(50_000)]
        fast = len(questions) / median(
            timed(list, map(answerer(model), questions)) for _ in range(3)
        )
        slow = 3000 / timed(list, map(Interpreter(model).ask, questions[:3000]))
        print(f"| {label} | {fast:,.0f} | {slow:,.0f} | {fast / slow:.0f} |")


def limits(scope):
    deep = ("(",) * 1000 + ("x",) + (")",) * 1000
    print(f"recursion 1,000 deep: {timed(Interpreter(scope.model('peel')).ask, deep):.2f} s")
    long = (" ".join(map(str, range(2000))),)
    print(f"an answer of 2,000 words: {timed(text_answerer(scope.model('flip')), long):.2f} s")
    for name in ("stuck", "grow", "chatter"):
        started = perf_counter()
        try:
            Interpreter(scope.model(name)).ask(("a", "b"))
        except LimitError as error:
            print(f"{error.message.partition(':')[0]}: stopped in {perf_counter() - started:.2f} s")


def main():
    session = Session()
    list(session.run(Source(SCRIPT)))
    limits(session.scope)
    print()
    bulk(session.scope)


if __name__ == "__main__":
    main()
