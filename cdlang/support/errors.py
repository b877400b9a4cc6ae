"""The one root exception, and the places that errors point at."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches


@dataclass(frozen=True, slots=True)
class Place:
    """A span within one line of a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int = 1
    length: int = 0
    text: str = field(default="", repr=False)
    """The whole line, so that showing an error never reads the file again."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Note:
    """A second place that an error involves."""

    message: str
    place: Place


class CdlangError(Exception):
    """Something the user can put right. Front ends show it without a traceback."""

    def __init__(
        self,
        message: str,
        place: Place | None = None,
        *,
        hint: str | None = None,
        notes: Iterable[Note] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.place = place
        self.hint = hint
        self.notes = tuple(notes)

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place else ""
        advice = f" ({self.hint})" if self.hint else ""
        return f"{where}{self.message}{advice}"


class LimitError(CdlangError):
    """A stated limit was passed."""


def did_you_mean(typed: str, known: Iterable[str]) -> str | None:
    """A hint that names the nearest known spelling, if one is near."""
    nearest = get_close_matches(typed, list(known), n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else None
