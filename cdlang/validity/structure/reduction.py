"""Delta debugging: shrinking a valid string that the grammar lacks until one novelty is left."""

from collections.abc import Iterator
from itertools import compress, islice

from cdlang.validity.structure.grammar import Lexeme, Lexemes, Place, levels, members, spell
from cdlang.validity.structure.lexicon import Lexicon
from cdlang.validity.structure.questions import Questioner, fresh_spelling

BATCH = 12
"""Candidates asked at once. Only the first that works is used, so the rest may be wasted."""
THOROUGH = 14
"""In a string of this many tokens every cut is tried; in a longer one, only the likely cuts."""
ATOMS, ATOMS_ANYWHERE = 6, 2
"""Single tokens to put in place of a span: where they are likely to fit, and anywhere."""


def reduce(questioner: Questioner, lexicon: Lexicon, lexemes: Lexemes) -> Lexemes:
    """A string that is still valid and still not derived, of which no smaller part is."""
    met = {lexemes}  # cutting a string afresh can undo a step, and must not lead in a circle
    for thorough in (False, True):
        before = None
        while lexemes != before:
            before = lexemes
            for size in range(len(lexemes), 0, -1):
                while True:
                    candidates = _candidates(questioner, lexemes, size, thorough)
                    lacking = _valid_and_lacking(questioner, lexicon, candidates)
                    if not (smaller := next((c for c in lacking if c not in met), None)):
                        break
                    met.add(lexemes := smaller)
    return lexemes


def _valid_and_lacking(
    questioner: Questioner, lexicon: Lexicon, candidates: Iterator[Lexemes]
) -> Iterator[Lexemes]:
    lacking = (c for c in candidates if c and not questioner.parser.parses(c))
    while batch := list(islice(lacking, BATCH)):
        for candidate in compress(batch, questioner.valid(batch)):
            recut = _recut(questioner, lexicon, candidate)
            if not questioner.parser.parses(recut):
                yield recut


def _recut(questioner: Questioner, lexicon: Lexicon, lexemes: Lexemes) -> Lexemes:
    """Marks may have become free text, and a keyword a mere name, as in `SELECT 1 DESC`."""
    grammar = questioner.grammar
    if any(token.is_bare for token in grammar.tokens.values()):
        cuts = [lexemes] if _texts_are_free(questioner, lexemes) else []
        cuts.append(lexicon.cut(spell(lexemes)))
        lexemes = min(
            cuts, key=lambda cut: (len(cut), sum(grammar.tokens[x.token].is_literal for x in cut))
        )
    keywords, names = grammar.family("keyword"), grammar.family("name")
    for at, lexeme in enumerate(lexemes):
        if keywords >> lexeme.token & 1 and (kinds := grammar.matching(lexeme.text) & names):
            kind = next(members(kinds))
            spelling = fresh_spelling(grammar.tokens[kind].specimen, lexemes, grammar.characters)
            renamed = grammar.splice(Place(lexemes, at, at + 1), (Lexeme(spelling, kind),))
            lexemes = renamed if questioner.valid([renamed])[0] else lexemes
    return lexemes


def _texts_are_free(questioner: Questioner, lexemes: Lexemes) -> bool:
    """A space that was text between two tags is valid outside them too, but no longer as text."""
    tokens = questioner.grammar.tokens
    junked = [
        x._replace(text=tokens[x.token].specimen) if tokens[x.token].is_bare else x for x in lexemes
    ]
    return questioner.ask([spell(tuple(junked))])[0]


def _candidates(
    questioner: Questioner, lexemes: Lexemes, size: int, thorough: bool
) -> Iterator[Lexemes]:
    """Strings with `size` tokens taken out, or put in by one.

    A cut is likely if the tokens that it brings together have been seen together.
    """
    grammar, count = questioner.grammar, len(lexemes)
    if size > count:
        return
    level = levels(lexemes, grammar.brackets)
    sorts = ["", *questioner.sorts(lexemes), ""]
    seen = questioner.neighbours
    bold = thorough and (count <= THOROUGH or size <= 2)
    atoms = _atoms(questioner, lexemes)
    for start in range(size + 1):
        stop = start + count - size
        likely = ("", sorts[start + 1]) in seen and (sorts[stop], "") in seen
        if 0 < start < size and level[start] == level[stop] and (likely or bold):
            yield lexemes[start:stop]
    for start in range(count - size + 1):
        stop = start + size
        if level[start] != level[stop]:
            continue
        place, left, right = Place(lexemes, start, stop), sorts[start], sorts[stop + 1]
        if bold or (left, right) in seen:
            yield grammar.splice(place, ())
        for rank, (atom, sort) in enumerate(zip(atoms, questioner.sorts(atoms), strict=True)):
            if size == 1 and sorts[start + 1] in (sort, "name"):
                break  # a name is simple enough, and other tokens give way only to commoner ones
            if ((left, sort) in seen and (sort, right) in seen) or (bold and rank < ATOMS_ANYWHERE):
                yield grammar.splice(place, (atom,))
    if size == 2:
        for stop in range(2, count + 1):
            if (start := level[stop - 1]) > level[stop]:
                yield grammar.splice(Place(lexemes, start, stop), lexemes[start + 1 : stop - 1])


def _atoms(questioner: Questioner, lexemes: Lexemes) -> Lexemes:
    """A new name, a number, and then keywords: first those that most slots take."""
    grammar = questioner.grammar
    atoms = []
    for number, token in grammar.tokens.items():
        if token.name in ("LETTER", "DIGIT"):
            atoms.append(
                Lexeme(fresh_spelling(token.specimen, lexemes, grammar.characters), number)
            )
    atoms.sort(key=lambda atom: -grammar.holders[atom.token].bit_count())
    keywords = [n for n in grammar.homes if n in grammar.tokens and grammar.tokens[n].is_literal]
    keywords.sort(key=lambda n: -grammar.holders[n].bit_count())
    atoms += [Lexeme(grammar.tokens[n].name, n) for n in keywords]
    return tuple(atoms[:ATOMS])
