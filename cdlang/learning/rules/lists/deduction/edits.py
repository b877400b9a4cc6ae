"""Deduces the last operator of a program, and its arguments, from a list in the bank.

A witness says which values an argument may have on each row. The bank is then asked for terms
with those values, so positions and items can be computed at no extra effort.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from cdlang.learning.rules.lists.bank import Bank, Term
from cdlang.learning.rules.lists.deduction.witnesses import (
    ITEM,
    LIST_EDITS,
    MEASURES,
    PICKS,
    TOTALS,
    Edit,
    Items,
)
from cdlang.learning.rules.lists.programs import (
    NUMBER,
    NUMBERS,
    TEXTS,
    Best,
    Goal,
    Kind,
    applied,
    constant,
    item_kind,
    list_kind,
)
from cdlang.learning.rules.lists.running import on_each
from cdlang.models.rules.declaration import DECLARED
from cdlang.models.rules.operators import lists
lazy from cdlang.learning.rules.lists.deduction.solver import Solver

Choices = list[tuple[int, Sequence[tuple[Any, ...]]]]
CHEAPEST_ARGUMENT = 5
LEAST_FOR_COMPUTED_ARGUMENTS = 300
TERMS_TRIED = 4
"""For one argument. The cheapest can still fail, on a row that put no limit on it."""


def deduce_edit(solver: Solver, goal: Goal, breadth: int, best: Best) -> None:
    bank, item = solver.bank, item_kind(goal.kind)
    if breadth >= LEAST_FOR_COMPUTED_ARGUMENTS:
        for source in bank.shelves[list_kind(item or goal.kind)].terms[:1]:
            for edit in LIST_EDITS if item else PICKS:
                if edit.kinds == (NUMBER,) and not source.gaps:
                    _compute_argument(solver, goal, edit, source, breadth // 3, best)
    if item:
        _try_sources(bank, goal, item, LIST_EDITS, breadth, best)
        return
    _try_sources(bank, goal, goal.kind, PICKS, breadth, best)
    if goal.kind == NUMBER:
        _try_sources(bank, goal, NUMBER, TOTALS, breadth, best)
        for kind in NUMBERS, TEXTS:
            _try_sources(bank, goal, kind[1:-1], MEASURES, breadth // 2, best)


def _compute_argument(
    solver: Solver, goal: Goal, edit: Edit, source: Term, breadth: int, best: Best
) -> None:
    """Where most rows leave no doubt about the argument, it is a goal in its own right."""
    certain = {}
    for row, wanted in goal.pairs:
        if (found := edit.witness(source.values[row], wanted)) == []:
            return
        length = len(source.values[row])
        if len(counts := [count for (count,) in found or () if 0 <= count <= length]) == 1:
            certain[row] = counts[0]
    if 2 * len(certain) > len(goal.rows):
        room = best.bound - source.cost - DECLARED[edit.function].cost
        subgoal = Goal(NUMBER, tuple(certain), tuple(certain.values()))
        if argument := solver.solve_number(subgoal, room, breadth):
            program = applied(edit.function, source.program, argument)
            best.offer(program if solver.meets(program, goal) else None)


def _try_sources(
    bank: Bank, goal: Goal, item: Kind, edits: Sequence[Edit], breadth: int, best: Best
) -> None:
    is_list = edits is LIST_EDITS
    pairs = sorted(goal.pairs, key=lambda pair: -len(set(pair[1])) if is_list else 0)
    (key_row, key_value), steps = pairs[0], 0
    needed = set(key_value) if is_list else set()
    fitting: dict[Items | None, list[Edit]] = {None: []}
    for source in bank.shelves[list_kind(item)].terms[:breadth]:
        steps += 1
        if source.cost + DECLARED[lists.item].cost >= best.bound:
            continue
        if (items := source.values[key_row]) not in fitting:
            fitting[items] = []
            if len(needed.difference(items)) <= 1:
                steps += len(edits)
                fitting[items] = [x for x in edits if x.witness(items, key_value) != []]
        for edit in fitting[items]:
            steps += _try_edit(bank, pairs, item, edit, source, best)
        if steps * bank.weight > 1000:
            bank.work.spend(steps * bank.weight)
            steps = 0
    bank.work.spend(steps * bank.weight + 10)


def _try_edit(
    bank: Bank, pairs: list[tuple[int, Any]], item: Kind, edit: Edit, source: Term, best: Best
) -> int:
    """Returns the steps of work that it took."""
    spent = source.cost + DECLARED[edit.function].cost
    if spent + CHEAPEST_ARGUMENT * len(edit.kinds) >= best.bound:
        return 0
    choices: Choices = []
    for row, wanted in reversed(pairs):
        found = [] if source.values[row] is None else edit.witness(source.values[row], wanted)
        if found:
            choices.append((row, found))
        elif found is not None:
            return 2 + 2 * len(choices)
    kinds = [item if kind == ITEM else kind for kind in edit.kinds]
    for arguments in _arguments(bank, kinds, choices, best.bound - spent) if choices else ():
        columns = [[each.values[row] for row, _ in pairs] for each in (source, *arguments)]
        if on_each(edit.function, *columns) == tuple([wanted for _, wanted in pairs]):
            best.offer(applied(edit.function, *[each.program for each in (source, *arguments)]))
    return 6 * len(pairs)


def _arguments(
    bank: Bank, kinds: Sequence[Kind], choices: Choices, bound: int
) -> Iterator[tuple[Term, ...]]:
    if not kinds:
        yield ()
        return
    allowed = [(row, {choice[0] for choice in found}) for row, found in choices]
    terms = list(itertools.islice(bank.shelves[kinds[0]].within(allowed), TERMS_TRIED))
    for value in sorted(set.intersection(*[values for _, values in allowed]))[-2:]:
        program = constant(value)
        terms.append(Term(program.cost, (value,) * bank.row_count, program, ()))
    for term in terms:
        if term.cost < bound:
            left: Choices = [
                (row, [choice[1:] for choice in found if choice[0] == term.values[row]])
                for row, found in choices
            ]
            for rest in _arguments(bank, kinds[1:], left, bound - term.cost):
                yield (term, *rest)
