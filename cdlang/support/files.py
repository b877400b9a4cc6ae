"""Reading text, and writing files so that a failure loses nothing."""

import codecs
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
lazy from tempfile import NamedTemporaryFile

from cdlang.support.errors import CdlangError
from cdlang.support.text import quoted

ENCODING = "utf-8-sig"
BYTE_ORDER_MARK = "\ufeff"
MARKED_ENCODINGS = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
"""UTF-32 comes first, as its mark starts with that of UTF-16."""
ENCODING_HINT = (
    'save it as UTF-8, or name its encoding: Excel on Windows needs `with encoding = "cp1252"`'
)
CHUNK_BYTES = 2**15
MOST_LINKS = 40


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the ways in which reading `path` can fail into errors for the user."""
    try:
        yield
    except OSError as error:
        raise CdlangError(f"cannot read {path}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        raise CdlangError(f"{path} is not UTF-8 text", hint="save it as UTF-8") from error


class TextFile:
    """The text of a file or a pipe, in pieces as they arrive, with its mark and line ends intact.

    It is in the encoding that its byte-order mark declares, or else the one named, or else UTF-8.
    """

    def __init__(self, path: Path, stream: io.BufferedReader, encoding: str | None) -> None:
        self.path, self._stream = path, stream
        self.bytes_read = 0
        with reading(path):
            start = stream.peek(4)
        declared = (x for x in MARKED_ENCODINGS if start.startswith(BYTE_ORDER_MARK.encode(x)))
        self.encoding = next(declared, _known(encoding or "utf-8"))

    def __iter__(self) -> Iterator[str]:
        problem = f"{self.path} is not {self.encoding.upper()} text"
        with reading(self.path):
            try:
                for text in codecs.iterdecode(iter(self._chunk, b""), self.encoding):
                    if "\0" in text:
                        raise CdlangError(f"{problem}: it holds NUL bytes", hint=ENCODING_HINT)
                    yield text
            except UnicodeError as error:
                raise CdlangError(problem + _bad_byte(error), hint=ENCODING_HINT) from error

    def _chunk(self) -> bytes:
        data = self._stream.read1(CHUNK_BYTES)
        self.bytes_read += len(data)
        return data


def _known(encoding: str) -> str:
    try:
        "x".encode(encoding)
    except LookupError, ValueError:
        hint = 'common ones are "cp1252", "latin-1", "mac-roman" and "shift-jis"'
        raise CdlangError(f"there is no encoding called {quoted(encoding)}", hint=hint) from None
    return encoding


def _bad_byte(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    before = error.object[: error.start].rpartition(b"\n")[2][-30:].decode("ascii", "ignore")
    return f": it has the byte 0x{error.object[error.start]:02X}" + (
        f" after {quoted(before)}" if before and before.isprintable() else ""
    )


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextFile]:
    with reading(path):
        descriptor = descriptor_of(path)
        stream = path.open("rb") if descriptor is None else os.fdopen(os.dup(descriptor), "rb")
    with stream:
        yield TextFile(path, stream, encoding)


def read_text(path: Path, encoding: str | None = None, newline: str | None = None) -> str:
    """Without its byte-order mark. Every line ends in a line feed, unless `newline` is empty."""
    with open_text(path, encoding) as pieces:
        text = "".join(pieces).removeprefix(BYTE_ORDER_MARK)
    return text if newline == "" else text.replace("\r\n", "\n").replace("\r", "\n")


def descriptor_of(path: Path) -> int | None:
    """The number of the open stream that `path` stands for, as /dev/stdout stands for 1."""
    descriptors = os.path.realpath("/dev/fd")
    for _ in range(MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == descriptors:
            return int(path.name)
        if not os.path.islink(path):  # noqa: PTH114 (it never raises)
            break
        path = path.parent / path.readlink()
    return None


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or an open stream, which is written to and never replaced."""
    return descriptor_of(path) is not None or path.is_fifo() or path.is_char_device()


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A stream is written as the bytes come. A file is replaced once it is whole."""
    with _failures_to_write(path):
        if not is_stream(path):
            with _draft_of(path) as draft, draft.open("wb") as stream:
                yield stream
            return
        if sys.stdout:
            sys.stdout.flush()
        descriptor = descriptor_of(path)
        with path.open("ab") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as out:
            yield out


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write, which reaches `path` only once it is whole."""
    with _failures_to_write(path):
        if not is_stream(path):
            with _draft_of(path) as draft:
                yield draft
            return
        with NamedTemporaryFile() as scratch:
            yield Path(scratch.name)
            with Path(scratch.name).open("rb") as whole, writing(path) as stream:
                shutil.copyfileobj(whole, stream)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))  # write through a symbolic link, not over it
    if target.is_symlink():
        raise CdlangError(f"cannot write {path}: it is a link that leads back to itself")
    if target.exists() and not target.is_file():
        raise CdlangError(f"cannot write {path}: it is not a regular file")
    if target.exists() and not os.access(target, os.W_OK):
        raise CdlangError(f"cannot write {path}: it is read-only")
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.draft")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def _failures_to_write(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, BrokenPipeError) and descriptor_of(path) == 1:
            raise  # whoever read the output has had enough, and the command ends quietly
        raise CdlangError(f"cannot write {path}: {error.strerror or error}") from error
