"""Strings in files: as lines, as JSON Lines, or as a folder with one string a file."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cdlang.support.errors import CdlangError, LimitError, Place
from cdlang.support.files import read_text, reading, replacing
from cdlang.validity.alphabet import Alphabet

MAX_FILE_BYTES = 200_000_000
JSON_LINES = (".jsonl", ".ndjson")


@dataclass(frozen=True, slots=True)
class Sourced:
    text: str
    origin: str = ""
    """Where the user can find it, as `file:line`."""


def read_strings(path: Path) -> list[Sourced]:
    with reading(path):
        strings = list(_from_folder(path) if path.is_dir() else _from_lines(path))
    if not strings:
        raise CdlangError(f"{path} holds no strings")
    return strings


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise LimitError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    text = read_text(path)
    if "\0" in text:
        raise CdlangError(f"{path} is not UTF-8 text", hint="save it as UTF-8")
    return text


def _from_folder(folder: Path) -> Iterator[Sourced]:
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.name.startswith("."):
            text = _read(path)
            # Editors end a file with a line break; in a file of one line it is not content.
            line = text.rstrip("\n")
            yield Sourced(text if "\n" in line else line, f"{folder.name}/{path.name}")


def _from_lines(path: Path) -> Iterator[Sourced]:
    kind = path.suffix.lower()
    for number, line in enumerate(_read(path).split("\n"), start=1):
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
    except (ValueError, RecursionError):
        text = None
    if not isinstance(text, str):
        raise CdlangError(
            "this line is not a JSON string",
            place,
            hint="write one quoted string a line, or name the file .txt to take lines as they are",
        )
    return text


@contextmanager
def writing_strings(path: Path, alphabet: Alphabet) -> Iterator[Callable[[Sequence[str]], None]]:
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
    if kind not in JSON_LINES and {"\n", "\r"}.intersection("".join(alphabet.symbols)):
        raise CdlangError("these strings may hold line breaks, so they cannot be lines", hint=hint)
    spell: Callable[[str], str] = json.dumps if kind in JSON_LINES else str
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield lambda texts: file.writelines([f"{spell(text)}\n" for text in texts])


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CdlangError(f"cannot make the folder {folder}: {error.strerror}") from error


def write_into_folder(folder: Path, text: str, label: str = "") -> None:
    """Named for its content, so that it never replaces another string."""
    data = text.encode()
    path = folder / f"{label}{hashlib.sha256(data).hexdigest()[:20]}"
    try:
        path.write_bytes(data)
    except OSError as error:
        raise CdlangError(f"cannot write {path}: {error.strerror}") from error
