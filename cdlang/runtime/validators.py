"""The statements about alphabets and validators. Nothing here imports torch."""

from contextlib import ExitStack, closing
from typing import Any
from weakref import WeakKeyDictionary

from cdlang.language import printer, syntax
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.model_validator import ModelValidator
from cdlang.runtime.results import Code
from cdlang.runtime.validity_results import TextChecked
from cdlang.validity import functions, validators
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.checking import start
from cdlang.validity.strings import read_strings
from cdlang.validity.validators import Validator

_STANDBYS: WeakKeyDictionary[ExitStack, dict[type, Any]] = WeakKeyDictionary()


def define_alphabet(statement: syntax.DefineAlphabet, context: Context) -> None:
    context.define(statement, "alphabet", Alphabet(statement.symbols))


def read_alphabet(statement: syntax.ReadAlphabet, context: Context) -> None:
    with blaming(statement.file.place):
        strings = read_strings(statement.file.path, statement.options["encoding"])
        texts = (example.text for example in strings)
        alphabet = Alphabet.of_texts(texts, statement.options["extra"] or ())
    context.define(statement, "alphabet", alphabet)


def define_validator(statement: syntax.DefineValidator, context: Context) -> None:
    argument = statement.text or statement.file
    with blaming(argument.place if argument else None):
        validator = _validator(statement, context)
        validator.require_files()
    context.define(statement, "validator", validator)


def _validator(statement: syntax.DefineValidator, context: Context) -> Validator:
    options, folder = (
        statement.options.only("timeout", "suffix", "raises"),
        statement.folder.absolute(),
    )
    text = statement.text.value if statement.text else ""
    if statement.model:
        return ModelValidator(statement.model.text, context.scope.model(statement.model), text)
    if statement.file:
        return validators.Grammar(statement.file.path.absolute(), **options)
    match statement.kind:
        case "regex":
            return validators.Regex(text, **options)
        case "python":
            return functions.Predicate(text, folder, **options)
        case "parses":
            return functions.Parses(text, folder, **options)
        case "command":
            return validators.Command(statement.command, folder, **options)
    return validators.PythonExpression()


def validator_named(name: syntax.Name | str, context: Context) -> Validator:
    return context.scope.value(name, Validator)  # type: ignore[type-abstract]


def kept_for_the_session[S: start.Standby](kind: type[S], context: Context) -> S:
    kept = _STANDBYS.setdefault(context.cleanup, {})
    if kind not in kept:
        kept[kind] = context.cleanup.enter_context(closing(kind()))
    standby: S = kept[kind]
    return standby


def check(statement: syntax.Check, context: Context) -> TextChecked:
    text = statement.text.value
    with blaming(statement.validator.place):
        validator = validator_named(statement.validator, context)
        checked = kept_for_the_session(start.Listener, context).check(validator, text, context.host)
    return TextChecked(text, checked.verdict, checked.reason, checked.place)


def show_alphabet(statement: syntax.Show, context: Context) -> Code:
    symbols = context.scope.value(statement.value, Alphabet).symbols
    return Code(f"alphabet {statement.value.text} = {printer.list_source(symbols)}")


def show_validator(statement: syntax.Show, context: Context) -> Code:
    return Code(context.scope[statement.value.text].statement.source)
