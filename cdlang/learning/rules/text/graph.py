"""Gathers the edges of one example's answer, and estimates what is left to pay at each offset."""

from collections import defaultdict
from collections.abc import Iterator

from cdlang.learning.budget import Clock
from cdlang.learning.costs import INSIDE_NUMBER, INSIDE_WORD
from cdlang.learning.rules.terms import step
from cdlang.learning.rules.text.constants import constants
from cdlang.learning.rules.text.copies import Source, copies
from cdlang.learning.rules.text.dates import date_edges
from cdlang.learning.rules.text.edges import Edge, Seed
from cdlang.learning.rules.text.edits import edited_sources
from cdlang.learning.rules.text.items import filled_cells, repetitions
from cdlang.learning.rules.text.layouts import layouts
from cdlang.learning.rules.text.lookups import known_answers, memory_lookups, table_edges
from cdlang.learning.rules.text.numbers import NumberEdges
from cdlang.models.rules.operators.text import concatenate, unaccented

JOIN = step(concatenate).cost
UNREACHABLE = 1 << 30
LONGEST_SURVEYED = 160
"""In a longer answer edges are only made where the search gets to, so time stays linear."""
PER_CHARACTER = 2
"""What is then taken to be left to pay. It draws the search along the longest edges."""


class AnswerGraph:
    def __init__(self, seed: Seed, clock: Clock) -> None:
        self.seed, self.clock = seed, clock
        cells = [Source(seed, [cell]) for cell in (*seed.rows.cells, *known_answers(seed))]
        self._sources = cells + [x for cell in seed.rows.cells for x in edited_sources(seed, cell)]
        self._spanning: dict[int, list[Edge]] = defaultdict(list)
        for edge in self._spanning_edges(cells):
            self._spanning[edge.start].append(edge)
        self._edges: dict[int, list[Edge]] = {len(seed.answer): []}
        self._left = {len(seed.answer): 0}
        if len(seed.answer) <= LONGEST_SURVEYED:
            self._survey()

    def edges(self, start: int) -> list[Edge]:
        """The most promising first."""
        if start not in self._edges:
            self._edges[start] = sorted(self._edges_from(start), key=self.estimate)
        return self._edges[start]

    def left(self, offset: int) -> int:
        left = self._left.get(offset)
        return JOIN + PER_CHARACTER * (len(self.seed.answer) - offset) if left is None else left

    def estimate(self, edge: Edge) -> int:
        return edge.floor + self.seam(edge) + self.left(edge.end)

    def seam(self, edge: Edge) -> int:
        """What it costs to join another term to this one."""
        seed = self.seed
        if edge.end == len(seed.answer):
            return 0
        if edge.end in seed.is_boundary:
            return JOIN
        return JOIN + (INSIDE_NUMBER if seed.answer[edge.end].isdecimal() else INSIDE_WORD)

    def _survey(self) -> None:
        """Makes every edge that can be reached, and finds the shortest paths by their floors."""
        reached = {0}
        for start in range(len(self.seed.answer)):
            if start in reached:
                self._edges[start] = self._edges_from(start)
                reached.update(edge.end for edge in self._edges[start])
        for start in sorted(reached - {len(self.seed.answer)}, reverse=True):
            edges = self._edges[start]
            edges.sort(key=self.estimate)
            likely = [edge for edge in edges if not edge.is_long_shot] or edges
            self._left[start] = self.estimate(likely[0]) if likely else UNREACHABLE

    def _edges_from(self, start: int) -> list[Edge]:
        self.clock.check()
        seed = self.seed
        return [
            *self._spanning[start],
            *copies(seed, self._sources, start),
            *constants(seed, start),
            *table_edges(seed, start),
        ]

    def _spanning_edges(self, cells: list[Source]) -> Iterator[Edge]:
        """Those that are found by looking at the whole answer."""
        yield from NumberEdges(self.seed, cells)
        yield from filled_cells(self.seed)
        for cell in cells:
            yield from date_edges(self.seed, cell)
            yield from layouts(self.seed, cell.terms[0])
            yield from repetitions(self.seed, cell.terms[0])
            if not cell.text.isascii():
                yield from repetitions(self.seed, cell.terms[0].then(unaccented))
            yield from memory_lookups(self.seed, cell)
