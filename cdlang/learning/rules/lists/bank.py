"""Bottom-up enumeration: small programs, cheapest first, one for each behaviour on the rows."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from cdlang.learning.rules.lists.grammar import Production
from cdlang.learning.rules.lists.programs import (
    COUNT,
    NUMBER,
    Goal,
    Kind,
    Program,
    Work,
    item_kind,
)
from cdlang.learning.rules.lists.running import Column, on_each
from cdlang.models.rules.expressions import Literal
from cdlang.models.rules.values import Undefined

PARTIAL_DELAY = 8
"""A term that is undefined on some row is seldom needed, so it is built on later."""
MOST_INDEXED_ITEMS = 8192
"""Beyond this, sets of terms as the bits of an integer stop being quick."""
BATCH = 255
LARGEST_NUMBER = 10**15


class Term:
    """A program in the bank. Its expression is built only if it comes to be used."""

    __slots__ = ("arguments", "cost", "gaps", "is_constant", "origin", "rank", "values")

    def __init__(
        self, cost: int, values: Column, origin: Production | Program, arguments: Sequence[Term]
    ) -> None:
        self.cost = cost
        self.rank = cost
        """Its place in the order of enumeration: its cost, and any delay."""
        self.values = values
        self.origin = origin
        self.arguments = arguments
        self.gaps = values.count(None)
        self.is_constant = not arguments and isinstance(self.program.expression, Literal)

    @property
    def program(self) -> Program:
        if isinstance(self.origin, Program):
            return self.origin
        parts = [each.program.expression for each in self.arguments]
        return Program(self.cost, self.origin.build(*parts))

    def meets(self, goal: Goal) -> bool:
        values = self.values
        return all(values[row] == wanted for row, wanted in goal.pairs)


class Shelf:
    """The terms of one kind, by rank, with indexes that are filled when they are asked."""

    def __init__(self) -> None:
        self.terms: list[Term] = []
        self.by_values: dict[Column, Term] = {}
        self._lists: dict[int, tuple[int, dict[Any, list[Term]]]] = {}
        self._bits: dict[int, tuple[int, dict[Any, int]]] = {}

    def by_value_on(self, row: int) -> dict[Any, list[Term]]:
        done, index = self._lists.get(row) or (0, defaultdict(list))
        for term in self.terms[done:]:
            index[term.values[row]].append(term)
        self._lists[row] = len(self.terms), index
        return index

    def within(self, allowed: Sequence[tuple[int, Collection[Any]]]) -> Iterator[Term]:
        """The terms that have one of the allowed values on each of some rows."""
        left = -1
        for row, values in allowed:
            index, here = self._bits_on(row), 0
            for value in values:
                here |= index.get(value, 0)
            if not (left := left & here):
                return
        while left > 0:
            yield self.terms[(left & -left).bit_length() - 1]
            left &= left - 1

    def _bits_on(self, row: int) -> dict[Any, int]:
        done, index = self._bits.get(row) or (0, {})
        if done < (end := min(len(self.terms), MOST_INDEXED_ITEMS)):
            for at in range(done, end):
                value = self.terms[at].values[row]
                index[value] = index.get(value, 0) | 1 << at
            self._bits[row] = end, index
        return index


class Bank:
    def __init__(
        self,
        leaves: Sequence[tuple[Kind, Program, Column]],
        grammar: Sequence[Production],
        longest: int,
        work: Work,
    ) -> None:
        self.grammar = grammar
        self.longest = longest
        """The length of the longest list of the examples."""
        self.work = work
        self.weight = 1 + longest // 16
        """How many times the usual work it takes to look through such lists."""
        self.row_count = len(leaves[0][2])
        self.shelves: dict[Kind, Shelf] = defaultdict(Shelf)
        self.rank = 0
        """All terms of a lower rank have been built."""
        self.tried = 0
        self.empty_rows = {
            row for _, _, values in leaves for row, value in enumerate(values) if value == ()
        }
        self._ranked: dict[Kind, dict[int, list[Term]]] = defaultdict(dict)
        self._waiting: dict[int, list[tuple[Kind, Term]]] = defaultdict(list)
        for kind, program, values in leaves:
            self._waiting[program.cost].append((kind, Term(program.cost, values, program, ())))
        self._growth = self._enumerate()

    def grow(self, tried: int, rank: int) -> None:
        """Until so many programs have been tried, or all below this rank."""
        while self.tried < tried and self.rank < rank:
            next(self._growth)

    def find(self, goal: Goal) -> Term | None:
        shelf = self.shelves[goal.kind]
        if len(goal.rows) == self.row_count:
            return shelf.by_values.get(goal.values)
        if item_kind(goal.kind) is None:
            return next(shelf.within([(row, (value,)) for row, value in goal.pairs]), None)
        row, value = max(goal.pairs, key=lambda pair: len(pair[1]))
        alike = shelf.by_value_on(row).get(value, [])[:200]
        self.work.spend(5 + len(alike))
        return next((term for term in alike if term.meets(goal)), None)

    def _enumerate(self) -> Iterator[None]:
        for self.rank in itertools.count(1):
            for kind, term in self._waiting.pop(self.rank, ()):
                # A constant hides nothing: `xs.sum()` is wanted even where it is 6 on every row.
                seen = {} if term.is_constant else self.shelves[kind].by_values
                if seen.setdefault(term.values, term) is term:
                    self._shelve(kind, term)
            for production in self.grammar:
                if self.rank > production.rank:
                    for ranked in self._arguments(production.kinds, self.rank - production.rank):
                        choices = itertools.product(*ranked)
                        while batch := list(itertools.islice(choices, 1 + BATCH // self.weight)):
                            self._try(production, batch)
                            yield
            self.work.spend(len(self.grammar))
            yield

    def _arguments(self, kinds: Sequence[Kind], total: int) -> list[tuple[list[Term], ...]]:
        """For each way to share out the rank, the terms that can fill each place."""
        ranked = self._ranked[kinds[0]]
        if len(kinds) == 1:
            return [(ranked[total],)] if total in ranked else []
        return [
            (terms, *rest)
            for rank, terms in ranked.items()
            if rank < total
            for rest in self._arguments(kinds[1:], total - rank)
        ]

    def _try(self, production: Production, batch: list[tuple[Term, ...]]) -> None:
        self.tried += len(batch)
        self.work.spend(len(batch) * production.steps * self.row_count * (8 + self.longest) // 16)
        function, kind = production.function, production.result
        seen, fits = self.shelves[kind].by_values, self._fitting(kind)
        for arguments in batch:
            if arguments[0].is_constant and arguments[-1].is_constant:
                continue
            columns = [each.values for each in arguments]
            gaps = max([each.gaps for each in arguments])
            try:
                values = on_each(function, *columns) if gaps else tuple(map(function, *columns))
            except Undefined:
                values = on_each(function, *columns)
            if values in seen or not fits(values):
                continue
            cost = production.cost + sum([each.cost for each in arguments])
            term = Term(cost, values, production, arguments)
            term.rank = self.rank
            if term.gaps <= max(gaps, len(self.empty_rows)):
                seen[values] = term
                self._shelve(kind, term)
            elif term.gaps * 3 <= self.row_count * 2:
                self._waiting[self.rank + PARTIAL_DELAY].append((kind, term))

    def _fitting(self, kind: Kind) -> Any:
        """A test of whether values are small enough to lead anywhere."""
        if item_kind(kind):
            most = 2 * self.longest + 8
            return lambda values: max(map(len, filter(None, values)), default=0) <= most
        if kind == NUMBER:
            return lambda values: max(map(abs, filter(None, values)), default=0) < LARGEST_NUMBER
        return any

    def _shelve(self, kind: Kind, term: Term) -> None:
        term.rank = self.rank
        self.shelves[kind].terms.append(term)
        self._ranked[kind].setdefault(self.rank, []).append(term)
        if kind == NUMBER and self._is_count(term.values):
            self._ranked[COUNT].setdefault(self.rank, []).append(term)

    def _is_count(self, values: Column) -> bool:
        small = sum(type(x) is int and abs(x) <= self.longest for x in values)
        return 3 * small >= 2 * (len(values) - values.count(None))
