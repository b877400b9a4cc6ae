"""Arithmetic over given atoms, enumerated bottom-up with numpy, and matched to wanted numbers.

A formula has a value at each of some points: the items of a list on all rows, or the rows
themselves. The arrays hold floats, so what is found here is checked by the real operators later.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cdlang.learning.rules.lists.deduction.rounding import PLACES, exact
from cdlang.learning.rules.lists.programs import Best, Program, Work, applied, constant
from cdlang.models.rules.declaration import DECLARED, Function
from cdlang.models.rules.expressions import Literal
from cdlang.models.rules.operators import arithmetic
from cdlang.models.rules.values import Number

Array = NDArray[Any]
Atom = tuple[Program, Sequence[Any]]

KERNELS: dict[Function, Callable[[Array, Array], Array]] = {
    arithmetic.add: np.add,
    arithmetic.subtract: np.subtract,
    arithmetic.multiply: np.multiply,
    arithmetic.floor_divide: lambda a, b: np.floor(a / b),
    arithmetic.remainder: lambda a, b: a - b * np.floor(a / b),
    arithmetic.lesser: np.minimum,
    arithmetic.greater: np.maximum,
    arithmetic.divide: np.divide,
}
"""Each operator on whole arrays. Where the operator is undefined, the result is not finite."""
SIGNS = tuple(KERNELS)
SIGN_COSTS = np.array([DECLARED[sign].cost for sign in SIGNS])
BAND = int(SIGN_COSTS.min())
"""Operands are paired in bands of cost this wide, so that each band needs only earlier ones."""
LARGEST = 1e12
FACTORS = (2, 10)
"""Tried in `a * factor + b`, at the price of one pass each."""
PLAINNESS = 5
"""Off the cost of a straight line, so that `x * 2 - 10` is preferred to `x + (x - 10)`."""
MOST_ADDED = 3
"""How many formulas are tried beside a line, as in `hours * 60 + minutes`."""
MOST_SCALED = 400
"""How many formulas are tried as a factor, or with a slope and an offset."""


def digests(values: Array) -> Array:
    """A hash of each row. It is linear: that of a sum is the sum of the hashes."""
    whole = np.packbits(values, -1) if values.dtype == bool else np.rint(values * 10**PLACES)
    weights = np.cumprod(np.full(whole.shape[-1], 0x5851F42D4C957F2D, np.int64))
    found: Array = whole.astype(np.int64) @ weights
    return found


def first_of_each(keys: Array) -> Array:
    return np.sort(np.unique(keys, return_index=True)[1])


def pairs_costing(costs: Array, above: int, up_to: int) -> tuple[Array, Array]:
    """The pairs of indices into rising costs whose sum lies in a range."""
    starts = np.searchsorted(costs, above - costs, "right")
    counts = np.searchsorted(costs, up_to - costs, "right") - starts
    left = np.repeat(np.arange(len(costs)), counts)
    return left, np.arange(len(left)) + np.repeat(starts - np.cumsum(counts) + counts, counts)


class Formulas:
    """In order of cost, one for each row of values."""

    def __init__(self, atoms: Sequence[Atom], size: int, fractions: bool, work: Work) -> None:
        self.work = work
        self.atoms = [program for program, _ in atoms]
        self.values = np.array([values for _, values in atoms], float)
        self.costs = np.array([program.cost for program in self.atoms])
        self.fixed = np.array([isinstance(each.expression, Literal) for each in self.atoms])
        self._origins = np.full((len(atoms), 3), -1)
        """The sign and the operands of each formula that was ever kept, by its number."""
        self._numbers = np.arange(len(atoms))
        self.keys = np.zeros(0, np.int64)
        with np.errstate(all="ignore"):
            self._keep_distinct()
            self._grow(size // len(SIGNS), len(SIGNS) - (not fractions))
        self._by_key = np.argsort(self.keys)
        self._sorted_keys = self.keys[self._by_key]

    def program(self, index: int) -> Program:
        return self._program(self._numbers[index])

    def _program(self, number: int) -> Program:
        sign, left, right = self._origins[number]
        if sign < 0:
            return self.atoms[number]
        return applied(SIGNS[sign], self._program(left), self._program(right))

    def _grow(self, pairs_left: int, signs: int) -> None:
        for above in range(BAND // 3 - BAND, 6 * BAND, BAND):
            left, right = pairs_costing(self.costs, above, above + BAND)
            costs = self.costs[left] + self.costs[right]
            useful = np.flatnonzero(~(self.fixed[left] & self.fixed[right]))
            useful = useful[np.argsort(costs[useful], kind="stable")[:pairs_left]]
            if len(useful):
                self._combine(left[useful], right[useful], costs[useful], signs)
            if (pairs_left := pairs_left - len(useful)) <= 0:
                return

    def _combine(self, left: Array, right: Array, costs: Array, signs: int) -> None:
        first, second, count = self.values[left], self.values[right], signs * len(left)
        self.work.spend(200 + count * (20 + first.shape[1]) // 50)
        made = [KERNELS[sign](first, second) for sign in SIGNS[:signs]]
        operands = [np.tile(self._numbers[each], signs) for each in (left, right)]
        origins = np.stack([np.repeat(np.arange(signs), len(left)), *operands], axis=1)
        self.values = np.concatenate([self.values, *made])
        self.costs = np.concatenate([self.costs, (SIGN_COSTS[:signs, None] + costs).ravel()])
        self.fixed = np.concatenate([self.fixed, np.zeros(count, bool)])
        self._numbers = np.concatenate([self._numbers, len(self._origins) + np.arange(count)])
        self._origins = np.concatenate([self._origins, origins])
        self._keep_distinct()

    def _keep_distinct(self) -> None:
        keys = digests(self.values)
        order = np.argsort(self.costs, kind="stable")
        order = order[(np.abs(self.values) < LARGEST).all(axis=1)[order]]
        kept = order[first_of_each(keys[order])]
        self.values, self.costs, self.keys = self.values[kept], self.costs[kept], keys[kept]
        self.fixed, self._numbers = self.fixed[kept], self._numbers[kept]

    def solve(self, values: Array | Sequence[Number], bound: int) -> Program | None:
        """The cheapest formula with these values: one of these, or two of them combined."""
        best, wanted = Best(bound), np.array(values, float)
        if not (np.abs(wanted) < LARGEST).all():
            return None
        self.work.spend(400 + len(self.keys) // 2)
        key, some = digests(wanted), self.values[:MOST_SCALED]
        for index in np.flatnonzero(self.keys == key).tolist():
            best.offer(self.program(index))
        with np.errstate(all="ignore"):
            best.offer(self._completed(arithmetic.add, key - self.keys))
            best.offer(self._completed(arithmetic.subtract, self.keys - key))
            for factor in FACTORS:
                best.offer(self._completed(arithmetic.add, key - factor * self.keys, factor))
            best.offer(self._distance(wanted))
            factors = wanted / some
            factors[(some == 0).any(axis=1)] = np.pi  # like no formula
            best.offer(self._completed(arithmetic.multiply, digests(factors)))
            for line in self._lines(wanted, MOST_SCALED):
                best.offer(line._replace(cost=line.cost - PLAINNESS))
            for index in np.flatnonzero(~self.fixed[:40])[:MOST_ADDED].tolist():
                for line in self._lines(wanted - self.values[index], 40):
                    best.offer(applied(arithmetic.add, line, self.program(index)))
        return best.program

    def _completed(self, sign: Function, missing: Array, factor: int = 1) -> Program | None:
        """The cheapest `a * factor sign b`, given for each `a` the hash that `b` would need."""
        places = np.searchsorted(self._sorted_keys, missing).clip(max=len(self.keys) - 1)
        left = np.flatnonzero(self._sorted_keys[places] == missing)
        if not len(left):
            return None
        right = self._by_key[places[left]]
        # Of `a + b` and `b + a`, the one with any constant last reads better.
        at = np.argmin(2 * (self.costs[left] + self.costs[right]) + self.fixed[left])
        first = self.program(left[at])
        if factor != 1:
            first = applied(arithmetic.multiply, first, constant(factor))
        return applied(sign, first, self.program(right[at]))

    def _distance(self, wanted: Array) -> Program | None:
        found = np.flatnonzero(np.abs(self.values[:, 0]) == wanted[0])
        found = found[(np.abs(self.values[found]) == wanted).all(axis=1)]
        return applied(arithmetic.absolute, self.program(found[0])) if len(found) else None

    def _lines(self, wanted: Array, count: int) -> Iterator[Program]:
        """`formula * slope + offset`, with the two constants read off the values."""
        some, low, high = self.values[:count], np.argmin(wanted), np.argmax(wanted)
        slopes = ((wanted[high] - wanted[low]) / (some[:, high] - some[:, low])).round(PLACES)
        offsets = wanted[low] - slopes * some[:, low]
        errors = np.abs(some * slopes[:, None] + offsets[:, None] - wanted).max(axis=1)
        for index in np.flatnonzero((errors < 1e-7) & (slopes != 0))[:3]:
            line, slope, offset = self.program(index), exact(slopes[index]), exact(offsets[index])
            if slope not in (1, -1) or (slope < 0 and offset <= 0):
                factor = -slope if offset > 0 > slope else slope
                line = applied(arithmetic.multiply, line, constant(factor))
            if offset > 0 > slope:
                yield applied(arithmetic.subtract, constant(offset), line)
            elif offset:
                sign = arithmetic.add if offset > 0 else arithmetic.subtract
                yield applied(sign, line, constant(max(offset, -offset)))
            elif slope != 1:
                yield line
