"""Delta debugging: cutting a string down for as long as it still fails in the same way."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise

FirstFailing = Callable[[Iterable[str]], str | None]
"""Gives the first of the candidates that still fails, or None."""

TOKEN = re.compile(r"[^\W\d]+|\d+|.", re.DOTALL)
THOROUGH_TOKENS = 48
"""Every span is tried only in a string this short, since there are quadratically many."""
PAIRED_TOKENS = 24
"""And every pair of spans in one this short."""
PAIRED_SPAN = 3
STAND_INS = ("0", "1", "a")
"""What a phrase is replaced by, besides the string's own words."""


def shrink(text: str, first_failing: FirstFailing) -> str:
    """Cheap cuts come first. After any cut that works, it starts again with those."""
    tried = {text}

    def untried(candidates: Iterable[str]) -> Iterator[str]:
        for candidate in candidates:
            if len(candidate) < len(text) and candidate not in tried:
                yield candidate
                tried.add(candidate)

    while True:
        for cuts in (_chunks_out, _spans_out, _characters_out, _spans_replaced, _pairs_out):
            if (shorter := first_failing(untried(cuts(TOKEN.findall(text))))) is not None:
                text = shorter
                break
        else:
            return text


def _without(pieces: Sequence[str], start: int, stop: int, instead: str = "") -> str:
    return "".join([*pieces[:start], instead, *pieces[stop:]])


def _spans(count: int) -> list[tuple[int, int]]:
    """Longest first."""
    if count > THOROUGH_TOKENS:
        return [(at, at + size) for size in range(6, 0, -1) for at in range(count - size + 1)]
    return sorted(combinations(range(count + 1), 2), key=lambda span: span[0] - span[1])


def _chunks_out(pieces: Sequence[str]) -> Iterator[str]:
    """Halves, then quarters, down to single pieces."""
    size = len(pieces)
    while size:
        for start in range(0, len(pieces), size):
            yield _without(pieces, start, start + size)
        size //= 2


def _characters_out(tokens: Sequence[str]) -> Iterator[str]:
    return _chunks_out("".join(tokens))


def _spans_out(tokens: Sequence[str]) -> Iterator[str]:
    """A span is left out, or is all that is left."""
    spans = _spans(len(tokens))
    for (start, stop), (first, last) in zip(spans, reversed(spans), strict=True):
        yield _without(tokens, start, stop)
        yield "".join(tokens[first:last])


def _spans_replaced(tokens: Sequence[str]) -> Iterator[str]:
    words = sorted(dict.fromkeys(token for token in tokens if token.isalnum()), key=len)
    for start, stop in _spans(len(tokens)):
        for word in (*STAND_INS, *words[:2]):
            yield _without(tokens, start, stop, word)


def _pairs_out(tokens: Sequence[str]) -> Iterator[str]:
    """For what must go together: a pair of brackets, or a name and its other uses."""
    for word in dict.fromkeys(token for token in tokens if len(token) > 1):
        for short in (word[0], *STAND_INS):
            yield "".join(short if token == word else token for token in tokens)
    if len(tokens) > THOROUGH_TOKENS:
        return
    longest = PAIRED_SPAN if len(tokens) <= PAIRED_TOKENS else 1
    short_spans = sorted(span for span in _spans(len(tokens)) if span[1] - span[0] <= longest)
    for left, right in combinations(short_spans, 2):
        if all(a < b for a, b in pairwise((*left, *right))):
            yield "".join([*tokens[: left[0]], *tokens[left[1] : right[0]], *tokens[right[1] :]])
