"""One example's answer as a graph. An edge is a stretch of it, with the terms that spell it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Self

from cdlang.learning.rules.terms import Rows, Step, Term, cheapest, fold, step
from cdlang.models.rules.marks import occurrences
from cdlang.models.rules.operators import text as operators

DROPPED = -1
Offsets = tuple[int, ...]
"""How much of each example's answer is spelled so far, or `DROPPED` for one that is given up."""


class Edge:
    """Most edges are never followed, so their terms are only made on demand."""

    __slots__ = ("_make", "_terms", "end", "floor", "is_long_shot", "start")

    def __init__(self, start: int, end: int, floor: int, make: Callable[[], Iterable[Term]]):
        self.start, self.end, self._make = start, end, make
        self.floor = floor
        """About the least that one of its terms costs."""
        self.is_long_shot = False
        """Whether it most likely has no terms at all, so that estimates should not count on it."""
        self._terms: list[Term] | None = None

    @staticmethod
    def of(start: int, end: int, terms: list[Term]) -> Edge:
        return Edge(start, end, min(term.cost for term in terms), lambda: terms)

    def long_shot(self) -> Self:
        self.is_long_shot = True
        return self

    def terms(self, offsets: Offsets = ()) -> Sequence[Term]:
        """Cheapest first."""
        if self._terms is None:
            self._terms = cheapest(list(self._make()))
        return self._terms

    def followed_by(self, last: Step, start: int, end: int) -> Edge:
        return Edge(
            start, end, self.floor + last.cost, lambda: (x.followed_by(last) for x in self.terms())
        )


@dataclass(frozen=True)
class Seed:
    """The example from which terms are deduced. The other rows only test them."""

    rows: Rows
    row: int

    @cached_property
    def answer(self) -> str:
        return self.rows.answers[self.row]

    @cached_property
    def folded(self) -> str:
        return fold(self.answer)

    @cached_property
    def boundaries(self) -> list[int]:
        """Where the tokens of the answer start, and where the last ends."""
        return [*(start for start, _ in token_spans(self.answer)), len(self.answer)]

    @cached_property
    def is_boundary(self) -> frozenset[int]:
        return frozenset(self.boundaries)

    def boundaries_after(self, offset: int, most: int) -> list[int]:
        first = bisect_right(self.boundaries, offset)
        return self.boundaries[first : first + most]

    def token_around(self, offset: int) -> tuple[int, int]:
        after = bisect_right(self.boundaries, offset)
        return self.boundaries[after - 1], self.boundaries[after]

    def places_of(self, folded: str, most: int = 3) -> Iterator[int]:
        """Where a text stands in the answer, in any letter case."""
        return islice(places_in(self.folded, folded), most)


def places_in(text: str, piece: str) -> Iterator[int]:
    start = -1
    while (start := text.find(piece, start + 1)) >= 0:
        yield start


@lru_cache(maxsize=256)
def token_spans(text: str) -> list[tuple[int, int]]:
    """Runs of letters, runs of digits, and each other character."""
    if text.isascii():
        return [match.span() for match in re.finditer(r"[A-Za-z]+|\d+|.", text, re.DOTALL)]
    ends = dict(occurrences(text, "{letters}") + occurrences(text, "{digits}"))
    spans, start = [], 0
    while start < len(text):
        spans.append((start, start := ends.get(start, start + 1)))
    return spans


def tokens(text: str) -> list[str]:
    return [text[start:end] for start, end in token_spans(text)]


CASES = [
    step(function)
    for function in (
        operators.lower,
        operators.upper,
        operators.title,
        operators.capitalise,
        operators.capitalise_words,
        operators.upper_first,
        operators.lower_first,
    )
]


def recasings(text: str, wanted: str) -> list[tuple[Step, ...]]:
    """The changes of letter case that give what is wanted. First is none, if that will do."""
    changes: list[tuple[Step, ...]] = [()] if text == wanted else []
    return changes + [(case,) for case in CASES if case.function(text) == wanted]
