"""What the tables that are lines of text have in common."""

import codecs
import io
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import BYTE_ORDER_MARK, TextFile, writing
from cdlang.support.text import printable, quoted
from cdlang.tables.table import Answers, Block, Table, TableFile, Target, Writer

MAX_ROW_CHARACTERS = 1_000_000
SAMPLE_LINES = 100
"""The lines from which a file's columns and dialect are told."""


class LineReader:
    """The lines of a file with their ends, as many at a time as have arrived."""

    def __init__(self, text: TextFile) -> None:
        self.text = text
        self.number = 1
        """That of the next line."""
        self.mark = ""
        self._waiting: list[str] = []
        self._arriving = self._cut()

    def take(self) -> list[str]:
        """No lines means the end."""
        lines, self._waiting = self._waiting or next(self._arriving, []), []
        self.number += len(lines)
        return lines

    def put_back(self, lines: list[str]) -> None:
        self._waiting = lines + self._waiting
        self.number -= len(lines)

    def sample(self) -> list[str]:
        """The first lines, which stay to be taken."""
        lines: list[str] = []
        while len(lines) < SAMPLE_LINES and (more := self.take()):
            lines += more
        self.put_back(lines)
        return lines[:SAMPLE_LINES]

    def too_long(self, line: int) -> LimitError:
        return LimitError(
            f"this row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters",
            Place(str(self.text.path), line),
        )

    def _cut(self) -> Iterator[list[str]]:
        unfinished = ""
        for count, piece in enumerate(self.text):
            if count == 0 and piece.startswith(BYTE_ORDER_MARK):
                self.mark, piece = BYTE_ORDER_MARK, piece[1:]
            lines = io.StringIO(unfinished + piece, newline="").readlines()
            if lines and len(lines[0]) > MAX_ROW_CHARACTERS:
                raise self.too_long(self.number)
            unfinished = lines.pop() if lines and not lines[-1].endswith("\n") else ""
            if lines:
                yield lines
        if unfinished:
            yield [unfinished]


class TextTable(Table):
    def __init__(self, file: TableFile, lines: LineReader) -> None:
        super().__init__(file)
        self.lines = lines

    @abstractmethod
    def heading(self, targets: Sequence[Target]) -> str:
        """All that comes before the rows of a copy."""

    @abstractmethod
    def rewritten(self, block: Block, targets: Sequence[Target], answers: Sequence[Answers]) -> str:
        """The rows as they were written, with their answers."""

    @property
    def encoding_of_copy(self) -> str:
        return self.lines.text.encoding

    @contextmanager
    def copy_to(self, path: Path, targets: Sequence[Target]) -> Iterator[Writer]:
        with writing(path) as stream:
            encode = encoder_for(stream, self.encoding_of_copy)

            def write(block: Block, answers: Sequence[Answers]) -> None:
                stream.write(encode(self.rewritten(block, targets, answers)))
                stream.flush()  # whoever reads a pipe is waiting for it

            stream.write(encode(self.heading(targets)))
            yield write

    def share_read(self) -> float | None:
        size = self.path.stat().st_size
        return min(1, self.lines.text.bytes_read / size) if size else None


def encoder_for(stream: BinaryIO, encoding: str) -> Callable[[str], bytes]:
    """For a terminal, it escapes whatever that would act on."""
    encoder, is_terminal = codecs.getincrementalencoder(encoding)(), stream.isatty()

    def encode(text: str) -> bytes:
        if is_terminal:
            text = text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n")
            return re.sub(r"[^\t\n]+", lambda run: printable(run[0]), text).encode()
        try:
            return encoder.encode(text)
        except UnicodeEncodeError as error:
            raise CdlangError(
                f"an answer holds {quoted(text[error.start])}, which {encoding} cannot write",
                hint=None if "utf" in encoding.lower() else "save the table as UTF-8 first",
            ) from error

    return encode


def with_gaps(rows: list[str], gaps: Sequence[tuple[int, str]]) -> str:
    for before_row, text in reversed(gaps):
        rows.insert(before_row, text)
    return "".join(rows)
