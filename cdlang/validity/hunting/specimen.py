"""A valid string as the hunt sees it: tokens, their kinds, and its phrases."""

import re
from collections.abc import Container
from functools import cached_property
from itertools import pairwise

TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"' r"|'[^'\n]*'|[^\W\d]+|\d+|.", re.DOTALL)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
NUMBER, NAME, QUOTATION, EDGE = "<number>", "<name>", "<quotation>", "<edge>"
LONGEST_PHRASE = 24
"""In tokens. A longer span is a phrase only if it is a whole bracketed group, or its inside."""

Span = tuple[int, int]


class Specimen:
    def __init__(self, text: str, keywords: Container[str]) -> None:
        self.text = text
        self.tokens: list[str] = TOKEN.findall(text)
        self.kinds = [_kind(token, keywords) for token in self.tokens]
        self.solid = [kind for kind in self.kinds if kind != " "]

    def spelled(self, span: Span) -> str:
        return "".join(self.tokens[span[0] : span[1]])

    def replaced(self, span: Span, text: str) -> str:
        return "".join([*self.tokens[: span[0]], text, *self.tokens[span[1] :]])

    def around(self, span: Span) -> tuple[str, str]:
        """The kinds on either side, spaces aside."""
        before = (kind for kind in reversed(self.kinds[: span[0]]) if kind != " ")
        after = (kind for kind in self.kinds[span[1] :] if kind != " ")
        return next(before, EDGE), next(after, EDGE)

    def outline(self, span: Span) -> tuple[str, ...]:
        """What a span is like, roughly enough that similar ones are tried only once."""
        kinds = [kind for kind in self.kinds[span[0] : span[1]] if kind != " "]
        return tuple(kinds if len(kinds) <= 3 else [*kinds[:2], "…", kinds[-1]])

    @cached_property
    def groups(self) -> list[Span]:
        """Each pair of brackets, with what it holds."""
        found, opened = [], list[int]()
        for at, token in enumerate(self.tokens):
            if token in CLOSERS:
                opened.append(at)
            elif opened and token == CLOSERS[self.tokens[opened[-1]]]:
                found.append((opened.pop(), at + 1))
        return found

    @cached_property
    def phrases(self) -> list[Span]:
        """The spans that cut no pair of brackets."""
        ends, closers = dict(self.groups), {stop - 1 for _, stop in self.groups}
        found = {(0, len(self.tokens)), *self.groups}
        for start in range(len(self.tokens)):
            stop = start
            while stop < min(len(self.tokens), start + LONGEST_PHRASE) and stop not in closers:
                stop = ends.get(stop, stop + 1)
                found.add((start, stop))
        return sorted(found)

    @property
    def pairs(self) -> set[tuple[str, str]]:
        kinds = [EDGE, *self.solid, EDGE]
        return set(pairwise(kinds))

    @property
    def traits(self) -> set[object]:
        """A specimen is worth breeding from if it has a trait that no other has."""
        kinds = [EDGE, *self.solid, EDGE]
        return {*zip(kinds, kinds[1:], kinds[2:], strict=False), self.marks}

    @cached_property
    def marks(self) -> frozenset[str]:
        """Which keywords it brings together."""
        return frozenset(kind for kind in self.solid if kind.isalpha())


def _kind(token: str, keywords: Container[str]) -> str:
    if token.isdigit():
        return NUMBER
    if len(token) > 1 and token[0] in "\"'":
        return QUOTATION
    return NAME if token.isidentifier() and token not in keywords else token
