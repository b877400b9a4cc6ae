"""Turns a program of the search into a rule for people: its inputs are read, and named once."""

import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from cdlang.learning.rules.lists.inputs import Input
from cdlang.learning.rules.lists.programs import ITEM, POSITION, A, B, item_kind
from cdlang.models.rules.expressions import (
    Ask,
    Call,
    Expression,
    Fallback,
    If,
    Lambda,
    ListOf,
    Variable,
    call,
)
from cdlang.models.rules.operators import lists, loops
from cdlang.models.rules.operators.logic import let

LIST_NAMES = ("xs", "ys", "zs")


def with_inputs(
    program: Expression, inputs: Mapping[str, Input], taken: Collection[str]
) -> Expression:
    """A list that is used more than once gets a name; other inputs are read where they stand."""
    uses = Counter(each.name for each in program.walk() if isinstance(each, Variable))
    shared = [name for name, x in inputs.items() if uses[name] > 1 and item_kind(x.kind)]
    names = dict(zip(shared, _fresh(LIST_NAMES, taken), strict=False))
    meanings = {name: each.expression for name, each in inputs.items()}
    meanings |= {name: Variable(new) for name, new in names.items()}
    body = _substituted(_tidied(program), meanings, taken)
    for name in reversed(shared):
        body = call(let, inputs[name].expression, Lambda((names[name],), body))
    return body


def _tidied(expression: Expression) -> Expression:
    """`a + (b + c)` needs no brackets, and `xs.map((x, i) => x + ys.item(i))` is a `zip`."""
    expression = _with_children(expression, _tidied)
    match expression:
        case Call(outer, (first, Call(inner, (second, third)))) if (
            outer == inner and outer.name == "+"
        ):
            return Call(outer, (_tidied(Call(outer, (first, second))), third))
        case Call(operator, (items, Lambda(_, body))) if (
            operator.function is loops.map_with_position
        ):
            for part in body.walk():
                if _is_beside(part):
                    paired = _paired(items, part, body)
                    if paired is not None:
                        return paired
    return expression


def _is_beside(part: Expression) -> bool:
    """Whether it is `ys.item(i)`, for a list that is the same at each item."""
    if not isinstance(part, Call) or part != call(lists.item, part.arguments[0], POSITION):
        return False
    return {ITEM, POSITION}.isdisjoint(part.arguments[0].walk())


def _paired(items: Expression, beside: Expression, body: Expression) -> Expression | None:
    def named(own: Variable, other: Variable) -> Lambda:
        return Lambda((A.name, B.name), _replaced(body, {ITEM: own, beside: other}))

    others, whole = beside.children[0], (items.children or (items,))[0]
    if POSITION in named(A, B).walk() or any(
        isinstance(x, Lambda) for x in named(A, B).body.walk()
    ):
        return None
    if ITEM not in body.walk():
        each = Lambda((ITEM.name,), _replaced(body, {beside: ITEM}))
        return others if body == beside else call(loops.map_items, others, each)
    earlier, later = call(lists.drop_last, whole, 1), call(lists.drop, whole, 1)
    if {items, others} == {earlier, later}:
        return call(loops.neighbours, whole, named(A, B) if items == earlier else named(B, A))
    return call(loops.zip_items, items, others, named(A, B))


def _replaced(expression: Expression, parts: Mapping[Expression, Expression]) -> Expression:
    return parts.get(expression) or _with_children(expression, lambda x: _replaced(x, parts))


def _fresh(liked: Collection[str], taken: Collection[str]) -> Iterator[str]:
    numbered = (f"{name}{number}" for number in itertools.count(1) for name in liked)
    return (name for name in itertools.chain(liked, numbered) if name not in taken)


def _substituted(
    expression: Expression, meanings: Mapping[str, Expression], taken: Collection[str]
) -> Expression:
    """A lambda's parameter is renamed where it would hide a cell."""
    if isinstance(expression, Variable):
        return meanings[expression.name]
    if isinstance(expression, Lambda):
        own = {name: next(_fresh([name], taken)) for name in expression.parameters}
        inner = {**meanings, **{name: Variable(new) for name, new in own.items()}}
        return Lambda(tuple(own.values()), _substituted(expression.body, inner, taken))
    return _with_children(expression, lambda child: _substituted(child, meanings, taken))


def _with_children(
    expression: Expression, change: Callable[[Expression], Expression]
) -> Expression:
    children = tuple(map(change, expression.children))
    match expression:
        case Call():
            return replace(expression, arguments=children)
        case Ask():
            return replace(expression, cells=children)
        case Lambda(parameters):
            return Lambda(parameters, *children)
        case ListOf():
            return ListOf(children)
        case If() | Fallback():
            return type(expression)(*children)
    return expression
