"""Runs expressions on many values, as Python functions made of the operators' own."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from cdlang.models.rules.declaration import Function
from cdlang.models.rules.evaluation import evaluate
from cdlang.models.rules.expressions import (
    Ask,
    Call,
    Expression,
    Lambda,
    ListOf,
    Literal,
    Variable,
)
from cdlang.models.rules.values import Undefined
from cdlang.support.errors import CdlangError

Column = tuple[Any, ...]
"""A value for each row, or None where there is none."""


def on_each(function: Function, *columns: Sequence[Any]) -> Column:
    """The function's value on each row. It has none where an argument has none."""
    found = []
    for arguments in zip(*columns, strict=True):
        try:
            found.append(None if None in arguments else function(*arguments))
        except Undefined:
            found.append(None)
    return tuple(found)


def value_or_none(expression: Expression, scope: dict[str, Any]) -> Any:
    try:
        return evaluate(expression, scope)
    except Undefined, CdlangError:
        return None


def as_function(
    template: Expression, names: Sequence[str], shortcuts: Mapping[Function, Function]
) -> Function:
    """Several times as fast as `evaluate`, for the forms that the grammar's templates use."""
    known: dict[str, Any] = {}

    def named(value: object) -> str:
        known[name := f"_{len(known)}"] = value
        return name

    def source(expression: Expression) -> str:
        parts = "".join(f"{source(child)}," for child in expression.children)
        match expression:
            case Variable(name):
                return name
            case Literal(value):
                return named(value)
            case Call(operator):
                return f"{named(shortcuts.get(operator.function, operator.function))}({parts})"
            case Ask():
                return f"{named(_asker(expression))}({parts})"
            case ListOf():
                return f"({parts})"
            case Lambda(parameters):
                return f"lambda {','.join(parameters)}: {parts[:-1]}"
        raise TypeError(expression)

    function: Function = eval(f"lambda {','.join(names)}: {source(template)}", known)
    return function


def _asker(ask: Ask) -> Callable[..., str]:
    @lru_cache(maxsize=1 << 14)
    def answer(*cells: str) -> Any:
        return value_or_none(Ask(ask.name, ask.model, tuple(map(Literal, cells))), {})

    def defined(*cells: str) -> str:
        if (found := answer(*cells)) is None:
            raise Undefined("the model has no answer")
        return str(found)

    return defined
