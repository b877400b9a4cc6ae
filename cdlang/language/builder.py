"""Turns the tree of one statement into its record, with its options checked."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from lark import Token

from cdlang.language import literals, syntax
from cdlang.language.cd_builder import CDBuilder
from cdlang.language.declaration import Form
from cdlang.language.literals import Node, place_of
from cdlang.language.options import FUNCTION, PATH, Option, Options
from cdlang.language.row_builder import RowBuilder
from cdlang.language.source import Source
from cdlang.language.statements import FORMS, STATEMENTS
from cdlang.support.errors import CdlangError, Note, Place, did_you_mean
from cdlang.support.text import counted, listed, quoted
lazy from cdlang.language.rule_builder import RuleBuilder

DEFINES: dict[str, syntax.Kind | None] = {
    "dataset": "dataset",
    "cd": "cd",
    "rule": "model",
    "model": "model",
    "learn": "model",
    "alphabet": "alphabet",
    "validator": "validator",
    "train": "network",
    "load": None,
}
"""The kind of value that each defining statement gives its name."""

_PLAIN: dict[str, type[syntax.Statement]] = {
    "read_dataset": syntax.ReadDataset,
    "learn": syntax.Learn,
    "ask": syntax.Question,
    "trace": syntax.Question,
    "debug": syntax.Question,
    "expect": syntax.Expect,
    "test": syntax.Score,
    "teach": syntax.Teach,
    "apply": syntax.Apply,
    "review": syntax.Review,
    "read_alphabet": syntax.ReadAlphabet,
    "train": syntax.Train,
    "check": syntax.Check,
    "prefix": syntax.Prefix,
    "repair": syntax.Repair,
    "sample": syntax.UseNetwork,
    "evaluate": syntax.UseNetwork,
    "live": syntax.UseNetwork,
    "show": syntax.Show,
    "save": syntax.Save,
    "load": syntax.Load,
    "import_script": syntax.Import,
    "names": syntax.Statement,
    "help": syntax.Help,
}
"""The rules whose parts are, in order, the fields of a record."""


def build_statement(
    source: Source, tree: Node, head: list[Token], last: Token, errors: list[CdlangError]
) -> syntax.Statement | None:
    """The statement, or what is left of it if there is something to add to `errors`."""
    builder = _Builder(source, errors)
    with builder.noting_errors():
        return builder.statement(tree, _common(source, head[0], last))
    return damaged(source, head, last)


def damaged(source: Source, head: list[Token], last: Token) -> syntax.Damaged | None:
    """What can be saved of a statement with an error: the name that it was to define."""
    if len(head) < 2 or head[0] not in DEFINES or not head[1].isidentifier():
        return None
    name = syntax.Name(str(head[1]), place_of(source, head[1]))
    return syntax.Damaged(name, options=Options(), rule="", **_common(source, head[0], last))


def _common(source: Source, first: Token, last: Token) -> dict[str, Any]:
    return {
        "keyword": str(first),
        "place": place_of(source, first, last),
        "folder": source.folder,
        "source": source.text[first.start_pos : last.end_pos],
    }


class _Builder:
    def __init__(self, source: Source, errors: list[CdlangError]) -> None:
        self.source, self.errors = source, errors

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except CdlangError as error:
            self.errors.append(error)

    def statement(self, tree: Node, common: dict[str, Any]) -> syntax.Statement:
        rule = str(tree.data)
        parts = [part for part in tree.children if part is None or part.data != "options"]
        written = [
            x for part in tree.children if part and part.data == "options" for x in part.children
        ]
        form = parts[1].children[0] if rule == "define_validator" else rule
        options = self._options(common["keyword"], FORMS[common["keyword"], form], written)
        common |= {"rule": rule, "options": options}
        if rule in _PLAIN:
            return _PLAIN[rule](*map(self._field, parts), **common)
        name, rest = self._field(parts[0]), parts[1:]
        match rule:
            case "train_more":
                return syntax.UseNetwork(
                    syntax.Reference(name.text, name.place, "network"), **common
                )
            case "define_dataset":
                dataset = RowBuilder(self.source, self.errors, options).dataset(name, rest)
                return syntax.DefineDataset(name, dataset, **common)
            case "define_cd":
                written_cd = CDBuilder(self.source, self.errors).build(parts[0].children[0], rest)
                return syntax.DefineCD(name, written_cd, **common)
            case "define_rule":
                return self._rule(name, rest[0], rest[1], common)
            case "define_model":
                cases = [tuple(map(self._field, x.children)) for x in rest if x.data == "case"]
                rows = [x for x in rest if x.data == "fact"]
                facts = RowBuilder(self.source, self.errors, options).facts(rows)
                return syntax.DefineModel(name, tuple(cases), facts, **common)
            case "define_alphabet":
                return syntax.DefineAlphabet(name, self._symbols(name, rest[0]), **common)
        return syntax.DefineValidator(name, **self._checker(rest[0]), **common)

    def _rule(
        self, name: syntax.Name, parameters: Node | None, body: Node, common: dict[str, Any]
    ) -> syntax.DefineRule:
        builder, options = RuleBuilder(self.source), common["options"]
        rule = builder.build(name.text, parameters, body)
        if len(options["question"] or rule.parameters) != len(rule.parameters):
            cells = counted(len(rule.parameters), "cell")
            message = f"the rule reads {cells}, and `question` has to name a column for each"
            raise CdlangError(message, options.places["question"])
        return syntax.DefineRule(name, rule, tuple(builder.asked), **common)

    def _field(self, node: Node | None) -> Any:
        if node is None:
            return None
        if node.data == "models":
            return tuple(map(self._field, node.children))
        if node.data == "question":
            cells = tuple(literals.string(self.source, cell) for cell in literals.items(node))
            return syntax.QuestionText(cells, place_of(self.source, node))
        token = node.children[0]
        place = place_of(self.source, token)
        if node.data == "text":
            return syntax.Text(literals.string(self.source, node), place)
        if node.data == "file":
            return syntax.File(self._path(literals.string(self.source, node), place), place)
        if node.data in ("new", "topic"):
            return syntax.Name(str(token), place)
        kind = next((kind for kind in get_args(syntax.Kind) if kind == node.data), None)
        return syntax.Reference(str(token), place, kind)

    def _path(self, written: str, place: Place) -> Path:
        if PATH.read(written) is None:
            raise CdlangError(f"{quoted(written)} is not a path", place)
        home = Path.home() if written.startswith("~/") else None
        return home / written[2:] if home else self.source.folder / written

    def _options(self, keyword: str, form: Form, written: list[Node]) -> Options:
        declared = {option.key: option for option in form.options}
        given: dict[str, object] = {}
        places: dict[str, Place] = {}
        for key_node, value in (option.children for option in written):
            key = key_node.children[0]
            with self.noting_errors():
                if key not in declared:
                    raise _unknown_option(keyword, form, key, place_of(self.source, key))
                if key in places:
                    first = Note("it is first given here", places[key])
                    message = f"`{key}` is given twice"
                    raise CdlangError(message, place_of(self.source, key), notes=[first])
                place = place_of(self.source, value)
                places[str(key)] = place
                given[str(key)] = self._option_value(declared[key], value, place)
        return Options(declared, given, places)

    def _option_value(self, option: Option, node: Node, place: Place) -> object:
        written = literals.literal(self.source, node)
        value = option.type.read(written)
        if value is None:
            choices = [choice.strip('"') for choice in option.type.suggestions]
            hint = did_you_mean(written, choices) if isinstance(written, str) else None
            raise CdlangError(f"`{option.key}` takes {option.type.description}", place, hint=hint)
        return self._path(str(written), place) if option.type is PATH else value

    def _symbols(self, name: syntax.Name, node: Node) -> tuple[str, ...]:
        read = literals.string if node.data == "text" else literals.strings
        if symbols := tuple(read(self.source, node)):
            return symbols
        raise CdlangError(f"alphabet `{name.text}` is empty", name.place)

    def _checker(self, node: Node) -> dict[str, Any]:
        kind, *rest = node.children
        fields: dict[str, Any] = {"kind": str(kind)}
        for part in rest:
            if not isinstance(part, Token) and part.data != "list":
                fields[str(part.data)] = self._field(part)
        if kind == "command":
            fields["command"] = self._command(kind, rest[0])
        elif kind == "regex":
            _check_pattern(fields["text"])
        elif kind in ("python", "parses") and not FUNCTION.read(fields["text"].value):
            raise CdlangError(f"`{kind}` takes {FUNCTION.description}", fields["text"].place)
        return fields

    def _command(self, keyword: Token, node: Node) -> tuple[str, ...]:
        items = [literals.literal(self.source, item) for item in literals.items(node)]
        command = tuple(item for item in items if isinstance(item, str) and "\0" not in item)
        if len(command) < len(items) or not command or not command[0]:
            message = "`command` takes a list of strings: a program, then its arguments"
            raise CdlangError(message, place_of(self.source, keyword))
        return command


def _unknown_option(keyword: str, form: Form, key: str, place: Place) -> CdlangError:
    known = [option.key for option in form.options]
    elsewhere = [f for f in STATEMENTS[keyword].forms if key in (x.key for x in f.options)]
    if elsewhere:
        hint = f"it goes with `{elsewhere[0].usage}`"
    elif known:
        hint = did_you_mean(key, known) or f"it takes {listed((f'`{x}`' for x in known), 'and')}"
    else:
        hint = f"`{form.usage}` takes no options"
    return CdlangError(f"unknown option `{key}` for `{keyword}`", place, hint=hint)


def _check_pattern(pattern: syntax.Text) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):  # about what a later Python may change
            re.compile(pattern.value)
    except (re.error, OverflowError, RecursionError) as error:
        raise CdlangError(f"this is not a regular expression: {error}", pattern.place) from None
