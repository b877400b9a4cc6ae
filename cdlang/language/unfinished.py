"""Reading text that is still being typed: where the cursor stands, and what may come next."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from lark import Token, UnexpectedToken

from cdlang.language.declaration import Form
from cdlang.language.literals import string_value
from cdlang.language.statements import STATEMENTS
from cdlang.language.tokens import (
    END,
    Parser,
    as_meant,
    bracket_change,
    cannot_end_a_rule,
    tokens_of,
)

_STRINGS = ("STRING", "OPEN_STRING")
_CHARACTER = re.compile(r"(?i:\\ud[89ab]..\\ud[c-f]..)|\\u.{0,4}|\\.?|.")


def statements_of(text: str) -> Iterator[list[Token]]:
    """The tokens of each statement. The last list is empty if no statement is under way."""
    tokens: list[Token] = []
    depth = 0
    for token, _ in tokens_of(text):
        if token.type == END and depth <= 0:
            yield tokens
            tokens, depth = [], 0
        else:
            tokens.append(token)
            if tokens[0] != "rule":
                depth += (token.type == "LBRACE") - (token.type == "RBRACE")
    yield tokens


def wanted_depth(text: str) -> int:
    """How deep to indent the next line; 0 if the text is whole and no line has to follow."""
    *_, tokens = statements_of(text)
    if tokens[:1] == ["rule"]:
        is_open = sum(map(bracket_change, tokens)) > 0 or cannot_end_a_rule(tokens[-1])
        return int(is_open and tokens[-1].type != "OPEN_STRING")
    depth = tokens.count("{") - tokens.count("}")  # type: ignore[arg-type]
    marks = [token.type for token in tokens if token.type in ("LSQB", "RSQB", END)]
    goes_on = marks[-1:] == ["LSQB"] or tokens[-1:] == [","]
    return max(0, depth) + (goes_on and tokens[-1].type != "OPEN_STRING")


@dataclass(frozen=True)
class Position:
    """The end of a text, for completion."""

    tokens: list[Token]
    """Those of the last statement, without `typed`."""
    typed: str
    """The word or open string that the text ends in."""
    parser: Parser
    """Fed with `tokens`."""

    @property
    def form(self) -> Form | None:
        """The form of the statement, as far as its words tell."""
        declared = STATEMENTS.get(self.tokens[0]) if self.tokens else None
        if declared is None:
            return None
        # The forms of a keyword differ in the words that follow the name.
        typed = [str(token) for token in self.tokens[2:4]]
        return max(reversed(declared.forms), key=lambda form: _agreement(form, typed))


def _agreement(form: Form, typed: list[str]) -> int:
    wanted = [word for word in form.usage.split()[2:4] if word == "=" or word.islower()]
    return sum(1 if word in typed else -1 for word in wanted if word.isidentifier() or word == "=")


def position_at_end(text: str) -> Position | None:
    """None within a comment, or after an error on the same line."""
    *_, tokens = statements_of(text)
    rest = text[tokens[-1].end_pos :] if tokens else text
    if "#" in rest.rpartition("\n")[2] and (tokens or text.rstrip(" ")[-1] != ";"):
        return None
    is_typing = (
        tokens and not rest and (tokens[-1].isidentifier() or tokens[-1].type == _STRINGS[1])
    )
    typed = str(tokens.pop()) if is_typing else ""
    parser, in_error = Parser(), False
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if in_error and token.type != END:
            continue
        try:
            parser.feed(as_meant(token, following, parser.choices))
            in_error = False
        except UnexpectedToken:
            parser.go_back_to("_row", "_step", "_member")
            in_error = token.type != END
    return None if in_error else Position(tokens, typed, parser)


@dataclass(frozen=True)
class Subject:
    """A string that a model or a network is to be asked about."""

    name: str
    is_prefix: bool
    """Whether it is for a network."""
    quote: str
    text: str
    offsets: list[int]
    """Where each character of `text` starts in the source, and last, where the text ends."""
    cells: tuple[str, ...]
    """The whole question, of which `text` may be one cell."""

    def holds(self, cursor: int) -> bool:
        return self.offsets[0] <= cursor <= self.offsets[-1] + 1


def subjects_of(text: str) -> list[Subject]:
    """The strings of `prefix`, `sample ... prefix =`, `ask` and its kin, closed or not."""
    found = []
    for tokens in statements_of(text):
        match tokens:
            case ["ask" | "expect" | "trace" | "debug", name, "(", *rest]:
                strings = takewhile(lambda token: token != ")", rest)
                parts = [_subject(name, False, x) for x in strings if x.type in _STRINGS]
                found += [replace(x, cells=tuple(each.text for each in parts)) for x in parts]
                continue
            case ["prefix" | "ask" | "expect" | "trace" | "debug", name, string, *_]:
                candidates = [string]
            case ["sample", name, *options]:
                triples = zip(options, options[1:], options[2:], strict=False)
                candidates = [value for key, _, value in triples if key == "prefix"]
            case _:
                continue
        is_prefix = tokens[0] in ("prefix", "sample")
        found += [_subject(name, is_prefix, x) for x in candidates if x.type in _STRINGS]
    return found


def _subject(name: str, is_prefix: bool, token: Token) -> Subject:
    quote, inside = token[0], token[1:-1] if token.type == "STRING" else token[1:]
    characters, offsets = [], [(token.start_pos or 0) + 1]
    for spelling in _CHARACTER.findall(inside) if quote == '"' else inside:
        character = None
        with suppress(ValueError):
            character = string_value(f"{quote}{spelling}{quote}")
        if character is None:  # an escape that is half typed
            break
        characters.append(character)
        offsets.append(offsets[-1] + len(spelling))
    text = "".join(characters)
    return Subject(str(name), is_prefix, quote, text, offsets, (text,))
