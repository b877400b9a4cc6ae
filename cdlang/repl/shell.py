"""What happens after Enter: statements run, commands are obeyed, and no error ends the REPL."""

import os
import traceback
from pathlib import Path

lazy import click

from cdlang.display.help import overview
from cdlang.display.results import render
from cdlang.display.text import plain
from cdlang.language import syntax
from cdlang.language.checker import CheckedScript
from cdlang.language.parser import parse
from cdlang.language.source import Source
from cdlang.repl.assistant import Assistant
from cdlang.repl.commands import COMMANDS, KEYS, as_command
from cdlang.repl.host import PromptingHost
from cdlang.repl.prompt import line_editing
from cdlang.repl.questions import confirm
from cdlang.repl.transcript import Transcript
from cdlang.runtime.results import Help, Record
from cdlang.runtime.unsaved import names_at_risk, not_saved
from cdlang.runtime.values import source_of
from cdlang.support.errors import CdlangError, did_you_mean
from cdlang.support.files import replacing
from cdlang.support.text import counted

INPUT = "<input>"
NEVER_PAGED = ("learn", "teach", "train")
"""Their reports are where one goes on from, so they stay on the screen."""


class Shell(PromptingHost):
    def __init__(self) -> None:
        super().__init__()
        self.assistant = Assistant(self.session.scope)
        self.transcript = Transcript()
        self.last_input = ""
        self.written: set[Path] = set()

    def take(self, text: str) -> str | None:
        """Acts on one input. Gives the text that the next prompt starts with, or None to leave."""
        try:
            if command := as_command(text):
                return self._obey(*command)
            self.last_input = text
            with self.taking_interrupts():
                program = self.session.check(Source(text, INPUT))
                if self._may_drop(self._replaced_by(program), "Go on"):
                    for record in self.session.execute(program):
                        self.show(record)
        except CdlangError as error:
            self.show_error(error)
        except KeyboardInterrupt:
            self.notify("interrupted")
        except Exception:  # a fault of ours must not cost the user what is defined
            self.notify(traceback.format_exc())
            self.show_error(CdlangError("that was a fault in cdlang; what you defined is kept"))
        finally:
            self.assistant.refresh()
        return ""

    def completed(self, statement: syntax.Statement) -> None:
        if statement.place.file == INPUT:
            self.transcript.add(statement, self.session.scope)

    def show(self, record: Record) -> None:
        with self.out.capture() as captured:
            if isinstance(record.result, Help) and record.result.is_overview:
                rows = [(name, command.summary) for name, command in COMMANDS.items()]
                self.print(overview({"At this prompt": [*rows, ("keys", KEYS)]}))
            else:
                self.print(render(record.result))
        output = captured.get()
        if output.count("\n") >= self.out.height and record.statement.keyword not in NEVER_PAGED:
            _page(output)
        else:
            print(output, end="", flush=True)

    def _obey(self, command: str, argument: str) -> str | None:
        if command == "quit":
            return None if self._may_drop(list(self.session.scope), "Leave") else ""
        if command == "write":
            self._write(argument)
            return ""
        return self._edit(argument)

    def _replaced_by(self, program: CheckedScript) -> list[str]:
        """Learning a model again is how one tries options, and loses none of its examples."""
        scope = self.session.scope
        learned = {x.name.text for x in program.statements if isinstance(x, syntax.Learn)}
        again = {name for name in scope.names("model") if name in learned}
        return [name for name in names_at_risk(program) if name not in again]

    def _may_drop(self, names: list[str], action: str) -> bool:
        """Asks first, if one of the names holds work that is in no file."""
        scope = self.session.scope
        if not (unsaved := [name for name in names if name in scope and scope[name].unsaved]):
            return True
        suffix = syntax.NETWORK_SUFFIX if scope[unsaved[0]].kind == "network" else ".cd"
        advice = f'`save {unsaved[0]} to "{unsaved[0]}{suffix}"` would keep it.'
        self.print(plain(f"{not_saved(unsaved)} {advice}", "yellow"))
        return confirm(f"{action} and lose {'it' if len(unsaved) == 1 else 'them'}?")

    def _write(self, argument: str) -> None:
        match parse(Source(f"import {argument}")).statements:
            case [syntax.Import(file=syntax.File(path))]:
                if path.exists() and path.resolve() not in self.written:
                    raise CdlangError(f"{path} exists already", hint="choose another name")
                with replacing(path) as draft:
                    draft.write_text(self.transcript.script(path.parent), encoding="utf-8")
                self.written.add(path.resolve())
                for binding in self.session.scope.values():
                    binding.unsaved &= binding.kind == "network"  # the script learns the rest again
                self.notify(f"wrote {counted(len(self.transcript.entries), 'statement')} to {path}")
            case _:
                raise CdlangError(f"expected `{COMMANDS['write'].usage}`")

    def _edit(self, name: str) -> str:
        scope, text = self.session.scope, self.last_input
        if name and name not in scope:
            raise CdlangError(f"unknown name `{name}`", hint=did_you_mean(name, scope))
        if name:
            binding = scope[name]
            text = binding.statement.source
            if binding.kind in ("model", "dataset") or binding.statement.keyword == "load":
                text = text if binding.kind == "network" else source_of(binding.value, name)
        try:
            with line_editing(on=True):
                edited = click.edit(text + "\n", extension=".cd", require_save=False)
        except click.ClickException as error:
            raise CdlangError(error.message, hint="name your editor in $EDITOR") from None
        return (edited or "").rstrip()


def _page(output: str) -> None:
    os.environ.setdefault("LESS", "-RX")  # keep the colours, and leave the last page on the screen
    click.echo_via_pager(output.rstrip("\n"))
