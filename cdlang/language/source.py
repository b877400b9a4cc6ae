"""The text of a script, and the places within it."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import TextFile, open_text, reading

MAX_SCRIPT_BYTES = 16 * 2**20


class ScriptErrors(CdlangError):
    """Every error that was found before running. It reads as the first of them."""

    def __init__(self, errors: Sequence[CdlangError]) -> None:
        first = errors[0]
        super().__init__(first.message, first.place, hint=first.hint, notes=first.notes)
        self.errors = tuple(errors)

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


@dataclass(frozen=True)
class Source:
    text: str
    name: str = "<script>"
    folder: Path = field(default_factory=Path)
    """Paths in the script are relative to this."""
    path: Path | None = None

    def __post_init__(self) -> None:
        if len(self.text) > MAX_SCRIPT_BYTES:
            raise _too_large(self.name)
        unified = self.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        object.__setattr__(self, "text", unified)

    @classmethod
    def from_file(cls, path: Path, encoding: str | None = None) -> Source:
        with open_text(path, encoding) as pieces:
            return cls(_joined(pieces, str(path)), str(path), path.parent, path)

    @classmethod
    def from_stream(cls, stream: BinaryIO, name: str, encoding: str | None = None) -> Source:
        with reading(Path(name)):
            data = stream.read(MAX_SCRIPT_BYTES + 1)
        if len(data) > MAX_SCRIPT_BYTES:
            raise _too_large(name)
        pieces = TextFile(Path(name), io.BufferedReader(io.BytesIO(data)), encoding)
        return cls(_joined(pieces, name), name)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def place(self, line: int, column: int, length: int) -> Place:
        """A span, cut off at the end of its first line."""
        text = self.lines[line - 1]
        return Place(self.name, line, column, min(length, len(text) - column + 1), text)


def _joined(pieces: TextFile, name: str) -> str:
    found = []
    for piece in pieces:
        if pieces.bytes_read > MAX_SCRIPT_BYTES:
            raise _too_large(name)
        found.append(piece)
    return "".join(found)


def _too_large(name: str) -> LimitError:
    return LimitError(
        f"{name} is larger than the {MAX_SCRIPT_BYTES // 2**20} MiB that a script may have",
        hint='keep many examples in a file of their own: `dataset d from "rows.csv"`',
    )
