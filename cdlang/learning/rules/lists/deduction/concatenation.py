"""Deduces a list as several pieces in a row, by best-first search from both of its ends."""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from cdlang.learning.rules.costs import FORMS
from cdlang.learning.rules.lists.bank import Term
from cdlang.learning.rules.lists.programs import Best, Goal, Program, applied, constant, listed
from cdlang.models.rules.declaration import DECLARED
from cdlang.models.rules.expressions import ListOf
from cdlang.models.rules.operators.lists import chain_lists
lazy from cdlang.learning.rules.lists.deduction.solver import Solver

JOINT = DECLARED[chain_lists].cost
ITEM_LEFT = 14
"""A guess at what each item that is still unexplained will cost."""


class Piece(NamedTuple):
    parts: tuple[Program | Term, ...]
    are_items: bool
    """Single items, which merge with their neighbours into `[a, b, c]`; else one list."""


class Partial(NamedTuple):
    cost: int
    """Of the pieces, with a `+` for each."""
    front: tuple[Piece, ...]
    back: tuple[Piece, ...]
    """From the end inward."""
    rest: Goal


def deduce_concatenation(solver: Solver, goal: Goal, breadth: int, best: Best) -> None:
    order = itertools.count()
    queue = [(0.0, next(order), Partial(0, (), (), goal))]
    cheapest = {goal.values: 0}
    for turn in range(8 + breadth // 40):
        if not queue:
            return
        partial = heapq.heappop(queue)[2]
        if partial.cost >= best.bound or partial.cost > cheapest[partial.rest.values]:
            continue
        share = breadth // (2 + 2 * turn)
        if turn:
            _finish(
                partial, solver.solve_whole(partial.rest, best.bound - partial.cost, share), best
            )
        for longer in _extensions(solver, partial, best.bound, share):
            values = longer.rest.values
            if not any(values):
                _finish(longer, None, best, complete=True)
            elif longer.cost < min(best.bound, cheapest.get(values, best.bound)):
                cheapest[values] = longer.cost
                if term := solver.bank.find(longer.rest):
                    _finish(longer, term.program, best)
                left = sum(map(len, values)) / len(values)
                heapq.heappush(queue, (longer.cost + ITEM_LEFT * left, next(order), longer))


def _extensions(solver: Solver, partial: Partial, bound: int, breadth: int) -> Iterator[Partial]:
    rest = partial.rest
    for at_end in False, True:
        done = partial.back if at_end else partial.front
        for piece, sizes in _pieces(solver, rest, at_end, bound - partial.cost, breadth):
            cost = partial.cost + sum(part.cost for part in piece.parts)
            if not (piece.are_items and done and done[-1].are_items):
                cost += JOINT + FORMS[ListOf] * piece.are_items
            values = tuple(
                [
                    value[: len(value) - size] if at_end else value[size:]
                    for value, size in zip(rest.values, sizes, strict=True)
                ]
            )
            ends = (partial.front, (*done, piece)) if at_end else ((*done, piece), partial.back)
            solver.bank.work.spend(8 * solver.bank.weight)
            yield Partial(cost, *ends, Goal(rest.kind, rest.rows, values))


def _pieces(
    solver: Solver, goal: Goal, at_end: bool, bound: int, breadth: int
) -> Iterator[tuple[Piece, tuple[int, ...]]]:
    """What the goal can start or end with, and how many items that is on each row."""
    step = -1 if at_end else 1
    columns = zip(*[value[::step] for value in goal.values], strict=False)
    same = [each[0] for each in itertools.takewhile(lambda x: len(set(x)) == 1, columns)]
    if same and len(goal.rows) > 1:
        yield Piece(tuple(map(constant, same[::step])), True), (len(same),) * len(goal.rows)
    if all(goal.values):
        edge = goal.changed(lambda value: value[-at_end], goal.kind[1:-1])
        if item := solver.solve(edge, bound, breadth // 2):
            yield Piece((item,), True), (1,) * len(goal.rows)
    for sizes, term in _edge_terms(solver, goal, at_end, bound, breadth).items():
        yield Piece((term,), False), sizes


def _edge_terms(
    solver: Solver, goal: Goal, at_end: bool, bound: int, breadth: int
) -> dict[tuple[int, ...], Term]:
    pairs = list(goal.pairs)
    key_row, longest = max(pairs, key=lambda pair: len(set(pair[1])))
    index = solver.bank.shelves[goal.kind].by_value_on(key_row)
    found: dict[tuple[int, ...], Term] = {}
    for size in range(len(longest) + 1):
        edge = longest[len(longest) - size :] if at_end else longest[:size]
        terms = index.get(edge, [])[: 10 + breadth // 4]
        solver.bank.work.spend(solver.bank.weight * (1 + len(terms)))
        for term in terms:
            if term.cost + JOINT >= bound:
                continue
            sizes = []
            for row, wanted in pairs:
                if (value := term.values[row]) is None:
                    break
                if value != (
                    wanted[len(wanted) - len(value) :] if at_end else wanted[: len(value)]
                ):
                    break
                sizes.append(len(value))
            else:
                if any(sizes) and found.setdefault(tuple(sizes), term).cost > term.cost:
                    found[tuple(sizes)] = term
    return found


def _finish(partial: Partial, middle: Program | None, best: Best, complete: bool = False) -> None:
    if not complete and (middle is None or partial.cost + middle.cost >= best.bound):
        return
    if partial.cost - 2 * JOINT - FORMS[ListOf] >= best.bound:
        return
    pieces = [*partial.front, *([Piece((middle,), False)] if middle else []), *partial.back[::-1]]
    if len(pieces) == 1:
        return  # no concatenation, and the solver has priced it already
    programs: list[Program] = []
    for are_items, run in itertools.groupby(pieces, key=lambda piece: piece.are_items):
        parts = [x.program if isinstance(x, Term) else x for piece in run for x in piece.parts]
        programs += [listed(*parts)] if are_items else parts
    whole = programs[0]
    for program in programs[1:]:
        whole = applied(chain_lists, whole, program)
    best.offer(whole)
