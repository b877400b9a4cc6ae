"""What an expression means. The Python export is tested against this."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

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
    Variable,
)
from cdlang.models.rules.values import Undefined, whole, work_of
from cdlang.models.words import Cells, composed, join_words, question_of
from cdlang.support.errors import LimitError

if TYPE_CHECKING:
    from cdlang.models.model import Model

Scope = Mapping[str, Any]
LAZY = {"and": False, "or": True}
"""The operators that leave out their second argument when the first has this value."""


def evaluate(expression: Expression, scope: Scope) -> Any:
    """The value of an expression. Raises `Undefined` where it has none."""
    return Evaluator(LIMITS.steps).value(expression, scope)


class Evaluator:
    """Counts steps within lambdas, as nothing else is evaluated more than once."""

    def __init__(self, steps: int) -> None:
        self.steps_left = steps
        self.failed: Expression | None = None
        """The innermost expression that was last found to be undefined."""

    def value(self, expression: Expression, scope: Scope, repeated: bool = False) -> Any:
        match expression:
            case Call():
                value = self._call(expression, scope, repeated)
            case Literal(value):
                return value
            case Variable(name):
                value = scope[name]
            case ListOf(items):
                return tuple([self.value(item, scope, repeated) for item in items])
            case Lambda(names, body):
                return lambda *values: self.value(
                    body, {**scope, **dict(zip(names, values, strict=True))}, True
                )
            case If(condition, then, otherwise):
                chosen = then if self.value(condition, scope, repeated) else otherwise
                if chosen is None:
                    self.failed = expression
                    raise Undefined("the condition does not hold")
                return self.value(chosen, scope, repeated)
            case Fallback(first, second):
                try:
                    return self.value(first, scope, repeated)
                except Undefined:
                    return self.value(second, scope, repeated)
            case Ask(name, model, cells):
                value = self.ask(model, tuple([self.value(x, scope, repeated) for x in cells]))
                if value is None:
                    self.failed = expression
                    raise Undefined(f"`{name}` has no answer")
        if repeated:
            self.spend(work_of(value))
        return value

    def ask(self, model: "Model", cells: Cells) -> str | None:
        from cdlang.models.cd.interpreter import Inquiry, Interpreter

        inquiry = Inquiry(Interpreter(model), steps=self.steps_left)
        answer = inquiry.ask(question_of(cells, model.split)).answer
        self.spend(self.steps_left - inquiry.steps_left + ASKING_STEPS * (1 + model.size))
        return None if answer is None else composed(join_words(answer, model.split))

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise LimitError(
                "the rule takes more steps than the limit for one question",
                hint="a lambda inside a lambda runs once for every pair of items",
            )

    def _call(self, call: Call, scope: Scope, repeated: bool) -> Any:
        operator = call.operator
        if operator.name in LAZY:
            first = self.value(call.arguments[0], scope, repeated)
            decided = first is LAZY[operator.name]
            return first if decided else self.value(call.arguments[1], scope, repeated)
        values = [self.value(each, scope, repeated) for each in call.arguments]
        self.failed = None
        try:
            for position in operator.whole_positions:
                if position < len(values):
                    values[position] = whole(values[position])
            return operator.function(*values)
        except Undefined:
            self.failed = self.failed or call
            raise


ASKING_STEPS = 10
"""For each node of a model that a rule asks: about the time that it takes to set it up."""
