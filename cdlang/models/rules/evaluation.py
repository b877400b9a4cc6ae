"""What an expression means. The Python export is tested against this."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from cdlang.models.limits import LIMITS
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
from cdlang.models.rules.values import Undefined, whole
from cdlang.models.words import Cells, composed, join_words, question_of
from cdlang.support.errors import LimitError
lazy from cdlang.models.interpreter import Inquiry, Interpreter
lazy from cdlang.models.model import Model

Scope = Mapping[Any, Any]
"""The value of each name, and for each `Once` the function that gives its value."""

LAZY = {"and": False, "or": True}
"""The operators that leave out their second argument when the first has this value."""

# Work is counted in the steps of a CD, and only within lambdas: nothing else runs more than once.
STEPS_FOR_A_VALUE = 4
READ_AT_A_STEP = 32
"""Items or characters. Reading a list is far cheaper than making one, and often looks at little."""
STEPS_FOR_AN_ASKED_NODE = 10
_SIZED = (str, tuple)


def steps_to_make(value: object) -> int:
    return STEPS_FOR_A_VALUE + (len(value) if isinstance(value, _SIZED) else 0)


def steps_to_read(value: object) -> int:
    return 1 + (len(value) // READ_AT_A_STEP if isinstance(value, _SIZED) else 0)


def evaluate(expression: Expression, scope: Scope) -> Any:
    """The value of an expression. Raises `Undefined` where it has none."""
    return Evaluator(LIMITS.steps).value(expression, scope)


class Evaluator:
    def __init__(self, steps: int) -> None:
        self.steps_left = steps
        self.hoisted: dict[int, tuple[Lambda, Expression, list[Once]]] = {}

    def answer(self, rule: Rule, cells: Cells) -> str:
        return str(self.value(rule.body, dict(zip(rule.parameters, cells, strict=True))))

    def value(self, expression: Expression, scope: Scope, own: tuple[str, ...] = ()) -> Any:
        """`own` are the parameters of the innermost lambda, if it is within one."""
        value: Any
        match expression:
            case Literal(value):
                return value
            case Variable(name):
                if own and name not in own:
                    self.spend(steps_to_read(scope[name]))
                return scope[name]
            case Call():
                value = self._call(expression, scope, own)
            case Once():
                self.spend(steps_to_read(value := scope[expression]()))
                return value
            case ListOf(items):
                value = tuple([self.value(item, scope, own) for item in items])
            case Lambda():
                return self.function(expression, scope, own)
            case If(condition, then, otherwise):
                chosen = then if self.value(condition, scope, own) else otherwise
                if chosen is None:
                    raise _blaming(Undefined("the test fails"), condition)
                return self.value(chosen, scope, own)
            case Fallback(first, second):
                try:
                    return self.value(first, scope, own)
                except Undefined:
                    return self.value(second, scope, own)
            case Ask(name, model, cells):
                value = self.ask(model, tuple([self.value(x, scope, own) for x in cells]))
                if value is None:
                    raise _blaming(Undefined(f"`{name}` has no answer"), expression)
        if own:
            self.spend(steps_to_make(value))
        return value

    def function(self, function: Lambda, scope: Scope, own: tuple[str, ...]) -> Callable[..., Any]:
        if id(function) not in self.hoisted:
            self.hoisted[id(function)] = function, *hoisted(function)
        _, body, parts = self.hoisted[id(function)]
        outer = {**scope, **{x: cache(partial(self.value, x.part, scope, own)) for x in parts}}
        names = function.parameters

        def apply(*values: Any) -> Any:
            return self.value(body, outer | dict(zip(names, values, strict=True)), names)

        return apply

    def ask(self, model: Model, cells: Cells) -> str | None:
        inquiry = Inquiry(Interpreter(model), steps=self.steps_left)
        answer = inquiry.ask(question_of(cells, model.split)).answer
        self.spend(self.steps_left - inquiry.steps_left + STEPS_FOR_AN_ASKED_NODE * model.size)
        return None if answer is None else composed(join_words(answer, model.split))

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise LimitError(
                "the rule takes more steps than one question may",
                hint="a function within a function runs once for every pair of items",
            )

    def _call(self, call: Call, scope: Scope, own: tuple[str, ...]) -> Any:
        operator = call.operator
        if operator.name in LAZY:
            first = self.value(call.arguments[0], scope, own)
            decided = first is LAZY[operator.name]
            return first if decided else self.value(call.arguments[1], scope, own)
        values = [self.value(each, scope, own) for each in call.arguments]
        try:
            for position in operator.whole_positions:
                if position < len(values):
                    values[position] = whole(values[position])
            return operator.function(*values)
        except Undefined as undefined:
            _blaming(undefined, call)
            raise


def _blaming(undefined: Undefined, expression: Expression) -> Undefined:
    """The first to be blamed is the innermost, and stays."""
    undefined.origin = undefined.origin or expression
    return undefined
