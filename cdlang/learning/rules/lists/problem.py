"""A few rows read as values, the searches for their answers' fields, and the rules that result."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from cdlang.learning.rules.costs import FORMS, expression_cost
from cdlang.learning.rules.lists.answers import Field, Layout, read_answers, written
from cdlang.learning.rules.lists.bank import Bank
from cdlang.learning.rules.lists.deduction.solver import Solver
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
    Program,
    Work,
    constant,
    item_kind,
)
from cdlang.learning.rules.lists.running import Column
from cdlang.learning.rules.lists.search import LEAST_ROWS_FOR_SLIP, Search
from cdlang.models.model import Model
from cdlang.models.rules.expressions import Call, Expression, Literal, Variable
from cdlang.models.rules.operators import lists
from cdlang.models.rules.operators.summaries import NUMBER_LIST

Row = tuple[Sequence[str], str]

SHARE_FOR_TEXT = 0.02
"""Where the values stand within other text, a rule over text is likelier, and users wait less."""
SHARE_FOR_COLUMNS = 0.1
"""For one number, from several columns of numbers."""
SHARE_WITH_EVIDENCE = 0.25
"""With a known model, or with enough rows of words to bear out a long rule."""
ENOUGH_ROWS = 6
LEAST_ROWS_FOR_CONSTANT = 3
CONSTANTS = (*range(1, 11), -1, -2, -3, 100)
ZERO = Program(4, Literal(0))
"""Cheaper than 1, so that `x > 0` is preferred where the examples allow `x > 1` too."""
MOST_DATA_CONSTANTS = 4
SHORTEST_LIST_ALLOWED = 6
PICKS = (lists.first_item, lists.last_item, lists.item)


class Problem:
    def __init__(
        self,
        parameters: Sequence[str],
        rows: Sequence[Row],
        known: Mapping[str, Model],
        inputs: Sequence[Input],
        layout: Layout,
    ) -> None:
        self.parameters, self.rows, self.known, self.layout = parameters, rows, known, layout
        self.inputs = {f"#{index}": each for index, each in enumerate(inputs)}
        self.fields = [each for each in layout if isinstance(each, Field)]
        self.is_all_numbers = NUMBERS in [each.kind for each in inputs] and all(
            NUMBER_LIST.fullmatch(text) for cells, answer in rows for text in (*cells, answer)
        )
        self._columns = [(x.kind, x.values) for x in inputs]
        self._columns += [(x.kind, x.values) for x in self.fields]
        self._searches: list[Search] = []

    @classmethod
    def read(
        cls, parameters: Sequence[str], rows: Sequence[Row], known: Mapping[str, Model]
    ) -> Problem | None:
        """None unless the answers are numbers, dates or the questions' own items. It is quick."""
        for kept in _with_and_without_odd_row(rows):
            inputs = read_cells(parameters, [cells for cells, _ in kept])
            if inputs and (layout := read_answers([x for _, x in kept], inputs, bool(known))):
                return cls(parameters, kept, known, inputs, layout)
        return None

    @property
    def share_of_work(self) -> float:
        if self.is_all_numbers:
            return 1
        wanted = [each.kind for each in self.fields]
        if self.known or (wanted == [TEXTS] and len(self.rows) >= ENOUGH_ROWS):
            return SHARE_WITH_EVIDENCE
        columns = sum(each.kind == NUMBER for each in self.inputs.values())
        return SHARE_FOR_COLUMNS if wanted == [NUMBER] and columns > 1 else SHARE_FOR_TEXT

    def solve(self, bound: int, all_rows: int, work: Work) -> None:
        """`all_rows` counts those too that a rule will be checked on."""
        inputs = list(self.inputs.values())
        rows = [x if item_kind(kind) else (x,) for kind, column in self._columns for x in column]
        fractions = NUMBER in [each.kind for each in inputs] or any(
            isinstance(item, Decimal) for row in rows for item in row
        )
        items = {item_kind(kind) or kind for kind, _ in self._columns}
        grammar = grammar_for(items, fractions, self.known, self.fields[0].separator)
        bank = Bank(self._leaves(), grammar, max(SHORTEST_LIST_ALLOWED, *map(len, rows)), work)
        values = {name: each.values for name, each in self.inputs.items()}
        bound -= min(expression_cost(each.expression) for each in inputs) - FORMS[Variable]
        for field in self.fields:
            solver = Solver(bank, values, fractions, field.step)
            goal = Goal(field.kind, tuple(range(len(self.rows))), field.values)
            search = Search(solver, goal, bound, dearest_believable(field, inputs, all_rows))
            self._searches.append(search)
            search.run()
            if search.best.program is None:
                return

    def _leaves(self) -> list[tuple[Kind, Program, Column]]:
        leaves = [
            (each.kind, Program(FORMS[Variable], Variable(name)), each.values)
            for name, each in self.inputs.items()
        ]
        leaves.append((NUMBER, ZERO, (0,) * len(self.rows)))
        for value in (*CONSTANTS, *self._data_constants()):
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
        return [each for each in common if each not in (0, *CONSTANTS)][:MOST_DATA_CONSTANTS]

    def rules(self) -> list[Expression]:
        """The best that is right on all rows, and then any cheaper one that is wrong on one."""
        if len(self._searches) < len(self.fields):
            return []
        *settled, last = self._searches
        earlier = [each.best.program.expression for each in settled if each.best.program]
        found = [[*earlier, x.expression] for x in (last.best.program, last.all_but_one) if x]
        return [
            with_inputs(written(self.layout, parts), self.inputs, self.parameters)
            for parts in found
            if self._is_worth_proposing(parts)
        ]

    def _is_worth_proposing(self, parts: Sequence[Expression]) -> bool:
        """To copy a piece is the job of rules over text, which also keep a leading zero."""
        if not any(isinstance(each, Variable) for part in parts for each in part.walk()):
            return (
                len(self.rows) >= LEAST_ROWS_FOR_CONSTANT and len(set(self.fields[0].values)) == 1
            )
        return self.is_all_numbers or not all(map(_is_copy, parts))


def _is_copy(part: Expression) -> bool:
    if isinstance(part, Call) and part.operator.function in PICKS:
        items, *position = part.arguments
        return isinstance(items, Variable) and all(isinstance(x, Literal) for x in position)
    return isinstance(part, Variable)


def _with_and_without_odd_row(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """One answer with a note or a stray space would keep the others from being read."""
    if rows:
        yield rows
    signs = [frozenset(x for x in answer if not x.isdigit()) for _, answer in rows]
    odd = [
        row
        for row, own in zip(rows, signs, strict=True)
        if row[1] != " ".join(row[1].split()) or sum(own <= other for other in signs) == 1
    ]
    if 0 < len(odd) <= 2 and len(rows) >= LEAST_ROWS_FOR_SLIP:
        yield from ([row for row in rows if row is not each] for each in odd)
