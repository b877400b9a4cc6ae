"""Spells the answers from left to right: an A* search over how much of each is spelled so far.

Terms are deduced from one example, the seed, and tested on the others. A rule may give up some
examples, at a price, so that a slip or a second kind of row does not hide the rule of the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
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
WORK_FOR_RIVALS = 150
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


def spellings(
    graph: AnswerGraph,
    rows: Sequence[int],
    drop: int,
    bound: int,
    budget: Budget,
) -> Iterator[Path]:
    """The cheapest path through the answers of `rows`, and then those that cost little more."""
    seed, answers = graph.seed.row, graph.seed.rows.answers
    ties, visits, seen = count(), Counter[tuple[Offsets, bool]](), set()
    # An entry is a path to go on from, one of its edges to open, or one of that edge's terms.
    frontier: list[tuple[int, int, Path, int, Sequence[Term] | None, int]] = []

    def push(
        estimate: int, path: Path, edge: int, terms: Sequence[Term] | None = None, term: int = 0
    ) -> None:
        if estimate <= bound:
            heappush(frontier, (estimate, -next(ties), path, edge, terms, term))

    offsets = tuple(0 if row in rows else DROPPED for row in range(len(answers)))
    push(
        graph.left[0],
        Path(0, offsets, (), ("",) * (len(graph.seed.rows.questions) - len(answers))),
        -1,
    )
    work = budget.allowed + 20 * len(answers[seed])
    while frontier and (work := work - 1):
        estimate, _, path, at, terms, index = heappop(frontier)
        if estimate > bound:
            return
        if not work % 64:
            budget.spend(64)
        edges = graph.edges[path.offsets[seed]]
        if at < 0:
            state = (path.offsets, path.ends_in_constant)
            if (state, path.guesses) in seen or visits[state] == PATHS_TO_A_STATE:
                continue
            seen.add((state, path.guesses))
            visits[state] += 1
            if edges:
                push(path.cost + graph.estimate(edges[0]), path, 0)
            elif path.offsets[seed] == len(answers[seed]):
                bound, work = min(bound, path.cost + GOOD_RIVAL), min(work, WORK_FOR_RIVALS)
                yield path
            continue
        edge = edges[at]
        if terms is None:
            if at + 1 < len(edges):
                push(path.cost + graph.estimate(edges[at + 1]), path, at + 1)
            terms, index = edge.terms(path.offsets), -1
        elif longer := _followed(graph, path, edge, terms[index], drop):
            push(longer.cost + graph.left[edge.end], longer, -1)
        if index + 1 < len(terms):
            push(path.cost + terms[index + 1].cost + graph.after(edge), path, at, terms, index + 1)


def _followed(graph: AnswerGraph, path: Path, edge: Edge, term: Term, drop: int) -> Path | None:
    seed, values = graph.seed, term.values
    is_last, is_constant = edge.end == len(seed.answer), isinstance(edge, ConstantEdge)
    cost, offsets = path.cost + term.cost + JOIN * (not is_last), []
    for answer, offset, value in zip(seed.rows.answers, path.offsets, values, strict=False):
        if offset != DROPPED:
            fits = value is not None and answer.startswith(value, offset)
            offset += len(value) if fits else 0
            if not fits or (is_last and offset != len(answer)):
                offset, cost = DROPPED, cost + drop
        offsets.append(offset)
    if offsets[seed.row] != edge.end or cost >= UNREACHABLE:
        return None
    if (
        is_last
        and is_constant
        and all(not term.last and isinstance(term.expression, Literal) for term in path.terms)
    ):
        return None
    doubt = graph.seam(edge) - JOIN * (not is_last)
    if path.terms and edge.start not in seed.is_boundary and is_constant != path.ends_in_constant:
        copied = path.terms[-1].values[seed.row] if is_constant else values[seed.row]
        doubt += LETTER_IN_CONSTANT if len(copied) < 3 else INSIDE_NUMBER
    probed = values[len(offsets) :]
    guesses = tuple(
        [
            None if a is None or b is None else a + b
            for a, b in zip(path.guesses, probed, strict=True)
        ]
    )
    if probed and not is_constant:
        kept = [row for row, offset in enumerate(offsets) if offset != DROPPED]
        doubt += doubt_from_probes(seed.rows, term, kept, path.guesses)
    return Path(
        cost + doubt, tuple(offsets), (*path.terms, term), guesses, path.doubt + doubt, is_constant
    )
