"""Loads the grammar, and cuts text into the tokens that the parser is fed."""

from collections.abc import Container, Generator, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from lark import Lark, Token
from lark.lark import PostLex
from platformdirs import user_cache_path

from cdlang.models.rules.notation import BETWEEN

GRAMMAR = Path(__file__).with_name("cd.lark")

END = "_END"
RESERVED = frozenset({"S", "E", "end", "solve"})
"""The keywords that cannot name a variable. Any keyword can name anything else."""

_FOLLOWS_A_NAME = frozenset({"=", "+=", "-=", "."})
_JOINERS = frozenset({*BETWEEN, ".", "if", "else"})
"""A rule goes on over a line end that stands before or after one of these."""
_IN_A_LIST = frozenset({"STRING", "OPEN_STRING", "NUMBER", "COMMA", "RSQB"})


class _JoinLines(PostLex):
    """Drops the line ends after a comma, inside a list, and within a rule that goes on."""

    always_accept = ("OPEN_STRING", "STRAY")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        previous, in_list, held, blocks = END, False, None, 0
        for token in stream:
            if token == "\n" and (in_list or previous == "COMMA"):
                held = held or token
                continue
            if held and in_list and token.type not in _IN_A_LIST:
                # The list was never closed, and must not swallow the rest of the script.
                in_list, previous = False, END
                yield held
            while token.type == "RULE" and previous == END and not blocks:
                following = yield from _rule_tokens(token, stream)
                if following is None:
                    return
                token = following
            if token.type in ("LSQB", "RSQB", END):
                in_list = token.type == "LSQB"
            blocks = max(0, blocks + (token.type == "LBRACE") - (token.type == "RBRACE"))
            previous, held = token.type, None
            yield token


def _rule_tokens(first: Token, stream: Iterator[Token]) -> Generator[Token, None, Token | None]:
    """Those of one `rule`, with its end. Returns the token that follows."""
    last, held, depth = first, None, 0
    yield first
    for token in stream:
        if token == "\n":
            held = held or token
            continue
        if held and token not in _JOINERS:
            is_statement = token.isidentifier() and (token.column or 1) <= (first.column or 1)
            if is_statement or not (depth or cannot_end_a_rule(last)):
                yield held
                return token
        yield token
        if token == ";":
            return next(stream, None)
        last, held, depth = token, None, max(0, depth + bracket_change(token))
    if held and not (depth or cannot_end_a_rule(last)):
        yield held
    return None


def bracket_change(token: Token) -> int:
    return (token in ("(", "[", "{")) - (token in (")", "]", "}"))


def open_brackets(tokens: Sequence[Token]) -> list[int]:
    """The positions of the brackets that are not closed, outermost first."""
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if bracket_change(token) > 0:
            opened.append(at)
        elif bracket_change(token):
            del opened[-1:]
    return opened


def cannot_end_a_rule(token: Token) -> bool:
    return token in _JOINERS or token in ("=", "=>", ",", "not")


@cache
def grammar() -> Lark:
    """The parser. Its tables are cached on disk to spare every start the building."""
    folder = user_cache_path("cdlang")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        postlex=_JoinLines(),
        cache=str(folder / "grammar.pickle"),
    )


@cache
def spellings() -> dict[str, str]:
    """How each keyword and mark is written, by the name of its terminal."""
    terminals = grammar().terminals
    return {t.name: t.pattern.value for t in terminals if t.pattern.type == "str"}


@cache
def keywords() -> frozenset[str]:
    """The terminals that are spelled like names."""
    return frozenset(name for name, text in spellings().items() if text.isidentifier())


class Parser:
    """Lark's parser, fed a token at a time. Feeding it a wrong one raises `UnexpectedToken`."""

    def __init__(self) -> None:
        self._lark: Any = grammar().parse_interactive("")

    def feed(self, token: Token) -> None:
        self._lark.feed_token(token)

    def finish(self) -> Any:
        """The tree."""
        return self._lark.feed_eof()

    @property
    def choices(self) -> Container[str]:
        """The rules that may start here, and at least the terminals that may come next."""
        choices: Container[str] = self._lark.choices()
        return choices

    def accepts(self) -> set[str]:
        """Exactly the terminals that may come next, which takes longer to find."""
        return set(self._lark.accepts())

    def go_back_to(self, *rules: str) -> None:
        """Forgets what it was fed since the last place where one of `rules` could start."""
        state = self._lark.parser_state
        while state.value_stack and not any(rule in self.choices for rule in rules):
            state.state_stack.pop()
            state.value_stack.pop()


def tokens_of(text: str) -> Iterator[tuple[Token, Token | None]]:
    """Each token, with the one that follows it."""
    parser: Any = grammar().parse_interactive(text)
    stream = parser.lexer_thread.lex(parser.parser_state)
    padded: Iterator[Any] = chain(stream, [None])
    return pairwise(padded)


def as_meant(token: Token, following: Token | None, expected: Container[str]) -> Token:
    """A keyword as a name, where only that makes sense: `dataset train`, `push = S + 1`."""
    if token.type not in keywords() or "NAME" not in expected:
        return token
    if token.type == "FACT" and token.type in expected:
        is_name = following is None or following.type not in (
            "STRING",
            "OPEN_STRING",
            "LSQB",
            "LPAR",
        )
    elif "atom" in expected:
        is_name = token.type not in expected
    else:
        is_name = token.type not in expected or following in _FOLLOWS_A_NAME
    return token.update(type="NAME") if is_name else token
