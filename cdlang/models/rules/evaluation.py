"""What an expression means."""

from collections.abc import Mapping
from typing import Any

from cdlang.models.rules.expressions import (
    Call,
    Expression,
    Fallback,
    If,
    Lambda,
    ListOf,
    Literal,
    Variable,
)
from cdlang.models.rules.values import Undefined


def evaluate(expression: Expression, scope: Mapping[str, Any]) -> Any:
    """The value of an expression. Raises `Undefined` where it has none."""
    match expression:
        case Call(operator, arguments):
            return operator.function(*[evaluate(each, scope) for each in arguments])
        case Literal(value):
            return value
        case Variable(name):
            return scope[name]
        case ListOf(items):
            return tuple([evaluate(item, scope) for item in items])
        case Lambda(names, body):
            return lambda *values: evaluate(
                body, {**scope, **dict(zip(names, values, strict=True))}
            )
        case If(condition, then, otherwise):
            chosen = then if evaluate(condition, scope) else otherwise
            if chosen is None:
                raise Undefined("the condition does not hold")
            return evaluate(chosen, scope)
        case Fallback(first, second):
            try:
                return evaluate(first, scope)
            except Undefined:
                return evaluate(second, scope)
    raise TypeError(expression)
