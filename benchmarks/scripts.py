"""Every statement through every interface, at a usual size and at ten times that.

python -m benchmarks.scripts [WORD]        only the jobs whose names hold WORD

`cdlang run` is a whole process, imports included. The API, the REPL and the workbench are already
running and have run a job of the same kind. The last two are in a pseudo-terminal, and their time
ends when the last answer is on the screen.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir, closing
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pexpect

import cdlang
from benchmarks.repl import drain, environment, reply_time, spawn, timed

AFTER_ID = 'cd m { a = S + 1; while a != "id" { a += 1 }; b = a + 1; answer b }\n'
PEEL = """\
cd last { a = E - 1; answer a }
cd inner { a = S + 1; require a == "("; loop { a += 1; push a; until a is last }
    r = solve; answer r }
model m { inner; last unless inner }
"""
ARITHMETIC = 'alphabet arith = "0123456789-*+/=<>()!"; validator expr = python_expression\n'
TRAIN = ARITHMETIC + "train NEW on expr over arith with length = 1..120, budget = "
NETWORK = ARITHMETIC + 'load net from "net.safetensors" on expr\n'
ORACLE = "def after_id(text):\n    return dict(zip(text.split(), text.split()[1:])).get('id')"
NUMBERS = count(1000)


def pairs(size: int) -> list[tuple[str, str]]:
    chance, found = random.Random(0), []
    for number in range(size):
        words = [f"w{chance.randrange(1000)}" for _ in range(8)]
        words.insert(chance.randrange(9), f"id v{number}")
        found.append((" ".join(words), f"v{number}"))
    return found


def rows(size: int, start: str = "") -> str:
    return "".join(f'{start}"{question}" -> "{answer}"\n' for question, answer in pairs(size))


def table(size: int) -> str:
    lines = (f"{question},{answer}\n" for question, answer in pairs(size))
    Path("rows.csv").write_text("question,answer\n" + "".join(lines))
    return '"rows.csv"'


def dataset(size: int) -> str:
    return f'dataset d from {table(size)} with split = "words"\n'


def cases(size: int) -> str:
    cds = (f'cd c{n} {{ a = S + 1; require a == "{n}"; answer a }}\n' for n in range(size))
    return "".join(cds) + "model m {\n" + "".join(f"c{n}\n" for n in range(size)) + "}\n"


def teaching(size: int) -> str:
    return (
        'dataset NEW_rows { "x id 7" -> "7"; "id 8" -> "8" }; learn NEW from NEW_rows\n'
        f'teach NEW on {table(size)} with oracle = "oracle.py:after_id"'
    )


def strings(size: int) -> str:
    Path("strings.txt").write_text("".join(f"{n + 1}*({n % 97}+1)\n" for n in range(size)))
    return '"strings.txt"'


JOBS: dict[str, tuple[int, Callable[[int], str]]] = {
    "`help`, `names`": (0, lambda n: "help; help learn; names"),
    "`dataset`: {} inline rows": (10_000, lambda n: f"dataset d {{\n{rows(n)}}}"),
    "`dataset from`, `test`: {} rows": (10_000, lambda n: f"{AFTER_ID}{dataset(n)}test m on d"),
    "`learn`: {} rows": (1_000, lambda n: f"{dataset(n)}learn NEW from d"),
    "`teach`: among {} rows": (1_000, teaching),
    "`apply`: {} rows": (
        10_000,
        lambda n: f'{AFTER_ID}apply m to {table(n)} into "out.csv" with column = "new"',
    ),
    "`save`, `load`: {} rows": (
        1_000,
        lambda n: f'{dataset(n)}save d to "d.cd"; load e from "d.cd"',
    ),
    "`show`: {} rows": (1_000, lambda n: f"{dataset(n)}show d"),
    "`expect`: {} of them": (1_000, lambda n: AFTER_ID + rows(n, "expect m ")),
    "`trace`: {} words": (9_000, lambda n: f'{AFTER_ID}trace m "{"x " * n} id 7"'),
    "`trace`: {} deep": (100, lambda n: f'{PEEL}trace m "{"( " * n} a"'),
    "`cd`, `model`, `ask`: {} cases": (100, lambda n: f'{cases(n)}ask m "x"'),
    "`show` as graphs: {} cases": (10, lambda n: f'{cases(n)}show m with format = "graph"'),
    "`show` as Python: {} cases": (100, lambda n: f'{cases(n)}show m with format = "python"'),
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


def written(script: str) -> str:
    """Puts it in job.cd with new names, lest anything ask about replacing them. Gives its end."""
    new = f"new{next(NUMBERS)}"
    ending = f'cd ending {{ answer "ended_{new}" }}; ask ending ""'
    Path("job.cd").write_text(f"{script.replace('NEW', new)}\n{ending}")
    return f"ended_{new}"


def as_a_process(script: str) -> tuple[float, float]:
    """Milliseconds, and the peak of memory in MB."""
    written(script)
    report = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))"
    program = f"{report}; import cdlang.cli; cdlang.cli.main()"
    began = time.perf_counter()
    output = subprocess.run(
        [sys.executable, "-c", program, "run", "job.cd"],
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
    return reply_time(process, "\r", ending)


def first_uses() -> None:
    script = f"{dataset(5)}learn m from d"
    as_a_process(script)
    with patch.dict(
        os.environ, NUMBA_CACHE_DIR="numba", XDG_CACHE_HOME=str(Path("new").absolute())
    ):
        first, second = (as_a_process(script)[0] / 1000 for _ in range(2))
    print(f"`learn` for the first time on a machine: {first:.1f} s, and then {second:.1f} s")
    for _ in range(2):
        with closing(spawn("-m", "cdlang", "tui")) as bench:
            opening = reply_time(bench, "", "submit")
    print(f"the workbench opens in {opening / 1000:.2f} s\n")


def main(word: str = "") -> None:
    Path("oracle.py").write_text(ORACLE)
    cdlang.run(f'{TRAIN}10000; save NEW to "net.safetensors"')
    first_uses()
    print("| job | `cdlang run` | its memory | API | REPL | workbench |\n" + "|---" * 6 + "|")
    with closing(spawn("-m", "cdlang")) as repl, closing(spawn("-m", "cdlang", "tui")) as bench:
        repl.expect_exact("cd>"), bench.expect_exact("submit")
        for name, (usual, write) in JOBS.items():
            for turn, size in enumerate([usual, *sorted({usual, 10 * usual})] * (word in name)):
                script = write(size)
                whole, memory = as_a_process(script)
                warm = through_the_api(script), typed(repl, script), typed(bench, script)
                if turn:  # the first fills the caches
                    cells = [f"{ms / 1000:.2f} s" for ms in (whole, *warm)]
                    cells.insert(1, f"{memory:.0f} MB")
                    print(f"| {name.format(f'{size:,}')} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main(*sys.argv[1:])
