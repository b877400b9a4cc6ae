"""Every operator, by its group and by its name, for checks, completion and help."""

from collections.abc import Iterator
from datetime import datetime
from inspect import Parameter

from cdlang.models.rules import operators, signs
from cdlang.models.rules.declaration import DECLARED, Operator
from cdlang.models.rules.notation import BEFORE, BETWEEN, value_text
from cdlang.models.rules.operators.date_styles import FIELDS, write_date
from cdlang.models.rules.types import Type, match

GROUPS = {
    title: [each for each in DECLARED.values() if each.function.__module__ == module.__name__]
    for title, module in {**operators.GROUPS, "Joining tests, and the minus sign": signs}.items()
}
BY_NAME: dict[str, list[Operator]] = {}
for each in DECLARED.values():
    BY_NAME.setdefault(each.name, []).append(each)


def is_method(operator: Operator) -> bool:
    return operator.name not in BETWEEN and operator.name not in BEFORE


def methods_of(receiver: Type) -> Iterator[Operator]:
    for operator in DECLARED.values():
        if is_method(operator) and match(operator.parameters[0], receiver, {}):
            yield operator


def usage(operator: Operator) -> str:
    """As in `text.after(mark, n = 1)`."""
    first, *rest = map(_parameter, operator.signature.parameters.values(), operator.parameters)
    if is_method(operator):
        return f"{first}.{operator.name}({', '.join(rest)})"
    if rest:
        return f"{first} {operator.name} {rest[0]}"
    return f"{operator.name}{' ' * operator.name.isalpha()}{first}"


def types_text(operator: Operator) -> str:
    """As in `text, text, number -> text`."""
    return f"{', '.join(map(str, operator.parameters))} -> {operator.result}"


def date_fields() -> Iterator[tuple[str, str, str]]:
    """Each field of a style, what it means, and what it writes for one moment."""
    moment = datetime(2021, 3, 4, 17, 6, 9, 250_000)
    for field, (meaning, *_) in FIELDS.items():
        yield field, meaning, write_date(moment, field)


def _parameter(parameter: Parameter, type: Type) -> str:
    if type.name == "function":
        return f"{'x' if len(type.of) == 2 else '(x, y)'} => {parameter.name}"
    if parameter.kind is Parameter.VAR_POSITIONAL:
        return f"{parameter.name}..."
    if parameter.default is Parameter.empty:
        return parameter.name
    return f"{parameter.name} = {value_text(parameter.default)}"
