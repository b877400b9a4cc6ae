"""The values of strings, numbers, durations, ranges and lists."""

import json
import re
from typing import Any, Protocol

from lark import Token

from cdlang.language.options import Seconds, Written
from cdlang.language.source import Source
from cdlang.models.words import Words
from cdlang.support.errors import CdlangError, Place
from cdlang.support.text import listed, shortened

_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_SURROGATE = re.compile("[\ud800-\udfff]")


class Node(Protocol):
    """A Lark tree. What its children are is for the grammar to say, not the type checker."""

    data: str
    children: list[Any]


def place_of(source: Source, first: Token | Node, last: Token | Node | None = None) -> Place:
    """The span from the first token of `first` to the last token of `last`."""
    start, end = _edge(first, 0), _edge(first if last is None else last, -1)
    length = (end.end_pos or 0) - (start.start_pos or 0)
    return source.place(start.line or 1, start.column or 1, length)


def _edge(node: Token | Node, side: int) -> Token:
    while not isinstance(node, Token):
        node = [child for child in node.children if child is not None][side]
    return node


def string_value(token: str) -> str:
    """What a STRING token stands for. Raises `ValueError` for a bad escape."""
    return json.loads(token, strict=False) if token[0] == '"' and "\\" in token else token[1:-1]


def string(source: Source, node: Node) -> str:
    """The value of a `text`, a `file`, or `words` that are one string."""
    token = node.children[0]
    try:
        value = string_value(token)
    except json.JSONDecodeError as error:
        column = token.column + token.rfind("\\", 0, error.pos + 1)
        raise CdlangError(
            "this is not one of JSON's escapes",
            source.place(token.line, column, 2),
            hint="write `\\\\` for a backslash, or use '...', which takes no escapes",
        ) from None
    if _SURROGATE.search(value):
        raise CdlangError("this string is not valid Unicode", place_of(source, token))
    return value


def items(node: Node) -> list[Node]:
    """Those of a `list`, without its brackets and commas."""
    return [child for child in node.children if not isinstance(child, Token)]


def strings(source: Source, node: Node) -> tuple[str, ...]:
    """The value of a `list` that may hold only strings, none of them empty."""
    for item in items(node):
        if item.data != "text" or not string(source, item):
            raise CdlangError("expected a string that is not empty", place_of(source, item))
    return tuple(string(source, item) for item in items(node))


def words(source: Source, node: Node) -> str | Words:
    """The value of `words`: a text that is still to be cut, or a list of single words."""
    written = node.children[0]
    return string(source, node) if isinstance(written, Token) else strings(source, written)


def literal(source: Source, node: Node) -> Written:
    """The value of an option."""
    match node.data:
        case "text":
            return string(source, node)
        case "boolean":
            return bool(node.children[0] == "true")
        case "list":
            return tuple(literal(source, item) for item in items(node))
        case "number":
            sign, digits = node.children
            return _number(source, digits, digits) * (-1 if sign else 1)
        case "duration":
            return _duration(source, node.children[0])
    return _range(source, node)


def _number(source: Source, digits: str, token: Token) -> int | float:
    try:
        return float(digits) if len(digits) > 30 or re.search("[.eE]", digits) else int(digits)
    except ValueError:
        raise CdlangError(
            f"`{shortened(token)}` is not a number", place_of(source, token)
        ) from None


def _duration(source: Source, token: Token) -> Seconds:
    unit = token.lstrip("0123456789._")
    if unit not in _UNITS:
        units = listed(f"`{unit}`" for unit in _UNITS)
        message = f"unknown unit `{shortened(unit)}`"
        raise CdlangError(message, place_of(source, token), hint=f"a duration ends in {units}")
    return Seconds(_number(source, token.removesuffix(unit), token) * _UNITS[unit])


def _range(source: Source, node: Node) -> range:
    low, high = (_number(source, token, token) for token in node.children)
    if not isinstance(low, int) or not isinstance(high, int) or low > high:
        message = "a range goes from a whole number up to another, as in `1..40`"
        raise CdlangError(message, place_of(source, node))
    return range(low, high + 1)
