"""Finds the parts of a lambda that its parameters do not change, so that each is worked out once.

Without this, `xs.map(x => x + xs.max())` would take quadratic time.
"""

from dataclasses import dataclass

from cdlang.models.rules.expressions import Ask, Call, Expression, Lambda, Variable


@dataclass(frozen=True, slots=True, eq=False)
class Once(Expression):
    """Such a part. It is worked out when first needed, as it may be undefined."""

    part: Expression


def hoisted(function: Lambda) -> tuple[Expression, list[Once]]:
    """The body with a `Once` around each such part, and those."""
    found: list[Once] = []

    def marked(expression: Expression, changing: frozenset[str]) -> Expression:
        if isinstance(expression, Call | Ask) and changing.isdisjoint(_names(expression)):
            found.append(Once(expression))
            return found[-1]
        if isinstance(expression, Lambda):
            changing = changing.union(expression.parameters)
        return expression.with_children(*(marked(x, changing) for x in expression.children))

    return marked(function.body, frozenset(function.parameters)), found


def _names(expression: Expression) -> set[str]:
    """Those that it reads from outside itself."""
    if isinstance(expression, Variable):
        return {expression.name}
    names = set[str]().union(*map(_names, expression.children))
    return names.difference(expression.parameters) if isinstance(expression, Lambda) else names
