"""The conditions that can keep a rule away from rows on which it is wrong."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cdlang.learning.rules.terms import Rows, Term, cheapest
from cdlang.learning.rules.text.edges import tokens
from cdlang.models.rules.expressions import call
from cdlang.models.rules.values import Number
from cdlang.models.rules.operators import lists, logic, numbers, pieces
from cdlang.models.rules.operators import text as operators
from cdlang.models.rules.shapes import shape

KINDS = ("{digits}", "{letters}", "{capital}", "{lowercase}", "{space}")
TESTS = (operators.contains_mark, operators.starts_with, operators.ends_with)


def conditions(rows: Rows) -> list[Term]:
    """Cheapest first."""
    return cheapest([term for cell in rows.cells for term in _conditions(rows, cell)])


def _conditions(rows: Rows, cell: Term) -> Iterator[Term]:
    texts = cell.values[: len(rows.answers)]
    having = Counter(token for text in texts for token in dict.fromkeys(tokens(text)[:200]))
    signs = [token for token in having if not token.isalnum()]
    words = [x for x, count in having.items() if x.isalnum() and count > 1]
    for mark in (*signs, *KINDS, *words[:60]):
        yield from (cell.then(test, mark) for test in TESTS)
    for test, edge in ((operators.starts_with, slice(1)), (operators.ends_with, slice(-1, None))):
        yield from (cell.then(test, x) for x, count in Counter(x[edge] for x in texts).items() if x and count > 1)
    yield cell.then(logic.equal, "")
    for exact in (False, True):
        yield from (cell.then(operators.like, x) for x in dict.fromkeys(shape(x, exact) for x in texts))
    counts = [cell.then(operators.count_mark, x) for x in (*signs, "{digits}", "{digit}")]
    counts += [cell.then(operators.text_length), cell.then(pieces.words).then(lists.list_length)]
    for count in counts:
        yield from _comparisons(count, len(texts), exact=True)
    for text in (cell, *(cell.then(pieces.find, "{number}", n) for n in (1, -1))):
        yield from _comparisons(text.then(numbers.number), len(texts), exact=False)
    for other in rows.cells[rows.cells.index(cell) + 1 :][:3]:
        for test in (logic.equal, logic.less):
            pair = [x.then(numbers.number) if test is logic.less else x for x in (cell, other)]
            yield rows.evaluated(call(test, *(x.expression for x in pair)))


def _comparisons(quantity: Term, examples: int, exact: bool) -> Iterator[Term]:
    values = sorted({x for x in quantity.values[:examples] if x is not None})
    for low, high in pairwise(values):
        yield quantity.then(logic.less, _roundest(low, high))
    if exact and len(values) > 2:
        yield from (quantity.then(logic.equal, value) for value in values[1:-1])


def _roundest(low: Number, high: Number) -> Number:
    """The roundest number above `low`, and at most `high`."""
    for power in range(len(str(int(abs(high)))), -1, -1):
        for size in (10**power, 10**power // 2):
            if size and low < (edge := numbers.round_number_down(high, size)):
                return int(edge)
    return high
