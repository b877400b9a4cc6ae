"""Checks the names of a script and of all that it imports, before any of it runs."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field, fields
from os.path import realpath
from pathlib import Path

from cdlang.language import syntax
from cdlang.language.builder import DEFINES
from cdlang.language.parser import MAX_ERRORS, parse
from cdlang.language.source import ScriptErrors, Source
from cdlang.language.statements import STATEMENTS
from cdlang.language.syntax import NETWORK_SUFFIX, Kind, Reference, Statement
from cdlang.support.errors import CdlangError, LimitError, Note, Place, did_you_mean
from cdlang.support.text import counted
lazy from cdlang.models.rules.catalogue import BY_NAME

MAX_IMPORT_DEPTH = 50

KIND_NAMES: dict[Kind, str] = {
    "dataset": "a dataset",
    "cd": "a CD",
    "model": "a model",
    "alphabet": "an alphabet",
    "validator": "a validator",
    "network": "a network",
}

ScriptKey = tuple[Path, int]
"""A script's file and the hash of its text: a script that was edited is imported anew."""


@dataclass(frozen=True)
class Symbol:
    """What is known about a name without running anything."""

    kind: Kind | None
    """None for what a file will turn out to hold."""
    statement: Statement

    def fits(self, wanted: Kind | None) -> bool:
        """A rule is a model that can also stand where a CD can. `learn` may give one."""
        may_be_a_rule = isinstance(self.statement, syntax.DefineRule | syntax.Learn)
        return fits(self.kind, wanted) or (wanted == "cd" and may_be_a_rule)


@dataclass
class CheckedScript:
    statements: list[Statement] = field(default_factory=list)
    """In the order of running; an `import` comes after the statements of its script."""
    imports: dict[Place, ScriptKey] = field(default_factory=dict)
    """What each `import` read. One of a file that the script itself saves has to read it later."""
    scripts: set[Path] = field(default_factory=set)
    """The files that its statements were read from."""


def check(
    source: Source,
    symbols: Mapping[str, Symbol] | None = None,
    imported: Set[ScriptKey] = frozenset(),
) -> CheckedScript:
    """The statements to run. Raises `ScriptErrors` with everything that is wrong."""
    checker = _Checker(dict(symbols or {}), set(imported))
    if source.path:
        checker.imported.add(_key(source))
    if errors := checker.script(source, depth=0):
        if len(errors) > MAX_ERRORS:
            errors[MAX_ERRORS:] = [LimitError(f"gave up after {MAX_ERRORS} errors")]
        raise ScriptErrors(errors)
    return checker.program


def errors_in(source: Source, symbols: Mapping[str, Symbol]) -> list[CdlangError]:
    """As `check`, but reading no other file: quick enough to call at every keystroke."""
    return _Checker(dict(symbols), set(), follows_imports=False).script(source, depth=0)


def fits(kind: Kind | None, wanted: Kind | None) -> bool:
    """Whether a value of `kind` can stand where `wanted` is asked for."""
    if kind is None:
        return wanted != "network"
    return wanted in (None, kind) or (kind, wanted) == ("cd", "model")


def not_learned(use: Reference) -> CdlangError:
    hint = f"learn it first: `learn {use.text} from DATASET`"
    message = f"`teach` adds to a model's examples, and `{use.text}` has none"
    return CdlangError(message, use.place, hint=hint)


def _key(source: Source) -> ScriptKey:
    return (source.path or Path()).resolve(), hash(source.text)


def _references(value: object) -> Iterator[Reference]:
    if isinstance(value, Reference):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _references(item)


class _Checker:
    def __init__(
        self, symbols: dict[str, Symbol], imported: set[ScriptKey], follows_imports: bool = True
    ) -> None:
        self.symbols, self.imported, self.follows_imports = symbols, imported, follows_imports
        self.program = CheckedScript()
        self.saved: dict[str, dict[str, Symbol]] = {}
        """The files that will have been saved by now, with the name that each defines."""
        self.names_are_missing = False
        """Whether an import was not read, so that an unknown name may be one of its own."""

    def script(self, source: Source, depth: int) -> list[CdlangError]:
        parsed = parse(source)
        if source.path:
            self.program.scripts.add(source.path.resolve())
        own, of_imports = parsed.errors, []
        for statement in parsed.statements:
            if len(own) > MAX_ERRORS:
                break
            if isinstance(statement, syntax.Import):
                try:
                    of_imports += self._import(statement, depth)
                except CdlangError as error:
                    error.place, self.names_are_missing = statement.file.place, True
                    own.append(error)
            else:
                own += list(self._wrong_names(statement)) or self._wrong_uses(statement)
            if isinstance(statement, syntax.Save):
                own += self._save(statement, source)
            if isinstance(statement, syntax.Definition):
                self._define(statement)
            self.program.statements.append(statement)
        own.sort(key=lambda x: (x.place.line, x.place.column) if x.place else (0, 0))
        return of_imports + own

    def _import(self, statement: syntax.Import, depth: int) -> list[CdlangError]:
        if not self.follows_imports:
            self.names_are_missing = True
            return []
        if saved := self.saved.get(realpath(statement.file.path)):
            self.symbols.update(saved)
            return []
        source = Source.from_file(statement.file.path, statement.options["encoding"])
        key = self.program.imports[statement.file.place] = _key(source)
        if key in self.imported:
            return []
        if depth == MAX_IMPORT_DEPTH:
            raise LimitError(f"imports may nest at most {MAX_IMPORT_DEPTH} deep")
        self.imported.add(key)
        return self.script(source, depth + 1)

    def _save(self, statement: syntax.Save, source: Source) -> list[CdlangError]:
        path, name = realpath(statement.file.path), statement.value.text
        if source.path and path == realpath(source.path):
            return [CdlangError("this would overwrite the script", statement.file.place)]
        if name in self.symbols:
            self.saved[path] = {name: self.symbols[name]}
        return []

    def _define(self, statement: syntax.Definition) -> None:
        is_network = isinstance(statement, syntax.Load) and statement.is_network
        kind = "network" if is_network else DEFINES[statement.keyword]
        self.symbols[statement.name.text] = Symbol(kind, statement)

    def _wrong_names(self, statement: Statement) -> Iterator[CdlangError]:
        for use in _references(tuple(getattr(statement, x.name) for x in fields(statement))):
            symbol = self.symbols.get(use.text)
            if symbol is None and not self.names_are_missing:
                yield self._unknown(use, statement)
            elif symbol and not _is_damaged(symbol) and not symbol.fits(use.kind):
                yield _wrong_kind(use, symbol)

    def _unknown(self, use: Reference, statement: Statement) -> CdlangError:
        fitting = [name for name, symbol in self.symbols.items() if symbol.fits(use.kind)]
        hint = did_you_mean(use.text, fitting)
        if statement.rule == "train_more":
            hint = hint or f"a new one needs `train {use.text} on VALIDATOR over ALPHABET`"
        if isinstance(use, syntax.Asking) and isinstance(statement, syntax.DefineRule):
            hint = _for_asking(use, statement) or hint
        what = "CD or rule" if use.kind == "cd" else use.kind or "name"
        hint = hint or "a name must be defined above the line that uses it"
        return CdlangError(f"unknown {what} `{use.text}`", use.place, hint=hint)

    def _wrong_uses(self, statement: Statement) -> Iterator[CdlangError]:
        """What is wrong with a statement whose names are in order."""
        options = statement.options
        match statement:
            case syntax.DefineModel(cases=cases) if options["answers"] != "many":
                for use in {use.text: use for use in _references(cases)}.values():
                    defined = self._definition(use)
                    if isinstance(defined, syntax.DefineCD) and defined.written_cd.needs_many:
                        message = f"`{use.text}` uses `out` or `answer end`"
                        hint = 'give the model `with answers = "many"`'
                        yield CdlangError(message, use.place, hint=hint)
            case syntax.DefineRule(asked=asked):
                for each in asked:
                    defined = self._definition(each)
                    if isinstance(defined, syntax.DefineRule):
                        yield from _wrong_cells(each, defined.definition.parameters)
            case syntax.Teach(model=use) if defined := self._definition(use):
                if not isinstance(defined, syntax.Learn | syntax.Damaged):
                    yield not_learned(use)
            case syntax.Train(alphabet=None) if "examples" not in options.places:
                hint = 'add `with examples = "valid.txt"`, or `over ALPHABET with length = 1..20`'
                yield CdlangError(
                    "`train` needs examples or an alphabet", statement.place, hint=hint
                )
            case syntax.Train() if not {"length", "examples"} & options.places.keys():
                hint = 'add `with length = 1..20`, or `with examples = "valid.txt"`'
                yield CdlangError("`train` needs a length or examples", statement.place, hint=hint)
            case syntax.Show(value=use) if options["format"] == "lark":
                if (symbol := self.symbols.get(use.text)) and symbol.kind != "network":
                    yield CdlangError("only a network has this format", options.places["format"])
            case syntax.Show(value=use) if options["format"] not in (None, "cd"):
                if (symbol := self.symbols.get(use.text)) and not fits(symbol.kind, "model"):
                    yield CdlangError(
                        "only a CD or a model has this format", options.places["format"]
                    )
            case syntax.Save(value=use, file=file):
                kind = symbol.kind if (symbol := self.symbols.get(use.text)) else None
                suffix = file.path.suffix.lower()
                if kind and (kind == "network") != (suffix in (NETWORK_SUFFIX, ".lark")):
                    message = f"a network, and nothing else, is saved as `{NETWORK_SUFFIX}`"
                    yield CdlangError(message, file.place)
            case syntax.Help(topic=syntax.Name(text, place)) if text not in STATEMENTS:
                yield from _unknown_topic(text, place)

    def _definition(self, use: Reference) -> Statement | None:
        symbol = self.symbols.get(use.text)
        return symbol.statement if symbol else None


def _for_asking(use: syntax.Asking, statement: syntax.DefineRule) -> str | None:
    if use.text in BY_NAME:
        return f"an operator follows its value: `input.{use.text}(...)`"
    return "a rule cannot ask itself" if use.text == statement.name.text else None


def _unknown_topic(topic: str, place: Place) -> Iterator[CdlangError]:
    if topic not in BY_NAME:
        hint = did_you_mean(topic, [*STATEMENTS, *BY_NAME]) or "`help` lists the statements"
        yield CdlangError(f"unknown statement or operator `{topic}`", place, hint=hint)


def _wrong_cells(use: syntax.Asking, parameters: tuple[str, ...]) -> Iterator[CdlangError]:
    if use.cells != len(parameters):
        message = f"`{use.text}` reads {counted(len(parameters), 'cell')}, not {use.cells}"
        yield CdlangError(message, use.place, hint=f"it is `{use.text}({', '.join(parameters)})`")


def _is_damaged(symbol: Symbol) -> bool:
    return isinstance(symbol.statement, syntax.Damaged)


def _wrong_kind(use: Reference, symbol: Symbol) -> CdlangError:
    assert use.kind is not None
    found = KIND_NAMES[symbol.kind] if symbol.kind else f"not from a `{NETWORK_SUFFIX}` file"
    wanted = "a CD or a rule" if use.kind == "cd" else KIND_NAMES[use.kind]
    return CdlangError(
        f"expected {wanted}, but `{use.text}` is {found}",
        use.place,
        notes=[Note(f"`{use.text}` is defined here", symbol.statement.place)],
    )
