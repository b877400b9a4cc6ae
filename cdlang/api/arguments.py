"""Holds Python callers to the options that scripts have, and shows them progress on request."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike, fspath
from typing import Any

from cdlang.language.options import Options
from cdlang.language.statements import FORMS
from cdlang.runtime.host import Host
from cdlang.support.errors import CdlangError, did_you_mean
lazy from cdlang.display.terminal import TerminalHost

AnyPath = str | PathLike[str]


def checked(keyword: str, given: Mapping[str, Any], rule: str | None = None) -> Options:
    """`given` as the options of a statement. None counts as left out."""
    declared = {option.key: option for option in FORMS[keyword, rule or keyword].options}
    values = {}
    for key, value in given.items():
        if key not in declared:
            raise CdlangError(f"unknown option `{key}`", hint=did_you_mean(key, declared))
        if value is not None:
            values[key] = declared[key].type.read(
                fspath(value) if isinstance(value, PathLike) else value
            )
            if values[key] is None:
                raise CdlangError(f"`{key}` takes {declared[key].type.description}, not {value!r}")
    return Options(declared, values)


def texts(values: Iterable[str], what: str) -> list[str]:
    """Refuses one string, which would pass for a list of its characters."""
    found = [] if isinstance(values, str) else list(values)
    if isinstance(values, str) or not all(isinstance(value, str) for value in found):
        raise CdlangError(f"`{what}` takes a list of strings")
    return found


@contextmanager
def watching(progress: bool) -> Iterator[Host]:
    host = TerminalHost() if progress else Host()
    try:
        yield host
    finally:
        host.end()
