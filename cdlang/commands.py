"""The subcommands of `cdlang`. Each imports only what it needs, so that a filter starts quickly."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cdlang.exit_statuses import INTERRUPTED
from cdlang.support.text import printable
lazy from cdlang.filters import answer_lines, fill_column, open_in_grid
lazy from cdlang.scripts import check_scripts, run_script
lazy from cdlang.tables.formats import is_data
lazy from cdlang.tui.app import run_workbench

FILE = click.Path(path_type=Path, readable=False)


class _Commands(click.Group):
    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name.endswith(".cd"):
            context.fail(f"to run a script, type `cdlang run {printable(name)}`")
        if name.endswith((".csv", ".tsv", ".xlsx", ".jsonl")):
            context.fail(f"to open a table, type `cdlang tui {printable(name)}`")
        return super().get_command(context, name)

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)


def _reading_tables[F: Callable[..., None]](command: F) -> F:
    command = click.option(
        "--quotes/--no-quotes", default=None, help="Whether quotation marks enclose cells."
    )(command)
    command = click.option("--sheet", metavar="NAME", help="A sheet of an .xlsx; else the first.")(
        command
    )
    return click.option("--encoding", metavar="NAME", help="Such as cp1252; else UTF-8.")(command)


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
        sys.exit(run_script(Path("-")))


@cdlang.command()
@click.argument("file", type=FILE, required=False)
@click.option("-c", "text", metavar="TEXT", help="Run TEXT instead of a file.")
@click.option("--json", is_flag=True, help="Print a line of JSON for each result.")
@click.option("--encoding", metavar="NAME", help="That of FILE, if it is not UTF-8.")
def run(file: Path | None, text: str | None, json: bool, encoding: str | None) -> None:
    """Run a script. A FILE of - is standard input."""
    if (file is None) == (text is None):
        raise click.UsageError("give either FILE or -c TEXT")
    sys.exit(run_script(file or text or "", json, encoding))


@cdlang.command()
@click.argument("files", type=FILE, nargs=-1, required=True, metavar="FILE...")
@click.option("--encoding", metavar="NAME", help="That of the files, if it is not UTF-8.")
def check(files: tuple[Path, ...], encoding: str | None) -> None:
    """Report every syntax and name error, and run nothing."""
    sys.exit(check_scripts(files, encoding))


@cdlang.command()
@click.argument("file", type=FILE)
@click.argument("column")
@click.option("--into", type=FILE, metavar="OUT", help="The copy to write; else standard output.")
@click.option(
    "--question", multiple=True, metavar="COLUMN", help="Learn from this column; else from all."
)
@click.option("--save", type=FILE, metavar="MODEL.cd", help="Keep the rule, for `cdlang apply`.")
@_reading_tables
def fill(**arguments: Any) -> None:
    """Fill a column's empty cells, by the rule that its filled cells follow.

    The rule, and the rows that need a look, go to standard error.
    """
    sys.exit(fill_column(**arguments))


@cdlang.command()
@click.argument("files", type=FILE, nargs=-1, metavar="[MODEL.cd] [FILE]")
@click.option(
    "-e",
    "--example",
    "examples",
    nargs=2,
    multiple=True,
    metavar="QUESTION ANSWER",
    help="Learn from this on the spot, in place of MODEL.cd. Give it once or more.",
)
@click.option("--into", type=FILE, metavar="OUT", help="The file to write; else standard output.")
@click.option("--question", multiple=True, metavar="COLUMN", help="In a table, the column to ask.")
@click.option("--column", default="answer", metavar="NAME", help="In a table, the new column.")
@_reading_tables
def apply(files: tuple[Path, ...], examples: tuple[tuple[str, str], ...], **options: Any) -> None:
    """Answer each line of FILE or of standard input.

    A line with no answer gives an empty line, and standard error counts them. A table that has
    the columns which the model was learned from is copied, with one more column.
    """
    if not (files or examples) or len(files) > (1 if examples else 2):
        raise click.UsageError("give MODEL.cd or -e QUESTION ANSWER, and at most one FILE")
    model, file = (examples, files) if examples else (files[0], files[1:])
    sys.exit(answer_lines(model, file[0] if file else Path("-"), **options))


@cdlang.command()
@click.argument(
    "file", type=click.Path(path_type=Path, exists=True, dir_okay=False), required=False
)
@_reading_tables
def tui(file: Path | None, **reading: Any) -> None:
    """Open a table in the grid, or a script in the workbench."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise click.UsageError("the workbench needs a terminal; `cdlang run` does not")
    if file and is_data(file):
        sys.exit(open_in_grid(file, **reading))
    run_workbench(file)
