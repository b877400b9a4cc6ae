"""Running a script, and loading what was saved."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cdlang.api.arguments import AnyPath, watching
from cdlang.api.models import Model
from cdlang.language.source import Source
from cdlang.language.syntax import NETWORK_SUFFIX
from cdlang.runtime.scope import Scope
from cdlang.runtime.session import Session
from cdlang.runtime.values import read_value
from cdlang.support.errors import CdlangError
lazy from cdlang.api.networks import Network, Raises, load_network
lazy from cdlang.validity import network


@dataclass(frozen=True)
class Run:
    """A script that ran to its end."""

    results: list[dict[str, Any]]
    """What `cdlang run --json` would print."""
    ok: bool
    """Whether every `expect` held."""
    scope: Scope

    def model(self, name: str) -> Model:
        model, provenance = self.scope.model(name), self.scope[name].provenance
        return Model(model, name, provenance.learned if provenance else None)

    def network(self, name: str) -> Network:
        return Network(self.scope.value(name, network.Network))


def run(script: AnyPath, *, progress: bool = False, encoding: str | None = None) -> Run:
    """Runs a string as the text of a script, or the file that a `Path` names."""
    source = Source(script) if isinstance(script, str) else Source.from_file(Path(script), encoding)
    if isinstance(script, str) and script.endswith(".cd") and script.split() == [script]:
        message = "`run` takes a string for the text of a script, and this looks like a file's name"
        raise CdlangError(message, hint=f"pass Path({script!r})")
    with watching(progress) as host, Session(host) as session:
        records = list(session.run(source))
    results = [fields for record in records if (fields := record.fields())]
    return Run(results, not any(record.result.failed for record in records), session.scope)


def load(
    path: AnyPath,
    validator: Callable[[str], object] | None = None,
    *,
    parses: bool = False,
    raises: Raises | None = None,
    in_process: bool = False,
    encoding: str | None = None,
) -> Model | Network:
    """Reads a .cd model or a .safetensors network, and runs no code.

    A network needs its `validator` again to confirm samples or to go on training.
    """
    path = Path(path)
    if validator or path.suffix.lower() == NETWORK_SUFFIX:
        return load_network(path, validator, parses, raises, in_process)
    name, binding = read_value(path, encoding)
    return Model(Scope({name: binding}).model(name), name)
