"""A guess at the parts of a string: words, quotations, and whatever stands between brackets.

Most formats are made of such parts, and swapping them whole finds valid strings that random cuts
would take far longer to hit. It is only a guess: edits that teach nothing are used less.
"""

import re
from typing import NamedTuple

from cdlang.validity.alphabet import Alphabet, Coded

Span = tuple[int, int]

CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
QUOTATION = "\"[^\"]*\"|'[^']*'"
PIECE = re.compile(QUOTATION + r"|w+(?:\.w+)*|.", re.DOTALL)
FILLING = re.compile(QUOTATION + r"|w[-w.+ ]*")


class Outline(NamedTuple):
    parts: list[Span]
    """At every depth."""
    levels: list[list[int]]
    """For the whole and for each pair of brackets: the gaps between the pieces right inside."""


def kinds_of(alphabet: Alphabet) -> str:
    """A table for `outline`: `w` for each symbol that belongs in a word, else its first mark."""
    return "".join("w" if s[0].isalnum() or s[0] == "_" else s[0] for s in alphabet.symbols)


def pairs_in(kinds: str) -> list[Coded]:
    """The brackets and quotation marks that the alphabet has, each as its two symbols."""
    pairs = [*CLOSERS.items(), ('"', '"'), ("'", "'")]
    return [chr(kinds.index(a)) + chr(kinds.index(b)) for a, b in pairs if {a, b} <= set(kinds)]


def outline(string: Coded, kinds: str) -> Outline:
    parts: list[Span] = []
    levels: list[list[int]] = []
    gaps = [0]
    opened: list[tuple[str, int]] = []
    for piece in PIECE.findall(string.translate(kinds)):
        start = gaps[-1]
        if piece in CLOSERS:
            opened.append((CLOSERS[piece], len(gaps)))
        elif len(piece) > 1 or piece == "w":
            parts.append((start, start + len(piece)))
        elif piece != ">" and len(opened) > 1 and opened[-1][0] == ">" and opened[-2][0] == piece:
            opened.pop()  # that `<` was no bracket
        if opened and piece == opened[-1][0]:
            inside = opened.pop()[1]
            levels.append(gaps[inside:])
            del gaps[inside:]
            parts.append((gaps[-1], start + 1))
        gaps.append(start + len(piece))
    return Outline(parts or [(0, len(string))], [*levels, gaps])


def shape_of(string: Coded, kinds: str) -> str:
    """What is left when all words and quotations are taken to be alike, and spaces are dropped."""
    return FILLING.sub("w", string.translate(kinds)).replace(" ", "")
