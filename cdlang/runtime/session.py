"""Runs scripts, one after another, in one scope."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from importlib import import_module
from threading import Thread
from traceback import clear_frames
from types import ModuleType
from typing import Any, Self

from cdlang.language import syntax
from cdlang.language.checker import CheckedScript, ScriptKey, check
from cdlang.language.source import Source
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.host import Host, Stopped
from cdlang.runtime.path_checks import check_paths
from cdlang.runtime.results import Record, Result
from cdlang.support.errors import CdlangError, LimitError, Place

Handler = Callable[[Any, Context], Result | None]

HANDLERS = {
    "models": ("define_dataset", "define_cd", "define_rule", "define_model"),
    "asking": ("ask", "expect", "test", "trace", "debug"),
    "tables": ("read_dataset", "apply"),
    "reviewing": ("review",),
    "learning": ("learn",),
    "teaching": ("teach",),
    "validators": ("define_alphabet", "read_alphabet", "define_validator", "check"),
    "networks": ("train", "train_more", "prefix", "repair", "sample", "evaluate"),
    "values": ("show", "save", "load", "live", "names", "help"),
}
"""The modules of this package, each with a function for each of these rules of the grammar.

A module is imported when first needed, so that torch and numba cost only those who use them.
"""
_MODULE_OF = {rule: f"cdlang.runtime.{name}" for name in HANDLERS for rule in HANDLERS[name]}


@contextmanager
def _within_memory(place: Place | None) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        clear_frames(error.__traceback__)  # they hold what filled it
        raise LimitError("ran out of memory", place) from None


class Session:
    def __init__(self, host: Host | None = None) -> None:
        self.host = host or Host()
        self.context = Context(self.host)
        self.scope = self.context.scope
        self._imported: set[ScriptKey] = set()

    def run(self, source: Source) -> Iterator[Record]:
        """Checks all of `source`, then runs it as the records are taken."""
        return self.execute(self.check(source))

    def check(self, source: Source) -> CheckedScript:
        """Raises `ScriptErrors` if anything is wrong. Runs nothing and changes nothing."""
        with _within_memory(None):
            return check(source, self.scope.symbols(), self._imported)

    def execute(self, program: CheckedScript) -> Iterator[Record]:
        """Ends with `CdlangError` at the first error, and with `Stopped` after a stop."""
        self.host.stop_requested = False
        self.context.scripts |= program.scripts
        check_paths(program.statements)
        for statement in program.statements:
            result = None
            if not isinstance(statement, syntax.Import):
                result = self._run(statement)
            elif key := program.imports.get(statement.file.place):
                self._imported.add(key)
            else:
                with blaming(statement.file.place):
                    encoding = statement.options["encoding"]
                    yield from self.run(Source.from_file(statement.file.path, encoding))
            self.host.completed(statement)
            if result:
                yield Record(statement, result)
            if self.host.stop_requested:
                raise Stopped

    def close(self) -> None:
        """Ends the processes that validators keep."""
        self.context.cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, statement: syntax.Statement) -> Result | None:
        self.host.begin(statement)
        try:
            with blaming(statement.place), _within_memory(statement.place):
                handler: Handler = getattr(self._module(_MODULE_OF[statement.rule]), statement.rule)
                return handler(statement, self.context)
        finally:
            self.host.end()

    def _module(self, name: str) -> ModuleType:
        """Imports on a thread: torch takes seconds, and a stop must not leave it half imported."""
        if name in sys.modules:
            return import_module(name)
        imported: Future[ModuleType] = Future()

        def load() -> None:
            try:
                imported.set_result(import_module(name))
            except ImportError as error:  # a broken installation, or a tight cap on memory
                imported.set_exception(CdlangError(f"cannot load a library: {error}"))
            except Exception as error:
                imported.set_exception(error)

        thread = Thread(target=load)
        thread.start()
        while thread.is_alive():
            thread.join(0.05)
            if self.host.stop_requested:
                raise Stopped
        return imported.result()
