"""Derivations: finding one for a string, and writing out the string of one."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from cdlang.validity.structure.grammar import (
    ROOT,
    Derivation,
    Grammar,
    Lexemes,
    members,
    run_together,
)
from cdlang.validity.structure.parser import Parser


def write(
    grammar: Grammar, derivation: Derivation, last: str = "", names: Sequence[tuple[int, str]] = ()
) -> str:
    """The text, spaced as the examples were. It may follow a prefix, which ends in `last`, and
    leaves `names` to be echoed, each with the slot in which it stood."""
    pieces, unechoed, last = [], defaultdict[int, list[str]](list), last.strip()
    for number, name in names:
        unechoed[number].append(name)
    spaced = None
    for number, _, text in derivation:
        slot = grammar.slots[number]
        if spaced is None:  # the outermost slot that begins here decides
            spaced = number != ROOT and slot.home.lexemes[slot.home.start].spaced
        if not text:
            continue
        if slot.echoes:
            text = unechoed[slot.echoes].pop()
        elif number in grammar.naming:
            unechoed[number].append(text)
        if (
            grammar.blanks
            and last
            and (spaced or (run_together(last, text) and not _is_unit(grammar, last, text)))
        ):
            pieces.append(" ")
        pieces.append(text)
        last, spaced = text, None
    return "".join(pieces)


def derive(parser: Parser, lexemes: Lexemes) -> Derivation | None:
    """One of the ways in which the grammar derives the string."""
    grammar, phrases = parser.grammar, parser.phrases_in(lexemes)

    @cache
    def filling(slot: int, start: int, stop: int) -> Derivation | None:
        fillers = grammar.slots[slot].fillers
        if stop - start == 1:
            text, token, _ = lexemes[start]
            tokens = fillers & grammar.readings(text, token)
            chosen = token if tokens >> token & 1 else next(members(tokens), None)
            return None if chosen is None else ((slot, chosen, text),)
        for phrase in members(fillers & phrases.get((start, stop), 0)):
            if (parts := sharing(grammar.phrases[phrase].slots, start, stop)) is not None:
                return ((slot, phrase, ""), *parts)
        return None

    @cache
    def sharing(slots: range, start: int, stop: int) -> Derivation | None:
        if len(slots) == 1:
            return filling(slots[0], start, stop)
        for middle in range(start + 1, stop - len(slots) + 2):
            first = filling(slots[0], start, middle)
            if first and (rest := sharing(slots[1:], middle, stop)):
                return first + rest
        return None

    return filling(ROOT, 0, len(lexemes)) if lexemes else None


def _is_unit(grammar: Grammar, left: str, right: str) -> bool:
    return grammar.units and left[-1].isdigit() != right[0].isdigit()
