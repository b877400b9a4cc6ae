"""The `cdlang` command. It imports as little as it can, as the prompt has to be up at once."""

import os
import sys


def main() -> None:
    try:
        if len(sys.argv) == 1 and sys.stdin and sys.stdin.isatty():
            from cdlang.repl.app import run_repl

            run_repl()
        else:
            from cdlang.commands import cdlang

            cdlang()
    except KeyboardInterrupt:
        os._exit(130)
