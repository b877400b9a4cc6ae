"""The statements that ran at the prompt, as a script that runs."""

from dataclasses import fields
from os.path import relpath
from pathlib import Path

from cdlang.language import syntax
from cdlang.language.literals import string_value
from cdlang.language.printer import dataset_source
from cdlang.language.tokens import tokens_of
from cdlang.runtime.scope import Binding, Scope
from cdlang.runtime.values import source_of
from cdlang.support.text import quoted

NEEDS_A_PERSON = ("help", "names", "live", "debug")


class Transcript:
    def __init__(self) -> None:
        self.entries: list[syntax.Statement | str] = []
        self._bindings: dict[str, Binding] = {}

    def add(self, statement: syntax.Statement, scope: Scope) -> None:
        """Records a statement that has just run."""
        has_oracle = bool(statement.options.given.get("oracle"))
        if isinstance(statement, syntax.Teach | syntax.Review) and not has_oracle:
            # A script cannot give the user's answers again, so it has what came of them.
            name = statement.model.text
            binding, provenance = scope[name], scope[name].provenance
            if binding is not self._bindings.get(name) and provenance:
                rows = dataset_source(provenance.dataset, provenance.dataset_name)
                self.entries += [rows, binding.statement]
            elif binding is not self._bindings.get(name):
                self.entries.append(source_of(binding.value, name))
        elif statement.keyword not in NEEDS_A_PERSON:
            self.entries.append(statement)
        self._bindings = dict(scope)

    def script(self, folder: Path) -> str:
        """The text of a script that is to lie in `folder`."""
        texts = (x if isinstance(x, str) else _moved(x, folder) for x in self.entries)
        return "".join(f"{text}\n" for text in texts)


def _moved(statement: syntax.Statement, folder: Path) -> str:
    """Its source, with its paths made relative to `folder`."""
    source = statement.source
    if folder.resolve() == statement.folder.resolve():
        return source
    paths = _paths(statement)
    for token, _ in reversed(list(tokens_of(source))):
        if token.type == "STRING":
            value = string_value(token)
            path, colon, function = value.rpartition(":") if ".py:" in value else (value, "", "")
            if Path(path) in paths and not Path(path).is_absolute():
                moved = quoted(relpath(Path(path).resolve(), folder.resolve()) + colon + function)
                source = source[: token.start_pos] + moved + source[token.end_pos :]
    return source


def _paths(statement: syntax.Statement) -> set[Path]:
    values = [getattr(statement, field.name) for field in fields(statement)]
    options = list(statement.options.given.values())
    if isinstance(statement, syntax.DefineValidator):
        options += [statement.text.value] if statement.text else []
        options += [Path(word) for word in statement.command if Path(word).is_file()]
    return (
        {value.path for value in values if isinstance(value, syntax.File)}
        | {value for value in options if isinstance(value, Path)}
        | {Path(x.rpartition(":")[0]) for x in options if isinstance(x, str) and ".py:" in x}
    )
