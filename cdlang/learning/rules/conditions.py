"""The conditions that can keep a rule away from rows on which it is wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise, product
from math import comb

from cdlang.learning.cover import Condition
from cdlang.learning.rules.costs import FORMS, expression_cost
from cdlang.learning.rules.task import Task, as_set, members
from cdlang.learning.rules.terms import Rows, Term, cheapest, step
from cdlang.learning.rules.text.edges import tokens
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.expressions import Call, Expression, If, Variable, call
from cdlang.models.rules.operators import lists, logic, numbers, pieces
from cdlang.models.rules.operators import text as operators
from cdlang.models.rules.shapes import shape
from cdlang.models.rules.signs import opposite
from cdlang.models.rules.values import Number

KINDS = ("{digits}", "{letters}", "{capital}", "{lowercase}", "{space}")
TESTS = (operators.contains_mark, operators.starts_with, operators.ends_with)
OPPOSITES: dict[Function, Function] = {logic.equal: logic.unequal, logic.less: logic.at_least}
MOST_SHAPES = 6


class Conditions:
    """Tests are drawn from a sample of the examples, and tried on the rest if they pass there."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self._sample: tuple[Sequence[int], Rows] | None = None
        self._tests: list[tuple[Term, int, int]] | None = None
        self._holds: dict[Expression, int] = {}
        self._separating: dict[tuple[int, int], list[Condition]] = {}

    def draw_from(self, sample: Sequence[int], rows: Rows) -> None:
        self._sample, self._tests = (sample, rows.without_probes()), None
        self._separating.clear()

    def separating(self, wanted: int, unwanted: int) -> list[Condition]:
        """The one that holds on the most wanted rows, and a cheaper one that holds on fewer."""
        if (wanted, unwanted) not in self._separating:
            tried = (*self._by_tests(wanted, unwanted), *self._by_shapes(wanted, unwanted))
            found: list[Condition] = []
            most = 0
            for condition in sorted(tried, key=lambda each: each.cost):
                if (covered := (condition.holds & wanted).bit_count()) > most:
                    found, most = [*found[-1:], condition], covered
            self._separating[wanted, unwanted] = found
        return self._separating[wanted, unwanted]

    def shaped_like(self, row: int) -> Condition:
        task = self.task
        cells = ((task.parameters[at], task.questions[row][at]) for at in task.columns)
        ways = (self._condition(has_shape(name, {shape(cell)})) for name, cell in cells)
        return min(ways, key=lambda condition: (condition.holds.bit_count(), condition.cost))

    def _by_tests(self, wanted: int, unwanted: int) -> Iterator[Condition]:
        """Some test parts any two rows from a third, so among so few only an empty cell counts."""
        most, is_few = 1, (wanted | unwanted).bit_count() <= 3
        for rank, (term, true, false) in enumerate(self._drawn_tests(), 1):
            is_about_empty = term.last is step(logic.equal, "")
            for holds in (true, false) if is_about_empty or not is_few else ():
                if not holds & unwanted and (holds & wanted).bit_count() > most:
                    test = term.expression if holds == true else negated(term.expression)
                    if not (condition := self._condition(test)).holds & unwanted:
                        most = (holds & wanted).bit_count()
                        ways = comb(min(most + unwanted.bit_count(), 200), min(most, 100))
                        chance = 0 if is_about_empty else min(1, 2 * rank / ways)
                        yield condition._replace(chance=chance)

    def _by_shapes(self, wanted: int, unwanted: int) -> Iterator[Condition]:
        task = self.task
        for column, exact in product(task.columns, (False, True)):
            good, bad = (
                {shape(task.questions[row][column], exact) for row in members(rows)}
                for rows in (wanted, unwanted)
            )
            name = task.parameters[column]
            if 0 < len(good - bad) <= MOST_SHAPES:
                chance = len(good - bad) / wanted.bit_count()
                yield self._condition(has_shape(name, good - bad))._replace(chance=chance)
            elif good - bad and len(bad) <= MOST_SHAPES:
                chance = len(bad) / unwanted.bit_count()
                yield self._condition(negated(has_shape(name, bad)))._replace(chance=chance)

    def _drawn_tests(self) -> list[tuple[Term, int, int]]:
        """Each with the rows of the sample on which it is true, and those on which it is false."""
        if self._tests is None and self._sample:
            (sample, rows), self._tests, parted = self._sample, [], set[int]()
            for term in cheapest([test for cell in rows.cells for test in _tests(rows, cell)]):
                pairs = list(zip(sample, term.values, strict=True))
                true = sum(1 << row for row, value in pairs if value)
                false = sum(1 << row for row, value in pairs if value is False)
                if true and false and not parted.intersection((true, false)):
                    parted.add(true)
                    self._tests.append((term, true, false))
        return self._tests or []

    def _condition(self, test: Expression) -> Condition:
        if test not in self._holds:
            self._holds[test] = as_set(self.task.values_on_examples(test))
        return Condition(test, FORMS[If] + expression_cost(test), self._holds[test])


def has_shape(parameter: str, shapes: Set[str]) -> Expression:
    return call(operators.like, Variable(parameter), *sorted(shapes))


def negated(test: Expression) -> Expression:
    if isinstance(test, Call) and test.operator.function in OPPOSITES:
        return call(OPPOSITES[test.operator.function], *test.arguments)
    return call(opposite, test)


def _tests(rows: Rows, cell: Term) -> Iterator[Term]:
    texts = cell.values
    having = Counter(token for text in texts for token in dict.fromkeys(tokens(text)[:200]))
    signs = [token for token in having if not token.isalnum()]
    words = [x for x, count in having.items() if x.isalnum() and count > 1]
    for mark in (*signs, *KINDS, *words[:60]):
        yield from (cell.then(test, mark) for test in TESTS)
    for test, edge in ((operators.starts_with, slice(1)), (operators.ends_with, slice(-1, None))):
        yield from (
            cell.then(test, x)
            for x, count in Counter(x[edge] for x in texts).items()
            if x and count > 1
        )
    yield cell.then(logic.equal, "")
    counts = [cell.then(operators.count_mark, x) for x in (*signs, "{digits}", "{digit}")]
    counts += [cell.then(operators.text_length), cell.then(pieces.words).then(lists.list_length)]
    for count in counts:
        yield from _comparisons(count, exact=True)
    for text in (cell, *(cell.then(pieces.find, "{number}", n) for n in (1, -1))):
        yield from _comparisons(text.then(numbers.number), exact=False)
    for other in rows.cells[rows.cells.index(cell) + 1 :][:3]:
        yield rows.evaluated(call(logic.equal, cell.expression, other.expression))
        pair = (each.then(numbers.number).expression for each in (cell, other))
        yield rows.evaluated(call(logic.less, *pair))


def _comparisons(quantity: Term, exact: bool) -> Iterator[Term]:
    values = sorted({x for x in quantity.values if x is not None})
    for low, high in pairwise(values):
        yield quantity.then(logic.less, _roundest(low, high))
    if exact and len(values) > 2:
        yield from (quantity.then(logic.equal, value) for value in values[1:-1])


def _roundest(low: Number, high: Number) -> Number:
    """The roundest number above `low`, and at most `high`."""
    for power in range(len(str(abs(int(high)))), -1, -1):
        for size in (10**power, 10**power // 2):
            if size and low < (edge := numbers.round_number_down(high, size)):
                return int(edge)
    return high
