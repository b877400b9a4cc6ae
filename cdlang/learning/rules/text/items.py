"""Edges that do the same to each item of a list, and join the results."""

import re
from collections.abc import Iterator

from cdlang.learning.rules.terms import Step, Term, applied, fold, outcome, step
from cdlang.learning.rules.text.edges import Edge, Seed, recasings
from cdlang.models.rules.expressions import Expression, Lambda, ListOf, Variable, call
from cdlang.models.rules.operators import lists, loops, pieces, summaries

ITEM = "item"
ITEM_KINDS = ("{letters}", "{digits}", "{number}", "{hump}", "{alphanumerics}", "{capitalised}")
BODIES: tuple[tuple[Step, ...], ...] = (
    (),
    (step(pieces.trim),),
    *((step(pieces.first_chars, count),) for count in (1, 2, 3)),
)
"""What is commonly done to an item. Other bodies are found by a search of their own."""
REVERSED = (step(lists.reverse_items),)
"""It takes three items to show. Two that change places are only two pieces."""
SELECTIONS = ((), (step(lists.drop_last, 1),), (step(lists.drop, 1),), REVERSED)
SEPARATOR = re.compile(r"[\W_]*|\W+[^\W\d]+\W+|x")
"""Signs, or a word such as ` and `, or the `x` of `2x3`."""
LONGEST_SEPARATOR = 8
EACH_JOINED = 18
"""About what `map` and `join` cost."""


def item_lists(cell: Term, row: int) -> Iterator[tuple[Step, tuple[str, ...]]]:
    """The ways to read a cell as a list, each with the items that it gives on this row."""
    text = cell.values[row]
    signs = dict.fromkeys(re.findall(r"[^\w\s] ", text) + re.findall(r"[^\w\s]|_", text))
    ways = [step(pieces.words), step(pieces.lines), *(step(pieces.split, x) for x in signs)]
    ways += [step(pieces.find_all, kind) for kind in ITEM_KINDS]
    ways += [step(pieces.characters)] * (len(text) <= 64)
    ways += [step(pieces.groups_of, count) for count in (2, 3, 4) if text.isalnum()]
    for way in ways:
        if len(items := way.function(text, *way.arguments)) > 1:
            yield way, items


def each_joined(items: Term, body: tuple[Step, ...], separator: str, name: str = ITEM) -> Term:
    if body:
        expression: Expression = Variable(name)
        for each in body:
            expression = call(each.function, expression, *each.arguments)
        items = items.then(loops.map_items, Lambda((name,), expression))
    return items.then(summaries.join_texts, separator)


def filled_cells(seed: Seed) -> Iterator[Edge]:
    """All the cells in a row, of which some questions leave one empty."""
    rows = seed.rows
    if len(rows.cells) > 2 and any("" in question for question in rows.questions[: rows.real]):
        cells = rows.evaluated(ListOf(tuple(cell.expression for cell in rows.cells)))
        filled = cells.then(lists.without_item, "")
        if len(texts := filled.values[seed.row]) > 1:
            yield from _joined(seed, [filled], (), list(texts))


def repetitions(seed: Seed, cell: Term) -> Iterator[Edge]:
    ways_to: dict[tuple[str, ...], list[Step]] = {}
    for way, items in item_lists(cell, seed.row):
        ways_to.setdefault(items, []).append(way)
    for all_items, ways in ways_to.items():
        for selection in SELECTIONS:
            items = outcome(selection, all_items) or ()
            sources = [cell.followed_by(way, *selection) for way in ways]
            for body in BODIES if len(items) > 1 + (selection == REVERSED) else ():
                texts = applied(body[0], items) if body else list(items)
                is_idle_cut = body and body[0].arguments and tuple(texts) == items
                if None not in texts and all(texts[:2]) and not is_idle_cut:
                    yield from _joined(seed, sources, body, texts)


def _joined(
    seed: Seed, sources: list[Term], body: tuple[Step, ...], texts: list[str]
) -> Iterator[Edge]:
    """The separator is read off the answer, between the first two items."""
    first, second = fold(texts[0]), fold(texts[1])
    for start in seed.places_of(first, 2):
        gap = start + len(first)
        at = seed.folded.find(second, gap, gap + LONGEST_SEPARATOR + len(second))
        separator = seed.answer[gap:at]
        if at < 0 or start not in seed.is_boundary or not SEPARATOR.fullmatch(separator):
            continue
        joined = separator.join(texts)
        end = start + len(joined)
        if not seed.folded.startswith(fold(joined), start):
            continue
        if fold(joined) in seed.rows.folded[seed.row] and not body:
            continue
        wanted = seed.answer[start:end]
        terms = [
            each_joined(source, body, separator).followed_by(*way)
            for way in recasings(joined, wanted)[:3]
            for source in sources
        ]
        if not terms:
            for way in recasings(texts[1], seed.answer[at : at + len(second)])[:2]:
                cased = separator.join(applied(way[0], texts)) if way else joined
                for whole in recasings(cased, wanted)[:1]:
                    terms += [
                        each_joined(x, body + way, separator).followed_by(*whole) for x in sources
                    ]
        if terms:
            yield Edge.of(start, end, terms)
