"""The `cdlang` command. It imports as little as it can, as the prompt has to be up at once."""

import atexit
import gc
import io
import os
import signal
import sys

from cdlang.exit_statuses import INTERRUPTED


def main() -> None:
    # While modules load there is nothing to lose, and a KeyboardInterrupt would show a traceback.
    usual = signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    # Loading makes no garbage, and a last collection would free nothing that matters.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # as scripts are
    if len(sys.argv) == 1 and sys.stdin and sys.stdin.isatty():
        from cdlang.repl.app import run_repl as start
    else:
        from cdlang.commands import cdlang as start
    try:
        signal.signal(signal.SIGINT, usual)
        start()
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)
