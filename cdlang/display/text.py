"""Pieces of styled text that many results use."""

from collections.abc import Iterable, Sequence

from pygments.lexer import Lexer
from rich.text import Text
lazy from pygments.lexers.python import PythonLexer

from cdlang.display.colours import colour_of
from cdlang.language.highlighting import MOST_HIGHLIGHTED, CdLexer
from cdlang.support.text import printable, quoted


def plain(text: str, style: str = "") -> Text:
    """Any text, lines and all, as text: no markup is read, and no escape code gets through."""
    return Text("\n".join(map(printable, text.split("\n"))), style)


def answer_text(answer: str | None, outcome: str = "undefined") -> Text:
    return Text(outcome, "yellow") if answer is None else Text(quoted(answer), "green")


def source_text(code: str, language: str = "cd") -> Text:
    text, lexer = plain(code), _lexer(language)
    if lexer and len(code) <= MOST_HIGHLIGHTED:
        for start, token, value in lexer.get_tokens_unprocessed(text.plain):
            if colour := colour_of(token):
                text.stylize(colour, start, start + len(value))
    return text


def lines(parts: Iterable[Text | str]) -> Text:
    return Text("\n").join(plain(part) if isinstance(part, str) else part for part in parts)


def first_few(items: Sequence[Text], total: int) -> list[Text]:
    """`items`, and a line for those of `total` that are left out."""
    rest = [Text(f"  and {total - len(items):,} more", "dim")] if total > len(items) else []
    return [*items, *rest]


def _lexer(language: str) -> Lexer | None:
    if language == "python":
        return PythonLexer()
    return CdLexer() if language == "cd" else None
