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
from cdlang.learning.costs import GOOD_RIVAL, INSIDE_NUMBER, LETTER_IN_CONSTANT
from cdlang.learning.rules.evidence import doubt_from_probes
from cdlang.learning.rules.terms import Term
from cdlang.learning.rules.text.constants import ConstantEdge
from cdlang.learning.rules.text.edges import DROPPED, Edge, Offsets
from cdlang.learning.rules.text.graph import JOIN, AnswerGraph
from cdlang.models.rules.expressions import Literal

GREED = 3
MANY_PIECES = 45
"""An answer whose estimate is lower has few enough paths without greed."""
SEARCHES_TO_A_BUDGET = 7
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


def cheapest_paths(
    graph: AnswerGraph, among: Container[int], drop: int, bound: int, budget: Budget
) -> list[Path]:
    """The cheapest path through the answers of some examples, and then its near rivals.

    `drop` is the price of giving up an example. An answer of many pieces has too many paths for
    the cheapest to be sure, so after some work the search starts again, greedily.
    """
    for greed in (1, GREED):
        speller = Speller(graph, drop, bound, greed)
        paths = sorted(speller.paths(among, budget), key=lambda path: path.cost)
        if paths or not speller.frontier or graph.left(0) < MANY_PIECES:
            break
    return paths


class Speller:
    """Weighted A*: what is left to pay counts `greed` times."""

    def __init__(self, graph: AnswerGraph, drop: int, bound: int, greed: int) -> None:
        self.graph, self.rows = graph, graph.seed.rows
        self.drop, self.bound, self.greed = drop, bound, greed
        # An entry is a path to go on from, one of its edges to open, or one of that edge's terms.
        self.frontier: list[tuple[int, int, int, Path, int, Sequence[Term] | None, int]] = []
        self.ties = count()
        self.visits: dict[tuple[Offsets, bool], set[object]] = defaultdict(set)

    def paths(self, among: Container[int], budget: Budget) -> Iterator[Path]:
        graph, rows, seed = self.graph, self.rows, self.graph.seed
        offsets = tuple(0 if row in among else DROPPED for row in range(len(rows.answers)))
        self._push(0, 0, Path(0, offsets, (), ("",) * (len(rows.questions) - len(offsets))))
        work = min(budget.left, budget.allowed // SEARCHES_TO_A_BUDGET)
        while self.frontier and (work := work - 1) > 0:
            _, _, least, path, edge, terms, term = heappop(self.frontier)
            budget.spend(1)
            if least > self.bound:
                continue
            if edge >= 0:
                self._try(path, edge, terms, term)
            elif not self._is_new(path):
                continue
            elif path.offsets[seed.row] == len(seed.answer):
                work = min(work, WORK_FOR_RIVALS)
                yield path
            else:
                self._line_up(path, graph.edges(path.offsets[seed.row]), 0)
        # The work may have run out before the turn of paths that are already whole.
        waiting = (x[3] for x in sorted(self.frontier) if x[4] < 0 and x[2] <= self.bound)
        yield from (
            x for x in waiting if x.offsets[seed.row] == len(seed.answer) and self._is_new(x)
        )

    def _push(
        self,
        cost: int,
        offset: int,
        path: Path,
        edge: int = -1,
        terms: Sequence[Term] | None = None,
        term: int = 0,
    ) -> None:
        left = self.graph.left(offset)
        if cost + left <= self.bound:
            entry = (
                cost + self.greed * left,
                -next(self.ties),
                cost + left,
                path,
                edge,
                terms,
                term,
            )
            heappush(self.frontier, entry)

    def _line_up(self, path: Path, edges: list[Edge], at: int) -> None:
        if at < len(edges):
            edge = edges[at]
            self._push(path.cost + edge.floor + self.graph.seam(edge), edge.end, path, at)

    def _is_new(self, path: Path) -> bool:
        seen = self.visits[path.offsets, path.ends_in_constant]
        if path.guesses in seen or len(seen) == PATHS_TO_A_STATE:
            return False
        seen.add(path.guesses)
        return True

    def _try(self, path: Path, at: int, terms: Sequence[Term] | None, index: int) -> None:
        """Opens an edge, or follows one of its terms, and lines up whichever comes next."""
        edges = self.graph.edges(path.offsets[self.graph.seed.row])
        edge = edges[at]
        if terms is None:
            self._line_up(path, edges, at + 1)
            terms, index = edge.terms(path.offsets), -1
        elif longer := self._followed(path, edge, terms[index]):
            self._push(longer.cost, edge.end, longer)
            if edge.end == len(self.graph.seed.answer):
                self.bound = min(self.bound, longer.cost + GOOD_RIVAL)
        if index + 1 < len(terms):
            cost = path.cost + terms[index + 1].cost + self.graph.seam(edge)
            self._push(cost, edge.end, path, at, terms, index + 1)

    def _followed(self, path: Path, edge: Edge, term: Term) -> Path | None:
        graph, seed = self.graph, self.graph.seed
        is_last, is_constant = edge.end == len(seed.answer), isinstance(edge, ConstantEdge)
        offsets = _advanced(path.offsets, term.on_examples, self.rows.answers, is_last)
        dropped = offsets.count(DROPPED) - path.offsets.count(DROPPED)
        cost = path.cost + term.cost + JOIN * (not is_last) + self.drop * dropped
        if offsets[seed.row] != edge.end or cost + graph.left(edge.end) > self.bound:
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
        if (
            path.terms
            and edge.start not in seed.is_boundary
            and is_constant != path.ends_in_constant
        ):
            before, after = seed.token_around(edge.start)
            copied = edge.start - before if is_constant else after - edge.start
            doubt += LETTER_IN_CONSTANT if copied < 3 and after - before > 2 else INSIDE_NUMBER
        if probed and not is_constant:
            kept = [row for row, offset in enumerate(offsets) if offset != DROPPED]
            doubt += doubt_from_probes(self.rows, term, kept, path.guesses)
        return Path(
            cost + doubt, offsets, (*path.terms, term), guesses, path.doubt + doubt, is_constant
        )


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
