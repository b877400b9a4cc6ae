"""Scripts at a usual size and at ten times that, whole process: python -m benchmarks.scripts"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

AFTER_ID = 'cd m { a = S + 1; while a != "id" { a += 1 }; b = a + 1; answer b }\n'
PEEL = """\
cd last { a = E - 1; answer a }
cd inner { a = S + 1; require a == "("; loop { a += 1; push a; until a is last }
    r = solve; answer r }
model m { inner; last unless inner }
"""
THROUGH_THE_API = "import cdlang, pathlib, sys; cdlang.run(pathlib.Path(sys.argv[1]))"
INTERFACES = {
    "run": ["-m", "cdlang", "run"],
    "--json": ["-m", "cdlang", "run", "--json"],
    "API": ["-c", THROUGH_THE_API],
}


def rows(count: int) -> list[str]:
    chance, found = random.Random(0), []
    for number in range(count):
        words = [f"w{chance.randrange(1000)}" for _ in range(8)]
        words.insert(chance.randrange(9), f"id v{number}")
        found.append(f'"{" ".join(words)}" -> "v{number}"')
    return found


def dataset(count: int) -> str:
    return "dataset d {\n" + "\n".join(rows(count)) + "\n}\n"


def many_cases(count: int) -> str:
    cds = (f'cd c{n} {{ a = S + 1; require a == "{n}"; answer a }}\n' for n in range(count))
    return "".join(cds) + "model m {\n" + "".join(f"c{n}\n" for n in range(count)) + "}\n"


JOBS: dict[str, tuple[int, Callable[[int], str]]] = {
    "an empty script": (0, lambda n: ""),
    "inline rows": (10_000, dataset),
    "rows to test": (10_000, lambda n: f"{AFTER_ID}{dataset(n)}test m on d"),
    "rows to learn": (1_000, lambda n: f"{dataset(n)}learn m from d"),
    "rows to save and load": (1_000, lambda n: f'{dataset(n)}save d to "d.cd"; load e from "d.cd"'),
    "expects": (1_000, lambda n: AFTER_ID + "\n".join(f"expect m {row}" for row in rows(n))),
    "words in a question": (9_000, lambda n: f'{AFTER_ID}trace m "{"x " * n} id 7"'),
    "levels to trace": (100, lambda n: f'{PEEL}trace m "{"( " * n} a"'),
    "cases to show and ask": (100, lambda n: f'{many_cases(n)}show m; ask m "x"'),
    "cases to draw": (100, lambda n: f'{many_cases(n)}show m with format = "graph"'),
}


def measure(arguments: list[str], script: Path) -> tuple[float, float]:
    """Seconds, and the peak of memory in MB. Bytecode is cached, as for an installed package."""
    cached = {"PYTHONPYCACHEPREFIX": str(script.parent), "PYTHONDONTWRITEBYTECODE": ""}
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments, script],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | cached,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, script.read_text()[:200]
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def main(script: Path) -> None:
    script.write_text(f'{dataset(5)}learn m from d; trace m "id 5"; show m')
    for arguments in INTERFACES.values():
        measure(arguments, script)  # fills the caches
    print(f"| script | {' | '.join(INTERFACES)} | peak memory |\n{'|---' * 5}|")
    for name, (usual, write) in JOBS.items():
        for size in sorted({usual, 10 * usual}):
            script.write_text(write(size))
            taken = [measure(arguments, script) for arguments in INTERFACES.values()]
            seconds = " | ".join(f"{each:.2f} s" for each, _ in taken)
            label = f"{size:,} {name}" if size else name
            print(f"| {label} | {seconds} | {max(peak for _, peak in taken):.0f} MB |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "script.cd"))
