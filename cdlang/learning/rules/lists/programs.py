"""What the parts of the search hand to one another: goals, priced programs, and work."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from cdlang.learning.rules.costs import FORMS, expression_cost, literal_cost
from cdlang.models.rules.declaration import DECLARED, Function
from cdlang.models.rules.expressions import Call, Expression, If, Lambda, ListOf, Literal, Variable
from cdlang.models.rules.values import Value

Kind = str
"""The type of a value: one of these, or a list of one, as `list_kind` writes it."""
NUMBER, TEXT, DATE = "number", "text", "date"
COUNT = "count"
"""A number that is whole and small enough to be a position or a count."""


def list_kind(item: Kind) -> Kind:
    return f"[{item}]"


def item_kind(kind: Kind) -> Kind | None:
    return kind[1:-1] if kind[0] == "[" else None


NUMBERS, TEXTS = list_kind(NUMBER), list_kind(TEXT)
FORMULAS_PER_BREADTH = 12
ITEM, POSITION = Variable("x"), Variable("i")
A, B = Variable("a"), Variable("b")


class Goal(NamedTuple):
    """The values that a program has to have on some of the rows."""

    kind: Kind
    rows: tuple[int, ...]
    values: tuple[Any, ...]

    def on(self, rows: Iterable[int]) -> Goal:
        wanted, kept = dict(self.pairs), tuple(rows)
        return Goal(self.kind, kept, tuple([wanted[row] for row in kept]))

    def changed(self, change: Callable[[Any], Any], kind: Kind | None = None) -> Goal:
        return Goal(kind or self.kind, self.rows, tuple(map(change, self.values)))

    @property
    def pairs(self) -> Iterable[tuple[int, Any]]:
        return zip(self.rows, self.values, strict=True)


class Program(NamedTuple):
    cost: int
    expression: Expression


def priced(expression: Expression) -> Program:
    return Program(expression_cost(expression), expression)


def constant(value: Value) -> Program:
    return Program(literal_cost(value), Literal(value))


def applied(function: Function, *arguments: Program) -> Program:
    operator = DECLARED[function]
    cost = operator.cost + sum(each.cost for each in arguments)
    return Program(cost, Call(operator, tuple([each.expression for each in arguments])))


def listed(*items: Program) -> Program:
    cost, parts = FORMS[ListOf] + sum(each.cost for each in items), [x.expression for x in items]
    values = [part.value for part in parts if isinstance(part, Literal)]
    whole = Literal(tuple(values)) if len(values) == len(parts) else ListOf(tuple(parts))
    return Program(cost, whole)


def chosen(condition: Program, then: Program, otherwise: Program) -> Program:
    """Where the two differ in one argument only, the choice is made there, and costs less."""
    merged, shared = _merged(condition.expression, then.expression, otherwise.expression)
    return Program(FORMS[If] + condition.cost + then.cost + otherwise.cost - shared, merged)


def _merged(
    condition: Expression, then: Expression, otherwise: Expression
) -> tuple[Expression, int]:
    if (
        isinstance(then, Call)
        and isinstance(otherwise, Call)
        and then.operator == otherwise.operator
    ):
        pairs = list(zip(then.arguments, otherwise.arguments, strict=False))
        differing = [at for at, (one, other) in enumerate(pairs) if one != other]
        if len(differing) == 1 and len(then.arguments) == len(otherwise.arguments):
            one, other = pairs[at := differing[0]]
            if not isinstance(one, Lambda):
                inner, shared = _merged(condition, one, other)
                whole = Call(
                    then.operator, (*then.arguments[:at], inner, *then.arguments[at + 1 :])
                )
                return whole, shared + expression_cost(then) - expression_cost(one)
    return If(condition, then, otherwise), 0


def for_item(body: Program, with_position: bool = False) -> Program:
    names = (ITEM.name, POSITION.name) if with_position else (ITEM.name,)
    return Program(body.cost, Lambda(names, body.expression))


class Best:
    """The cheapest program so far. Its cost is the bound that the next has to beat."""

    def __init__(self, bound: int) -> None:
        self.bound = bound
        self.program: Program | None = None

    def offer(self, program: Program | None) -> None:
        if program is not None and program.cost < self.bound:
            self.program, self.bound = program, program.cost


class OutOfWork(Exception):
    """Unwinds the search, whose best program so far stands."""


class Work:
    """Counted in steps of about a microsecond, so that a search ends alike on any machine."""

    CHECK_EVERY = 5000

    def __init__(self, allowed: float, check: Callable[[], None]) -> None:
        self.allowed = allowed
        self.check = check
        self.spent = self._next_check = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent >= self._next_check:
            self._next_check = self.spent + self.CHECK_EVERY
            self.check()
            if self.spent > self.allowed:
                raise OutOfWork


def earliest_places(items: Sequence[Any], wanted: Sequence[Any]) -> list[int] | None:
    """The first indices at which the wanted items can be found in turn."""
    found = [-1]
    try:
        for each in wanted:
            found.append(items.index(each, found[-1] + 1))
    except ValueError:
        return None
    return found[1:]
