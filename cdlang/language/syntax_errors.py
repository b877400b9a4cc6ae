"""The wording of syntax errors."""

from lark import Token

from cdlang.language.literals import place_of
from cdlang.language.source import Source
from cdlang.language.statements import STATEMENTS
from cdlang.language.tokens import END, Parser, keywords, spellings
from cdlang.models.rules.expressions import INPUT
from cdlang.support.errors import CdlangError, LimitError, did_you_mean
from cdlang.support.text import listed, shortened

_BY_RULE = {
    "_statement": "a statement",
    "_row": 'a row such as `"question" -> "answer"`',
    "_step": "an assignment, `while`, `loop`, `until`, `require`, `push` or `answer`",
    "_member": "the name of a CD or a rule, or `fact`",
    "atom": "a value, such as `input`, a string or a number",
    "range": "a value",
    "key": "an option",
    "file": "a path in quotes",
    "words": "a string",
    "question": "a string",
    "dataset": "the name of a dataset",
    "cd": "the name of a CD or a rule",
    "model": "the name of a model",
    "alphabet": "the name of an alphabet",
    "validator": "the name of a validator",
    "network": "the name of a network",
}
_BY_TERMINAL = {
    "NAME": "a name",
    "STRING": "a string",
    "NUMBER": "a number",
    "DURATION": "a duration",
    END: "the end of the line",
}
_CALL_HINT = "an operator always has its round brackets, as in `.upper()`"
_RULE_HINTS = {
    "=": "values are compared with `==`",
    "[": "take a piece with `.chars(1, 3)`, `.word(1)` or `.item(1)`",
    "&": "texts are joined by `+`, and tests by `and`",
    "|": "tests are joined by `or`",
    "?": "write `A if TEST else B`",
    "in": 'write `text.contains("...")`',
    "=>": "a function is an argument, as in `.map(x => ...)`, and one name needs no brackets",
}
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"


def unexpected(source: Source, token: Token | None, last: Token, parser: Parser) -> CdlangError:
    """The error for a token that cannot come here; None is the end of the statement."""
    accepted = parser.accepts()
    expected = _expected(parser, accepted)
    if token is None or token.type == END:
        after = source.place(last.line or 1, (last.column or 1) + len(last), 0)
        hint = _CALL_HINT if accepted == {"LPAR"} else None
        return CdlangError(f"expected {expected}, found the end of the line", after, hint=hint)
    place = place_of(source, token)
    if token.type == "OPEN_STRING":
        return CdlangError("this string is never closed", place, hint=f"end it with {token[0]}")
    if "_statement" in parser.choices and token in ("with", "{"):
        hint = "move it to the end of the line above; a line goes on after a comma"
        return CdlangError(f"a statement cannot start with `{token}`", place, hint=hint)
    if "_statement" in parser.choices and token.isidentifier():
        hint = _statement_hint(token, source.text[token.end_pos :][:1])
        return CdlangError(f"unknown statement `{shortened(token)}`", place, hint=hint)
    message = f"expected {expected}, found `{shortened(token)}`"
    return CdlangError(message, place, hint=_hint(token, last, accepted))


def never_closed(source: Source, brace: Token) -> CdlangError:
    return CdlangError("this `{` is never closed", place_of(source, brace), hint="add a `}`")


def too_deep(source: Source, brace: Token, most: int) -> LimitError:
    return LimitError(f"blocks may nest at most {most} deep", place_of(source, brace))


def _expected(parser: Parser, accepted: set[str]) -> str:
    for rule, description in _BY_RULE.items():
        if rule in parser.choices:
            return description
    known = spellings()
    if _terminal("*") in accepted:  # after a value in a rule, where any sign may follow
        accepted = accepted & {END, "RPAR", "RSQB", "COMMA"}
        marks = sorted(f"`{known[terminal]}`" for terminal in accepted - {END})
        return listed(["`.`", "a sign", *marks, *[_BY_TERMINAL[END]] * (END in accepted)])
    marks = sorted(f"`{known[terminal]}`" for terminal in accepted if terminal in known)
    return listed(marks + [text for terminal, text in _BY_TERMINAL.items() if terminal in accepted])


def _statement_hint(word: Token, next_character: str) -> str:
    if next_character == "(":
        return f'to ask a model, write `ask {shortened(word)} "question"`'
    if next_character == "." and word == INPUT.name:
        return "an expression goes in a rule: `rule NAME = input...`"
    return did_you_mean(word.lower(), STATEMENTS) or "`help` lists the statements"


def _hint(token: Token, last: Token, accepted: set[str]) -> str | None:
    if token in _CURLY_QUOTES:
        return 'strings take straight quotes: "..."'
    if accepted == {"LPAR"}:
        return _CALL_HINT
    if _terminal("*") in accepted:
        return _RULE_HINTS.get(token)
    if token == "=" and last.isidentifier() and accepted & {_terminal("==")}:
        return "words are compared with `==`"
    if _terminal("->") in accepted:
        return "`->` goes between a question and its answer"
    if last in ("if", "else") and _terminal("+=") in accepted:
        return "a CD has no branches: use `require`, and another CD for the other case"
    if token == "," and END in accepted:
        return "put `;` or a new line between them"
    if token == "with" and "COMMA" in accepted:
        return "options are joined by commas: `with a = 1, b = 2`"
    words = [spellings()[terminal] for terminal in accepted & keywords()]
    if token.isidentifier() and (nearest := did_you_mean(token.lower(), words)):
        return nearest
    if last.isidentifier() and "PLUS" not in accepted and _terminal("+=") in accepted:
        return did_you_mean(last, ("answer", "require", "while", "until", "loop", "push", "memory"))
    if "STRING" in accepted and (token.isidentifier() or token.type == "NUMBER"):
        return f'text goes in quotes: "{shortened(token)}"'
    if token.isidentifier() and "WITH" in accepted:
        return "options come after `with`"
    if token.isidentifier() and "COMMA" in accepted:
        return "is a comma missing?"
    return None


def _terminal(spelling: str) -> str:
    return next(name for name, text in spellings().items() if text == spelling)
