"""A grammar as phrases with slots, and for each slot the tokens and phrases that can fill it.

`1 + 2` gives the phrase `_ + _`. It has no named nonterminals: two slots with the same fillers
are one nonterminal. Sets of slots and sets of fillers are the bits of an integer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cdlang.validity.structure.tokens import Token, is_word

ROOT = 0
"""The slot that a whole string fills."""
OPENERS, CLOSERS, QUOTES = "([{<", ")]}>", "\"'`"


class Lexeme(NamedTuple):
    """A token as it stands in a string."""

    text: str
    token: int
    spaced: bool = False
    """Whether free space comes before it."""


Lexemes = tuple[Lexeme, ...]
Derivation = tuple[tuple[int, int, str], ...]
"""Each slot that is filled, from left to right: its number, its filler, and a token's text."""


class Place(NamedTuple):
    """A span of a valid string, in which other things can be tried."""

    lexemes: Lexemes
    start: int
    stop: int

    @property
    def inside(self) -> Lexemes:
        return self.lexemes[self.start : self.stop]


@dataclass
class Slot:
    phrase: int
    home: Place
    """Where it was first seen."""
    default: int
    """The filler that it had there. Defaults never lead in a circle."""
    fillers: int = 0
    settled: int = 0
    """The fillers of which it is known, or assumed, whether they fit."""
    assumed: int = 0
    """Those of them that were never tried, since others like them were."""
    linked: bool = False
    """Its name occurs twice at home, and can only be changed in both places."""
    echoes: int | None = None
    """An earlier slot of the phrase whose text it must repeat, as a closing tag does."""


@dataclass(frozen=True)
class Phrase:
    slots: range


@dataclass
class Grammar:
    characters: str
    blanks: str = ""
    """What may stand freely between tokens. If none, a space is a token like any other."""
    brackets: tuple[str, ...] = ()
    units: bool = False
    """Whether numbers and keywords may touch, as in `10px`."""
    empty: bool = False
    """Whether the empty string is valid."""
    fillers: list[Token | Phrase] = field(default_factory=list)
    slots: dict[int, Slot] = field(default_factory=dict)
    """The numbers leave a gap after each phrase, which the parser uses for its end."""
    homes: dict[int, tuple[int, Place]] = field(default_factory=dict)
    """For each filler that an example showed: the slot, and the string."""
    reserved: int = 0
    """The keywords that cannot be names."""
    derivations: list[Derivation] = field(default_factory=list)
    """Those of the examples, from which samples take their habits."""
    precision: float | None = None
    """The share of its own strings that the checker accepted."""
    merged_precision: float | None = None
    """The same with like slots merged, as it is exported. None if it is exported as it is."""
    recall: float | None = None
    """The share of new valid strings, a few edits from the examples, that it derived."""
    thorough: bool = False
    """Whether it derives every example, and nearly all the valid strings near them."""
    open_vocabulary: bool = False
    """Whether there are likely to be keywords that no example has."""

    def __post_init__(self) -> None:
        self.slots.setdefault(ROOT, Slot(-1, Place((), 0, 0), -1))
        self.holders = [0] * len(self.fillers)
        """For each filler, the slots that take it."""
        for number, slot in self.slots.items():
            for filler in members(slot.fillers):
                self.holders[filler] |= 1 << number
        self.tokens = {n: f for n, f in enumerate(self.fillers) if isinstance(f, Token)}
        self.phrases = {n: f for n, f in enumerate(self.fillers) if isinstance(f, Phrase)}
        self.naming = {slot.echoes for slot in self.slots.values() if slot.echoes}
        """The slots whose text is echoed."""
        self.version = 0
        self._matching: dict[str, int] = {}
        self._families: dict[tuple[str, ...], int] = {}

    def add_token(self, token: Token) -> int:
        number = self._add(token)
        self.tokens[number] = token
        self._families.clear()
        self._matching.clear()
        return number

    def add_phrase(self, parts: Sequence[tuple[int, Place]]) -> int:
        """Each part becomes a slot, which so far takes only the filler that it has."""
        first = max(self.slots) + 2
        phrase = Phrase(range(first, first + len(parts)))
        number = self._add(phrase)
        self.phrases[number] = phrase
        for slot, (filler, place) in zip(phrase.slots, parts, strict=True):
            self.slots[slot] = Slot(number, place, filler)
            self.settle(slot, filler, True)
        return number

    def settle(self, slot: int, filler: int, fits: bool) -> None:
        kept = self.slots[slot]
        fits &= not kept.linked or bool(self.family("name") >> filler & 1)  # only names are echoed
        kept.settled |= 1 << filler
        kept.assumed &= ~(1 << filler)
        if fits != bool(kept.fillers >> filler & 1):
            kept.fillers ^= 1 << filler
            self.holders[filler] ^= 1 << slot
            self.version += 1

    def echo(self, slot: int, earlier: int) -> None:
        self.slots[slot].echoes = earlier
        self.naming.add(earlier)
        self.version += 1

    def reserve(self, keyword: int) -> None:
        self.reserved |= 1 << keyword
        self.version += 1
        self._matching.clear()

    def matching(self, text: str) -> int:
        """The tokens that the text can be read as."""
        if text not in self._matching:
            found = as_set(n for n, token in self.tokens.items() if token.pattern.fullmatch(text))
            self._matching[text] = found & ~self.family("name") if found & self.reserved else found
        return self._matching[text]

    def readings(self, text: str, token: int) -> int:
        """The same for a lexeme. One that was cut as a keyword or a mark is only that."""
        return 1 << token | (0 if self.tokens[token].is_literal else self.matching(text))

    def family(self, *families: str) -> int:
        if families not in self._families:
            self._families[families] = as_set(
                n for n, t in self.tokens.items() if t.family in families
            )
        return self._families[families]

    def is_enclosed(self, slot: int) -> bool:
        """Whether its phrase has parts on both sides of it."""
        return slot == ROOT or slot in self.phrases[self.slots[slot].phrase].slots[1:-1]

    def joins(self, left: str, right: str) -> bool:
        """Whether two characters, side by side, are always in one token."""
        in_words = is_word(left) and is_word(right)
        return in_words and not (self.units and left.isdigit() != right.isdigit())

    def splice(self, place: Place, inside: Lexemes) -> Lexemes:
        """The string with something else in that place, spaced so that no tokens run together."""
        lexemes, start, stop = place
        if inside and start < stop:
            inside = (inside[0]._replace(spaced=lexemes[start].spaced), *inside[1:])
        return self._abut(self._abut(lexemes[:start], inside), lexemes[stop:])

    def _abut(self, left: Lexemes, right: Lexemes) -> Lexemes:
        if self.blanks and left and right and run_together(left[-1].text, right[0].text):
            return (*left, right[0]._replace(spaced=True), *right[1:])
        return left + right

    def _add(self, filler: Token | Phrase) -> int:
        self.fillers.append(filler)
        self.holders.append(0)
        self.version += 1
        return len(self.fillers) - 1


def run_together(left: str, right: str) -> bool:
    """Two words, or two marks such as `-` and `-`, may mean something else with no space."""
    pair = left[-1] + right[0]
    apart = any(c in "()[]{},;\n" for c in pair)
    return not apart and (is_word(pair[0]) or pair[0] in QUOTES) == (
        is_word(pair[1]) or pair[1] in QUOTES
    )


def spell(lexemes: Lexemes) -> str:
    text = "".join([" " + text if spaced else text for text, _, spaced in lexemes])
    return text[1:] if lexemes and lexemes[0].spaced else text


def levels(lexemes: Lexemes, brackets: Sequence[str]) -> list[int]:
    """For each gap, the innermost bracket around it. A span is balanced if its ends agree."""
    closers = {pair[0]: pair[1] for pair in brackets}
    opened, found = [-1], [-1]
    for index, lexeme in enumerate(lexemes):
        if len(opened) > 1 and closers[lexemes[opened[-1]].text] == lexeme.text:
            opened.pop()
        elif lexeme.text in closers:
            opened.append(index)
        found.append(opened[-1])
    return found


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def as_set(numbers: Iterator[int] | Sequence[int]) -> int:
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits
