"""Every statement and command through every interface, at a usual size and at ten times that.

`cdlang run` is a whole process, imports included. The API, the REPL and the workbench are already
running and have run a job of the same kind. The last two are in a pseudo-terminal, and their time
ends when the last answer is on the screen, or when `review` has grouped the rows in its grid.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import chdir, closing
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pexpect

import cdlang
from benchmarks.choosing import run_parts
from benchmarks.repl import drain, environment, reply_time, spawn, timed

AFTER_ID = 'cd m { a = S + 1; while a != "id" { a += 1 }; b = a + 1; answer b }\n'
PEEL = """\
cd last { a = E - 1; answer a }
cd inner { a = S + 1; require a == "("; loop { a += 1; push a; until a is last }
    r = solve; answer r }
model m { inner; last unless inner }
"""
CITY = 'rule m = input.part(", ", 2).upper() + " (" + input.word(-1) + ")"\n'
INITIALS = 'rule m = input.words().map(w => w.first(1).upper()).join("")\n'
ARITHMETIC = 'alphabet arith = "0123456789-*+/=<>()!"; validator expr = python_expression\n'
TRAIN = ARITHMETIC + "train NEW on expr over arith with length = 1..120, budget = "
NETWORK = ARITHMETIC + 'load net from "net.safetensors" on expr\n'
ORACLE = """
def city(text):
    return f"{text.split(', ')[1].upper()} ({text.split()[-1]})"
"""
FILLED_IN = 3
NUMBERS = count(1000)


def pairs(size: int) -> list[tuple[str, str]]:
    chance, found = random.Random(0), []
    for number in range(size):
        words = [f"w{chance.randrange(1000)}" for _ in range(8)]
        words.insert(chance.randrange(9), f"id v{number}")
        found.append((" ".join(words), f"v{number}"))
    return found


def addresses(size: int) -> list[tuple[str, str]]:
    """No two are alike, so no answer is worked out once for several rows."""
    chance, found = random.Random(0), []
    for number in range(1, size + 1):
        street, city = ("".join(chance.choices("aeiolmnrst", k=6)).title() for _ in range(2))
        state, code = chance.choice(["NY", "CA", "TX"]), chance.randrange(10_000, 100_000)
        found.append((f"{number} {street} St, {city}, {state} {code}", f"{city.upper()} ({code})"))
    return found


def rows(size: int, start: str = "") -> str:
    return "".join(f'{start}"{question}" -> "{answer}"\n' for question, answer in pairs(size))


def table(examples: Sequence[tuple[str, str]], filled: int | None = None) -> str:
    """Only the first `filled` rows keep their answers."""
    kept = examples[:filled]
    emptied = [(question, "") for question, _ in examples[len(kept) :]]
    with Path("rows.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("question", "answer"), *kept, *emptied])
    return '"rows.csv"'


def dataset(size: int) -> str:
    return f'dataset d from {table(pairs(size))} with split = "words"\n'


def partly_filled(size: int) -> str:
    return f"dataset NEW_rows from {table(addresses(size), FILLED_IN)}; learn NEW from NEW_rows\n"


def applying(size: int, suffix: str = "csv") -> str:
    return f'{CITY}apply m to {table(addresses(size))} into "out.{suffix}" with column = "new"'


def rules(size: int) -> str:
    each = (f'rule r{n} = input.after("{n}:").upper()\n' for n in range(size))
    return "".join(each) + "model m {\n" + "".join(f"r{n}\n" for n in range(size)) + "}\n"


def cases(size: int) -> str:
    cds = (f'cd c{n} {{ a = S + 1; require a == "{n}"; answer a }}\n' for n in range(size))
    return "".join(cds) + "model m {\n" + "".join(f"c{n}\n" for n in range(size)) + "}\n"


def teaching(size: int) -> str:
    return f'{partly_filled(size)}teach NEW with oracle = "oracle.py:city"'


def strings(size: int) -> str:
    Path("strings.txt").write_text("".join(f"{n + 1}*({n % 97}+1)\n" for n in range(size)))
    return '"strings.txt"'


Jobs = dict[str, tuple[int, Callable[[int], str]]]
"""Each has its usual size, and writes a script of a size."""

ON_MODELS: Jobs = {
    "`help`, `names`": (0, lambda n: "help; help learn; names"),
    "`dataset`: {} inline rows": (10_000, lambda n: f"dataset d {{\n{rows(n)}}}"),
    "`dataset from`, `test`: {} rows": (10_000, lambda n: f"{AFTER_ID}{dataset(n)}test m on d"),
    "`learn` a CD: {} rows": (1_000, lambda n: f"{dataset(n)}learn NEW from d with rules = false"),
    "`learn` a rule: {} rows": (
        1_000,
        lambda n: f"dataset d from {table(addresses(n))}; learn NEW from d",
    ),
    "`learn` a rule: 3 rows of {}": (10_000, partly_filled),
    "`teach`: among {} rows": (1_000, teaching),
    "`review`: {} rows": (10_000, lambda n: f'{partly_filled(n)}review NEW on "rows.csv"'),
    "`apply` a CD: {} rows": (
        10_000,
        lambda n: f'{AFTER_ID}apply m to {table(pairs(n))} into "out.csv" with column = "new"',
    ),
    "`apply` a rule: {} rows": (10_000, applying),
    "`apply` into a workbook: {} rows": (1_000, lambda n: applying(n, "xlsx")),
    "`save`, `load`: {} rows": (
        1_000,
        lambda n: f'{dataset(n)}save d to "d.cd"; load e from "d.cd"',
    ),
    "`show`: {} rows": (1_000, lambda n: f"{dataset(n)}show d"),
    "`expect`: {} of them": (1_000, lambda n: AFTER_ID + rows(n, "expect m ")),
    "`trace`: {} words": (9_000, lambda n: f'{AFTER_ID}trace m "{"x " * n} id 7"'),
    "`trace`: {} deep": (100, lambda n: f'{PEEL}trace m "{"( " * n} a"'),
    "`trace` a rule: {} words": (1_000, lambda n: f'{INITIALS}trace m "{"word " * n}"'),
    "`rule`, `model`, `ask`: {} cases": (100, lambda n: f'{rules(n)}ask m "7:x"'),
    "`cd`, `model`, `ask`: {} cases": (100, lambda n: f'{cases(n)}ask m "x"'),
    "`show` as graphs: {} cases": (10, lambda n: f'{cases(n)}show m with format = "graph"'),
    "`show` as Python: {} cases": (100, lambda n: f'{cases(n)}show m with format = "python"'),
}
ON_VALIDITY: Jobs = {
    "`alphabet from`: {} strings": (10_000, lambda n: f"alphabet a from {strings(n)}"),
    "`validator`, `check`: {} calls": (
        1,
        lambda n: 'validator v = parses "json:loads"\n' + 'check v "[1]"\n' * n,
    ),
    "`train`: {} calls": (500, lambda n: f"{TRAIN}{n}"),
    "`prefix`: {} symbols": (12, lambda n: f'{NETWORK}prefix net "{"1+" * (n // 2)}"'),
    "`sample`: {} strings": (100, lambda n: f"{NETWORK}sample net with count = {n}"),
    "`evaluate`: {} examples": (
        100,
        lambda n: f"{NETWORK}evaluate net with examples = {strings(n)}",
    ),
}
COMMANDS = {
    "`cdlang fill`": ["fill", "rows.csv", "answer"],
    "`cdlang apply m.cd`": ["apply", "m.cd", "lines.txt"],
    "`cdlang apply -e`": ["apply", "-e", *addresses(1)[0], "lines.txt"],
}
COMMAND_ROWS = (100, 10_000, 100_000)


def written(script: str) -> str:
    """Puts it in job.cd with new names, lest anything ask about replacing them. Gives its end."""
    new = f"new{next(NUMBERS)}"
    ending = f'cd ending {{ answer "ended_{new}" }}; ask ending ""'
    Path("job.cd").write_text(f"{script.replace('NEW', new)}\n{ending}")
    return f"ended_{new}"


def as_a_process(script: str) -> tuple[float, float]:
    written(script)
    return as_a_command("run", "job.cd")


def as_a_command(*arguments: str) -> tuple[float, float]:
    """Milliseconds, and the peak of memory in MB."""
    report = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))"
    program = f"{report}; import cdlang.cli; cdlang.cli.main()"
    began = time.perf_counter()
    output = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        capture_output=True,
        check=True,
        env=environment(),
    ).stdout
    return 1000 * (time.perf_counter() - began), int(output.split(b"VmHWM:")[-1].split()[0]) / 1000


def through_the_api(script: str) -> float:
    written(script)
    return timed(lambda: cdlang.run(Path("job.cd")))


def typed(process: pexpect.spawn, script: str) -> float:
    ending = written(script)
    process.send('\x1b[200~import "job.cd"\x1b[201~')
    drain(process, 0.2)
    if "review " not in script:
        return reply_time(process, "\r", ending)
    grouped = reply_time(process, "\r", "in doubt")
    reply_time(process, "\x1b", ending)
    return grouped


def first_uses() -> None:
    script = f"{dataset(5)}learn m from d with rules = false"
    as_a_process(script)
    with patch.dict(
        os.environ, NUMBA_CACHE_DIR="numba", XDG_CACHE_HOME=str(Path("new").absolute())
    ):
        first, second = (as_a_process(script)[0] / 1000 for _ in range(2))
    print(
        f"`learn` of a CD for the first time on a machine: {first:.1f} s, and then {second:.1f} s"
    )
    for _ in range(2):
        with closing(spawn("-m", "cdlang", "tui")) as bench:
            opening = reply_time(bench, "", "submit")
    print(f"the workbench opens in {opening / 1000:.2f} s")


def commands() -> None:
    cdlang.run(f'{CITY}save m to "m.cd"')
    print(f"| command | {' | '.join(f'{size:,} rows' for size in COMMAND_ROWS)} |")
    print("|---" * (1 + len(COMMAND_ROWS)) + "|")
    for name, arguments in COMMANDS.items():
        cells = []
        for size in (COMMAND_ROWS[0], *COMMAND_ROWS):  # the first fills the caches
            table(examples := addresses(size), FILLED_IN)
            Path("lines.txt").write_text("".join(f"{question}\n" for question, _ in examples))
            took, memory = as_a_command(*arguments)
            cells.append(f"{took / 1000:.2f} s, {memory:.0f} MB")
        print(f"| {name} | {' | '.join(cells[1:])} |", flush=True)


def on_models() -> None:
    Path("oracle.py").write_text(ORACLE)
    statements(ON_MODELS)


def on_validity() -> None:
    cdlang.run(f'{TRAIN}10000; save NEW to "net.safetensors"')
    statements(ON_VALIDITY)


def statements(jobs: Jobs) -> None:
    print("| job | `cdlang run` | its memory | API | REPL | workbench |\n" + "|---" * 6 + "|")
    with closing(spawn("-m", "cdlang")) as repl, closing(spawn("-m", "cdlang", "tui")) as bench:
        repl.expect_exact("cd>"), bench.expect_exact("submit")
        for name, (usual, write) in jobs.items():
            for turn, size in enumerate([usual, *sorted({usual, 10 * usual})]):
                script = write(size)
                whole, memory = as_a_process(script)
                warm = through_the_api(script), typed(repl, script), typed(bench, script)
                if turn:  # the first fills the caches
                    cells = [f"{ms / 1000:.2f} s" for ms in (whole, *warm)]
                    cells.insert(1, f"{memory:.0f} MB")
                    print(f"| {name.format(f'{size:,}')} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        parts = {
            "first": lambda _: first_uses(),
            "commands": lambda _: commands(),
            "models": lambda _: on_models(),
            "validity": lambda _: on_validity(),
        }
        run_parts(__doc__, parts)
