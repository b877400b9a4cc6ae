"""Edges that look a piece of the question up: in a memory, in the examples, or in a known model."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from cdlang.learning.rules.terms import Rows, Term, cheapest, fold
from cdlang.learning.rules.text.copies import Source
from cdlang.learning.rules.text.edges import DROPPED, Edge, Offsets, Seed, token_spans, tokens
from cdlang.models.rules.expressions import Ask
from cdlang.models.rules.operators import pieces
from cdlang.models.rules.operators import text as operators
from cdlang.models.rules.values import Lookup

MOST_ASKED = 8
TABLE_FLOOR = 55
LEAST_REPEATS = 2
"""Examples whose key an earlier one has too, and which agree with it. One can be chance."""


def memory_tables(memories: Sequence[Sequence[str]]) -> list[Lookup]:
    """Two memories of one length pair their words. In one, a word leads to either neighbour."""
    pairings = [(a, b) for a in memories for b in memories if a is not b and len(a) == len(b)]
    for words in memories:
        if len(words) % 2 == 0:
            pairings += [(words[::2], words[1::2]), (words[1::2], words[::2])]
        pairings += [(words[:-1], words[1:]), (words[1:], words[:-1])]
    return [Lookup(zip(*each, strict=True)) for each in pairings]


def memory_lookups(seed: Seed, cell: Source) -> Iterator[Edge]:
    spans = [(0, len(cell.text)), *token_spans(cell.text)]
    spans += [match.span() for match in re.finditer(r"\S+", cell.text)]
    for table in seed.rows.tables:
        for piece in dict.fromkeys(spans):
            found = table.get(cell.text[piece[0] : piece[1]])
            for start in seed.places_of(fold(found)) if found else ():
                terms = [key.then(operators.lookup, table) for key in cell.likeliest(piece)]
                yield Edge.of(start, start + len(found or ""), terms)


class TableEdge(Edge):
    """Its table pairs a key of each example with what that example's answer has next."""

    __slots__ = ("seed",)

    def __init__(self, seed: Seed, start: int, end: int) -> None:
        super().__init__(start, end, TABLE_FLOOR, list)
        self.seed = seed

    def terms(self, offsets: Offsets = ()) -> Sequence[Term]:
        rows, stop = self.seed.rows, self.seed.answer[self.end : self.end + 1]
        nexts = {
            row: _up_to(answer[offset:], stop)
            for row, (answer, offset) in enumerate(zip(rows.answers, offsets, strict=True))
            if offset != DROPPED
        }
        found = []
        for key in _keys(rows, self.seed.row):
            table = Lookup((key.values[row], text) for row, text in nexts.items())
            repeats, texts = len(nexts) - len(table), len(set(table.values()))
            is_telling = texts > 2 and max(map(len, table.values())) > 1  # unlike a die's throws
            if (
                None not in table
                and texts > 1
                and repeats >= LEAST_REPEATS - is_telling
                and all(table[key.values[row]] == text for row, text in nexts.items())
            ):
                found.append(key.then(operators.lookup, Lookup(sorted(table.items()))))
        return cheapest(found)


def _up_to(text: str, stop: str) -> str:
    """As far as the sign that comes next in the seed. Without one, a token or all that is left."""
    if stop.isalnum():
        return "".join(tokens(text)[:1])
    return text.partition(stop)[0] if stop else text


def _keys(rows: Rows, row: int) -> Iterator[Term]:
    for cell in rows.cells:
        yield cell
        yield cell.then(operators.lower)
        yield from (cell.then(pieces.word, n) for n in (1, -1, 2, -2, 3))
        for kind in ("{letters}", "{digits}"):
            yield from (cell.then(pieces.find, kind), cell.then(pieces.find, kind, -1))
        for sign in dict.fromkeys(re.findall(r"[^\w\s]|_", cell.values[row])):
            yield from (cell.then(pieces.part, sign, n) for n in (1, -1, 2, 3))


def table_edges(seed: Seed, start: int) -> Iterator[Edge]:
    answer = seed.answer
    if len(seed.rows.answers) > LEAST_REPEATS + 1 and answer[start].isalnum():
        first, *later = seed.boundaries_after(start, 5)
        ends = [first, *(end for end in later if not answer[end : end + 1].isalnum()), len(answer)]
        yield from (TableEdge(seed, start, end).long_shot() for end in dict.fromkeys(ends))


def known_answers(seed: Seed) -> Iterator[Term]:
    """What the known models say of the cells, and of pieces that lead to part of the answer."""
    rows = seed.rows
    for name, model in rows.known.items():
        count = len(model.cell_names)
        asked = list(islice(permutations(rows.cells, count), MOST_ASKED))
        if count == 1:
            asked += [(key,) for key in _keys(rows, seed.row) if key.last]
        for cells in asked:
            term = rows.evaluated(Ask(name, model, tuple(cell.expression for cell in cells)))
            text = term.values[seed.row]
            if text and (not cells[0].last or fold(text) in seed.folded):
                yield rows.term(term.expression, [x or "" for x in term.values])
