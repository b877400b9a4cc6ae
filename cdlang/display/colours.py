"""The colours of source code. They are the terminal's own, to suit light and dark ones."""

from pygments.token import Token, _TokenType

SOURCE_COLOURS = {
    Token.Keyword: "magenta",
    Token.Keyword.Constant: "cyan",
    Token.Name.Builtin: "cyan",
    Token.Name.Class: "bold",
    Token.Name.Function: "bold",
    Token.Number: "cyan",
    Token.String: "green",
    Token.Comment: "dim",
}


def colour_of(token: _TokenType) -> str:
    """The style of a Pygments token, as Rich spells it."""
    return next((SOURCE_COLOURS[x] for x in reversed(token.split()) if x in SOURCE_COLOURS), "")
