"""A rule as a column of its operations, in the order in which they are worked out.

input.word(-1)
+ ", "
  input.word(1)
+ input.word(1)

Each line goes on from the one above it. An argument that takes work is indented, and stands
before the operation that uses it. Traces, drawings and the debugger all show this outline.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cdlang.models.rules.expressions import Call, Expression, Fallback, Lambda, Literal, Variable
from cdlang.models.rules.notation import expression_text

LONGEST_ARGUMENT = 28
"""In characters. A longer one is left to its own lines."""


class Operation(NamedTuple):
    expression: Expression
    indent: int
    label: str


class Outline:
    def __init__(self, body: Expression) -> None:
        self.body = _unshared(body)
        """A copy in which no part is used twice, so that each has one line."""
        alone = [Operation(self.body, 0, expression_text(body))]
        self.operations = list(_operations(self.body, 0)) or alone
        self.lines = {id(each.expression): line for line, each in enumerate(self.operations)}

    def inputs(self, line: int) -> list[int]:
        """The lines whose values this one uses."""
        return [self.lines[id(each)] for each in _parts(self.operations[line].expression)]


def _unshared(expression: Expression) -> Expression:
    return expression.with_children(*map(_unshared, expression.children))


def _is_leaf(expression: Expression) -> bool:
    return isinstance(expression, Literal | Variable)


def _parts(expression: Expression) -> list[Expression]:
    parts = (each.body if isinstance(each, Lambda) else each for each in expression.children)
    return [each for each in parts if not _is_leaf(each)]


def _operations(expression: Expression, indent: int) -> Iterator[Operation]:
    if _is_leaf(expression):
        return
    parts, children = _parts(expression), expression.children
    goes_on = _can_go_on(expression) and not _is_leaf(children[0])
    for part in parts:
        yield from _operations(part, indent + (not goes_on or part is not children[0]))
    shown = [_abridged(child) for child in children]
    if goes_on:
        shown[0] = Variable("")
    yield Operation(expression, indent, expression_text(expression.with_children(*shown)).strip())


def _can_go_on(expression: Expression) -> bool:
    is_minus = isinstance(expression, Call) and expression.operator.name == "-"
    return isinstance(expression, Call | Fallback) and not (
        is_minus and not expression.children[1:]
    )


def _abridged(expression: Expression) -> Expression:
    if _is_leaf(expression) or len(expression_text(expression)) <= LONGEST_ARGUMENT:
        return expression
    if isinstance(expression, Lambda):
        return expression if _is_leaf(expression.body) else replace(expression, body=Variable("…"))
    return Variable("…")
