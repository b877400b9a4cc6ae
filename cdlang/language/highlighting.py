"""The Pygments lexer for .cd source. It imports neither the grammar nor Lark, to start quickly."""

from typing import Any, ClassVar

from pygments import lexer
from pygments.lexer import RegexLexer, words
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
    Whitespace,
)

MOST_HIGHLIGHTED = 100_000
"""Front ends leave longer source plain, as colouring it would take seconds."""

DEFINING = ("dataset", "cd", "rule", "model", "learn", "alphabet", "validator", "train", "load")
STATEMENTS = (
    *("ask", "expect", "test", "trace", "debug", "teach", "apply", "check", "prefix", "sample"),
    *("review", "repair", "evaluate", "live", "show", "save", "import", "names", "help"),
    *("memory", "unlabelled", "fact", "push", "require", "while", "loop", "until", "answer"),
)
LINKS = ("from", "with", "using", "on", "over", "to", "into", "unless", "is", "not", "solve")
LINKS_IN_RULES = ("if", "else", "and", "or")
CONSTANTS = ("true", "false", "undefined", "end", "S", "E")
KINDS = ("digits", "letters", "space", "first", "last")
CHECKERS = ("python_expression", "regex", "grammar", "python", "parses", "command", "model")

bygroups: Any = lexer.bygroups  # its stub has no types

_NAME = r"[^\W\d]\w*"
_LINE_START = r"(?:^|(?<=[;{]))([^\S\n]*)"


def _any(choices: tuple[str, ...]) -> str:
    return rf"({'|'.join(choices)})\b"


class CdLexer(RegexLexer):
    name = "cdlang"
    aliases: ClassVar = ["cd", "cdlang"]
    filenames: ClassVar = ["*.cd"]

    tokens: ClassVar = {
        "root": [
            (
                rf"{_LINE_START}{_any(DEFINING)}( +)({_NAME})",
                bygroups(Whitespace, Keyword, Whitespace, Name.Class),
            ),
            (
                rf"{_LINE_START}{_any(DEFINING + STATEMENTS)}(?! *[-+]?=)",
                bygroups(Whitespace, Keyword),
            ),
            (r"\n|[^\S\n]+", Whitespace),
            (r"#.*", Comment.Single),
            (r""""(\\.|[^"\\\n])*"?|'[^'\n]*'?""", String),
            (rf"(\.)({_NAME})(?=\()", bygroups(Punctuation, Name.Function)),
            (rf"(is(?: +not)?)( +){_any(KINDS)}", bygroups(Keyword, Whitespace, Name.Builtin)),
            (rf"(=)( *){_any(CHECKERS)}(?![.(])", bygroups(Operator, Whitespace, Name.Builtin)),
            (rf"{_NAME}(?= *=(?![=>]))", Name.Variable),
            (words(LINKS + LINKS_IN_RULES, suffix=r"\b"), Keyword),
            (words(CONSTANTS, suffix=r"\b"), Keyword.Constant),
            (_NAME, Name),
            (r"\d[\d_]*(\.\d+)?\w*", Number),
            (r"->|=>|[-+=!<>]=?|[*/%]|\.\.", Operator),
            (r"[{}\[\](),;.:]", Punctuation),
            (r".", Text),
        ]
    }
