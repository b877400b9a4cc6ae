"""Edges that copy a piece of the question, perhaps edited, padded or in another letter case."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from cdlang.learning.rules.terms import Step, Term, fold, step
from cdlang.learning.rules.text.edges import CASES, Edge, Seed, places_in, recasings
from cdlang.learning.rules.text.pieces import Landmarks, Span, chain_cost
from cdlang.models.rules.operators import pieces
from cdlang.models.rules.operators import text as operators

FLOORS = {1: 9, 2: 19, 3: 34}
"""About the least that so many cuts cost."""
RAGGED = 9
"""More for a piece that starts, or ends, inside a token: only a position finds it."""
PLACES = 4
"""How many places of the question are tried, where a piece stands in several."""
PLACES_COMPARED = 50
PADDING = re.compile(r"([0 *_.#-])\1*")
TIDYING = (*CASES[:3], step(pieces.trim), step(operators.squeeze))
"""What may change nothing on the seed, and yet be needed on another row."""


class Source:
    """A text to copy from: a cell, or an edited cell."""

    def __init__(self, seed: Seed, terms: list[Term], edited: bool = False) -> None:
        """All the terms have the same value on the seed."""
        self.seed, self.terms, self.edited = seed, terms, edited
        self.text: str = terms[0].values[seed.row]
        self.folded = fold(self.text)
        self.cost = min(term.cost for term in terms)

    @cached_property
    def landmarks(self) -> Landmarks:
        return Landmarks(self.text, self.seed.rows)

    def pieces(self, piece: Span, cuts: int, most: int | None = None) -> list[Term]:
        if not cuts:
            return self.terms
        chains = self.landmarks.chains(piece, cuts)[:most]
        return [term.followed_by(*chain) for term in self.terms for chain in chains]

    def likeliest(self, piece: Span) -> list[Term]:
        """A few ways to a piece, for an operator that reads it as a number or a date."""
        if piece == (0, len(self.text)):
            return self.terms
        return self.pieces(piece, 1, 8) + self.pieces(piece, 2, 10)

    def edges(self, start: int) -> Iterator[Edge]:
        for end in self._ends(start):
            wanted = self.seed.answer[start:end]
            if self.edited and fold(wanted) in self.seed.rows.folded[self.seed.row]:
                continue
            if wanted != wanted.strip() and wanted.strip().isalnum() and wanted != self.text:
                continue  # a word and a constant space say the same more plainly
            for place in self._places(self.seed.folded[start:end]):
                yield from self._edges_of(start, end, (place, place + end - start))

    def _ends(self, start: int) -> list[int]:
        """A copy ends where it can go no further, at a token's end, or after an initial or so."""
        answer = self.seed.folded
        low, high = start, min(len(answer), start + len(self.text))
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if answer[start:middle] in self.folded else (low, middle - 1)
        inside = [end for end in self.seed.boundaries_after(start, low - start) if end <= low]
        ends = [low, *inside[-2:]] if self.edited else [low, *inside[:4], *inside[-4:]]
        if not self.edited and answer[start].isalnum():
            ends += range(start + 1, min(start + 5, low, *inside[:1]))
            ends += range(max(start + 1, low - 2), low) if low not in inside else ()
        return [end for end in dict.fromkeys(ends) if end > start]

    def _places(self, folded: str) -> list[int]:
        if folded == self.folded:
            return [0]
        if not any(map(str.isalnum, folded)) and len(self.seed.rows.answers) == 1:
            return []
        places = list(islice(places_in(self.folded, folded), PLACES_COMPARED))
        places.sort(key=lambda place: self._ragged((place, place + len(folded))))
        return places[: PLACES if len(folded) > 1 else PLACES - 1]

    def _ragged(self, piece: Span) -> int:
        """1 if it ends inside a token, 2 if it starts in one, which is rarer, and 3 for both."""
        start, end = (at > 0 and _is_inside_token(self.text[at - 1 : at + 1]) for at in piece)
        return 2 * start + end

    def _edges_of(self, start: int, end: int, piece: Span) -> Iterator[Edge]:
        text, wanted = self.text[piece[0] : piece[1]], self.seed.answer[start:end]
        ways: list[tuple[Step, ...]] = [()] if text == wanted else recasings(text, wanted)
        if not ways:
            return
        least = self.cost + chain_cost(ways[0])
        whole, ragged = piece == (0, len(self.text)), self._ragged(piece)

        def edge(cuts: int, ways: list[tuple[Step, ...]], more: int = 0) -> Edge:
            floor = cuts and max(FLOORS[cuts], FLOORS[1] + RAGGED * ragged - 5 * bool(ragged))
            return Edge(
                start,
                end,
                least + floor + more,
                lambda: [x.followed_by(*way) for x in self.pieces(piece, cuts) for way in ways],
            )

        for cuts in range(1 - whole, self._most_cuts(start, end, piece) + 1):
            yield edge(cuts, ways)
            if cuts < 3 and len(self.seed.rows.answers) > 1 and not ragged & 2:
                tidy = [(*ways[0], x) for x in TIDYING if x.function(wanted) == wanted]
                yield edge(cuts, tidy, TIDYING[3].cost)

    def _most_cuts(self, start: int, end: int, piece: Span) -> int:
        seed = self.seed
        if piece == (0, len(self.text)):  # no cut is needed here, but other rows may have more
            return not self.edited and (
                len(seed.rows.answers) > 1 or end - start == len(seed.answer)
            )
        is_aligned = {start, end} <= seed.is_boundary and not self._ragged(piece)
        return 3 if is_aligned and not self.edited else 2


def _is_inside_token(pair: str) -> bool:
    """A hump of `camelCase` starts a token."""
    is_hump = pair[:1].islower() and pair[1:].isupper()
    return len(pair) == 2 and (pair.isdecimal() or (pair.isalpha() and not is_hump))


def copies(seed: Seed, sources: list[Source], start: int) -> Iterator[Edge]:
    for source in sources:
        for edge in source.edges(start):
            yield edge
            if fill := PADDING.match(seed.answer, edge.end):
                padded = step(operators.pad_end, fill.end() - start, fill[1])
                if fill.end() == len(seed.answer) or len(fill[0]) > 1:
                    yield edge.followed_by(padded, start, fill.end())
    fill = PADDING.match(seed.answer, start)
    if fill and fill.end() < len(seed.answer) and (not start or fill[0] != " "):
        for source in sources:
            for edge in source.edges(fill.end()):
                padded = step(operators.pad_start, edge.end - start, fill[1])
                yield edge.followed_by(padded, start, edge.end)
