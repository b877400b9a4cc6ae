"""Cutting a valid string into tokens, by asking the checker which parts of it can be changed.

A keyword is a word that cannot be disguised. Marks are one token if a space cannot part them.
"""

import re
import string
from collections.abc import Sequence
from itertools import compress, pairwise

from cdlang.validity.structure.free_text import FreeText, Piece
from cdlang.validity.structure.grammar import CLOSERS, OPENERS, QUOTES, Grammar, Lexeme, Lexemes
from cdlang.validity.structure.questions import Ask
from cdlang.validity.structure.tokens import Token, is_word

NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|0[xX][0-9a-fA-F]+")
DIGITS_OR_NOT = re.compile(r"[0-9]+|[^0-9]+")
WITHIN_A_TOKEN = re.compile(r"[-+.:/]\w|(?<=[-+.:/])\w|(?<=[-+*/<>=!~&|:])[-+*/<>=&|:]")
"""Gaps as in `2024-01-15` and `>=`, which refuse a space even where space is free."""
FREE_SPACE = 0.8
"""Space is free if it can be put in this share of the other gaps."""
GAPS_TRIED = 60


class Lexicon:
    def __init__(self, grammar: Grammar, ask: Ask) -> None:
        self.grammar = grammar
        self.ask = ask
        self.literals = {t.name: n for n, t in grammar.tokens.items() if t.is_literal}
        self.texts = FreeText(grammar, ask)

    def survey(self, examples: Sequence[str]) -> None:
        """Finds what holds for the whole language: its free space and its brackets."""
        cut = [(text, self.texts.pieces(text)) for text in examples]
        gaps = [
            (text, piece.start)
            for text, pieces in cut
            for before, piece in pairwise(pieces)
            if not text[before.start].isspace() and not WITHIN_A_TOKEN.match(text, piece.start)
        ]
        gaps = gaps[:: len(gaps) // GAPS_TRIED + 1]
        for blank in (c for c in " \t\n\r" if c in self.grammar.characters and gaps):
            spaced = self.ask([text[:at] + blank + text[at:] for text, at in gaps])
            if sum(spaced) >= FREE_SPACE * len(gaps) and (self.grammar.blanks or blank == " "):
                self.grammar.blanks += blank
        marks = [[text[p.start : p.stop] for p in pieces] for text, pieces in cut]
        pairs = [*map(str.__add__, OPENERS, CLOSERS), *(quote * 2 for quote in QUOTES)]
        self.grammar.brackets = tuple(pair for pair in pairs if _nests(pair, marks))

    def cut(self, text: str) -> Lexemes:
        pieces = self._words(text, self.texts.pieces(text))
        if self.grammar.blanks:
            pieces = self._glued(text, pieces)
        lexemes, spaced = [], False
        for start, stop, token in pieces:
            if token is None and text[start] in self.grammar.blanks:
                spaced = True
                continue
            number = self.literal(text[start:stop]) if token is None else token
            lexemes.append(Lexeme(text[start:stop], number, spaced))
            spaced = False
        return tuple(lexemes)

    def literal(self, text: str, any_case: bool = False) -> int:
        if text not in self.literals:
            self.literals[text] = self.grammar.add_token(Token.literal(text, any_case))
        return self.literals[text]

    def _words(self, text: str, pieces: list[Piece]) -> list[Piece]:
        """Gives each word its token. A word that mixes digits with fixed letters is split."""
        words = [p for p in pieces if p.token is None and is_word(text[p.start])]
        named = [p for p in words if not NUMBER.fullmatch(text, p.start, p.stop)]
        fixed = self._fixed(text, self._fixed(text, named, named, False), named, True)
        result = []
        for piece in pieces:
            word = text[piece.start : piece.stop]
            if piece not in words:
                result.append(piece)
            elif piece not in fixed and (kind := self._kind(word)) is not None:
                result.append(piece._replace(token=kind))
            elif self.grammar.blanks and not word[0].isdigit():
                result.append(piece._replace(token=self._keyword(text, piece)))
            else:
                for part in DIGITS_OR_NOT.finditer(text, piece.start, piece.stop):
                    kind = self._kind(part[0]) if part[0].isdigit() else None
                    cut = Piece(*part.span())
                    self.grammar.units |= cut[:2] != piece[:2]
                    result.append(cut._replace(token=kind or self._keyword(text, cut)))
        return result

    def _fixed(
        self, text: str, words: list[Piece], among: list[Piece], everywhere: bool
    ) -> list[Piece]:
        """Those that cannot be disguised: by themselves, or else wherever they occur."""
        disguised = []
        for piece in words:
            word, changed = text[piece.start : piece.stop], text
            same = [p for p in among if text[p.start : p.stop] == word] if everywhere else [piece]
            for start, stop, _ in same:
                changed = changed[:start] + self._disguise(word) + changed[stop:]
            disguised.append(changed)
        verdicts = zip(words, disguised, self.ask(disguised), strict=True)
        return [piece for piece, changed, valid in verdicts if changed == text or not valid]

    def _disguise(self, word: str) -> str:
        """Other letters of the same case; in a hexadecimal number, other hexadecimal ones."""
        if set(word) <= set(string.hexdigits) and not word.isalpha():
            return word.translate(str.maketrans("abcdefABCDEF", "fadcbbFADCBB"))
        pools = {t.name: t.specimen for t in self.grammar.tokens.values() if t.family == "name"}
        letters = []
        for character in word:
            pool = pools.get("UPPER" if character.isupper() else "LOWER", character)
            other = pool[0] if pool[0] != character else pool[1 % len(pool)]
            letters.append(other if character.isalpha() else character)
        return "".join(letters)

    def _kind(self, word: str) -> int | None:
        """The narrowest kind of number or name that it is."""
        kinds = (n for n, t in self.grammar.tokens.items() if t.family in ("number", "name"))
        return next((n for n in kinds if self.grammar.tokens[n].pattern.fullmatch(word)), None)

    def _keyword(self, text: str, piece: Piece) -> int:
        word = text[piece.start : piece.stop]
        for number, token in self.grammar.tokens.items():
            if token.family == "keyword" and token.pattern.fullmatch(word):
                return number
        # Two spellings, since `True` beside `true` may be chance, and `tRUE` may be a name.
        others = {word.swapcase(), word[0].swapcase() + word[1:]} - {word}
        others = others if set(word.swapcase()) <= set(self.grammar.characters) else set()
        changed = [text[: piece.start] + other + text[piece.stop :] for other in sorted(others)]
        return self.literal(word, any_case=bool(changed) and all(self.ask(changed)))

    def _glued(self, text: str, pieces: list[Piece]) -> list[Piece]:
        def is_mark(piece: Piece) -> bool:
            mark = text[piece.start]
            return piece.token is None and not mark.isspace() and mark not in "()[]{}"

        def is_prefixed(word: Piece, quoted: Piece) -> bool:
            return (
                text[word.start].isalpha() and text[quoted.start] in QUOTES and bool(quoted.token)
            )

        seams = [
            b.start for a, b in pairwise(pieces) if (is_mark(a) and is_mark(b)) or is_prefixed(a, b)
        ]
        parted = set(compress(seams, self.ask([f"{text[:at]} {text[at:]}" for at in seams])))
        glued: list[Piece] = []
        for piece in pieces:
            if piece.start in seams and piece.start not in parted:
                start = glued.pop().start
                token = piece.token and self.texts.prefixed(text[start : piece.start], piece.token)
                piece = Piece(start, piece.stop, token)
            glued.append(piece)
        return glued


def _nests(pair: str, strings: Sequence[Sequence[str]]) -> bool:
    """Whether the two marks occur, and every opener has its closer."""
    if pair[0] == pair[1]:
        counts = [marks.count(pair[0]) for marks in strings]
        return any(counts) and not any(count % 2 for count in counts)
    for marks in strings:
        depth = 0
        for mark in marks:
            depth += (mark == pair[0]) - (mark == pair[1])
            if depth < 0:
                return False
        if depth:
            return False
    return any(pair[0] in marks for marks in strings)
