"""How an expression is written, with no more brackets than it needs to be read back."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from cdlang.models.rules.expressions import (
    Ask,
    Call,
    Expression,
    Fallback,
    If,
    Lambda,
    ListOf,
    Literal,
    Variable,
)
from cdlang.models.rules.hoisting import Once
from cdlang.models.rules.values import Lookup, Value
from cdlang.support.text import quoted

CHOICE, OR, AND, NOT, COMPARISON, SUM, PRODUCT, MINUS, METHOD = range(9)
"""How tightly each kind of expression holds together."""
BETWEEN = {
    "or": OR,
    "and": AND,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), COMPARISON),
    **dict.fromkeys(("+", "-"), SUM),
    **dict.fromkeys(("*", "/", "//", "%"), PRODUCT),
}
BEFORE = {"not": NOT, "-": MINUS}


MARK = "\0"
"""No printed expression holds it, as strings are printed with escapes."""


@dataclass(frozen=True, slots=True)
class Marked(Expression):
    part: Expression


def around(whole: Expression, part: Expression) -> list[str]:
    """The text of `whole` before that very part, of the part, and after it."""

    def marked(expression: Expression) -> Expression:
        if expression is part:
            return Marked(part)
        return expression.with_children(*map(marked, expression.children))

    return expression_text(marked(whole)).split(MARK)


def value_text(value: Value) -> str:
    match value:
        case str():
            return quoted(value)
        case bool():
            return "true" if value else "false"
        case int() | Decimal():
            return f"{Decimal(value):f}"
        case tuple():
            return f"[{', '.join(map(value_text, value))}]"
        case Lookup():
            return f"{{{', '.join(f'{quoted(key)}: {quoted(value[key])}' for key in value)}}}"
    return value.isoformat(" ").removesuffix(" 00:00:00")


def expression_text(expression: Expression, least: int = CHOICE) -> str:
    """In brackets, unless it holds together as tightly as `least`."""
    text, tightness = _written(expression)
    return text if tightness >= least else f"({text})"


def _written(expression: Expression) -> tuple[str, int]:
    match expression:
        case Literal(value):
            text = value_text(value)
            return text, MINUS if text.startswith("-") else METHOD
        case Variable(name):
            return name, METHOD
        case Once(part):
            return _written(part)
        case Marked(part):
            text, tightness = _written(part)
            return f"{MARK}{text}{MARK}", tightness
        case Call():
            return _call(expression)
        case ListOf(items):
            return f"[{_joined(items)}]", METHOD
        case Ask(name, _, cells):
            return f"{name}({_joined(cells)})", METHOD
        case Lambda(names, body):
            head = names[0] if len(names) == 1 else f"({', '.join(names)})"
            return f"{head} => {expression_text(body)}", CHOICE
        case If(condition, then, otherwise):
            text = f"{expression_text(then, OR)} if {expression_text(condition, OR)}"
            return f"{text} else {expression_text(otherwise)}" if otherwise else text, CHOICE
        case Fallback(first, second):
            return f"{expression_text(first, OR)} else {expression_text(second)}", CHOICE
    raise TypeError(expression)


def _call(call: Call) -> tuple[str, int]:
    name, (first, *rest) = call.operator.name, call.arguments
    if name in BETWEEN and rest:
        tightness = BETWEEN[name]
        left = expression_text(first, tightness + (tightness == COMPARISON))
        return f"{left} {name} {expression_text(rest[0], tightness + 1)}", tightness
    if name == "not":
        return f"not {expression_text(first, NOT)}", NOT
    if name == "-":  # `-1` would be read as one number
        return f"-{expression_text(first, METHOD + isinstance(first, Literal))}", MINUS
    return f"{expression_text(first, METHOD)}.{name}({_joined(rest)})", METHOD


def _joined(expressions: Iterable[Expression]) -> str:
    return ", ".join(map(expression_text, expressions))
