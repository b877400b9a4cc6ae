"""Counting what the examples put in each slot, so that samples can resemble them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from cdlang.validity.structure.grammar import ROOT, Lexemes, members
from cdlang.validity.structure.parser import Parser

SPELLINGS_KEPT = 40

Derivation = list[tuple[int, int, str]]
"""Each slot that is filled, its filler, and the text if that is a token."""


def count_usage(parser: Parser, examples: Sequence[Lexemes]) -> None:
    usage: Counter[tuple[int, int]] = Counter()
    spellings: dict[int, list[str]] = defaultdict(list)
    grammar = parser.grammar
    for lexemes in examples:
        for slot, filler, text in derive(parser, lexemes) or ():
            usage[slot, filler] += 1
            if text and not grammar.tokens[filler].is_literal:
                spellings[slot].append(text)
    grammar.usage = dict(usage)
    grammar.spellings = {slot: texts[:SPELLINGS_KEPT] for slot, texts in spellings.items()}


def derive(parser: Parser, lexemes: Lexemes) -> Derivation | None:
    """One of the ways in which the grammar derives the string."""
    grammar, phrases = parser.grammar, parser.phrases_in(lexemes)

    @cache
    def filling(slot: int, start: int, stop: int) -> Derivation | None:
        fillers = grammar.slots[slot].fillers
        if stop - start == 1:
            text, token, _ = lexemes[start]
            readings = 0 if grammar.tokens[token].is_literal else grammar.matching(text)
            tokens = fillers & (readings | 1 << token)
            chosen = token if tokens >> token & 1 else next(members(tokens), None)
            return None if chosen is None else [(slot, chosen, text)]
        for phrase in members(fillers & phrases.get((start, stop), 0)):
            if (parts := sharing(grammar.phrases[phrase].slots, start, stop)) is not None:
                return [(slot, phrase, ""), *parts]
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
