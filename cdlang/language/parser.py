"""Text to statements. After a syntax error it goes on, so that all are reported at once."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lark import Token, UnexpectedToken

from cdlang.language.builder import build_statement, damaged
from cdlang.language.source import Source
from cdlang.language.statements import STATEMENTS
from cdlang.language.syntax import Statement
from cdlang.language.syntax_errors import never_closed, too_deep, unexpected
from cdlang.language.tokens import END, Parser, as_meant, tokens_of
from cdlang.support.errors import CdlangError

MAX_NESTING = 16
MAX_ERRORS = 100
MOST_SKIPPED = 100_000
"""Tokens passed over after an error. A file with more is no script, so its reading ends."""


@dataclass
class Script:
    statements: list[Statement] = field(default_factory=list)
    errors: list[CdlangError] = field(default_factory=list)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The trees hold no cycles, and searching them for some takes a third of a long parse."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def parse(source: Source) -> Script:
    script, reader = Script(), None
    for token, following in tokens_of(source.text):
        if reader and reader.is_cut_off_by(token, following):
            reader.finish()
            reader = None
        if reader is None and token.type != END:
            reader = _StatementReader(source, script, token)
        if reader and token.type == END and not reader.open_blocks:
            reader.finish()
            reader = None
        elif reader:
            reader.read(token, following)
        if len(script.errors) > MAX_ERRORS or (reader and reader.skipped > MOST_SKIPPED):
            return script
    if reader:
        reader.finish()
    return script


class _StatementReader:
    """Feeds the tokens of one statement to a parser of its own."""

    def __init__(self, source: Source, script: Script, first: Token) -> None:
        self.source, self.script = source, script
        self.parser = Parser()
        self.head: list[Token] = []
        """The first two tokens: the keyword, and the name if the statement defines one."""
        self.last = first
        self.open_blocks: list[Token] = []
        self.skipping_at: int | None = None
        """The depth of the line with an error, while the rest of that line is passed over."""
        self.skipped = 0
        self.failed = False

    def is_cut_off_by(self, token: Token, following: Token | None) -> bool:
        """Whether a new statement starts at the left margin though a block is still open."""
        return (
            bool(self.open_blocks)
            and token.column == 1
            and token in STATEMENTS
            and following is not None
            and following.isidentifier()
            and following != "unless"
        )

    def read(self, token: Token, following: Token | None) -> None:
        if len(self.head) < 2:
            self.head.append(token)
        depth = len(self.open_blocks)
        if self.skipping_at is None:
            self._feed(as_meant(token, following, self.parser.choices))
        else:
            self.skipped += 1
        if self.skipping_at == depth > 0 and token.type in (END, "RBRACE"):
            self.skipping_at = None
            self._feed(token)
        if token.type == "LBRACE" and self.head[0] != "rule":  # there it opens a table
            self.open_blocks.append(token)
        elif token.type == "RBRACE" and self.open_blocks:
            self.open_blocks.pop()
        if token.type != END:
            self.last = token

    def finish(self) -> None:
        tree = None
        if self.open_blocks:
            self._fail(never_closed(self.source, self.open_blocks[-1]))
        elif self.skipping_at is None:
            try:
                tree = self.parser.finish().children[0]
            except UnexpectedToken:
                self._fail(unexpected(self.source, None, self.last, self.parser))
        statement: Statement | None
        if tree is None or self.failed:
            statement = damaged(self.source, self.head, self.last)
        else:
            statement = build_statement(self.source, tree, self.head, self.last, self.script.errors)
        if statement:
            self.script.statements.append(statement)

    def _feed(self, token: Token) -> None:
        if token.type == "LBRACE" and len(self.open_blocks) == MAX_NESTING:
            self._skip_line(too_deep(self.source, token, MAX_NESTING))
            return
        try:
            self.parser.feed(token)
        except UnexpectedToken:
            self._skip_line(unexpected(self.source, token, self.last, self.parser))

    def _skip_line(self, error: CdlangError) -> None:
        """Reports `error`, and takes the parser back to the start of the line within its block."""
        self._fail(error)
        self.skipping_at = len(self.open_blocks)
        self.parser.go_back_to("_row", "_step", "_member")

    def _fail(self, error: CdlangError) -> None:
        self.script.errors.append(error)
        self.failed = True
