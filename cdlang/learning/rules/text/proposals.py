"""The search for rules of text: which examples serve as seeds, and what is tried from each."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import reduce
from itertools import islice, product
from math import inf

from cdlang.learning.budget import Budget
from cdlang.learning.costs import CONSTANT_ANSWER, DROPPED_ROW, GOOD_RIVAL
from cdlang.learning.rules.evidence import doubt_from_probes
from cdlang.learning.rules.terms import Proposal, Rows, Step, Term, step
from cdlang.learning.rules.text.concatenation import Path, cheapest_paths
from cdlang.learning.rules.text.constants import is_data
from cdlang.learning.rules.text.edges import DROPPED, Seed
from cdlang.learning.rules.text.edits import rewritings
from cdlang.learning.rules.text.graph import UNREACHABLE, AnswerGraph
from cdlang.learning.rules.text.items import EACH_JOINED, ITEM, item_lists
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.expressions import (
    Call,
    Expression,
    Lambda,
    ListOf,
    Literal,
    Variable,
    call,
)
from cdlang.models.rules.operators.loops import map_items
from cdlang.models.rules.operators.summaries import join_texts
from cdlang.models.rules.operators.text import concatenate, lower, upper

MOST_SEEDS = 5
CONVINCING = 48
"""A rule of all the examples that costs no more leaves the other ways of searching untried."""
PLAIN = 18
"""One that costs no more is a single cut, and no other seed can do better."""
LONGEST_SUM = 40
"""Terms joined by `+`. More are written as a list, since a sum nests once for each."""
MOST_ITEMS, MOST_PAIRINGS, NESTED_PROPOSALS = 40, 3, 6
NESTED_SEARCHES = 8
"""A search within the search gets one part in so many of the work."""
DEAREST_ITEM = 150


def propose(rows: Rows, bound: int, budget: Budget, nested: bool = False) -> Iterator[Proposal]:
    """Rules for all the examples, or for as many as share one."""
    yield from _common_answers(rows)
    spelled, pieces = Spelled(rows, bound), list[Term]()
    for seed in spelled.seeds(2 if nested else MOST_SEEDS):
        if budget.left <= 0:
            break
        for path in _paths_from(Seed(rows, seed), spelled, budget, may_drop=not nested):
            yield Proposal(_sum(path.terms), path.doubt)
            pieces += path.terms if len(path.terms) == 1 else ()
    if spelled.best > CONVINCING and not nested:
        everyone, nothing = (
            range(len(rows.answers)),
            [""] * (len(rows.questions) - len(rows.answers)),
        )
        others = [*_cut_further(rows, pieces, spelled.best, budget)]
        for cell in rows.cells:
            others += (*rewritings(rows, cell), *_each_item(rows, cell, spelled.best, budget))
        for term in others:
            yield Proposal(term.expression, doubt_from_probes(rows, term, everyone, nothing))


class Spelled:
    """Which examples some rule spells so far, and what the best that spells them all costs."""

    def __init__(self, rows: Rows, bound: int) -> None:
        self.rows, self.best = rows, bound
        self.unspelled = set(range(len(rows.answers)))

    def seeds(self, most: int) -> Iterator[int]:
        """The longest answer shows the most. Then come rows that no rule spells yet.

        A rule of all the rows may still be a coincidence, if it is dear, or if some question has
        signs that the seed's lacks: the operator that deals with them did nothing on the seed.
        """
        rows = self.rows
        order = sorted(self.unspelled, key=lambda x: (-len(rows.answers[x]), -len(rows.folded[x])))
        left, seen = [row for row in order if rows.answers[row]], set[str]()
        signs = {row: set(re.findall(r"\W", rows.folded[row])) for row in left}
        for turn in range(min(most, len(left))):
            seed = next((row for row in left if row in self.unspelled), None)
            if seed is None:
                seed = max(reversed(left), key=lambda row: len(signs[row] - seen))
                if turn > 1 or self.best <= (PLAIN if signs[seed] - seen else CONVINCING):
                    return
            left.remove(seed)
            seen |= signs[seed]
            yield seed

    def note(self, path: Path) -> None:
        self.unspelled -= {row for row, offset in enumerate(path.offsets) if offset != DROPPED}
        if DROPPED not in path.offsets:
            self.best = min(self.best, path.cost)


def _paths_from(seed: Seed, spelled: Spelled, budget: Budget, may_drop: bool) -> Iterator[Path]:
    """First a rule of all the examples. Failing a cheap one: of the seed's kind, and of most."""
    graph, everyone = AnswerGraph(seed, budget.clock), range(len(seed.rows.answers))
    searches: list[tuple[Container[int], int]] = [(everyone, UNREACHABLE)]
    if may_drop and len(everyone) > 1:
        answered = {row for row in everyone if seed.rows.answers[row]}
        own_kind = {seed.row, *spelled.unspelled & answered}
        searches += [(own_kind, DROPPED_ROW // 5), (answered, DROPPED_ROW)]
    for among, drop in searches:
        paths = cheapest_paths(graph, among, drop, spelled.best + GOOD_RIVAL, budget)
        yield from paths
        if paths:
            spelled.note(paths[0])
        if spelled.best <= CONVINCING + DROPPED_ROW:
            return


def _common_answers(rows: Rows) -> Iterator[Proposal]:
    for answer, count in Counter(rows.answers).items():
        having = [x for x, each in zip(rows.folded, rows.answers, strict=False) if each == answer]
        if count > 1 and not is_data(answer, having):
            yield Proposal(Literal(answer), CONSTANT_ANSWER)


def _cut_further(rows: Rows, terms: list[Term], bound: int, budget: Budget) -> Iterator[Term]:
    """A term that leaves too much on some rows is a start: its values are questions again."""

    def excess(term: Term) -> float:
        pairs = list(zip(term.on_examples, rows.answers, strict=True))
        fits = all(value is not None and answer in value for value, answer in pairs)
        return (sum(len(value) - len(answer) for value, answer in pairs) or inf) if fits else inf

    for term in sorted(terms, key=lambda each: (excess(each), each.cost))[:2]:
        if excess(term) < inf:
            within = Rows((ITEM,), [(x,) for x in term.on_examples], rows.answers)
            for further, _ in _nested(within, bound - term.cost, budget):
                if steps := _chain(further):
                    yield term.followed_by(*steps)


def _chain(expression: Expression) -> list[Step] | None:
    """The steps of an expression that starts from its variable and has only literal arguments."""
    if not isinstance(expression, Call):
        return [] if isinstance(expression, Variable) else None
    first, *rest = expression.arguments
    earlier, values = _chain(first), [each.value for each in rest if isinstance(each, Literal)]
    if earlier is None or len(values) < len(rest):
        return None
    return [*earlier, step(expression.operator.function, *values)]


def _each_item(rows: Rows, cell: Term, bound: int, budget: Budget) -> Iterator[Term]:
    """Where every answer has a part for each item, the pairs are examples for a search within."""
    for wanted, (lists, separator) in islice(_pairings(rows, cell).items(), MOST_PAIRINGS):
        within = Rows((ITEM,), [(x,) for x, _ in wanted], [x for _, x in wanted], rows.tables)
        left = min(bound, DEAREST_ITEM) - lists.cost - EACH_JOINED
        for body, _ in _nested(within, left, budget):
            yield lists.then(map_items, Lambda((ITEM,), body)).then(join_texts, separator)


def _pairings(rows: Rows, cell: Term) -> dict[tuple[tuple[str, str], ...], tuple[Term, str]]:
    """Items with their parts of the answers, and the list and the separator that pair them so."""
    seed = max(range(len(rows.answers)), key=lambda row: len(rows.answers[row]))
    answer, found = rows.answers[seed], dict[tuple[tuple[str, str], ...], tuple[Term, str]]()
    separators = dict.fromkeys([*re.findall(r"[\W_] ", answer), *re.findall(r"[\W_]", answer), ""])
    for (way, _), separator in product(item_lists(cell, seed), separators):
        lists = cell.followed_by(way)
        parts = [x.split(separator) if separator and x else list(x) for x in rows.answers]
        sides = [(items or (), each) for items, each in zip(lists.on_examples, parts, strict=True)]
        if all(len(items) == len(each) for items, each in sides):
            pairs = dict.fromkeys(pair for side in sides for pair in zip(*side, strict=True))
            if len(pairs) == len({item for item, _ in pairs}):
                found.setdefault(tuple(pairs)[:MOST_ITEMS], (lists, separator))
    return found


def _nested(rows: Rows, bound: int, budget: Budget) -> Iterator[Proposal]:
    allowed = Budget(budget.clock, budget.allowed / NESTED_SEARCHES)
    return islice(propose(rows, bound, allowed, nested=True), NESTED_PROPOSALS)


def _sum(terms: Sequence[Term]) -> Expression:
    parts: list[Expression] = []
    for part in (term.expression for term in terms):
        if isinstance(part, Literal) and parts and isinstance(last := parts[-1], Literal):
            parts[-1] = Literal(f"{last.value}{part.value}")
        else:
            parts.append(part)
    for case in (lower, upper):
        bare = [_without(case, part) for part in parts]
        if None not in bare and sum(isinstance(part, Call) for part in parts) > 1:
            return call(case, _added([part for part in bare if part]))
    return _added(parts)


def _without(case: Function, part: Expression) -> Expression | None:
    """The part before this change of letter case, if the change can be made to the whole sum."""
    if isinstance(part, Literal):
        return part if case(part.value) == part.value else None
    return part.arguments[0] if isinstance(part, Call) and part.operator.function is case else None


def _added(parts: list[Expression]) -> Expression:
    if len(parts) > LONGEST_SUM:
        return call(join_texts, ListOf(tuple(parts)), "")
    return reduce(lambda left, right: call(concatenate, left, right), parts)
