"""What a search may build, in what order, and at what cost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from cdlang.learning.cds.bank import items as k
from cdlang.learning.cds.bank.cycles import (
    Movement,
    carrying_forms,
    pairing_forms,
    seeking_forms,
    write_cycle,
    write_move,
)
from cdlang.learning.cds.bank.usage import LEVEL, LEVEL_BITS, RANK, usage_of
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.task import Task
from cdlang.learning.costs import Costs
from cdlang.learning.settings import Capacities
from cdlang.models.cd.program import Assign, Compare, Require, Statement, Step, Variable
from cdlang.models.words import Kind

INNER_DELAY = 4
"""Cycles with an inner cycle or a fence are many and seldom wanted, so they come a little later."""
_A, _B = Variable("a"), Variable("b")


@dataclass(frozen=True, slots=True)
class Grammar:
    costs: Costs
    """These choose between programs."""
    levels: Costs
    """These order the enumeration. They are in bits, whatever the criterion."""
    capacities: Capacities
    support: int
    """The fewest examples on which anything worth keeping is defined."""
    kinds: Sequence[Kind]
    counts_nodes: bool
    thrifty: bool
    """Whether to skip cycles that the examples give no reason for."""
    slack: int = 0
    """How much dearer than the best a derivation may be, if probes tell the two apart."""
    focus: int = -1
    """The rows that count toward support."""

    @classmethod
    def of(cls, task: Task, slack: int = 0) -> Grammar:
        support, nodes = task.support, task.counts_nodes
        thrifty = support > 1 and not slack
        return cls(
            task.costs, task.bits, task.capacities, support, task.kinds, nodes, thrifty, slack
        )

    def productions(self, inner: Sequence[int], usages: Sequence[int]) -> tuple[Array, Array]:
        """The productions and their forms.

        An inner cycle or a fence may name the words `inner`, which have those `usages`.
        """
        weights = (_statement_weights(each) for each in (self.levels, self.costs))
        productions, template = _productions(
            *weights, self.capacities.steps, self.counts_nodes, len(inner)
        )
        forms = template.copy()
        for place in (forms["how"]["scan"], forms["how"]["fence"]):
            forms["usage"] += np.array([0, *usages])[place]
            place[:] = np.array([0, *inner])[place]
        return productions.copy(), forms

    @property
    def second_variable(self) -> int:
        return usage_of([Assign(_A, _B, 1)], self.levels, self.costs)


Weights = tuple[tuple[str, Any], ...]


def _statement_weights(costs: Costs) -> Weights:
    """Those that are the same for all datasets, so that their productions are worked out once."""
    names = "assign", "move", "test", "backward", "skipping", "nested"
    return tuple((name, getattr(costs, name)) for name in names)


@lru_cache(64)
def _productions(
    level_weights: Weights, cost_weights: Weights, steps: tuple[Step, ...], nodes: bool, words: int
) -> tuple[Array, Array]:
    """With the words of inner cycles and fences numbered from 1, and free."""
    levels, costs = Costs(**dict(level_weights)), Costs(**dict(cost_weights))
    spelling, inner = [""] * (words + 1), range(1, words + 1)
    forms: list[tuple[Movement, int, int]] = []

    def add(written: Iterable[tuple[Movement, Sequence[Statement]]], drives: bool = False) -> range:
        first = len(forms)
        for form, statements in written:
            # Moving before the test saves a node, and reaches nothing that a step would not.
            folded = (form.early and not (form.scan and drives)) + form.partner_early
            if nodes or not folded:
                delay = folded * levels.assign + INNER_DELAY * bool(form.scan or form.fence)
                forms.append((form, usage_of(statements, levels, costs) + delay, len(forms)))
        return range(first, len(forms))

    def assignments(*steps: Step) -> range:
        return add((Movement(step), [Assign(_A, _B, step)]) for step in steps)

    def cycles(shapes: Iterable[Movement]) -> range:
        return add(((form, [write_cycle(spelling, form, _A, _B)]) for form in shapes), True)

    seeking, pairing = cycles(seeking_forms(steps, inner)), cycles(pairing_forms(steps))
    carrying = add((form, write_move(spelling, form, _A)) for form in carrying_forms(steps, inner))
    requiring, free = add([(Movement(), [Require(Compare(_A, _B))])]), add([(Movement(), [])])
    none, any_level = k.RETIRED, LEVEL
    # A production leads where it is quick to try, and lags where it gives many items.
    table = [
        (k.START, k.POINTER, k.TAPE_START, none, assignments(1), 0),
        (k.START, k.POINTER, k.TAPE_END, none, assignments(*steps[1:]), 0),
        (k.CYCLE, k.POINTER, k.POINTER, k.CONSTANT, seeking, 0),
        (k.CYCLE, k.POINTER, k.POINTER, k.WORD, seeking, 0),
        (k.CYCLE, k.POINTER, k.POINTER, k.POINTER, pairing, 0),
        (k.CYCLE, k.LAPS, k.POINTER, k.CONSTANT, seeking, -10),
        (k.CYCLE, k.LAPS, k.POINTER, k.WORD, seeking, -10),
        (k.CYCLE, k.LAPS, k.POINTER, k.POINTER, pairing, -10),
        (k.CARRY, k.POINTER, k.POINTER, k.LAPS, carrying, 5),
        (k.STEP, k.POINTER, k.POINTER, none, assignments(*steps), 5),
        (k.READ, k.WORD, k.POINTER, none, free, 0),
        (k.DEFINED, k.FILTER, k.POINTER, none, free, any_level),
        (k.GIVE, k.ANSWER, k.POINTER, none, free, any_level),
        (k.REQUIRE, k.FILTER, k.WORD, k.CONSTANT, requiring, 5),
        (k.REQUIRE, k.FILTER, k.WORD, k.WORD, requiring, 5),
        (k.RESTRICT, k.FILTER, k.FILTER, k.FILTER, free, 0),
        (k.RESTRICT, k.ANSWER, k.ANSWER, k.FILTER, free, 0),
    ]
    rows = []
    for *sorts, own, lead in table:
        usages = [forms[number][1] for number in own] or [0]
        least = min(x & LEVEL for x in usages), min(x & RANK for x in usages) >> LEVEL_BITS
        rows.append((*sorts, own.start, own.stop, lead, *least, -1, 0))
    return np.array(rows, k.PRODUCTION), np.array(forms, k.STATEMENT)
