"""The subcommands of `cdlang`, and their exit statuses."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from cdlang.display.json_lines import json_line
from cdlang.language.checker import check as check_script
from cdlang.language.source import Source
from cdlang.repl.host import PromptingHost
from cdlang.runtime.results import Record
from cdlang.support.errors import CdlangError
from cdlang.support.text import printable

OK, FAILED, REFUSED, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141

SCRIPT = click.Path(path_type=Path, readable=False)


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


class _Commands(click.Group):
    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name.endswith(".cd"):
            context.fail(f"to run a script, type `cdlang run {printable(name)}`")
        return super().get_command(context, name)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="cdlang")
@click.pass_context
def cdlang(context: click.Context) -> None:
    """Learn readable programs from examples, and a sense of validity from a checker.

    With no command it opens the REPL, or runs standard input if that is not a terminal.

    Exit status: 0; 1 for a failed `expect` or an error while running; 2 for an error found before
    running; 130 for Ctrl-C.
    """
    if context.invoked_subcommand is None:
        sys.exit(_run(_standard_input, PromptingHost()))


@cdlang.command()
@click.argument("file", type=SCRIPT, required=False)
@click.option("-c", "text", metavar="TEXT", help="Run TEXT instead of a file.")
@click.option("--json", is_flag=True, help="Print a line of JSON for each result.")
def run(file: Path | None, text: str | None, json: bool) -> None:
    """Run a script. A FILE of - is standard input."""
    if (file is None) == (text is None):
        raise click.UsageError("give either FILE or -c TEXT")
    host = JsonHost() if json else PromptingHost()
    sys.exit(_run(lambda: _read(file) if file else Source(text or "", "<command>"), host))


@cdlang.command()
@click.argument("files", type=SCRIPT, nargs=-1, required=True, metavar="FILE...")
def check(files: tuple[Path, ...]) -> None:
    """Report every syntax and name error, and run nothing."""
    host, status = PromptingHost(), OK
    for file in files:
        try:
            check_script(_read(file))
        except CdlangError as error:
            host.show_error(error)
            status = REFUSED
    sys.exit(status)


@cdlang.command()
@click.argument(
    "file", type=click.Path(path_type=Path, exists=True, dir_okay=False), required=False
)
def tui(file: Path | None) -> None:
    """Open the workbench and debugger."""
    if not PromptingHost().has_screen:
        raise click.UsageError("the workbench needs a terminal; `cdlang run` does not")
    from cdlang.tui.app import run_workbench

    run_workbench(file)


def _read(file: Path) -> Source:
    return _standard_input() if str(file) == "-" else Source.from_file(file)


def _standard_input() -> Source:
    return Source.from_stream(sys.stdin.buffer, "<stdin>") if sys.stdin else Source("")


def _run(read: Callable[[], Source], host: PromptingHost) -> int:
    status, on_error = OK, REFUSED
    try:
        with host.taking_interrupts(), host.session as session:
            program = session.check(read())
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


def _output_failed(error: OSError, host: PromptingHost) -> int:
    # What is still buffered must not fail once more as Python exits.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if isinstance(error, BrokenPipeError):
        return PIPE_CLOSED
    with suppress(OSError):
        host.show_error(
            CdlangError(f"cannot write {error.filename or 'the output'}: {error.strerror}")
        )
    return FAILED
