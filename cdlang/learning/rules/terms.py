"""The rows that a search for rules works on, and expressions with their values on those rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from cdlang.learning.rules.costs import argument_cost, expression_cost
from cdlang.models.model import Model
from cdlang.models.rules.declaration import DECLARED, Function
from cdlang.models.rules.evaluation import evaluate
from cdlang.models.rules.expressions import Expression, Lambda, Literal, Variable, call
from cdlang.models.rules.values import Lookup, Undefined
from cdlang.models.words import Cells
from cdlang.support.errors import LimitError


class Proposal(NamedTuple):
    expression: Expression
    doubt: int = 0
    """What is held against it beyond its own cost: mostly by the unlabelled rows."""


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """An operator with all its arguments but the first. `step` makes equal ones only once."""

    cost: int
    function: Function
    arguments: tuple[Any, ...]


@lru_cache(maxsize=1 << 16, typed=True)
def step(function: Function, *arguments: Any) -> Step:
    operator = DECLARED[function]
    cost = sum(
        expression_cost(each) if isinstance(each, Expression) else argument_cost(operator, at, each)
        for at, each in enumerate(arguments, 1)
    )
    return Step(operator.cost + cost, function, arguments)


class Term:
    """An expression and its cost. Most are never tried, so their values wait until asked for."""

    __slots__ = ("_head", "_longer", "_origin", "_values", "cost", "last")

    def __init__(self, cost: int, origin: Term | Expression, last: Step | None = None) -> None:
        self.cost, self._origin, self.last = cost, origin, last
        self._head: Sequence[Any] | None = None
        self._values: Sequence[Any] | None = None
        self._longer: dict[Step, Term] = {}

    @staticmethod
    def of(expression: Expression, values: Sequence[Any], examples: int) -> Term:
        term = Term(expression_cost(expression), expression)
        term._values, term._head = values, values[:examples]
        return term

    def then(self, function: Function, *arguments: Any) -> Term:
        return self.followed_by(step(function, *arguments))

    def followed_by(self, *steps: Step) -> Term:
        term = self
        for each in steps:
            longer = term._longer.get(each)
            if longer is None:
                longer = term._longer[each] = Term(term.cost + each.cost, term, each)
            term = longer
        return term

    @property
    def expression(self) -> Expression:
        if isinstance(self._origin, Expression):
            return self._origin
        assert self.last
        return call(self.last.function, self._origin.expression, *self.last.arguments)

    @property
    def origin(self) -> Term:
        """What the last step is applied to."""
        assert isinstance(self._origin, Term)
        return self._origin

    @property
    def cell(self) -> Term:
        """What the first step is applied to."""
        return self.origin.cell if self.last else self

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*self.origin.steps, self.last) if self.last else ()

    @property
    def on_examples(self) -> Sequence[Any]:
        """Most terms fail here, and are never tried on the probes."""
        if self._head is None:
            assert self.last
            self._head = applied(self.last, self.origin.on_examples)
        return self._head

    @property
    def values(self) -> Sequence[Any]:
        """One for each row, and None where it is undefined."""
        if self._values is None:
            assert self.last
            head = self.on_examples
            self._values = [*head, *applied(self.last, self.origin.values[len(head) :])]
        return self._values


def applied(last: Step, values: Sequence[Any]) -> list[Any]:
    function, arguments, results = last.function, last.arguments, []
    if arguments and isinstance(arguments[0], Lambda):
        arguments = (evaluate(arguments[0], {}),)
    for value in values:
        try:
            results.append(None if value is None else function(value, *arguments))
        except Undefined, LimitError:
            results.append(None)
    return results


def outcome(steps: Iterable[Step], value: Any) -> Any:
    """What the steps make of one value, or None if it is undefined."""
    values = [value]
    for each in steps:
        values = applied(each, values)
    return values[0]


def cheapest(terms: list[Term], most: int | None = None) -> list[Term]:
    return sorted(dict.fromkeys(terms), key=lambda term: term.cost)[:most]


@dataclass(frozen=True)
class Rows:
    """A few examples, and after them a few probes: questions whose answers are not known."""

    parameters: tuple[str, ...]
    questions: Sequence[Cells]
    answers: Sequence[str]
    tables: Sequence[Lookup] = ()
    """What the dataset's memories offer to look up."""
    unlabelled: bool = False
    """Whether the probes are real rows. Made-up ones only tell rivals apart."""
    known: Mapping[str, Model] = field(default_factory=dict)
    """The models that a rule may ask, by name."""

    @cached_property
    def cells(self) -> list[Term]:
        columns = zip(self.parameters, zip(*self.questions, strict=True), strict=True)
        return [self.term(Variable(name), column) for name, column in columns]

    def without_probes(self) -> Rows:
        return replace(self, questions=self.questions[: len(self.answers)])

    @cached_property
    def folded(self) -> list[str]:
        """Each whole question in small letters, to look for text in."""
        return [fold("\n".join(question)) for question in self.questions]

    @property
    def real(self) -> int:
        """How many rows, from the first, are the user's own."""
        return len(self.questions if self.unlabelled else self.answers)

    def term(self, expression: Expression, values: Sequence[Any]) -> Term:
        return Term.of(expression, values, len(self.answers))

    def constant(self, text: str) -> Term:
        return self.term(Literal(text), [text] * len(self.questions))

    def evaluated(self, expression: Expression) -> Term:
        return self.term(expression, values_of(expression, self.parameters, self.questions))

    def recurs(self, word: str) -> bool:
        """Whether a word may be a mark. One that a single question of several has is its data."""
        real = self.folded[: self.real]
        return sum(fold(word) in question for question in real) >= min(2, len(real))


def values_of(
    expression: Expression, parameters: Sequence[str], questions: Sequence[Cells]
) -> list[Any]:
    values = []
    for question in questions:
        try:
            values.append(evaluate(expression, dict(zip(parameters, question, strict=True))))
        except Undefined, LimitError:
            values.append(None)
    return values


def fold(text: str) -> str:
    """In small letters, with every character where it was."""
    folded = text.lower().replace("\u03c2", "\u03c3")
    return folded if len(folded) == len(text) else "".join(x.lower()[0] for x in text)
