"""Strings in files: as lines, as JSON Lines, or as a folder with one string a file."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import read_text, reading, replacing

MAX_FILE_BYTES = 200_000_000
LINES_TRIED = 3
JSON_LINES = (".jsonl", ".ndjson")


@dataclass(frozen=True, slots=True)
class Sourced:
    text: str
    origin: str = ""
    """Where the user can find it, as `file:line`."""


def read_strings(path: Path, encoding: str | None = None) -> list[Sourced]:
    with reading(path):
        strings = list((_from_folder if path.is_dir() else _from_lines)(path, encoding))
    if not strings:
        raise CdlangError(f"{path} holds no strings")
    return strings


def _read(path: Path, encoding: str | None, newline: str | None = None) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise LimitError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return read_text(path, encoding, newline)


def _from_folder(folder: Path, encoding: str | None) -> Iterator[Sourced]:
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.name.startswith("."):
            yield Sourced(_read(path, encoding, newline=""), f"{folder.name}/{path.name}")


def without_editors_line_breaks(
    strings: Sequence[Sourced], accepts: Callable[[str], bool]
) -> list[Sourced]:
    """Editors end a file of one line with a line break. It is content only if it is accepted."""
    bare = {each: each.text.rstrip("\r\n") for each in strings}
    lines = [each for each, text in bare.items() if text != each.text and "\n" not in text]
    if any(accepts(each.text) for each in lines[:LINES_TRIED]):
        return list(strings)
    trimmed = {each: Sourced(bare[each], each.origin) for each in lines}
    return [trimmed.get(each, each) for each in strings]


def _from_lines(path: Path, encoding: str | None) -> Iterator[Sourced]:
    kind = path.suffix.lower()
    for number, line in enumerate(_read(path, encoding).split("\n"), start=1):
        if not line.strip() or (kind == ".smi" and line.startswith("#")):
            continue
        if kind in JSON_LINES:
            line = _json_string(line, Place(str(path), number, 1, len(line), line))
        elif kind == ".smi":
            line = line.split()[0]
        yield Sourced(line, f"{path.name}:{number}")


def _json_string(line: str, place: Place) -> str:
    try:
        text = json.loads(line)
    except ValueError, RecursionError:
        text = None
    if not isinstance(text, str):
        raise CdlangError(
            "this line is not a JSON string",
            place,
            hint="write one quoted string a line, or name the file .txt to take lines as they are",
        )
    return text


@contextmanager
def writing_strings(path: Path) -> Iterator[Callable[[Sequence[str]], None]]:
    """Yields a function that takes strings as they come. A name with no suffix is a folder."""
    kind = path.suffix.lower()
    if path.is_dir() or not (kind or path.exists()):
        make_folder(path)

        def write_files(texts: Sequence[str]) -> None:
            for text in texts:
                write_into_folder(path, text)

        yield write_files
        return
    hint = "write a .jsonl file, or a folder"
    if kind in (".csv", ".tsv"):
        raise CdlangError("a spreadsheet would misread these strings as cells", hint=hint)

    def as_line(text: str) -> str:
        if kind in JSON_LINES:
            return json.dumps(text)
        if "\n" in text or "\r" in text:
            raise CdlangError("these strings hold line breaks, so they cannot be lines", hint=hint)
        return text

    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield lambda texts: file.writelines([f"{as_line(text)}\n" for text in texts])


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CdlangError(f"cannot make the folder {folder}: {error.strerror}") from error


def write_into_folder(folder: Path, text: str, label: str = "") -> None:
    """Named for its content, so that it never replaces another string."""
    data = text.encode(errors="surrogatepass")
    path = folder / f"{label}{hashlib.sha256(data).hexdigest()[:20]}"
    try:
        path.write_bytes(data)
    except OSError as error:
        raise CdlangError(f"cannot write {path}: {error.strerror}") from error
