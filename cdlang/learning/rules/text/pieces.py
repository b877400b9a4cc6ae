"""The ways to cut a given piece out of a text: by marks, kinds, words, lines and positions."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from cdlang.learning.rules.terms import Rows, Step, step
from cdlang.learning.rules.text.edges import token_spans, tokens
from cdlang.models.rules.declaration import Function
from cdlang.models.rules.marks import KIND, occurrences
from cdlang.models.rules.operators import pieces

Span = tuple[int, int]
Chain = tuple[Step, ...]

KINDS: tuple[str, ...] = (
    "digits",
    "letters",
    "number",
    "word",
    "capital",
    "alphanumerics",
    "name",
    "capitals",
)
KINDS += ("capitalised", "hump", "lowercase", "space", "other")
TOLD_BY = {"email": "@", "url": "://"}
RUNS = ("{word}", "{alphanumerics}", "{digits}", "{letters}", "{number}")
KEPT_CUTS = 7
"""Of the ways to make one cut of a chain. Dearer ones are coincidences."""
LONGEST_PATTERN = 9


def chain_cost(chain: Chain) -> int:
    return sum(each.cost for each in chain)


class Landmarks:
    """Where each mark occurs in one text."""

    def __init__(self, text: str, rows: Rows) -> None:
        self.text, self.rows = text, rows
        self.whole = (0, len(text))
        self.spans: dict[str, list[Span]] = {}
        self.starting: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self.ending: dict[int, list[tuple[str, int]]] = defaultdict(list)
        runs = re.findall(r"[^\w]{2,4}", text)
        pairs = (run[at : at + 2] for run in runs for at in range(len(run) - 1))
        self.signs = list(dict.fromkeys([*re.findall(r"[\W_]", text), *runs, *pairs]))
        kinds = (*KINDS, *(kind for kind, sign in TOLD_BY.items() if sign in text))
        for mark in (*self.signs, *(f"{{{kind}}}" for kind in kinds)):
            self._add(mark)
        self._cuts: dict[tuple[Span, Span], list[Step]] = {}
        self._chains: dict[tuple[Span, int], list[Chain]] = {}

    def chains(self, piece: Span, length: int) -> list[Chain]:
        """Series of so many cuts that lead from the whole text to the piece, cheapest first."""
        if (piece, length) not in self._chains:
            self._chains[piece, length] = sorted(self._find_chains(piece, length), key=chain_cost)
        return self._chains[piece, length]

    def _find_chains(self, piece: Span, length: int) -> Iterator[Chain]:
        if length == 1:
            yield from ((cut,) for cut in self.cuts(self.whole, piece))
            yield from self._betweens(piece)
            return
        self._add_labels(piece)
        kept = KEPT_CUTS if length == 2 else 2
        for window in self._windows(piece, near=3 if length == 2 else 1):
            if lasts := self.cuts(window, piece)[:kept]:
                firsts = self.chains(window, length - 1)[: KEPT_CUTS * (length - 1)]
                yield from ((*first, last) for first in firsts for last in lasts)

    def cuts(self, window: Span, piece: Span) -> list[Step]:
        """The single operators that take the piece out of a wider one."""
        if (window, piece) not in self._cuts:
            found = [*self._by_marks(window, piece), *self._by_position(window, piece)]
            self._cuts[window, piece] = sorted(found, key=lambda cut: cut.cost)
        return self._cuts[window, piece]

    def _by_marks(self, window: Span, piece: Span) -> Iterator[Step]:
        start, end = piece
        at_start, at_end = start == window[0], end == window[1]
        if window == self.whole:
            self._add_patterns(piece)
        for mark, index in self.starting.get(start, ()):
            is_piece = self.spans[mark][index][1] == end
            for n in self._numbers(mark, index, window) if is_piece or at_end else ():
                if is_piece:
                    yield step(pieces.word, n) if mark == "{word}" else at(pieces.find, mark, n)
                if at_end and not at_start:
                    yield at(pieces.starting, mark, n)
        for mark, index in self.ending.get(end, ()) if at_start and not at_end else ():
            yield from (at(pieces.through, mark, n) for n in self._numbers(mark, index, window))
        for mark, index in self.ending.get(start, ()):
            if at_end:
                yield from (at(pieces.after, mark, n) for n in self._numbers(mark, index, window))
        for mark, index in self.starting.get(end, ()):
            if at_start:
                yield from (at(pieces.before, mark, n) for n in self._numbers(mark, index, window))
        yield from self._parts(window, piece)
        if window != self.whole and (at_start or at_end):
            yield from self._clipped(window, piece)

    def _clipped(self, window: Span, piece: Span) -> Iterator[Step]:
        """The window's edge may cut a run, as `after("=")` makes a word of the 7 in `id=7`."""
        for mark in RUNS:
            first, last = self._within(mark, window)
            for index, n in ((first, 1), (last - 1, -1)) if first < last else ():
                start, end = self.spans[mark][index]
                if (start, end) != piece == (max(start, window[0]), min(end, window[1])):
                    yield step(pieces.word, n) if mark == "{word}" else at(pieces.find, mark, n)

    def _parts(self, window: Span, piece: Span) -> Iterator[Step]:
        beside = (*self.ending.get(piece[0], ()), *self.starting.get(piece[1], ()))
        for mark in dict.fromkeys(mark for mark, _ in beside if not KIND.search(mark)):
            first, last = self._within(mark, window)
            index = bisect_left(self.spans[mark], (piece[0], 0))
            if first <= index <= last and self._gap(mark, index, window) == piece:
                for n in (index - first + 1, index - last - 1):
                    yield step(pieces.line, n) if mark in "\r\n" else step(pieces.part, mark, n)

    def _by_position(self, window: Span, piece: Span) -> Iterator[Step]:
        (left, right), (start, end) = window, piece
        around = self.text[left:start] + self.text[end:right]
        if around.isspace() and self.text[start:end] == self.text[left:right].strip():
            yield step(pieces.trim)
        if start == left:
            yield step(pieces.first_chars, end - start)
            yield step(pieces.truncate, end - start)
        if end == right:
            yield step(pieces.last_chars, end - start)
        if start != left and end != right:
            yield step(pieces.chars, start - left + 1, end - left)
            yield step(pieces.chars, start - right, end - right - 1)
        yield step(pieces.chars, start - left + 1, end - right - 1)
        if len(set(around)) == 1 and (start == left or end == right) and not around.isalpha():
            yield step(pieces.trim_start if end == right else pieces.trim_end, around[0])

    def _betweens(self, piece: Span) -> Iterator[Chain]:
        closings = [
            mark
            for mark, index in self.starting.get(piece[1], ())
            if mark in self.signs and (not index or self.spans[mark][index - 1][0] < piece[0])
        ]
        for mark, index in self.ending.get(piece[0], ()):
            if index == 0 and not KIND.search(mark):
                yield from ((step(pieces.between, mark, closing),) for closing in closings)

    def _windows(self, piece: Span, near: int) -> list[Span]:
        """Wider pieces from which this one might be cut."""
        start, end = piece
        first, last = bisect_left(self._edges, start), bisect_right(self._edges, end)
        lefts = [start, *self._edges[max(0, first - near) : first]]
        rights = [end, *self._edges[last : last + near]]
        windows = [(left, len(self.text)) for left in lefts] + [(0, right) for right in rights]
        for mark in RUNS:
            index = bisect_right(self.spans[mark], (start, len(self.text)))
            windows += self.spans[mark][max(0, index - 1) : index]
        for mark in self.signs:
            left, right = self._gap(mark, bisect_left(self.spans[mark], (start, 0)), self.whole)
            windows.append((left, right))
            if near > 1 and len(mark) == 1:
                windows += [(left, len(self.text)), (0, right)]
        return [
            window
            for window in dict.fromkeys(windows)
            if window[0] <= start and end <= window[1] and window not in (piece, self.whole)
        ]

    def _numbers(self, mark: str, index: int, window: Span) -> tuple[int, ...]:
        """Which occurrence within the window it is, counted from either end."""
        first, last = self._within(mark, window)
        return (index - first + 1, index - last) if first <= index < last else ()

    def _within(self, mark: str, window: Span) -> Span:
        spans = self.spans[mark]
        if window == self.whole:
            return 0, len(spans)
        first, last = bisect_left(spans, (window[0], 0)), bisect_left(spans, (window[1], 0))
        return first - bool(first and spans[first - 1][1] > window[0]), last

    def _gap(self, mark: str, index: int, window: Span) -> Span:
        """What lies between an occurrence and the one before it."""
        spans = self.spans[mark]
        left = spans[index - 1][1] if index else 0
        right = spans[index][0] if index < len(spans) else len(self.text)
        return max(left, window[0]), min(right, window[1])

    @cached_property
    def _edges(self) -> list[int]:
        return [*(start for start, _ in token_spans(self.text)), len(self.text)]

    def _add(self, mark: str) -> None:
        if mark not in self.spans:
            self.spans[mark] = occurrences(self.text, mark)
            for index, (start, end) in enumerate(self.spans[mark]):
                self.starting[start].append((mark, index))
                self.ending[end].append((mark, index))

    def _add_labels(self, piece: Span) -> None:
        """Words beside the piece are marks too, as `id=` is in `id=7`."""
        before, after = self.text[max(0, piece[0] - 40) : piece[0]], self.text[piece[1] :][:40]
        for match in (
            re.search(r"([^\W\d_]+)\W{0,4}$", before),
            re.match(r"\W{0,4}([^\W\d_]+)", after),
        ):
            if match and self.rows.recurs(match[1]):
                for mark in (match[0], match[0].strip(), match[1]):
                    self._add(mark)

    def _add_patterns(self, piece: Span) -> None:
        """The piece's own pattern is a mark too, as `{digits}:{digits}` is for `12:30`."""
        text = self.text[piece[0] : piece[1]]
        if piece[0] not in self.starting or piece[1] not in self.ending:
            return
        if text.isdecimal() and len(text) < 100:
            self._add(f"{{{len(text)} digits}}")
        elif 1 < len(parts := tokens(text)) <= LONGEST_PATTERN and text == text.strip():
            self._add("".join(map(kind_of, parts)))
            self._add("".join("{capitals}" if x.isupper() else kind_of(x) for x in parts))
            self._add(
                "".join(x if self.rows.recurs(x) and x.isalpha() else kind_of(x) for x in parts)
            )
        if text.isalpha() and self.rows.recurs(text):
            self._add(text)
        if not re.search(r"\s", text):
            for sign in dict.fromkeys(re.findall(r"(?<=.)\W(?=.)", text)):
                self._add(f"{{word}}{sign}{{word}}")
            if len(text) > 1 and not text[0].isalnum():
                self._add(f"{text[0]}{{word}}")


def kind_of(token: str) -> str:
    return "{digits}" if token.isdecimal() else "{letters}" if token[0].isalpha() else token


def at(function: Function, mark: str, n: int) -> Step:
    return step(function, mark) if n == 1 else step(function, mark, n)
