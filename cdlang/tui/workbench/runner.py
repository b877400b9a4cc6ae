"""Runs scripts on a thread, one at a time, and asks before any work that is not saved is lost."""

import asyncio
import os
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.console import Group, RenderableType
from rich.text import Text
from textual.message import Message
from textual.widget import Widget

from cdlang.display.errors import render_error
from cdlang.display.results import render
from cdlang.display.text import plain, source_text
from cdlang.language import syntax
from cdlang.language.checker import CheckedScript, check
from cdlang.language.source import Source
from cdlang.runtime.results import Result
from cdlang.runtime.session import Session
from cdlang.runtime.unsaved import names_at_risk, not_saved
from cdlang.support.errors import CdlangError
from cdlang.support.text import printable, quoted
from cdlang.tui.background import in_background
from cdlang.tui.dialogs import Choice, Prompt
from cdlang.tui.workbench.host import WorkbenchHost
from cdlang.tui.workbench.output import fitted

TYPED = "<command line>"
HAS_A_TAB = ("learn", "teach", "review", "train", "sample")
"""The statements whose results are seen without the output."""
SUFFIXES = {"network": syntax.NETWORK_SUFFIX}


@dataclass
class Turned(Message):
    busy: bool


@dataclass
class Printed(Message):
    lines: list[Text]
    headline: Text | None = None
    """For the status line."""
    in_front: bool = False
    """Whether the output should come into view."""
    result: Result | None = None


class Runner:
    def __init__(self, screen: Widget, path: Path | None) -> None:
        self.screen, self.path = screen, path
        self.folder = path.parent if path else Path()
        self.host = WorkbenchHost(screen.post_message)
        self.session = Session(self.host)
        self.width = 60
        """Of the output."""
        self._lock = asyncio.Lock()

    @property
    def busy(self) -> bool:
        return self._lock.locked()

    def is_free(self) -> bool:
        if self.busy:
            self.screen.notify("A statement is running; ctrl+c stops it.")
        return not self.busy

    async def run(self, text: str, typed: bool = False) -> None:
        if self.is_free():
            await self._in_turn(partial(self._check_line, text), typed)

    async def reload(self) -> None:
        if self.is_free():
            await self._in_turn(self._check_file, whole_file=True)

    async def save(self, name: str) -> None:
        if self.is_free() and (program := await self._ask_to_save(name)):
            await self._in_turn(lambda: program)

    async def may_leave(self) -> bool:
        if self.busy:
            choices = ("Stop it", "Leave at once, saving nothing", "Stay")
            choice = await self._choose("A statement is still running.", *choices)
            if choice != "Stop it":
                return choice == choices[1]
            self.host.stop_requested = True
        async with self._lock:
            return await self._may_drop(list(self.session.scope))

    def close(self) -> None:
        self.host.stop_requested = True
        self.session.close()

    async def _in_turn(
        self, checked: Callable[[], CheckedScript], typed: bool = False, whole_file: bool = False
    ) -> None:
        async with self._lock:
            self.screen.post_message(Turned(True))
            try:
                program = await in_background(checked)
                dropped = self._dropped_by(program, whole_file)
                if await self._may_drop(dropped):
                    if whole_file:
                        self._forget(dropped)
                    await in_background(partial(self._execute, program, typed))
            except Exception as error:  # even a bug must not cost what is not saved
                self._report(error)
            finally:
                self.screen.post_message(Turned(False))

    def _check_line(self, text: str) -> CheckedScript:
        self._print(Text.assemble(("cd> ", "bold blue"), source_text(text)))
        return self.session.check(Source(text, TYPED, self.folder))

    def _check_file(self) -> CheckedScript:
        assert self.path is not None
        self._print(plain(f"running {self.path}", "bold blue"))
        return check(Source.from_file(self.path))

    def _dropped_by(self, program: CheckedScript, whole_file: bool) -> list[str]:
        """A file replaces all that came from files. What was typed stays, unless redefined."""
        defined = set(names_at_risk(program))
        return [
            name
            for name, binding in self.session.scope.items()
            if name in defined or (whole_file and binding.statement.place.file != TYPED)
        ]

    def _forget(self, names: list[str]) -> None:
        for name in names:
            del self.session.scope[name]

    def _execute(self, program: CheckedScript, typed: bool) -> None:
        try:
            for record in self.session.execute(program):
                shown = render(record.result)
                lines = fitted(shown, self.width)
                in_front = typed and record.statement.keyword not in HAS_A_TAB
                headline = _headline(shown, record.statement)
                self.screen.post_message(
                    Printed(lines, headline, in_front or record.result.failed, record.result)
                )
        except KeyboardInterrupt:
            stopped = Text("stopped", "yellow")
            self.screen.post_message(Printed([stopped], stopped))

    def _print(self, renderable: RenderableType) -> None:
        self.screen.post_message(Printed(fitted(renderable, self.width)))

    def _report(self, error: Exception) -> None:
        if isinstance(error, CdlangError):
            text, message = render_error(error, self.width), error.message
        else:
            text, message = plain("".join(traceback.format_exception(error))), f"a bug: {error!r}"
        lines = fitted(text, self.width)
        self.screen.post_message(Printed(lines, Text(printable(message), "red"), in_front=True))

    async def _may_drop(self, names: list[str]) -> bool:
        scope = self.session.scope
        while unsaved := [name for name in names if scope[name].unsaved]:
            choice = await self._choose(
                not_saved(unsaved), f"Save {unsaved[0]}", "Discard", "Cancel"
            )
            if choice in ("Discard", "Cancel", None):
                return choice == "Discard"
            if program := await self._ask_to_save(unsaved[0]):
                try:
                    await in_background(partial(self._execute, program, False))
                except CdlangError as error:
                    self._report(error)
        return True

    async def _ask_to_save(self, name: str) -> CheckedScript | None:
        suffix = SUFFIXES.get(self.session.scope[name].kind, ".cd")
        message = Text.assemble("Save ", (name, "bold"), " to")
        prompt = Prompt(message, "enter saves   esc cancels", name + suffix)
        if not (file := await self.screen.app.push_screen_wait(prompt)):
            return None
        try:
            program = self._check_line(f"save {name} to {quoted(file)}")
        except CdlangError as error:
            self._report(error)
            return None
        (statement,) = program.statements
        assert isinstance(statement, syntax.Save)
        if os.path.lexists(statement.file.path):
            warning = f"{printable(file)} exists already."
            return (
                program
                if await self._choose(warning, "Cancel", "Replace it") == "Replace it"
                else None
            )
        return program

    async def _choose(self, message: str, *choices: str) -> str | None:
        return await self.screen.app.push_screen_wait(Choice(message, *choices))


def _headline(shown: RenderableType, statement: syntax.Statement) -> Text | None:
    """The line that sums up a result. Samples come before theirs."""
    text = shown.renderables[0] if isinstance(shown, Group) and shown.renderables else shown
    if not isinstance(text, Text) or (statement.keyword not in HAS_A_TAB and "\n" in text.plain):
        return None
    if statement.keyword == "sample":
        return text[text.plain.rfind("\n") + 1 :]
    return text[: len(text.plain.partition("\n")[0])]
