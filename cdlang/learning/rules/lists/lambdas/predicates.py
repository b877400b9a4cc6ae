"""Tests over formulas: comparisons and parity, and the cheapest that parts two sets of points."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cdlang.learning.rules.lists.deduction.rounding import roundest
from cdlang.learning.rules.lists.lambdas.formulas import (
    Array,
    Atom,
    Formulas,
    digests,
    first_of_each,
    pairs_costing,
)
from cdlang.learning.rules.lists.programs import Best, Program, applied, chosen, constant
from cdlang.models.rules import signs
from cdlang.models.rules.declaration import DECLARED, Function
from cdlang.models.rules.operators import logic
from cdlang.support.matrices import product

COMPARISONS: dict[Function, Callable[[Array, Array], Array]] = {
    logic.equal: np.equal,
    logic.unequal: np.not_equal,
    logic.more: np.greater,
    logic.less: np.less,
    logic.at_least: np.greater_equal,
    logic.at_most: np.less_equal,
}
PARITIES: dict[Function, int] = {logic.is_even: 0, logic.is_odd: 1}
TESTS = (*COMPARISONS, *PARITIES)
MOST_JOINED = 150
"""How many tests are tried as a side of `and` or `or`, and how many formulas as a branch."""


class Predicates:
    """In order of cost, one for each row of truths."""

    def __init__(
        self, formulas: Formulas, others: Sequence[Atom], size: int, parity: int = 0
    ) -> None:
        """`parity` is a surcharge on `is_even` and `is_odd`."""
        self.formulas = formulas
        self._others = [program for program, _ in others]
        values, costs = formulas.values, formulas.costs
        left, right = self._operands(size // len(COMPARISONS))
        whole = np.flatnonzero((values[:size] == np.floor(values[:size])).all(axis=1))
        first, second, odd = values[left], values[right], values[whole] * 0.5
        odd = odd != np.floor(odd)
        blocks = [
            *((test(first, second), costs[left] + costs[right]) for test in COMPARISONS.values()),
            *((odd == rest, costs[whole] + parity) for rest in PARITIES.values()),
        ]
        blocks = [(x, cost + DECLARED[f].cost) for f, (x, cost) in zip(TESTS, blocks, strict=True)]
        if others:
            blocks.append(
                (np.array([x for _, x in others]), np.array([x.cost for x in self._others]))
            )
        truths, all_costs = (np.concatenate(each) for each in zip(*blocks, strict=True))
        formulas.work.spend(300 + truths.size // 300 + len(truths) // 6)
        order = np.argsort(all_costs, kind="stable")
        self._numbers = order[first_of_each(digests(truths)[order])]
        self.truths, self.costs = truths[self._numbers], all_costs[self._numbers]
        self._left, self._right, self._whole = left, right, whole

    def _operands(self, count: int) -> tuple[Array, Array]:
        """The cheapest pairs, each in one order only: what varies first, then the cheaper."""
        costs, fixed = self.formulas.costs, self.formulas.fixed
        ceilings = np.arange(2 * costs[0], 2 * costs[-1] + 1)
        sizes = np.searchsorted(costs, ceilings[:, None] - costs[:200], "right").sum(axis=1)
        ceiling = ceilings[min(int(np.searchsorted(sizes, 2 * count)), len(ceilings) - 1)]
        left, right = pairs_costing(costs, 0, ceiling)
        kept = ~fixed[left] & (fixed[right] | (left < right))
        return left[kept], right[kept]

    def program(self, index: int) -> Program:
        return Program(int(self.costs[index]), self._test(index).expression)

    def _test(self, index: int) -> Program:
        formula, number = self.formulas.program, int(self._numbers[index])
        if number < len(COMPARISONS) * len(self._left):
            test, at = divmod(number, len(self._left))
            return applied(TESTS[test], formula(self._left[at]), formula(self._right[at]))
        number -= len(COMPARISONS) * len(self._left)
        if number < len(PARITIES) * len(self._whole):
            test, at = divmod(number, len(self._whole))
            return applied(TESTS[len(COMPARISONS) + test], formula(self._whole[at]))
        return self._others[number - len(PARITIES) * len(self._whole)]

    def parting(self, yes: Array, no: Array, bound: int) -> list[Program]:
        """Some of the cheapest tests that hold at the points `yes` and fail at the points `no`."""
        count = int(np.searchsorted(self.costs, bound))
        self.formulas.work.spend(100 + count // 6)
        on_yes, on_no = self.truths[:count, yes], self.truths[:count, no]
        complete, sound = on_yes.all(axis=1), ~on_no.any(axis=1)
        found = [self.program(index) for index in np.flatnonzero(complete & sound)[:4]]
        if yes.any() and no.any():
            found += self._thresholds(yes, no)
            found += self._joined(signs.both, np.flatnonzero(complete), on_no)
            found += self._joined(signs.at_least_one, np.flatnonzero(sound), ~on_yes)
        return sorted((each for each in found if each.cost < bound), key=lambda each: each.cost)

    def _joined(self, sign: Function, indices: Array, mistakes: Array) -> Iterator[Program]:
        """Two tests that never make the same mistake."""
        indices = indices[:MOST_JOINED]
        left, right = _never_both_wrong(mistakes[indices])
        if len(left):
            at = np.argmin(self.costs[indices[left]] + self.costs[indices[right]])
            yield applied(sign, self.program(indices[left[at]]), self.program(indices[right[at]]))

    def _thresholds(self, yes: Array, no: Array) -> Iterator[Program]:
        """A comparison with the roundest number that lies in the gap between the two sets."""
        some = self.formulas.values[:40]
        for low, high, test in (no, yes, logic.at_least), (yes, no, logic.less):
            below, above = some[:, low].max(axis=1), some[:, high].min(axis=1)
            for index in np.flatnonzero(below < above)[:2]:
                limit = constant(roundest(below[index], above[index]))
                yield applied(test, self.formulas.program(index), limit)
        for index, values in enumerate(some[:3]):
            least, most, others = values[yes].min(), values[yes].max(), values[no]
            under, over = others[others < least], others[others > most]
            if len(under) and len(over) and len(under) + len(over) == len(others):
                formula, gaps = (
                    self.formulas.program(index),
                    [(under.max(), least), (most, over.min())],
                )
                start, end = (constant(roundest(*gap)) for gap in gaps)
                sides = applied(logic.at_least, formula, start), applied(logic.less, formula, end)
                yield applied(signs.both, *sides)

    def choosing(self, wanted: Array, bound: int) -> Program | None:
        """`a if test else b` with these values, for two cheap formulas."""
        formulas, best = self.formulas, Best(bound)
        misses = formulas.values[:MOST_JOINED] != wanted
        left, right = _never_both_wrong(misses)
        formulas.work.spend(200)
        for at in np.argsort(formulas.costs[left] + formulas.costs[right], kind="stable")[:3]:
            for then, otherwise in itertools.permutations((left[at], right[at])):
                branches = formulas.program(then), formulas.program(otherwise)
                room = best.bound - sum(each.cost for each in branches)
                if min(misses[then].sum(), misses[otherwise].sum()) > 1:
                    for test in self.parting(misses[otherwise], misses[then], room)[:1]:
                        best.offer(chosen(test, *branches))
        return best.program


def _never_both_wrong(mistakes: Array) -> tuple[Array, ...]:
    """The pairs of rows that have no mistake in common, as two arrays of indices."""
    wrong = mistakes.astype(np.float32)
    return np.nonzero(np.triu(product(wrong, wrong.T) == 0, 1))
