"""Tokens: the sets of texts that a grammar treats as single words."""

import re
import string
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

Family = Literal["keyword", "mark", "number", "name", "text"]


class Run(NamedTuple):
    """A stretch of a token: one of its options, or if `repeated`, any number of them."""

    options: tuple[tuple[str, ...], ...]
    """Each option is a sequence of steps, and each step is the characters that it allows."""
    repeated: bool = False

    @classmethod
    def of(cls, characters: str, repeated: bool = False) -> Run:
        return cls(((characters,),), repeated)


Step = str | list[str] | Run


@dataclass(frozen=True)
class Token:
    name: str
    """A keyword or a mark is named by its own text."""
    family: Family
    runs: tuple[Run, ...]
    specimen: str
    """A text to test it with, which no narrower token matches."""
    widens: tuple[str, ...] = ()
    """The names of narrower tokens. It is tried only where all of them can stand."""

    @classmethod
    def literal(cls, text: str, any_case: bool = False) -> Token:
        steps = [c + c.swapcase() if any_case and c.isascii() and c.isalpha() else c for c in text]
        family: Family = "keyword" if is_word(text[0]) else "mark"
        return cls(text, family, tuple(map(Run.of, steps)), text)

    @property
    def is_literal(self) -> bool:
        return self.family in ("keyword", "mark")

    @cached_property
    def ends_line(self) -> bool:
        """Whether it takes all that follows it on its line, as a comment does."""
        return self.family == "text" and self.name.startswith("LINE")

    @cached_property
    def is_bare(self) -> bool:
        """Whether it is free text with no mark of its own around it."""
        return self.family == "text" and self.name.startswith("TEXT")

    def takes(self, character: str, before: bool = False) -> bool:
        """Whether it is text that would take in a neighbouring character, after it or before."""
        if self.family != "text" or not self.runs[-1].repeated or (before and self.ends_line):
            return False
        return character in self.runs[-1].options[0][0] and (not before or is_word(character))

    @property
    def first_characters(self) -> str:
        return "".join(option[0] for option in self.runs[0].options)

    @property
    def any_case(self) -> bool:
        return self.is_literal and any(len(run.options[0][0]) > 1 for run in self.runs)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        parts: list[str] = []
        for part in map(_regex_of_run, self.runs):
            if parts and part == parts[-1] + "*":
                parts[-1] += "+"
            else:
                parts.append(part)
        return re.compile("".join(parts))


def is_word(character: str) -> bool:
    return character.isalnum() or character == "_"


def word_tokens(characters: str) -> list[Token]:
    """The usual kinds of number and name, as far as these characters can spell them."""
    digit, nonzero = _among(characters, string.digits), _among(characters, "123456789")
    lower = "".join(c for c in characters if c.isalpha() and not c.isupper())
    upper = "".join(c for c in characters if c.isalpha() and c.isupper())
    hexadecimal, letter = _among(characters, string.hexdigits), lower + upper
    word = letter + digit + "_"
    a, b, c, d = list(_rare(lower, 2) + _rare(upper, 2))
    one, two = list(nonzero + "12")[:2]
    mantissa = Run(((digit,), (".", digit)), repeated=True)
    exponent = Run((("eE",), ("eE", "+-")))
    # Each row: name, family, specimen, what it widens, then its steps. A list is repeated.
    table: list[tuple[str, Family, str, str, list[Step]]] = [
        ("LETTER", "name", a, "", [lower]),
        ("DIGIT", "number", one, "", [nonzero]),
        ("ZERO", "number", "0", "", ["0"]),
        ("CAPITAL", "name", c, "", [upper]),
        ("NATURAL", "number", one + two, "DIGIT", [nonzero, [digit]]),
        ("PADDED", "number", "0" + one, "", ["0", digit, [digit]]),
        ("DECIMAL", "number", f"{one}.{two}", "DIGIT", [nonzero, [digit], ".", digit, [digit]]),
        ("FRACTION", "number", f"0.{two}", "DECIMAL", ["0", ".", digit, [digit]]),
        (
            "SCIENTIFIC",
            "number",
            f"{one}.{two}e-{two}",
            "DECIMAL",
            [digit, mantissa, exponent, digit, [digit]],
        ),
        ("HEX_NUMBER", "number", "0x1f", "DIGIT ZERO", ["0", "xX", hexadecimal, [hexadecimal]]),
        ("LOWER", "name", a + b + a, "LETTER", [lower, [lower]]),
        ("UPPER", "name", c + d + c, "CAPITAL", [upper, [upper]]),
        ("LETTERS", "name", c + a + d, "LOWER UPPER", [letter, [letter]]),
        ("LOWER_ID", "name", a + one + b, "LOWER", [lower, [lower + digit]]),
        ("UPPER_ID", "name", c + one + d, "UPPER", [upper, [upper + digit]]),
        ("ID", "name", a + one + d, "LETTERS LOWER_ID UPPER_ID", [letter, [letter + digit]]),
        ("SNAKE", "name", f"{a}_{b}{one}", "LOWER_ID", [lower, [lower + digit + "_"]]),
        ("UPPER_SNAKE", "name", f"{c}_{d}{one}", "UPPER_ID", [upper, [upper + digit + "_"]]),
        ("NAME", "name", f"_{a}{c}", "ID SNAKE UPPER_SNAKE", [letter + "_", [word]]),
        ("HEX", "number", "7fa", "NATURAL PADDED ZERO", [hexadecimal, [hexadecimal]]),
        ("ALNUM", "name", one + a + b, "LOWER_ID HEX", [letter + digit, [letter + digit]]),
        ("WORD", "name", f"{one}_{a}", "NAME ALNUM", [word, [word]]),
    ]
    tokens: dict[str, Token] = {}
    for name, family, specimen, widens, steps in table:
        runs = [_run_of(step, characters) for step in steps]
        if set(specimen) <= set(characters) and all(run.options[0][0] for run in runs):
            narrower = tuple(other for other in widens.split() if other in tokens)
            tokens[name] = Token(name, family, tuple(runs), specimen, narrower)
    return list(tokens.values())


def _run_of(step: Step, characters: str) -> Run:
    if not isinstance(step, Run):
        return Run.of(_among(characters, "".join(step)), repeated=isinstance(step, list))
    options = [tuple(_among(characters, each) for each in option) for option in step.options]
    return step._replace(options=(options[0], *filter(all, options[1:])))


def _among(characters: str, wanted: str) -> str:
    return "".join(sorted(set(characters) & set(wanted)))


def _rare(letters: str, count: int) -> str:
    """Letters that seldom mean anything by themselves. Padded with one that spells nothing."""
    ordered = sorted(letters, key=lambda c: ("qzwkvyg" + c.lower()).index(c.lower()))
    return "".join(ordered[:count]).ljust(count, "\0")


def _regex_of_run(run: Run) -> str:
    options = ["".join(map(_regex_of_step, option)) for option in run.options]
    single = len(options) == 1 and (len(run.options[0]) == 1 or not run.repeated)
    return (options[0] if single else f"(?:{'|'.join(options)})") + "*" * run.repeated


def _regex_of_step(characters: Iterable[str]) -> str:
    codes = sorted(map(ord, characters))
    if len(codes) == 1:
        return _escaped(codes[0], r".^$*+?()[]{}|\/")
    ranges = []
    for _, numbered in groupby(enumerate(codes), lambda pair: pair[1] - pair[0]):
        run = [_escaped(code, r"[]^-\/") for _, code in numbered]
        ranges.append(f"{run[0]}-{run[-1]}" if len(run) > 2 else "".join(run))
    return f"[{''.join(ranges)}]"


def _escaped(code: int, special: str) -> str:
    character = chr(code)
    if character in special:
        return "\\" + character
    return character if character.isprintable() else character.encode("unicode_escape").decode()
