"""Edges that are constant text. What stands in a row's question is its data, and no constant."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from cdlang.learning.rules.costs import text_cost
from cdlang.learning.rules.terms import fold
from cdlang.learning.rules.text.edges import Edge, Seed, tokens

LONGEST_CONSTANT = 24
"""In tokens. A longer one is made of several."""


def is_data(text: str, questions: Sequence[str]) -> bool:
    """Whether some word or number of the text stands in each of these folded questions."""
    words = (word for word in tokens(fold(text)) if word.isalnum())
    return any(all(_has(question, word) for question in questions) for word in words)


def _has(question: str, word: str) -> bool:
    """A letter or two stand in any text by chance, so they have to be a token or an initial."""
    if len(word) > 2:
        return word in question or word in _bare(question)
    return word in question and any(
        word in (token, token[0] * token.isalpha()) for token in tokens(question)
    )


@lru_cache(maxsize=256)
def _bare(question: str) -> str:
    """Without signs and accents, so that `oneil` is seen to be the data of `O'Neil`."""
    return re.sub(r"[^\w\s]", "", unicodedata.normalize("NFKD", question)).lower()


class ConstantEdge(Edge):
    __slots__ = ()

    def __init__(self, seed: Seed, start: int, end: int) -> None:
        text = seed.answer[start:end]
        super().__init__(start, end, text_cost(text), lambda: [seed.rows.constant(text)])


def constants(seed: Seed, start: int) -> Iterator[Edge]:
    """Up to each token that might be copied, and up to each word hidden inside a token."""
    rows, answer, question = seed.rows, seed.answer, seed.rows.folded[seed.row]
    ends: Sequence[int] = seed.boundaries_after(start, LONGEST_CONSTANT)
    inside = range(start + 1, min(ends[0] - 1, start + 12))
    hidden = [at for at in inside if seed.folded[at : ends[0]] in question][:1]
    for end in (*hidden, *ends):
        text = answer[start:end]
        having = [x for x, other in zip(rows.folded, rows.answers, strict=False) if text in other]
        if text == answer or is_data(text, having):
            return
        yield ConstantEdge(seed, start, end)
