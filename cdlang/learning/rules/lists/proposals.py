"""Proposes rules over lists and numbers to the learner's cover.

The questions are read as lists, numbers or dates, and the answers as values in a layout. For each
value a search joins a bank of small programs, built bottom-up, with deductions that work top-down.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cdlang.learning.rules.costs import FORMS, expression_cost
from cdlang.learning.rules.lists.answers import Field, Layout, read_answers, written
from cdlang.learning.rules.lists.bank import Bank
from cdlang.learning.rules.lists.deduction import Solver
from cdlang.learning.rules.lists.grammar import grammar_for
from cdlang.learning.rules.lists.information import dearest_believable
from cdlang.learning.rules.lists.inputs import Input, read_cells
from cdlang.learning.rules.lists.naming import with_inputs
from cdlang.learning.rules.lists.programs import (
    NUMBER,
    NUMBERS,
    TEXT,
    TEXTS,
    Goal,
    Kind,
    OutOfWork,
    Program,
    Work,
    constant,
    item_kind,
)
from cdlang.learning.rules.lists.running import Column, value_or_none
from cdlang.learning.rules.lists.search import Search
from cdlang.models.rules.expressions import Expression, Variable
from cdlang.models.rules.operators.summaries import NUMBER_LIST

if TYPE_CHECKING:
    from cdlang.models.model import Model

Row = tuple[Sequence[str], str]

FULL_WORK = 4_200_000
"""Steps at an effort of 1, where questions and answers are lists of numbers: a few seconds."""
SHARE_FOR_WORDS = 0.15
SHARE_FOR_TEXT = 0.04
"""Where the lists or numbers stand within other text, and a rule over text is more likely."""
ROWS_SEARCHED = 10
ROWS_CHECKED = 300
LONGEST_ROW = 2000
RESTARTS = 3
CONSTANTS = (*range(11), -1, -2, -3, 100)
MOST_DATA_CONSTANTS = 4
UNBOUNDED = 10**6


def propose(
    parameters: Sequence[str],
    rows: Sequence[Row],
    known: Mapping[str, "Model"],
    bound: int = UNBOUNDED,
    effort: float = 1.0,
    check: Callable[[], None] = lambda: None,
) -> Iterator[Expression]:
    """Expressions of type text that are right on the rows, or on all but a few.

    If `check` raises to stop the search, the best so far is yielded before that is passed on.
    Rows that a rule from a sample gets wrong join the sample, and the search starts again.
    """
    usable = [row for row in rows[:ROWS_CHECKED] if sum(map(len, (*row[0], row[1]))) <= LONGEST_ROW]
    sample, work = usable[:ROWS_SEARCHED], Work(0, check)
    for _ in range(RESTARTS):
        problem = Problem(parameters, sample, known)
        if not problem.share:
            return
        work.allowed = FULL_WORK * problem.share * effort
        try:
            with suppress(OutOfWork):
                problem.solve(bound, work)
        finally:
            yield from (found := problem.rules())
        if not found or work.spent > work.allowed:
            return
        unseen = [row for row in usable if row not in sample]
        wrong = [row for row in unseen if not _is_right(found[0], parameters, row)]
        if not wrong:
            return
        sample = [*sample, *wrong[:2]]


def _is_right(rule: Expression, parameters: Sequence[str], row: Row) -> bool:
    return bool(value_or_none(rule, dict(zip(parameters, row[0], strict=True))) == row[1])


def are_number_lists(rows: Sequence[Row]) -> bool:
    """Whether questions and answers hold nothing but numbers, and some question holds several."""
    sample = rows[:ROWS_SEARCHED]
    plain = sum(all(map(NUMBER_LIST.fullmatch, (*cells, answer))) for cells, answer in sample)
    several = (
        len(cell.replace(",", " ").replace(";", " ").split()) > 2 for x, _ in sample for cell in x
    )
    return plain >= max(1, len(sample) - 1) and any(several)


class Problem:
    """A few rows, read as values."""

    def __init__(
        self, parameters: Sequence[str], rows: Sequence[Row], known: Mapping[str, "Model"]
    ) -> None:
        self.parameters = parameters
        self.rows = rows
        self.known = known
        self.inputs: dict[str, Input] = {}
        self.layout: Layout | None = None
        self._searches: list[Search] = []
        for kept in self._samples():
            inputs = read_cells(parameters, [cells for cells, _ in kept])
            if layout := read_answers([answer for _, answer in kept], inputs, bool(known)):
                self.rows, self.layout = kept, layout
                self.inputs = {f"#{index}": each for index, each in enumerate(inputs)}
                break

    def _samples(self) -> Iterator[Sequence[Row]]:
        """All the rows; or without one that has a note or a stray space for its answer."""
        if self.rows:
            yield self.rows
        signs = [frozenset(x for x in answer if not x.isdigit()) for _, answer in self.rows]
        odd = [
            row
            for row, own in zip(self.rows, signs, strict=True)
            if row[1] != " ".join(row[1].split()) or sum(own <= other for other in signs) == 1
        ]
        if len(odd) == 1 and len(self.rows) > 3:
            yield [row for row in self.rows if row is not odd[0]]

    @cached_property
    def fields(self) -> list[Field]:
        return [each for each in self.layout or () if isinstance(each, Field)]

    @property
    def _columns(self) -> list[tuple[Kind, Column]]:
        given = [(each.kind, each.values) for each in self.inputs.values()]
        return given + [(each.kind, each.values) for each in self.fields]

    @property
    def share(self) -> float:
        """Of the full work, by how much the rows look like a job for this search."""
        if not self.fields or not self.inputs:
            return 0
        if are_number_lists(self.rows):
            return 1
        return SHARE_FOR_WORDS if self.known or self.fields[0].kind == TEXTS else SHARE_FOR_TEXT

    def solve(self, bound: int, work: Work) -> None:
        inputs, columns = list(self.inputs.values()), self._columns
        items = {item_kind(kind) or kind for kind, _ in columns}
        fractions = NUMBER in [each.kind for each in inputs] or any(
            isinstance(item, Decimal)
            for column in columns
            for row in _items(*column)
            for item in row
        )
        longest = max(len(row) for column in columns for row in _items(*column))
        grammar = grammar_for(items, fractions, self.known, self.fields[0].separator)
        bank = Bank(self._leaves(), grammar, max(longest, 6), work)
        values = {name: each.values for name, each in self.inputs.items()}
        overhead = min(expression_cost(each.expression) for each in inputs)
        for field in self.fields:
            goal = Goal(field.kind, tuple(range(len(self.rows))), field.values)
            believable = dearest_believable(field, inputs)
            search = Search(
                Solver(bank, values, fractions, field.step),
                goal,
                min(bound - overhead + FORMS[Variable], believable),
                believable,
            )
            self._searches.append(search)
            search.run()
            if search.best.program is None:
                return

    def _leaves(self) -> list[tuple[Kind, Program, Column]]:
        leaves = [
            (each.kind, Program(FORMS[Variable], Variable(name)), each.values)
            for name, each in self.inputs.items()
        ]
        for value in dict.fromkeys((*CONSTANTS, *self._data_constants())):
            kind = TEXT if isinstance(value, str) else NUMBER
            leaves.append((kind, constant(value), (value,) * len(self.rows)))
        return leaves

    def _data_constants(self) -> list[Any]:
        """Items that stand in most questions, or in most answers."""
        counts: Counter[Any] = Counter()
        for kind, values in self._columns:
            if kind in (NUMBERS, TEXTS):
                counts |= Counter(item for row in values for item in dict.fromkeys(row))
        common = [x for x, count in counts.most_common() if count > max(2, len(self.rows) / 2)]
        return [each for each in common if each not in CONSTANTS][:MOST_DATA_CONSTANTS]

    def rules(self) -> list[Expression]:
        """The best that is right on all rows, and then any cheaper one that is wrong on one."""
        if not self.layout or len(self._searches) < len(self.fields):
            return []
        *settled, last = self._searches
        earlier = [each.best.program.expression for each in settled if each.best.program]
        return [
            with_inputs(
                written(self.layout, [*earlier, x.expression]), self.inputs, self.parameters
            )
            for x in (last.best.program, last.all_but_one)
            if x and (_reads_input(x) or (x is last.best.program and len(self.rows) > 2))
        ]


def _reads_input(program: Program) -> bool:
    return any(isinstance(each, Variable) for each in program.expression.walk())


def _items(kind: Kind, values: Column) -> Column:
    return values if item_kind(kind) else tuple([(value,) for value in values])
