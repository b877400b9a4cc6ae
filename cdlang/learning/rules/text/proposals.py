"""The search for rules of text: which examples serve as seeds, and what is tried from each."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

from cdlang.learning.budget import Budget
from cdlang.learning.costs import CONSTANT_ANSWER, DROPPED_ROW, GOOD_RIVAL
from cdlang.learning.rules.evidence import doubt_from_probes
from cdlang.learning.rules.terms import Proposal, Rows, Term
from cdlang.learning.rules.text.concatenation import UNREACHABLE, AnswerGraph, Path, spellings
from cdlang.learning.rules.text.constants import is_data
from cdlang.learning.rules.text.edges import DROPPED, Seed
from cdlang.learning.rules.text.edits import rewritings
from cdlang.learning.rules.text.items import ITEM, item_lists
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.expressions import Call, Expression, Lambda, ListOf, Literal, call
from cdlang.models.rules.operators.loops import map_items
from cdlang.models.rules.operators.summaries import join_texts
from cdlang.models.rules.operators.text import concatenate, lower, upper

MOST_SEEDS = 5
CONVINCING = 48
"""A rule of all the examples that costs no more leaves the other ways of searching untried."""
LONGEST_SUM = 40
"""Terms joined by `+`. More are written as a list, since a sum nests once for each."""
MOST_ITEMS = 40


def propose(rows: Rows, bound: int, budget: Budget, nested: bool = False) -> Iterator[Proposal]:
    """Rules for all the examples, or for as many as share one."""
    everyone = range(len(rows.answers))
    unseeded = sorted(
        (x for x in everyone if rows.answers[x]),
        key=lambda x: (-len(rows.answers[x]), -len(rows.folded[x])),
    )
    unspelled, best, seeds = set(everyone), bound, 0
    yield from _common_answers(rows)
    while unseeded and seeds < (2 if nested else MOST_SEEDS):
        seed = next((row for row in unseeded if row in unspelled), None)
        if seed is None and (best <= CONVINCING or seeds > 1):
            break
        seed = unseeded[-1] if seed is None else seed
        unseeded.remove(seed)
        seeds += 1
        graph = AnswerGraph(Seed(rows, seed), budget)
        searches = [(everyone, UNREACHABLE if nested else DROPPED_ROW)]
        for among, drop in searches:
            paths = list(spellings(graph, among, drop, best + GOOD_RIVAL, budget))
            yield from (Proposal(_sum(path.terms), path.doubt) for path in paths)
            if paths and DROPPED not in paths[0].offsets:
                best, unspelled = min(best, paths[0].cost), set()
            elif len(searches) == 1 and drop != UNREACHABLE:
                searches.append((everyone, UNREACHABLE))
                if unspelled:
                    searches.append(
                        (range(seed, seed + 1) if seeds == 1 else sorted(unspelled | {seed}), 8)
                    )
            unspelled -= _spelled(paths[0]) if paths else set()
    if best > CONVINCING and not nested:
        for cell in rows.cells:
            for term in (*rewritings(rows, cell), *_each_item(rows, cell, budget)):
                unspelled_probes = [""] * (len(rows.questions) - len(rows.answers))
                yield Proposal(
                    term.expression, doubt_from_probes(rows, term, everyone, unspelled_probes)
                )


def _spelled(path: Path) -> set[int]:
    return {row for row, offset in enumerate(path.offsets) if offset != DROPPED}


def _common_answers(rows: Rows) -> Iterator[Proposal]:
    for answer, count in Counter(rows.answers).items():
        having = [x for x, each in zip(rows.folded, rows.answers, strict=False) if each == answer]
        if count > 1 and not is_data(answer, having):
            yield Proposal(Literal(answer), CONSTANT_ANSWER)


def _each_item(rows: Rows, cell: Term, budget: Budget) -> Iterator[Term]:
    """Where every answer has a part for each item, the pairs are examples for a search within."""
    seed = max(range(len(rows.answers)), key=lambda row: len(rows.answers[row]))
    answer, tried = rows.answers[seed], set()
    separators = dict.fromkeys([*re.findall(r"[\W_] ", answer), *re.findall(r"[\W_]", answer), ""])
    for way, _ in item_lists(cell, seed):
        lists = cell.followed_by(way)
        for separator in separators:
            parts = [x.split(separator) if separator and x else list(x) for x in rows.answers]
            if any(len(a) != len(b or ()) for a, b in zip(parts, lists.values, strict=False)):
                continue
            pairs = [
                x for a, b in zip(lists.values, parts, strict=False) for x in zip(a, b, strict=True)
            ]
            wanted = dict(pairs[:MOST_ITEMS])
            if (
                tuple(wanted.items()) in tried
                or len(set(pairs)) > len(dict(pairs))
                or len(tried) == 3
            ):
                continue
            tried.add(tuple(wanted.items()))
            within = Rows((ITEM,), [(x,) for x in wanted], list(wanted.values()), rows.tables)
            for body, _ in list(propose(within, 150, budget, nested=True))[:6]:
                yield lists.then(map_items, Lambda((ITEM,), body)).then(join_texts, separator)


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
