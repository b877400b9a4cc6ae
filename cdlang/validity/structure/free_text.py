"""Finding quotations, comments and other free text: the places where junk can be put in."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from itertools import compress, takewhile
from typing import NamedTuple

from cdlang.validity.structure.grammar import CLOSERS, OPENERS, QUOTES, Grammar
from cdlang.validity.structure.questions import Ask
from cdlang.validity.structure.tokens import Run, Token, is_word

# A number with a point or an exponent, though not part of `1.2.3`; a word; or one character.
PIECE = re.compile(
    r"(?<![\w.])(?:0|[1-9][0-9]*)(?:(?:\.[0-9]+)?[eE][-+]?[0-9]+\b|\.[0-9]+(?![0-9]|\.[0-9]))|\w+|.",
    re.DOTALL,
)
LEAD = re.compile(r"(?:--|//|/\*|[^\w\s])$")
JUNK_MARKS = "?!@;:,.=+-"
"""Junk has the first few of these that the alphabet has. Free text nearly always allows them."""
JUNK_REFUSALS = 3
"""Between two pieces that refused junk this often, it is not tried again."""
ENDS_TRIED = 100


class Piece(NamedTuple):
    start: int
    stop: int
    token: int | None = None


class FreeText:
    def __init__(self, grammar: Grammar, ask: Ask) -> None:
        self.grammar = grammar
        self.ask = ask
        self.refusals: Counter[tuple[str, str]] = Counter()
        letters = [t.specimen for t in grammar.tokens.values() if t.name in ("LETTER", "CAPITAL")]
        marks = [mark for mark in JUNK_MARKS if mark in grammar.characters]
        self.junk = ""
        if letters and len(marks) >= 2:
            middle = marks[0] + marks[1] + " " * (" " in grammar.characters) + marks[2 % len(marks)]
            self.junk = letters[0] + middle + letters[0]

    def pieces(self, text: str) -> list[Piece]:
        """Words and single marks, but each stretch of free text as one piece, with its token."""
        free = self._free_gaps(text)
        pieces: list[Piece] = []
        at = after_text = 0
        while at < len(text) or at in free:
            found = self._text_at(text, at, after_text) if at in free else None
            free.discard(at)
            if found:
                pieces = [piece for piece in pieces if piece.start < found.start] + [found]
                at = after_text = found.stop
                free.discard(at)
            elif match := PIECE.match(text, at):
                pieces.append(Piece(at, at := match.end()))
        return pieces

    def prefixed(self, prefix: str, quotation: int) -> int:
        """A token such as `f"..."`."""
        quoted = self.grammar.tokens[quotation]
        return self._token("STRING", (*map(Run.of, prefix), *quoted.runs), prefix + quoted.specimen)

    def _free_gaps(self, text: str) -> set[int]:
        """Only those after a mark or a space, since that is where free text begins."""
        gaps = {}
        for at in (0, *(piece.end() for piece in PIECE.finditer(text))) if self.junk else ():
            lead, right = _lead(text, at, 0), text[at : at + 1]
            if not is_word(text[at - 1 : at]):
                gaps[at] = lead or text[max(0, at - 2) : at], "a" if is_word(right) else right
        tried = [
            at
            for at, pair in gaps.items()
            if self.refusals[pair] < JUNK_REFUSALS or _is_quote(pair[0])
        ]
        free = set(compress(tried, self.ask([text[:at] + self.junk + text[at:] for at in tried])))
        self.refusals.update(gaps[at] for at in tried if at not in free)
        self.refusals.subtract(gaps[at] for at in free for _ in range(JUNK_REFUSALS))
        return free

    def _text_at(self, text: str, at: int, earliest: int) -> Piece | None:
        """A quotation with its quotes, a comment with its mark, or else the bare text."""
        lead = _lead(text, at, earliest)
        if known := self._known_at(text, at, lead):
            return known
        plain, *escapes = self._content(text[:at], text[at:])
        stop = _reach(Run((plain, *escapes), repeated=True), text, at)
        closer = text.find(lead, stop) if _is_quote(lead) else -1
        if closer >= stop and self._can_be_junk(text, at, [closer])[0]:
            # What stopped the text early, such as `&amp;`, is let in, for the network to narrow.
            plain = ("".join(sorted({*plain[0], *text[stop:closer]})),)
            runs = (Run.of(lead), Run((plain, *escapes), repeated=True), Run.of(lead))
            return Piece(at - 1, closer + 1, self._token("STRING", runs, lead + self.junk + lead))
        if not self._can_be_junk(text, at, [stop])[0]:
            # It ran past a closer of several marks, such as `-->`, so the first of them ends it.
            ends = [piece.end() for piece in PIECE.finditer(text, at, stop)][:ENDS_TRIED]
            fits = self._can_be_junk(text, at, ends)
            stop = [at, *ends][len(list(takewhile(bool, fits)))]
            plain = (plain[0].replace(text[stop], ""),)
        body = Run((plain, *escapes), repeated=True)
        if lead and lead not in OPENERS + CLOSERS and text[stop : stop + 1] in "\r\n":
            token = self._token("LINE", (*map(Run.of, lead), body), lead + self.junk)
            return Piece(at - len(lead), stop, token)
        if stop == at:
            return None
        # The specimen has what other texts may not, so that this one is not let in where they are.
        others = [token.first_characters for token in self.grammar.tokens.values() if token.is_bare]
        specimen = self.junk + "".join(
            c for c in plain[0] if any(c not in other for other in others)
        )
        return Piece(at, stop, self._token("TEXT", (Run(body.options), body), specimen))

    def _known_at(self, text: str, at: int, lead: str) -> Piece | None:
        for number, token in self.grammar.tokens.items():
            is_bare = token.is_bare
            if token.family != "text" or (is_bare and _is_quote(lead)):
                continue
            start = at if is_bare else at - len(lead)
            if (is_bare or lead) and (match := token.pattern.match(text, start)):
                stop = match.end() - token.name.startswith("STRING")
                junk = token.specimen if is_bare else self.junk
                fits = self.ask([text[:at] + junk + text[stop:]])[0]
                if fits and not self._goes_on(text, stop, is_bare):
                    return Piece(start, match.end(), number)
        return None

    def _goes_on(self, text: str, stop: int, is_bare: bool) -> bool:
        """Whether the free text here is wider than a known one, as `a < b` is in a comment."""
        following = text[stop : stop + 1]
        if is_word(following):
            return True
        if not is_bare or not following:
            return False
        return self.ask([text[:stop] + following + self.junk + text[stop:]])[0]

    def _can_be_junk(self, text: str, start: int, stops: Sequence[int]) -> list[bool]:
        return self.ask([text[:start] + self.junk + text[stop:] for stop in stops])

    def _content(self, before: str, after: str) -> list[tuple[str, ...]]:
        """What free text can hold in this gap: characters, and then the escapes for others."""

        def fitting(pieces: Sequence[str]) -> list[str]:
            texts = [before + self.junk + piece + self.junk + after for piece in pieces]
            return list(compress(pieces, self.ask(texts)))

        marks = [c for c in self.grammar.characters if not (c.isascii() and c.isalnum())]
        plain = {*self.grammar.characters} - {*marks} | {*fitting(marks)}
        escapes: list[tuple[str, ...]] = []
        escaped = fitting(["\\" + c for c in self.grammar.characters]) if "\\" in marks else []
        # A backslash is an escape if it lets in a character that is kept out otherwise.
        if escaped and ("\\" not in plain or any(pair[1] not in plain for pair in escaped)):
            plain.discard("\\")
            escapes.append(("\\", "".join(pair[1] for pair in escaped)))
            if "\\u" not in escaped and fitting(["\\u00e9"]):
                escapes.append(("\\", "u", *[string.hexdigits] * 4))
        quote = before[-1:]
        if _is_quote(quote) and quote not in plain and fitting([quote * 2]):
            escapes.append((quote, quote))
        return [("".join(sorted(plain)),), *escapes]

    def _token(self, name: str, runs: tuple[Run, ...], specimen: str) -> int:
        tokens = self.grammar.tokens
        if same := [number for number, token in tokens.items() if token.runs == runs]:
            return same[0]
        count = sum(token.name.startswith(name) for token in tokens.values())
        name = f"{name}_{count + 1}" if count else name
        return self.grammar.add_token(Token(name, "text", runs, specimen))


def _lead(text: str, at: int, earliest: int) -> str:
    """The mark before a gap, or the two that often begin a comment."""
    found = LEAD.search(text, max(earliest, at - 2), at)
    return found[0] if found and found.end() == at else ""


def _is_quote(mark: str) -> bool:
    return len(mark) == 1 and mark in QUOTES


def _reach(body: Run, text: str, start: int) -> int:
    match = Token("", "text", (body,), "").pattern.match(text, start)
    return match.end() if match else start
