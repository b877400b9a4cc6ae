"""Cutting text into words, joining it back, and the kinds of word."""

import re
from collections.abc import Callable
from typing import Literal

Words = tuple[str, ...]
Split = Literal["words", "chars", "tokens"]
Kind = Literal["digits", "letters", "space", "first", "last"]

LETTERS = re.compile(r"[^\W\d_]+(?:[\u0300-\u036f\u3099\u309a]+[^\W\d_]*)*")
"""With their accents, which some systems save as characters of their own."""
TOKEN = re.compile(rf"{LETTERS.pattern}|\d+|.", re.DOTALL)


def is_letters(word: str) -> bool:
    return word.isalpha() if word.isascii() else bool(LETTERS.fullmatch(word))


KINDS: dict[Kind, Callable[[str], bool]] = {
    "digits": str.isdecimal,
    "letters": is_letters,
    "space": str.isspace,
}
"""The kinds of word. The others, `first` and `last`, are about a word's position."""


def split_text(text: str, split: Split) -> Words:
    if split == "words":
        return tuple(text.split())
    return tuple(text if split == "chars" else TOKEN.findall(text))


def join_words(words: Words, split: Split) -> str:
    return (" " if split == "words" else "").join(words)
