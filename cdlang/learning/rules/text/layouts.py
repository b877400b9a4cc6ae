"""Edges that put the characters of a cell into a mask, as in `###-###-####`."""

import re
from collections.abc import Iterator

from cdlang.learning.rules.terms import Term, fold
from cdlang.learning.rules.text.edges import Edge, Seed, recasings, token_spans
from cdlang.models.rules.operators import pieces
from cdlang.models.rules.operators import text as operators


def layouts(seed: Seed, cell: Term) -> Iterator[Edge]:
    """The cell's digits, or its letters and digits, with signs put between them."""
    for kind in ("{digits}", "{alphanumerics}"):
        kept = cell.then(operators.keep, kind)
        text = kept.values[seed.row]
        if not text or not 4 <= len(text) <= 40 or (kind != "{digits}" and text.isdecimal()):
            continue
        terms = [kept, cell] if text == cell.values[seed.row] else [kept]
        for skipped in range(min(4, len(text) - 3)):
            if span := _spread_out(fold(text[skipped:]), seed.folded):
                yield from _layouts(seed, span, terms, text, skipped)
                break


def _spread_out(text: str, answer: str) -> tuple[int, int] | None:
    """Where the characters stand in the answer with only signs between, and any at its ends."""
    places = [match.start() for match in re.finditer(r"[\w#]", answer)]
    first = "".join([answer[at] for at in places]).find(text)
    if first < 0:
        return None
    last = first + len(text) - 1
    start = places[first] if first else 0
    return start, len(answer) if last == len(places) - 1 else places[last] + 1


def _layouts(
    seed: Seed, span: tuple[int, int], terms: list[Term], text: str, skipped: int
) -> Iterator[Edge]:
    written = seed.answer[span[0] : span[1]]
    mask = re.sub(r"\w", "#", written)
    if len(token_spans(written.strip())) > 1 and set(span) <= seed.is_boundary and mask.strip("#"):
        tails = [term.then(pieces.last_chars, len(text) - skipped) for term in terms]
        for way in recasings(text[skipped:], re.sub(r"\W", "", written))[:3]:
            filled = (x.then(operators.layout, mask) for x in tails + terms * (not skipped))
            yield Edge.of(*span, [term.followed_by(*way) for term in filled])
