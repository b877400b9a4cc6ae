"""Strings that may show what no example does: `f()` from `f(x)`, or `<=` from `<`."""

import random
from collections.abc import Iterator, Sequence
from itertools import product

from cdlang.validity.structure.explanation import is_fixed, is_open
from cdlang.validity.structure.grammar import ROOT, Grammar, Lexeme, Lexemes, Place, levels, spell
from cdlang.validity.structure.questions import fresh_spelling
from cdlang.validity.structure.tokens import is_word

OPERATOR_MARKS = "+-*/<>=!&|%^~:.?"
"""Those that are tried in pairs. Every mark is tried by itself."""


class Explorer:
    """Phrases that stand in the same slots and take the same fillers are explored only once."""

    def __init__(self, grammar: Grammar, rng: random.Random) -> None:
        self.grammar = grammar
        self.rng = rng
        self._spelled = False
        """Whether every word of two letters has been tried as an operator, to find such as `or`."""
        self.marks = [c for c in grammar.characters if not is_word(c) and c not in grammar.blanks]

    def close_variants(self, phrases: Sequence[int]) -> list[str]:
        """With parts left out, with other operators, and with parts in brackets."""
        return [spell(v) for phrase in self._unlike(phrases) for v in self._close(phrase)]

    def far_variants(self, phrases: Sequence[int], named: bool) -> list[str]:
        """With a token put in, alone or with a name beside it. Few of these are valid."""
        variants = [spell(v) for phrase in self._unlike(phrases) for v in self._far(phrase, named)]
        return self.rng.sample(variants, len(variants))

    def edits(self, examples: Sequence[str], count: int) -> list[str]:
        """Examples with one character put in, taken out or changed."""
        edited = []
        for text in self.rng.choices(examples, k=count):
            at = self.rng.randint(0, len(text))
            character = self.rng.choice(self.rng.choice([self.grammar.characters, text or " "]))
            put, taken = self.rng.choice([(character, 0), (character, 1), ("", 1)])
            edited.append(text[:at] + put + text[at + taken :])
        return edited

    def crossings(self, examples: Sequence[Lexemes], count: int) -> list[str]:
        """The start of one example and the end of another, which meet at a keyword or a mark."""
        tokens, brackets = self.grammar.tokens, self.grammar.brackets
        gaps = [
            (lexemes, at)
            for lexemes in examples
            for at, level in enumerate(levels(lexemes, brackets))
            if at and level < 0 and (at == len(lexemes) or tokens[lexemes[at].token].is_literal)
        ]
        pairs = [self.rng.choices(gaps, k=2) for _ in range(count if gaps else 0)]
        return [spell(first[:stop] + second[start:]) for (first, stop), (second, start) in pairs]

    def _unlike(self, phrases: Sequence[int]) -> list[int]:
        grammar, kinds = self.grammar, dict[object, int]()
        for phrase in phrases:
            slots = grammar.phrases[phrase].slots
            parts = tuple(self._outline(slot) for slot in slots)
            kinds.setdefault((grammar.holders[phrase].bit_count() // 4, parts), phrase)
        return list(kinds.values())

    def _outline(self, slot: int) -> object:
        kept = self.grammar.slots[slot]
        if is_open(self.grammar, slot):
            return kept.fillers.bit_count() // 8
        text = kept.home.inside[0].text
        return "operator" if text[0] in OPERATOR_MARKS else text

    def _close(self, phrase: int) -> Iterator[Lexemes]:
        grammar = self.grammar
        slots = grammar.phrases[phrase].slots
        places = [grammar.slots[slot].home for slot in slots]
        for first, last in product(places, repeat=2):
            if first.start <= last.start:
                yield grammar.splice(Place(first.lexemes, first.start, last.stop), ())
        for slot, place in zip(slots, places, strict=True):
            text = place.inside[0].text
            if is_open(grammar, slot):
                for pair in grammar.brackets:
                    opener, closer = map(_loose, pair)
                    yield grammar.splice(place, (opener, closer))
                    yield grammar.splice(
                        place,
                        (opener, place.inside[0]._replace(spaced=False), *place.inside[1:], closer),
                    )
            elif is_fixed(grammar, slot) and text[0] in OPERATOR_MARKS:
                operators = [mark for mark in OPERATOR_MARKS if mark in grammar.characters]
                doubled = [mark * 2 + "=" for mark in operators] * ("=" in text)
                pairs = ["".join(pair) for pair in product(operators, repeat=2)] + doubled
                for other in self.marks + pairs * (len(slots) == 3):
                    yield grammar.splice(place, (_loose(other),))
            elif (
                is_fixed(grammar, slot)
                and text.isalpha()
                and slots[1:-1] == range(slot, slot + 1)
                and not self._spelled
            ):
                self._spelled = True
                letters = [c for c in grammar.characters if c.isalpha() and c.isascii()]
                letters = [c for c in letters if c.isupper() == text.isupper()]
                for pair_of_letters in product(letters, repeat=2):
                    yield grammar.splice(place, (_loose("".join(pair_of_letters)),))
            elif text == " ":
                yield grammar.splice(place, place.inside * 2)

    def _far(self, phrase: int, named: bool) -> Iterator[Lexemes]:
        grammar = self.grammar
        places = [grammar.slots[slot].home for slot in grammar.phrases[phrase].slots]
        lexemes = places[0].lexemes
        # Keywords that can stand for each other would fare alike.
        keywords = {
            grammar.holders[n]: t.name for n, t in grammar.tokens.items() if t.family == "keyword"
        }
        names = [t.specimen for t in grammar.tokens.values() if t.name in ("LETTER", "DIGIT")]
        name = _loose(fresh_spelling(names[0], lexemes, grammar.characters)) if names else None
        for at in {places[0].start, *(place.stop for place in places)}:
            for token in map(_loose, [*self.marks, *keywords.values()]):
                for inside in [(token, name), (name, token)] if name and named else [(token,)]:
                    spaced = tuple(x._replace(spaced=bool(grammar.blanks)) for x in inside)
                    yield grammar.splice(Place(lexemes, at, at), spaced)


def _loose(text: str) -> Lexeme:
    """Variants are cut into tokens afresh, so it does not matter which token this is."""
    return Lexeme(text, ROOT)
