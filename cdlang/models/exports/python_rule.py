"""One rule as a Python function of its cells, which calls the functions of its operators."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from cdlang.models.exports.linking import Linker
from cdlang.models.exports.python_cd import literal
from cdlang.models.model import Model
from cdlang.models.rules.evaluation import LAZY
from cdlang.models.rules.expressions import (
    Ask,
    Call,
    Expression,
    Fallback,
    If,
    Lambda,
    ListOf,
    Literal,
    Rule,
    Variable,
)
from cdlang.models.rules.values import Lookup, Undefined, Value, whole

Scope = Mapping[str, str]
"""The Python name of each variable."""


def either(first: Callable[[], Any], second: Callable[[], Any]) -> Any:
    try:
        return first()
    except Undefined:
        return second()


def defined(answer: str | None) -> str:
    if answer is None:
        raise Undefined("there is no answer")
    return normalize("NFC", answer)


class RuleWriter:
    def __init__(self, linker: Linker, asker: Callable[[str, Model], str], meter: str = "") -> None:
        self.linker = linker
        self.asker = asker
        """Gives the name of a function that answers as another model does."""
        self.meter = meter
        """The name of a function that sees each value made or read in a lambda."""
        self.constants: list[str] = []
        """Lines that have to run before the functions do."""
        self._locals: dict[str, str] = {}

    def function(self, rule: Rule, name: str) -> list[str]:
        scope = {parameter: self.local(parameter) for parameter in rule.parameters}
        return [
            f"def {name}({', '.join(scope.values())}):",
            "    try:",
            f"        return {self._python(rule.body, scope, False)}",
            f"    except {self.linker.link(Undefined)}:",
            "        return None",
        ]

    def local(self, name: str) -> str:
        if name not in self._locals:
            self._locals[name] = self.linker.names.fresh(name)
        return self._locals[name]

    def _python(self, expression: Expression, scope: Scope, repeated: bool) -> str:
        def part(child: Expression) -> str:
            return self._python(child, scope, repeated)

        link = self.linker.link
        match expression:
            case Literal(value):
                return self._constant(value)
            case ListOf(items):
                return _tuple(list(map(part, items)))
            case Lambda(names, body):
                own = {name: self.local(name) for name in names}
                python = self._python(body, {**scope, **own}, True)
                return f"lambda {', '.join(own.values())}: {python}"
            case If(condition, then, otherwise):
                other = part(otherwise) if otherwise else f"{link(defined)}(None)"
                return f"({part(then)} if {part(condition)} else {other})"
            case Fallback(first, second):
                return f"{link(either)}(lambda: {part(first)}, lambda: {part(second)})"
            case Ask(name, model, cells):
                python = (
                    f"{link(defined)}({self.asker(name, model)}({', '.join(map(part, cells))}))"
                )
            case Call():
                python = self._call(expression, list(map(part, expression.arguments)))
            case Variable(name):
                python = scope[name]
        return f"{self.meter}({python})" if self.meter and repeated else python

    def _call(self, call: Call, arguments: list[str]) -> str:
        operator = call.operator
        if operator.name in LAZY:
            return f"({arguments[0]} {operator.name} {arguments[1]})"
        for position in operator.whole_positions:
            if position < len(arguments) and not arguments[position].lstrip("-").isdecimal():
                arguments[position] = f"{self.linker.link(whole)}({arguments[position]})"
        return f"{self.linker.link(operator.function)}({', '.join(arguments)})"

    def _constant(self, value: Value) -> str:
        match value:
            case str():
                return literal(value)
            case int():
                return repr(value)
            case tuple():
                return _tuple(list(map(self._constant, value)))
            case Decimal():
                name, made = "NUMBER", f'{self.linker.link(Decimal)}("{value}")'
            case Lookup():
                entries = ", ".join(f"{literal(key)}: {literal(value[key])}" for key in value)
                name, made = "TABLE", f"{self.linker.link(Lookup)}({{{entries}}})"
            case _:
                raise TypeError(value)
        name = self.linker.names.fresh(f"{name}_{len(self.constants) + 1}")
        self.constants.append(f"{name} = {made}")
        return name


def _tuple(items: list[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"
