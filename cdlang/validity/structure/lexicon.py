"""Cutting a valid string into tokens, by asking the checker which parts of it can be changed.

Free text is where junk can be put in. A keyword is a word that cannot be disguised. Marks are one
token if a space cannot part them.
"""

import re
import string
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple

from cdlang.validity.structure.grammar import CLOSERS, OPENERS, QUOTES, Grammar, Lexeme, Lexemes
from cdlang.validity.structure.questions import Ask
from cdlang.validity.structure.tokens import Run, Token, is_word

PIECE = re.compile(r"(?<![\w.])(?:0|[1-9][0-9]*)\.[0-9]+(?!\.[0-9])|\w+|.", re.DOTALL)
NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
DIGITS_OR_NOT = re.compile(r"[0-9]+|[^0-9]+")
JUNK_MARKS = "?!@;:,.=+-"
"""Junk has the first few of these that the alphabet has. Free text nearly always allows them."""
JUNK_REFUSALS = 3
"""Between two pieces that refused junk this often, it is not tried again."""
FREE_SPACE = 0.7
"""Space is free if it can be put in this share of the gaps. `1 .5` and `> =` are the rest."""
GAPS_TRIED = 60


class Piece(NamedTuple):
    start: int
    stop: int
    token: int | None = None


class Lexicon:
    def __init__(self, grammar: Grammar, ask: Ask) -> None:
        self.grammar = grammar
        self.ask = ask
        self.literals = {t.name: n for n, t in grammar.tokens.items() if t.is_literal}
        self.refusals: Counter[tuple[str, str]] = Counter()
        letters = [t.specimen for t in grammar.tokens.values() if t.name in ("LETTER", "CAPITAL")]
        marks = [mark for mark in JUNK_MARKS if mark in grammar.characters]
        space = " " * (" " in grammar.characters)
        self.junk = ""
        if letters and len(marks) >= 2:
            self.junk = (
                f"{letters[0]}{marks[0]}{marks[1]}{space}{marks[2 % len(marks)]}{letters[0]}"
            )

    def survey(self, examples: Sequence[str]) -> None:
        """Finds what holds for the whole language: its free space and its brackets."""
        cut = [(text, self._pieces(text)) for text in examples]
        gaps = [
            (text, piece.start)
            for text, pieces in cut
            for before, piece in pairwise(pieces)
            if not text[before.start].isspace()
        ]
        # Gaps that hold a space already say little, so they count only if there are no others.
        tight = [(text, at) for text, at in gaps if not text[at].isspace()] or gaps
        tight = tight[:: len(tight) // GAPS_TRIED + 1]
        for blank in (c for c in " \t\n\r" if c in self.grammar.characters and tight):
            spaced = self.ask([text[:at] + blank + text[at:] for text, at in tight])
            if sum(spaced) >= FREE_SPACE * len(tight) and (self.grammar.blanks or blank == " "):
                self.grammar.blanks += blank
        marks = [[text[p.start : p.stop] for p in pieces] for text, pieces in cut]
        pairs = [*map(str.__add__, OPENERS, CLOSERS), *(quote * 2 for quote in QUOTES)]
        self.grammar.brackets = tuple(pair for pair in pairs if _nests(pair, marks))

    def cut(self, text: str) -> Lexemes:
        pieces = self._words(text, self._pieces(text))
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

    def _pieces(self, text: str) -> list[Piece]:
        """Words and single marks, but each stretch of free text as one piece."""
        free = self._free_gaps(text)
        pieces: list[Piece] = []
        at = 0
        while at < len(text) or at in free:
            found = self._text_at(text, at, pieces) if at in free else None
            free.discard(at)
            if found:
                pieces = [piece for piece in pieces if piece.start < found.start] + [found]
                at = found.stop
                free.discard(at)
            elif match := PIECE.match(text, at):
                pieces.append(Piece(at, at := match.end()))
        return pieces

    def _free_gaps(self, text: str) -> set[int]:
        """Only those after a mark, since that is where free text begins."""
        pieces = list(PIECE.finditer(text))
        lefts, rights = ["", *(p[0] for p in pieces)], [*(p[0] for p in pieces), ""]
        gaps = {
            at: (
                text[max(at - 2, 0) : at] if text[at - 2 : at - 1] in "/-" else left,
                "a" if is_word(right[:1]) else right,
            )
            for at, left, right in zip([0, *(p.end() for p in pieces)], lefts, rights, strict=True)
            if self.junk and not is_word(left[:1])
        }
        tried = [
            at
            for at, pair in gaps.items()
            if self.refusals[pair] < JUNK_REFUSALS or (pair[0] and pair[0] in QUOTES)
        ]
        free = set(compress(tried, self.ask([text[:at] + self.junk + text[at:] for at in tried])))
        self.refusals.update(gaps[at] for at in tried if at not in free)
        self.refusals.subtract(gaps[at] for at in free for _ in range(JUNK_REFUSALS))
        return free

    def _text_at(self, text: str, at: int, before: list[Piece]) -> Piece | None:
        """A quotation with its quotes, a comment with its mark, or else the bare text."""
        lead = at
        for piece in reversed(before[-2:]):
            mark = text[piece.start]
            if piece.token is not None or is_word(mark) or mark.isspace():
                break
            if lead == at or (text[lead] in "*-/" and mark in "-/"):
                lead = piece.start
        for number, token in self.grammar.tokens.items():
            start = at if token.name.startswith("TEXT") else lead
            match = token.pattern.match(text, start) if token.family == "text" else None
            stop = match.end() if match else -1
            if stop >= max(at, start + 1) and self._ends_text(text, stop, token):
                return Piece(start, stop, number)
        content = self._content(text[:at], text[at:])
        body = Run(content, repeated=True)
        stop = at + len(Token("", "text", (body,), "").pattern.match(text, at)[0])  # type: ignore[index]
        opener = text[lead:at]
        closer = text.find(opener, stop) if opener and opener in QUOTES else -1
        if closer > stop and self.ask([text[:at] + self.junk + text[closer:]])[0]:
            # What stopped the text, such as `&amp;`, is let in freely, for the network to narrow.
            plain = "".join(sorted({*content[0][0], *text[stop:closer]}))
            body, stop = Run(((plain,), *content[1:]), repeated=True), closer
        if opener and opener in QUOTES and text[stop : stop + 1] == opener:
            runs = (Run.of(opener), body, Run.of(opener))
            name, specimen, piece = "STRING", opener + self.junk + opener, Piece(lead, stop + 1)
        elif opener and opener[-1] not in OPENERS + CLOSERS and text[stop : stop + 1] in "\r\n":
            runs = (*map(Run.of, opener), body)  # type: ignore[assignment]
            name, specimen, piece = "LINE", opener + self.junk, Piece(lead, stop)
        elif stop > at:
            runs = (Run(content), body)  # type: ignore[assignment]
            name, specimen, piece = "TEXT", self.junk, Piece(at, stop)
        else:
            return None
        return piece._replace(token=self._text_token(name, runs, specimen))

    def _ends_text(self, text: str, stop: int, token: Token) -> bool:
        """Whether a known kind of text is right here too: it must not stop inside a word."""
        return not (token.runs[-1].repeated and is_word(text[stop : stop + 1]))

    def _content(self, before: str, after: str) -> tuple[tuple[str, ...], ...]:
        """What free text can hold in this gap: characters, and the escapes for others."""

        def fitting(pieces: Sequence[str]) -> list[str]:
            texts = [before + self.junk + piece + self.junk + after for piece in pieces]
            return list(compress(pieces, self.ask(texts)))

        marks = [c for c in self.grammar.characters if not (c.isascii() and c.isalnum())]
        plain = {*self.grammar.characters} - {*marks} | {*fitting(marks)}
        escapes: list[tuple[str, ...]] = []
        if "\\" in marks:
            escaped = fitting(["\\" + c for c in self.grammar.characters])
            # A backslash is an escape if it lets in a character that is kept out otherwise.
            if "\\" not in plain or any(pair[1] not in plain for pair in escaped):
                plain.discard("\\")
                escapes += [("\\", "".join(pair[1] for pair in escaped))] if escaped else []
                if "\\u" not in escaped and fitting(["\\u00e9"]):
                    escapes.append(("\\", "u", *[string.hexdigits] * 4))
        quote = before[-1:]
        if quote and quote in QUOTES and quote not in plain and fitting([quote * 2]):
            escapes.append((quote, quote))
        return (("".join(sorted(plain)),), *escapes)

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
                token = piece.token and self._prefixed(text[start : piece.start], piece.token)
                piece = Piece(start, piece.stop, token)
            glued.append(piece)
        return glued

    def _prefixed(self, prefix: str, quotation: int) -> int:
        """A token such as `f"..."`."""
        quoted = self.grammar.tokens[quotation]
        runs = (*map(Run.of, prefix), *quoted.runs)
        return self._text_token("STRING", runs, prefix + quoted.specimen)

    def _text_token(self, name: str, runs: tuple[Run, ...], specimen: str) -> int:
        tokens = self.grammar.tokens
        if same := [number for number, token in tokens.items() if token.runs == runs]:
            return same[0]
        count = sum(token.name.startswith(name) for token in tokens.values())
        name = f"{name}_{count + 1}" if count else name
        return self.grammar.add_token(Token(name, "text", runs, specimen))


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
