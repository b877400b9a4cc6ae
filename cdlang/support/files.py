"""Reading text, and writing files so that a failure loses nothing."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cdlang.support.errors import CdlangError

ENCODING = "utf-8-sig"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the ways in which reading `path` can fail into errors for the user."""
    try:
        yield
    except OSError as error:
        raise CdlangError(f"cannot read {path}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        raise CdlangError(f"{path} is not UTF-8 text", hint="save it as UTF-8") from error


def read_text(path: Path) -> str:
    with reading(path):
        return path.read_text(encoding=ENCODING)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write, which replaces `path` only once it is whole and on disk."""
    target = path.resolve()  # write through a symbolic link, not over it
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.draft")
    try:
        if target.exists() and not target.is_file():
            raise CdlangError(f"cannot write {path}: it is not a regular file")
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise CdlangError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if draft.exists():
            draft.unlink()
