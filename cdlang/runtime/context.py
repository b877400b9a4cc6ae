"""What the handler of a statement works with."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from cdlang.language.syntax import Definition, Kind
from cdlang.runtime.host import Host
from cdlang.runtime.scope import Binding, Lesson, Scope
from cdlang.support.errors import CdlangError, Place


@dataclass
class Context:
    host: Host
    scope: Scope = field(default_factory=Scope)
    cleanup: ExitStack = field(default_factory=ExitStack)
    """Closed with the session. Whatever keeps processes between statements registers here."""

    def define(
        self,
        statement: Definition,
        kind: Kind,
        value: object,
        *,
        unsaved: bool = False,
        lesson: Lesson | None = None,
    ) -> None:
        self.scope[statement.name.text] = Binding(kind, value, statement, unsaved, lesson)


@contextmanager
def blaming(place: Place | None) -> Iterator[None]:
    """Points an engine's error at `place`, unless it already has a place of its own."""
    try:
        yield
    except CdlangError as error:
        error.place = error.place or place
        raise
