"""Spells the answers from left to right: an A* search over how much of each is spelled so far.

Terms are deduced from one example, the seed, and tested on the others. A rule may give up some
examples, at a price, so that a slip or a second kind of row does not hide the rule of the rest.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from cdlang.learning.budget import Budget
from cdlang.learning.costs import GOOD_RIVAL, INSIDE_NUMBER, INSIDE_WORD, LETTER_IN_CONSTANT
from cdlang.learning.rules.evidence import doubt_from_probes
from cdlang.learning.rules.terms import Term, step
from cdlang.learning.rules.text.constants import ConstantEdge, constants
from cdlang.learning.rules.text.copies import Source, copies
from cdlang.learning.rules.text.dates import DateEdges
from cdlang.learning.rules.text.edges import DROPPED, Edge, Offsets, Seed
from cdlang.learning.rules.text.edits import edited_sources, layouts
from cdlang.learning.rules.text.items import repetitions
from cdlang.learning.rules.text.lookups import known_answers, memory_lookups, table_edges
from cdlang.learning.rules.text.numbers import NumberEdges
from cdlang.models.rules.expressions import Literal
from cdlang.models.rules.operators.text import concatenate

JOIN = step(concatenate).cost
UNREACHABLE = 1 << 30
SEARCHES_TO_A_BUDGET = 5
"""No one search takes more than its share, so that other seeds get their turn."""
WORK_FOR_RIVALS = 100
PATHS_TO_A_STATE = 4
"""Paths that spell the same, and differ on the probes. The later ones lead to rivals."""


class Path(NamedTuple):
    cost: int
    """With what the probes hold against it, and the price of the examples that it gave up."""
    offsets: Offsets
    terms: tuple[Term, ...]
    guesses: tuple[str | None, ...]
    """What it has spelled for each probe."""
    doubt: int = 0
    """The part of its cost that is neither its terms' nor the examples'."""
    ends_in_constant: bool = False


class AnswerGraph:
    """The edges of a seed's answer, and the least that is left to pay from each offset."""

    def __init__(self, seed: Seed, budget: Budget) -> None:
        self.seed = seed
        cells = [Source(seed, [cell]) for cell in (*seed.rows.cells, *known_answers(seed))]
        sources = cells + [x for cell in seed.rows.cells for x in edited_sources(seed, cell)]
        self.edges: dict[int, list[Edge]] = defaultdict(list)
        for edge in self._spanning_edges(cells):
            self.edges[edge.start].append(edge)
        reached = {0}
        for start in range(len(seed.answer)):
            if start in reached:
                edges = self.edges[start]
                edges += (
                    *copies(seed, sources, start),
                    *constants(seed, start),
                    *table_edges(seed, start),
                )
                reached.update(edge.end for edge in edges)
                budget.spend(len(edges) // 4)
        self.left = {len(seed.answer): 0}
        for start in sorted(reached - {len(seed.answer)}, reverse=True):
            edges = self.edges[start]
            edges.sort(key=self.estimate)
            self.left[start] = self.estimate(edges[0]) if edges else UNREACHABLE

    def _spanning_edges(self, cells: list[Source]) -> Iterator[Edge]:
        yield from NumberEdges(self.seed, cells)
        yield from DateEdges(self.seed, cells)
        for cell in cells:
            yield from layouts(self.seed, cell.terms[0])
            yield from repetitions(self.seed, cell.terms[0])
            yield from memory_lookups(self.seed, cell)

    def estimate(self, edge: Edge) -> int:
        return edge.floor + self.after(edge)

    def after(self, edge: Edge) -> int:
        return self.seam(edge) + self.left[edge.end]

    def seam(self, edge: Edge) -> int:
        """What it costs to join another term to this one."""
        seed = self.seed
        if edge.end == len(seed.answer):
            return 0
        if edge.end in seed.is_boundary:
            return JOIN
        return JOIN + (INSIDE_NUMBER if seed.answer[edge.end].isdecimal() else INSIDE_WORD)


class Speller:
    """One search through a graph, for the answers of some of the examples."""

    def __init__(self, graph: AnswerGraph, drop: int, bound: int) -> None:
        """`drop` is the price of giving up an example, and no path may cost more than `bound`."""
        self.graph, self.rows, self.drop, self.bound = graph, graph.seed.rows, drop, bound
        # An entry is a path to go on from, one of its edges to open, or one of that edge's terms.
        self.frontier: list[tuple[int, int, Path, int, Sequence[Term] | None, int]] = []
        self.ties = count()
        self.visits: dict[tuple[Offsets, bool], set[object]] = defaultdict(set)

    def paths(self, among: Container[int], budget: Budget) -> Iterator[Path]:
        """The cheapest path through the answers of these examples, then its near rivals."""
        graph, rows, seed = self.graph, self.rows, self.graph.seed.row
        offsets = tuple(0 if row in among else DROPPED for row in range(len(rows.answers)))
        self._push(graph.left[0], Path(0, offsets, (), ("",) * (len(rows.questions) - len(offsets))), -1)
        work = min(budget.left, budget.allowed // SEARCHES_TO_A_BUDGET) + 20 * len(graph.seed.answer)
        while self.frontier and (work := work - 1) > 0:
            estimate, _, path, edge, terms, term = heappop(self.frontier)
            if estimate > self.bound:
                return
            if not work % 32:
                budget.spend(32)
            if edge >= 0:
                self._try(path, edge, terms, term)
            elif not self._is_new(path):
                continue
            elif edges := graph.edges[path.offsets[seed]]:
                self._push(path.cost + graph.estimate(edges[0]), path, 0)
            elif path.offsets[seed] == len(graph.seed.answer):
                self.bound, work = min(self.bound, path.cost + GOOD_RIVAL), min(work, WORK_FOR_RIVALS)
                yield path

    def _push(self, estimate: int, path: Path, edge: int, terms: Sequence[Term] | None = None, term: int = 0) -> None:
        if estimate <= self.bound:
            heappush(self.frontier, (estimate, -next(self.ties), path, edge, terms, term))

    def _is_new(self, path: Path) -> bool:
        seen = self.visits[path.offsets, path.ends_in_constant]
        if path.guesses in seen or len(seen) == PATHS_TO_A_STATE:
            return False
        seen.add(path.guesses)
        return True

    def _try(self, path: Path, at: int, terms: Sequence[Term] | None, index: int) -> None:
        """Opens an edge, or follows one of its terms, and lines up whichever comes next."""
        graph = self.graph
        edges = graph.edges[path.offsets[graph.seed.row]]
        edge = edges[at]
        if terms is None:
            if at + 1 < len(edges):
                self._push(path.cost + graph.estimate(edges[at + 1]), path, at + 1)
            terms, index = edge.terms(path.offsets), -1
        elif longer := self._followed(path, edge, terms[index]):
            self._push(longer.cost + graph.left[edge.end], longer, -1)
        if index + 1 < len(terms):
            self._push(path.cost + terms[index + 1].cost + graph.after(edge), path, at, terms, index + 1)

    def _followed(self, path: Path, edge: Edge, term: Term) -> Path | None:
        graph, seed = self.graph, self.graph.seed
        is_last, is_constant = edge.end == len(seed.answer), isinstance(edge, ConstantEdge)
        offsets = _advanced(path.offsets, term.on_examples, self.rows.answers, is_last)
        dropped = offsets.count(DROPPED) - path.offsets.count(DROPPED)
        cost = path.cost + term.cost + JOIN * (not is_last) + self.drop * dropped
        if offsets[seed.row] != edge.end or cost + graph.left[edge.end] > self.bound:
            return None
        if len(self.visits[offsets, is_constant]) == PATHS_TO_A_STATE:
            return None
        if is_last and is_constant and all(is_literal(each) for each in path.terms):
            return None
        probed = term.values[len(offsets) :]
        pairs = zip(path.guesses, probed, strict=True)
        guesses = tuple([None if a is None or b is None else a + b for a, b in pairs])
        if guesses in self.visits[offsets, is_constant]:
            return None
        doubt = graph.seam(edge) - JOIN * (not is_last)
        if path.terms and edge.start not in seed.is_boundary and is_constant != path.ends_in_constant:
            copied = (path.terms[-1] if is_constant else term).on_examples[seed.row]
            doubt += LETTER_IN_CONSTANT if len(copied) < 3 else INSIDE_NUMBER
        if probed and not is_constant:
            kept = [row for row, offset in enumerate(offsets) if offset != DROPPED]
            doubt += doubt_from_probes(self.rows, term, kept, path.guesses)
        return Path(cost + doubt, offsets, (*path.terms, term), guesses, path.doubt + doubt, is_constant)


def is_literal(term: Term) -> bool:
    return not term.last and isinstance(term.expression, Literal)


def _advanced(
    offsets: Offsets, values: Sequence[str | None], answers: Sequence[str], is_last: bool
) -> Offsets:
    advanced = []
    for offset, value, answer in zip(offsets, values, answers, strict=True):
        if offset == DROPPED or value is None or not answer.startswith(value, offset):
            advanced.append(DROPPED)
        else:
            end = offset + len(value)
            advanced.append(DROPPED if is_last and end != len(answer) else end)
    return tuple(advanced)
