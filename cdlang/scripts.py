"""`cdlang run` and `cdlang check`."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cdlang.display.json_lines import json_line
from cdlang.exit_statuses import FAILED, INTERRUPTED, OK, PIPE_CLOSED, REFUSED, drop_the_output
from cdlang.language.checker import check
from cdlang.language.source import Source
from cdlang.repl.host import PromptingHost
from cdlang.runtime.results import Record
from cdlang.support.errors import CdlangError


class JsonHost(PromptingHost):
    """Keeps standard output for JSON. All else goes to standard error, an oracle's `print` too."""

    has_screen = False

    def __init__(self) -> None:
        super().__init__()
        self.out = self.err
        self.lines, sys.stdout = sys.stdout, sys.stderr

    def show(self, record: Record) -> None:
        if line := json_line(record):
            print(line, file=self.lines, flush=True)
        else:
            super().show(record)


def run_script(script: Path | str, as_json: bool = False, encoding: str | None = None) -> int:
    """Runs a file or a text, and gives the exit status."""
    host, status, on_error = JsonHost() if as_json else PromptingHost(), OK, REFUSED
    try:
        with host.taking_interrupts(), host.session as session:
            program = session.check(_read(script, encoding))
            on_error = FAILED
            for record in session.execute(program):
                host.show(record)
                status = FAILED if record.result.failed else status
    except CdlangError as error:
        host.show_error(error)
        return on_error
    except KeyboardInterrupt:
        host.notify("interrupted")
        return INTERRUPTED
    except OSError as error:
        return _output_failed(error, host)
    return status


def check_scripts(files: Iterable[Path], encoding: str | None) -> int:
    host, status = PromptingHost(), OK
    for file in files:
        try:
            check(_read(file, encoding))
        except CdlangError as error:
            host.show_error(error)
            status = REFUSED
    return status


def _read(script: Path | str, encoding: str | None) -> Source:
    if isinstance(script, str):
        return Source(script, "<command>")
    if str(script) != "-":
        return Source.from_file(script, encoding)
    return Source.from_stream(sys.stdin.buffer, "<stdin>", encoding) if sys.stdin else Source("")


def _output_failed(error: OSError, host: PromptingHost) -> int:
    drop_the_output()
    if isinstance(error, BrokenPipeError):
        return PIPE_CLOSED
    with suppress(OSError):
        host.show_error(
            CdlangError(f"cannot write {error.filename or 'the output'}: {error.strerror}")
        )
    return FAILED
