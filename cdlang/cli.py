"""The `cdlang` command. It imports as little as it can, as the prompt has to be up at once."""

import io
import os
import sys


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # as scripts are
    try:
        if len(sys.argv) == 1 and sys.stdin and sys.stdin.isatty():
            from cdlang.repl.app import run_repl

            run_repl()
        else:
            from cdlang.commands import cdlang

            cdlang()
    except KeyboardInterrupt:
        os._exit(130)
