"""Tries proposed rules and conditions on all the examples, for the cover to choose among."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from cdlang.learning.cover import Candidate, Condition
from cdlang.learning.rules.conditions import conditions
from cdlang.learning.rules.costs import FORMS, expression_cost
from cdlang.learning.rules.task import Task, as_set, members
from cdlang.learning.rules.terms import Rows, Term, values_of
from cdlang.learning.rules.text.constants import is_data
from cdlang.learning.rules.text.proposals import Proposal
from cdlang.models.rules.declaration import DECLARED
from cdlang.models.rules.expressions import Call, Expression, If, Literal, Variable, call
from cdlang.models.rules.operators import logic
from cdlang.models.rules.operators.text import concatenate, like
from cdlang.models.rules.shapes import shape
from cdlang.models.rules.signs import opposite

RIGHT_ROWS_PER_SLIP = 3
MOST_SHAPES = 6
OPPOSITES = {logic.equal: logic.unequal, logic.less: logic.at_least}


class Judge:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.candidates: dict[Expression, Candidate] = {}
        self._sample: Sequence[int] = ()
        self._rows: Rows | None = None
        self._conditions: list[tuple[Term, int, int]] | None = None
        self._holds: dict[Expression, int] = {}
        self._separated: dict[tuple[int, int], list[Condition]] = {}

    def work_on(self, sample: Sequence[int], rows: Rows) -> None:
        """Conditions are drawn from this sample of the examples."""
        self._sample, self._rows, self._conditions = sample, rows, None
        self._separated.clear()

    def add(self, proposal: Proposal) -> None:
        expression, task = proposal.expression, self.task
        if expression in self.candidates:
            return
        values = values_of(expression, task.parameters, task.questions)
        right = as_set(map(str.__eq__, task.answers, [x or "" for x in values]))
        defined = as_set(value is not None for value in values)
        right &= defined
        if right and self._has_evidence(expression, right):
            wrong, cost = defined & ~right, expression_cost(expression) + proposal.doubt
            slips = self._slips(right, wrong, values)
            self.candidates[expression] = Candidate(expression, cost, right, wrong, slips)

    def _has_evidence(self, expression: Expression, right: int) -> bool:
        """One row does not show that its answer is constant, nor that its own text is."""
        if isinstance(expression, Literal) and right.bit_count() == 1:
            return False
        rows = Rows((), [self.task.questions[row] for row in members(right)][:20], ())
        return not any(is_data(x, rows, range(len(rows.questions))) for x in _constants(expression))

    def _slips(self, right: int, wrong: int, values: Sequence[str | None]) -> int:
        """A slip is rare, and either nearly right, or a row like others that the rule explains."""
        if not wrong or right.bit_count() < 2:
            return 0
        answers, slips = self.task.answers, 0
        is_rare = right.bit_count() >= RIGHT_ROWS_PER_SLIP * wrong.bit_count()
        agreeing = Counter(self._shapes[row] for row in members(right))
        differing = Counter(self._shapes[row] for row in members(wrong))
        for row in members(wrong):
            found, wanted, kind = values[row] or "", answers[row], self._shapes[row]
            is_typical = agreeing[kind] >= RIGHT_ROWS_PER_SLIP * differing[kind] - 1
            is_spacing = found.split() == wanted.split() and wrong.bit_count() == 1
            if is_spacing or (is_rare and (is_typical or _is_typo(found, wanted) or _is_note(found, wanted))):
                slips |= 1 << row
        return slips

    @cached_property
    def _shapes(self) -> list[tuple[str, ...]]:
        return [tuple(map(shape, question)) for question in self.task.questions]

    def separate(self, wanted: int, unwanted: int) -> list[Condition]:
        """The cheapest condition that holds on no unwanted row, and any that hold on more wanted."""
        if (wanted, unwanted) not in self._separated:
            found: list[Condition] = []
            for each in sorted(self._separating(wanted, unwanted), key=lambda each: each.cost):
                covered = (each.holds & wanted).bit_count()
                if covered > ((found[-1].holds & wanted).bit_count() if found else 0):
                    found.append(each)
            self._separated[wanted, unwanted] = found[-2:]
        return self._separated[wanted, unwanted]

    def shape_of(self, row: int):
        question = self.task.questions[row.bit_length() - 1]
        ways = [self._condition(call(like, Variable(name), shape(cell))) for name, cell in zip(self.task.parameters, question)]
        return min(ways, key=lambda x: (x.holds.bit_count(), x.cost))

    def _separating(self, wanted: int, unwanted: int) -> Iterator[Condition]:
        most = 0
        for term, true, false in self._sampled_conditions():
            for holds, negated in ((true, False), (false, True)):
                if not holds & unwanted and (holds & wanted).bit_count() > most:
                    expression = _negation(term.expression) if negated else term.expression
                    if len(self._sample) == len(self.task.examples):
                        self._holds[expression] = holds
                    if not (condition := self._condition(expression)).holds & unwanted:
                        most = (holds & wanted).bit_count()
                        yield condition
        for column, name in enumerate(self.task.parameters):
            for exact in (False, True):
                good, bad = (
                    {shape(self.task.questions[row][column], exact) for row in members(rows)}
                    for rows in (wanted, unwanted)
                )
                if 0 < len(good - bad) <= MOST_SHAPES:
                    yield self._condition(call(like, Variable(name), *sorted(good - bad)))
                elif good - bad and len(bad) <= MOST_SHAPES:
                    yield self._condition(_negation(call(like, Variable(name), *sorted(bad))))

    def _sampled_conditions(self) -> list[tuple[Term, int, int]]:
        """Each with the rows of the sample on which it is true, and those on which it is false."""
        if self._conditions is None:
            assert self._rows
            self._conditions = []
            for term in conditions(self._rows):
                pairs = list(zip(self._sample, term.values, strict=False))
                true, false = (sum(1 << row for row, x in pairs if x is truth) for truth in (True, False))
                if true and false:
                    self._conditions.append((term, true, false))
        return self._conditions

    def _condition(self, expression: Expression) -> Condition:
        if expression not in self._holds:
            values = values_of(expression, self.task.parameters, self.task.questions)
            self._holds[expression] = as_set(values)
        return Condition(expression, FORMS[If] + expression_cost(expression), self._holds[expression])


def _negation(condition: Expression) -> Expression:
    if isinstance(condition, Call) and condition.operator.function in OPPOSITES:
        return call(OPPOSITES[condition.operator.function], *condition.arguments)
    return call(opposite, condition)


def _constants(expression: Expression) -> Iterator[str]:
    """The text that a rule writes whatever the question."""
    if isinstance(expression, Literal):
        yield str(expression.value)
    elif isinstance(expression, Call) and expression.operator is DECLARED[concatenate]:
        for each in expression.arguments:
            yield from _constants(each)


def _is_typo(found: str, wanted: str) -> bool:
    longer = max(len(found), len(wanted))
    if not 4 <= longer <= 200 or shape(found) != shape(wanted):
        return False
    return longer - sum(x.size for x in SequenceMatcher(None, found, wanted).get_matching_blocks()) <= 1


def _is_note(found: str, wanted: str) -> bool:
    return len(wanted.split()) > len(found.split()) + 2
