"""Cutting text into words, joining it back, and the kinds of word.

Rules read a question's cells as they were written, and CDs read its words. Nearly always either
can be had from the other. `Question` and `ListedWords` carry both where that is not so.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Literal

from cdlang.models.rules.marks import character_class

Cells = tuple[str, ...]
"""A question as text: a cell for each of its columns."""
Words = tuple[str, ...]
Split = Literal["words", "chars", "tokens"]
Kind = Literal["digits", "letters", "space", "first", "last"]

CELL_BREAK = "\t"
"""The word that a CD sees between two cells."""


@cache
def letters_pattern(bits: int) -> re.Pattern[str]:
    """A run of letters, in text whose characters fit in so many bits.

    Vowel signs and accents belong to their word, and so do the joiners of Persian and Sinhala.
    """
    marks = character_class("M", bits) + "\u200c\u200d"
    return re.compile(rf"[^\W\d_]+(?:[{marks}]+[^\W\d_]*)*")


@cache
def token_pattern(bits: int) -> re.Pattern[str]:
    return re.compile(rf"{letters_pattern(bits).pattern}|\d+|.", re.DOTALL)


def bits_of(text: str) -> int:
    return 7 if text.isascii() else ord(max(text)).bit_length()


def is_letters(word: str) -> bool:
    if word.isascii():
        return word.isalpha()
    return bool(letters_pattern(bits_of(word)).fullmatch(word))


KINDS: dict[Kind, Callable[[str], bool]] = {
    "digits": str.isdecimal,
    "letters": is_letters,
    "space": str.isspace,
}
"""The kinds of word. The others, `first` and `last`, are about a word's position."""


class ListedWords(str):
    """Text that was given as a list of words, which are not those that it would be cut into."""

    words: Words


class Question(Words):
    """Words that remember their cells, as joining them would not give those back."""

    cells: Cells


def composed(text: str) -> str:
    """With every accent joined to its letter (NFC), so that text which looks alike is equal."""
    return unicodedata.normalize("NFC", text)


def split_text(text: str, split: Split) -> Words:
    if isinstance(text, ListedWords):
        return text.words
    text = unicodedata.normalize("NFC", text)
    if split == "tokens":
        return tuple(token_pattern(bits_of(text)).findall(text))
    return tuple(text.split() if split == "words" else text)


def join_words(words: Words, split: Split) -> str:
    return (" " if split == "words" else "").join(words)


def text_of(words: Words, split: Split) -> str:
    """Text that `split_text` cuts into exactly these words."""
    words = tuple(map(composed, words))
    text = composed(join_words(words, split))
    if split_text(text, split) == words:
        return text
    listed = ListedWords(text)
    listed.words = words
    return listed


def question_of(cells: Cells, split: Split) -> Words:
    """The words of a question, from which `cells_of` gives the cells back."""
    cut = (word for cell in cells for word in (CELL_BREAK, *split_text(cell, split)))
    words = split_text(cells[0], split) if len(cells) == 1 else tuple(cut)[1:]
    cells = tuple(map(composed, cells))
    if cells == (join_words(words, split),):
        return words
    question = Question(words)
    question.cells = cells
    return question


def cells_of(question: Words, split: Split) -> Cells:
    return question.cells if isinstance(question, Question) else (join_words(question, split),)
