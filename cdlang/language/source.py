"""The text of a script, and the places within it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import ENCODING, reading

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
    def from_file(cls, path: Path) -> "Source":
        with reading(path), path.open("rb") as stream:
            return cls(_decoded(stream, str(path)), str(path), path.parent, path)

    @classmethod
    def from_stream(cls, stream: BinaryIO, name: str) -> "Source":
        with reading(Path(name)):
            return cls(_decoded(stream, name), name)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def place(self, line: int, column: int, length: int) -> Place:
        """A span, cut off at the end of its first line."""
        text = self.lines[line - 1]
        return Place(self.name, line, column, min(length, len(text) - column + 1), text)


def _decoded(stream: BinaryIO, name: str) -> str:
    data = stream.read(MAX_SCRIPT_BYTES + 1)
    if len(data) > MAX_SCRIPT_BYTES:
        raise _too_large(name)
    if b"\0" in data:
        raise CdlangError(f"{name} is not UTF-8 text", hint="save it as UTF-8")
    return data.decode(ENCODING)


def _too_large(name: str) -> LimitError:
    return LimitError(
        f"{name} is larger than the {MAX_SCRIPT_BYTES // 2**20} MiB that a script may have",
        hint='keep many examples in a file of their own: `dataset d from "rows.csv"`',
    )
