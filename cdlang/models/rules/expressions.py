"""A rule and its expression, as a tree."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cdlang.models.rules.declaration import DECLARED, Function, Operator
from cdlang.models.rules.values import Value

if TYPE_CHECKING:
    from cdlang.models.model import Model


class Expression:
    __slots__ = ()

    @property
    def children(self) -> tuple[Expression, ...]:
        return ()

    def with_children(self, *children: Expression) -> Expression:
        match self:
            case Call():
                return replace(self, arguments=children)
            case Ask():
                return replace(self, cells=children)
            case ListOf():
                return ListOf(children)
            case Lambda():
                return Lambda(self.parameters, *children)
            case If() | Fallback():
                return type(self)(*children)
        return self

    def walk(self) -> Iterator[Expression]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, slots=True)
class Literal(Expression):
    value: Value


@dataclass(frozen=True, slots=True)
class Variable(Expression):
    """A cell of the question, or a parameter of a `Lambda`."""

    name: str


@dataclass(frozen=True, slots=True)
class Call(Expression):
    operator: Operator
    arguments: tuple[Expression, ...]

    @property
    def children(self) -> tuple[Expression, ...]:
        return self.arguments


@dataclass(frozen=True, slots=True)
class ListOf(Expression):
    """`[a, b, c]`, where some item is not a literal."""

    items: tuple[Expression, ...]

    @property
    def children(self) -> tuple[Expression, ...]:
        return self.items


@dataclass(frozen=True, slots=True)
class Lambda(Expression):
    """`w => body` or `(w, i) => body`, as an argument of an operator."""

    parameters: tuple[str, ...]
    body: Expression

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.body,)


@dataclass(frozen=True, slots=True)
class If(Expression):
    """`then if condition else otherwise`. Without `else`, it is undefined where that fails."""

    condition: Expression
    then: Expression
    otherwise: Expression | None = None

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.condition, self.then, *([self.otherwise] if self.otherwise else []))


@dataclass(frozen=True, slots=True)
class Fallback(Expression):
    """`first else second`: the second where the first is undefined."""

    first: Expression
    second: Expression

    @property
    def children(self) -> tuple[Expression, ...]:
        return self.first, self.second


@dataclass(frozen=True, slots=True)
class Ask(Expression):
    """`name(cell, ...)`: the answer of another model."""

    name: str
    model: Model
    cells: tuple[Expression, ...]

    @property
    def children(self) -> tuple[Expression, ...]:
        return self.cells


INPUT = Variable("input")
RESERVED = frozenset({"if", "else", "and", "or", "not", "true", "false", "with"})
"""The words that cannot name a parameter."""
MAX_DEPTH = 100
"""Of a rule with the rules that it asks, so that recursion over it stays within Python's stack."""


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    body: Expression
    """Its value is text."""
    parameters: tuple[str, ...] = (INPUT.name,)
    """A name for each cell of the question."""

    @property
    def size(self) -> int:
        return sum(1 for _ in self.body.walk())

    @property
    def is_deep(self) -> bool:
        """A rule never asks its own model, as a deep CD does."""
        return False


def call(function: Function, *arguments: Expression | Value) -> Call:
    """`call(after, INPUT, "@")` is `input.after("@")`."""
    given = (x if isinstance(x, Expression) else Literal(x) for x in arguments)
    return Call(DECLARED[function], tuple(given))
