"""How soon the REPL starts, recolours a keystroke and obeys Ctrl-C."""

import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, closing
from pathlib import Path

import pexpect
from prompt_toolkit.document import Document

from benchmarks.choosing import run_parts
from cdlang.language.source import Source
from cdlang.repl.assistant import Assistant
from cdlang.runtime.session import Session

STARTS, LINES, LENGTH = 15, 10, 100
SETUP = """\
alphabet arith = "0123456789-*+/=<>()!"
validator expr = python_expression
"""
TRAIN = "train net on expr over arith with length = 1..120"
LONG_WORK = {
    "learn": "from noise with effort = 1000",
    "train": "on expr over arith with length = 1..120, budget = 1e7",
}
RULE = (
    'rule r = input.before(" <").words().filter(w => w != "van").map(w => w.first(1).upper())'
    '.join(".") + "@" + input.between("@", ">").lower() else "unknown"'
)
BARE_PROMPT = """\
import contextlib, prompt_toolkit
while True:
    with contextlib.suppress(KeyboardInterrupt):
        prompt_toolkit.prompt("cd> ")
"""


def environment() -> dict[str, str]:
    """Bytecode is cached, as it is for an installed package, but outside the checkout."""
    return os.environ | {
        "TERM": "xterm-256color",
        "PAGER": "cat",
        "PROMPT_TOOLKIT_NO_CPR": "1",
        "XDG_STATE_HOME": str(Path.cwd() / "state"),
        "PYTHONPYCACHEPREFIX": str(Path.cwd() / "bytecode"),
        "PYTHONDONTWRITEBYTECODE": "",
    }


def spawn(*arguments: str) -> pexpect.spawn:
    process = pexpect.spawn(sys.executable, [*arguments], env=environment(), dimensions=(30, 160))
    process.delaybeforesend = process.delayafterread = None
    process.timeout = 120
    return process


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def reply_time(process: pexpect.spawn, keys: str, reply: str) -> float:
    return timed(lambda: (process.send(keys), process.expect_exact(reply)))


def start_up(*arguments: str) -> float:
    began = time.perf_counter()
    with closing(spawn(*arguments)) as process:
        process.expect_exact("cd>")
        took = 1000 * (time.perf_counter() - began)
        process.sendeof()
        process.expect(pexpect.EOF)
    return took


def lines() -> Iterator[str]:
    chance = random.Random(0)
    for _ in range(LINES):
        terms = (f"({chance.randrange(1, 999)}{chance.choice('+-*')}7)+" for _ in range(LENGTH))
        yield "".join(terms)[:LENGTH]


def keystroke(assistant: Assistant, text: str) -> float:
    """All that a keystroke asks of us: colours, error marks, the status line and the menu."""
    document = Document(text)
    return timed(
        lambda: (
            assistant.spans(text),
            assistant.status(document),
            *assistant.completions(document),
        )
    )


def typing_a_rule() -> list[float]:
    assistant = Assistant(Session().scope)
    return [keystroke(assistant, RULE[:end]) for end in range(1, len(RULE) + 1)]


def recolouring(session: Session, keeps_state: bool) -> list[float]:
    assistant, times = Assistant(session.scope), []
    for line in lines():
        for end in range(1, LENGTH + 1):
            if not keeps_state:
                assistant.refresh()
            times.append(keystroke(assistant, f'prefix net "{line[:end]}'))
    return times


def drain(process: pexpect.spawn, quiet: float) -> None:
    while process.expect([".+", pexpect.TIMEOUT], timeout=quiet) == 0:
        pass


def echoing(process: pexpect.spawn, opening: str) -> list[float]:
    """From a key to the redrawn screen, which the toolkit ends by showing the cursor again."""
    times = []
    for line in list(lines())[:3]:
        process.send(opening)
        for symbol in line:
            drain(process, 0.04)
            times.append(reply_time(process, symbol, "\x1b[?25h"))
        process.send("\x03")
    return times


def stopping(process: pexpect.spawn, statement: str, after: float) -> float:
    drain(process, 0.3)
    process.send(statement + "\r")
    deadline = time.monotonic() + after
    while time.monotonic() < deadline:
        process.expect([".+", pexpect.TIMEOUT], timeout=0.05)
    return reply_time(process, "\x03", "interrupted")


def report(label: str, times: list[float]) -> None:
    tail = f", p99 {statistics.quantiles(times, n=100)[98]:.1f}" if len(times) >= 100 else ""
    print(f"{label:<52} median {statistics.median(times):6.1f}{tail}, worst {max(times):.1f} ms")


def starting() -> None:
    start_up("-m", "cdlang"), start_up("-c", BARE_PROMPT)  # these fill the caches
    pairs = [(start_up("-m", "cdlang"), start_up("-c", BARE_PROMPT)) for _ in range(STARTS)]
    report("to the prompt", [ours for ours, _ in pairs])
    report("  a bare prompt-toolkit prompt", [bare for _, bare in pairs])


def typing() -> None:
    report("checking and completing a keystroke of a rule", typing_a_rule())

    with Session() as session:
        list(session.run(Source(f'{SETUP}{TRAIN}, budget = 4000; save net to "net.safetensors"')))
        report(f"recolouring a keystroke, lines of {LENGTH} symbols", recolouring(session, True))
        report("  without the kept states", recolouring(session, False))
    with closing(spawn("-m", "cdlang")) as process:
        process.send(f'{SETUP}load net from "net.safetensors"; names\r')
        process.expect_exact("network ")
        report("from a key to the redrawn terminal", echoing(process, 'prefix net "'))
    with closing(spawn("-c", BARE_PROMPT)) as bare:
        bare.expect_exact("cd>")
        report("  a bare prompt-toolkit prompt", echoing(bare, 'prefix net "'))


def interrupting() -> None:
    """Each run defines a new name, as the REPL would ask before replacing unsaved work."""
    chance = random.Random(0)
    noise = "; ".join(
        f'"{" ".join(chance.choices("abcdef", k=9))}" -> "{chance.choice("abcdef")}"'
        for _ in range(30)
    )
    with closing(spawn("-m", "cdlang")) as process:
        process.send(f'{SETUP}dataset noise {{ {noise} }}; dataset d {{ "a b" -> "b" }}\r')
        process.send(f"learn m from d with rules = false; {TRAIN}, budget = 500\r")
        process.expect_exact("learned m")
        process.expect_exact("trained net")
        for keyword, rest in LONG_WORK.items():
            times = [
                stopping(process, f"{keyword} {keyword}{turn} {rest}", after)
                for turn, after in enumerate((0.5, 1, 2, 3, 5))
            ]
            report(f"from Ctrl-C to the end of `{keyword}`", times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        parts = {
            "start": lambda _: starting(),
            "typing": lambda _: typing(),
            "interrupt": lambda _: interrupting(),
        }
        run_parts(__doc__, parts)
