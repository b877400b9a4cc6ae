"""The host of a script or of the REPL: it prints results, shows progress, and takes Ctrl-C."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from rich.console import Console, RenderableType
from rich.segment import Segments
from rich.text import Text

from cdlang.display.errors import WIDTH, render_error
from cdlang.display.progress import ProgressLine
from cdlang.display.results import render
from cdlang.display.text import plain
from cdlang.language.statements import STATEMENTS
from cdlang.language.syntax import Statement
from cdlang.runtime.host import Host
from cdlang.runtime.results import Record
from cdlang.runtime.table_results import Applied
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Progress


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit on the spot; the caller has processes to end first."""
        raise BrokenPipeError


class TerminalHost(Host):
    def __init__(self) -> None:
        super().__init__()
        self.out = _Console(markup=False, highlight=False, emoji=False)
        self.err = _Console(markup=False, highlight=False, emoji=False, stderr=True)
        self.progress = ProgressLine(self.err)
        self._keeps_best = False

    @property
    def has_screen(self) -> bool:
        return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))

    def show(self, record: Record) -> None:
        if isinstance(record.result, Applied) and record.result.took_the_output:
            self.err.print(render(record.result), soft_wrap=True)
        else:
            self.print(render(record.result))

    def print(self, renderable: RenderableType) -> None:
        """Long lines are left for the terminal to wrap, so that copying them gives them whole."""
        if not isinstance(renderable, Text):
            self.out.print(renderable, soft_wrap=True)
        elif self.out.is_terminal:  # a text needs no layout, which is most of Rich's work
            pieces = renderable.render(self.out, end="\n")
            self.out.print(Segments(pieces), style=renderable.style, crop=False)
        else:
            print(renderable.plain, file=self.out.file, flush=True)

    def show_error(self, error: CdlangError) -> None:
        width = self.err.width if self.err.is_terminal else WIDTH
        self.err.print(render_error(error, width), soft_wrap=True)

    def begin(self, statement: Statement) -> None:
        self.progress.clear()
        self._keeps_best = STATEMENTS[statement.keyword].keeps_best
        if self._keeps_best:
            self.progress.start(statement.keyword)
        if statement.keyword == "train" and self.out.is_terminal:
            import_module("plotext")  # now, so that the curve does not keep a Ctrl-C waiting

    def end(self) -> None:
        self._keeps_best = False
        self.progress.clear()

    def report(self, progress: Progress) -> None:
        self.progress.report(progress)

    def notify(self, message: str) -> None:
        self.err.print(plain(message, "dim"), soft_wrap=True)

    @contextmanager
    def running_users_code(self) -> Iterator[None]:
        before, self._keeps_best = self._keeps_best, False
        try:
            yield
        finally:
            self._keeps_best = before

    @contextmanager
    def taking_interrupts(self) -> Iterator[None]:
        """Ctrl-C asks long work to stop with its best; a second one, or any other, breaks off."""

        def interrupt(*_: object) -> None:
            asked_before, self.stop_requested = self.stop_requested, True
            if asked_before or not self._keeps_best:
                raise KeyboardInterrupt

        previous = signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)
