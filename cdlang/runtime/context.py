"""What the handler of a statement works with."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from os.path import realpath
from pathlib import Path

from cdlang.language.syntax import Definition, Kind
from cdlang.runtime.host import Host
from cdlang.runtime.scope import Binding, Provenance, Scope
from cdlang.support.errors import CdlangError, Place


@dataclass
class Context:
    host: Host
    scope: Scope = field(default_factory=Scope)
    cleanup: ExitStack = field(default_factory=ExitStack)
    """Closed with the session. Whatever keeps processes between statements registers here."""
    scripts: set[Path] = field(default_factory=set)
    """Those that have been run or imported, with their links resolved."""

    def spare_scripts(self, path: Path) -> None:
        """Refuses to write over a script."""
        if Path(realpath(path)) in self.scripts:
            raise CdlangError(f"this would overwrite the script {path}", hint="give a new name")

    def define(
        self,
        statement: Definition,
        kind: Kind,
        value: object,
        *,
        unsaved: bool = False,
        provenance: Provenance | None = None,
    ) -> None:
        self.scope[statement.name.text] = Binding(kind, value, statement, unsaved, provenance)


@contextmanager
def blaming(place: Place | None) -> Iterator[None]:
    """Points an engine's error at `place`, unless it already has a place of its own."""
    try:
        yield
    except CdlangError as error:
        error.place = error.place or place
        raise
