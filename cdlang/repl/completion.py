"""Completion from the grammar: keywords, names of the right kind, options, values and paths."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import get_args

from prompt_toolkit.completion import Completion

from cdlang.display.values import summary
from cdlang.language.builder import DEFINES
from cdlang.language.checker import Symbol, fits
from cdlang.language.options import FUNCTION, PATH, Option
from cdlang.language.statements import STATEMENTS
from cdlang.language.syntax import Kind
from cdlang.language.tokens import keywords, spellings
from cdlang.language.unfinished import Position, position_at_end, statements_of
from cdlang.models.rules.types import ANY, Type
from cdlang.repl.commands import COMMANDS
from cdlang.runtime.scope import Scope
from cdlang.support.text import printable, spelled
lazy from cdlang.language.unfinished_rule import gap_after
lazy from cdlang.models.rules.catalogue import methods_of, usage

MOST_PATHS = 500

Offer = tuple[str, str]
"""What to insert, and a few words on it."""


def completions(text: str, scope: Scope) -> Iterator[Completion]:
    """What may come at the end of `text`."""
    command, _, argument = text.partition(" ")
    if command in ("edit", "write") and argument != text[len(command) :]:
        text = f"{'show' if command == 'edit' else 'import'} {argument}"
    if (position := position_at_end(text)) is None:
        return
    typed, option = position.typed, _option_being_given(position)
    if "file" in position.parser.choices or (option and option.type in (PATH, FUNCTION)):
        yield from _paths(typed)
        return
    offers = _values(option) if option else _offers(position, text, scope)
    for word, note in dict(offers).items():
        if word.startswith(typed) or word.startswith(f'"{typed}'):
            yield Completion(word, -len(typed), word.removesuffix(" = "), printable(note))


def _option_being_given(position: Position) -> Option | None:
    if "range" not in position.parser.choices or not position.form:
        return None
    return next((x for x in position.form.options if x.key == position.tokens[-2]), None)


def _values(option: Option) -> Iterator[Offer]:
    for value in option.type.suggestions:
        yield value, "the default" if value == option.default_source else ""


def _offers(position: Position, text: str, scope: Scope) -> Iterator[Offer]:
    choices, form = position.parser.choices, position.form
    options = form.options if form else ()
    if "topic" in choices or not position.tokens:
        yield from ((keyword, x.summary.replace("`", "")) for keyword, x in STATEMENTS.items())
        if not position.tokens:
            yield from ((name, command.summary) for name, command in COMMANDS.items())
        elif position.typed:
            yield from ((word.rstrip("()"), note) for word, note in _operators(None))
        return
    if position.tokens[0] == "rule" and "with" not in position.tokens:
        yield from _in_a_rule(position, text, scope)
    if "key" in choices:
        given = {key for key, mark in pairwise(position.tokens) if mark == "="}
        yield from ((f"{x.key} = ", x.help.replace("`", "")) for x in options if x.key not in given)
    for kind in get_args(Kind):
        if kind in choices or (kind == "network" and position.tokens == ["train"]):
            yield from _names(kind, text, scope)
    if "value" in choices:
        yield from _names(None, text, scope)
    accepted = position.parser.accepts()
    if position.tokens[0] == "cd" and "NAME" in accepted and "new" not in choices:
        yield from ((str(name), "") for name, mark in pairwise(position.tokens) if mark == "=")
    for word in sorted(spellings()[terminal] for terminal in accepted & keywords()):
        if word != "with" or (options and position.tokens[-1] != "}"):
            yield word, ""


def _in_a_rule(position: Position, text: str, scope: Scope) -> Iterator[Offer]:
    gap = gap_after(position.tokens)
    if position.tokens[-1] == ".":
        yield from _operators(gap.receiver if gap else None)
    elif gap:
        yield from ((name, type.with_article) for name, type in gap.variables.items())
        yield from ((f"{name}(", note) for name, note in _names("model", text, scope))


def _operators(receiver: Type | None) -> Iterator[Offer]:
    """Those that a value of this type has, each with its opening bracket, or both."""
    offers: dict[str, Offer] = {}
    for operator in methods_of(receiver or ANY):
        arguments = usage(operator).partition("(")[2]
        word = f"{operator.name}({')' * (arguments == ')')}"
        note = f"({arguments}  " * (arguments != ")") + operator.help.replace("`", "")
        offers.setdefault(operator.name, (word, note))
    yield from sorted(offers.values())


def _names(kind: Kind | None, text: str, scope: Scope) -> Iterator[Offer]:
    for name, binding in scope.items():
        if Symbol(binding.kind, binding.statement).fits(kind):
            yield name, f"{binding.kind}: {summary(binding)}"
    *earlier, _ = statements_of(text)
    for keyword, name in (tokens[:2] for tokens in earlier if len(tokens) > 1):
        if keyword in DEFINES and (
            fits(DEFINES[keyword], kind) or (keyword, kind) == ("rule", "cd")
        ):
            yield str(name), "defined above"


def _paths(typed: str) -> Iterator[Completion]:
    if typed and typed[0] not in "\"'":
        return
    quote = typed[:1] or '"'
    folder, slash, start = typed[1:].rpartition("/")
    try:
        entries = [
            x for x in Path(folder + slash).expanduser().iterdir() if x.name.startswith(start)
        ]
        found = sorted((x.name, x.is_dir()) for x in entries[:MOST_PATHS])
    except OSError, ValueError, RuntimeError:
        return
    for name, is_folder in found:
        if (inside := spelled(name, quote)) and (start or not name.startswith((".", "__"))):
            text = ("" if typed else quote) + inside + ("/" if is_folder else quote)
            yield Completion(text, -len(start), printable(name) + "/" * is_folder)
