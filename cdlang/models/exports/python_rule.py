"""One rule as a Python function of its cells, which calls the functions of its operators."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cache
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
from cdlang.models.rules.hoisting import Once, hoisted
from cdlang.models.rules.types import TEXT
from cdlang.models.rules.values import Lookup, Undefined, Value, whole

Scope = Mapping[Any, str]
"""The Python name of each variable, and of each `Once`."""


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
    def __init__(self, linker: Linker, asker: Callable[[str, Model], str], metered: bool) -> None:
        self.linker = linker
        self.asker = asker
        """Gives the name of a function that answers as another model does."""
        self.metered = metered
        """Whether values in lambdas pass through `count_made` and `count_read`."""
        self.constants: list[str] = []
        """Lines that have to run before the functions do."""
        self._locals: dict[str, str] = {}

    def function(self, rule: Rule, name: str) -> list[str]:
        scope = {parameter: self.local(parameter) for parameter in rule.parameters}
        return [
            f"def {name}({', '.join(scope.values())}):",
            "    try:",
            f"        return {self._python(rule.body, scope)}",
            f"    except {self.linker.link(Undefined)}:",
            "        return None",
        ]

    def local(self, name: str) -> str:
        if name not in self._locals:
            self._locals[name] = self.linker.names.fresh(name)
        return self._locals[name]

    def _python(self, expression: Expression, scope: Scope, own: tuple[str, ...] = ()) -> str:
        """`own` are the parameters of the innermost lambda, if it is within one."""

        def part(child: Expression) -> str:
            return self._python(child, scope, own)

        def counted(python: str, meter: str) -> str:
            return f"{meter}({python})" if self.metered and own else python

        link = self.linker.link
        match expression:
            case Literal(value):
                return self._constant(value)
            case Variable(name):
                return scope[name] if name in own else counted(scope[name], "count_read")
            case Once():
                return counted(f"{scope[expression]}()", "count_read")
            case Lambda():
                return self._lambda(expression, scope, own)
            case If(condition, then, otherwise):
                other = part(otherwise) if otherwise else f"{link(defined)}(None)"
                return f"({part(then)} if {part(condition)} else {other})"
            case Fallback(first, second):
                return f"{link(either)}(lambda: {part(first)}, lambda: {part(second)})"
            case ListOf(items):
                python = _tuple(list(map(part, items)))
            case Ask(name, model, cells):
                asked = self.asker(name, model)
                python = f"{link(defined)}({asked}({', '.join(map(part, cells))}))"
            case Call():
                python = self._call(expression, list(map(part, expression.arguments)))
        return counted(python, "count_made")

    def _lambda(self, function: Lambda, outer: Scope, own: tuple[str, ...]) -> str:
        body, parts = hoisted(function)
        names = {name: self.local(name) for name in function.parameters}
        once = {part: self.linker.names.fresh("once") for part in parts}
        defaults = (
            f"{name}={self.linker.link(cache)}(lambda: {self._python(each.part, outer, own)})"
            for each, name in once.items()
        )
        python = self._python(body, {**outer, **names, **once}, function.parameters)
        return f"lambda {', '.join([*names.values(), *defaults])}: {python}"

    def _call(self, call: Call, arguments: list[str]) -> str:
        operator = call.operator
        if operator.name in LAZY:
            return f"({arguments[0]} {operator.name} {arguments[1]})"
        if operator.name == "+" and operator.result == TEXT:  # the commonest call by far
            return " + ".join(arguments)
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
