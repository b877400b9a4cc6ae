"""Columns and frames of pandas and polars, which are recognised without importing either."""

import sys
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from cdlang.support.errors import CdlangError, did_you_mean

LIBRARIES = ("pandas", "polars")


def library_of(value: object, *kinds: str) -> str | None:
    """Which library it is from, if it is a "Series" or a "DataFrame", as asked."""
    for name in LIBRARIES:
        library = sys.modules.get(name)
        if library and isinstance(value, tuple(getattr(library, kind) for kind in kinds)):
            return name
    return None


def is_missing(value: object) -> bool:
    is_of_pandas = type(value).__name__ in ("NAType", "NaTType")
    return value is None or is_of_pandas or (isinstance(value, float) and value != value)


def names_of(values: Any) -> tuple[str, ...]:
    """What a frame calls its columns, or a series itself."""
    if library_of(values, "DataFrame"):
        return tuple(map(str, values.columns))
    return (str(values.name),) if library_of(values, "Series") and values.name else ()


def selected(frame: Any, names: Iterable[str]) -> Any:
    by_name = dict(zip(names_of(frame), frame.columns, strict=True))
    for name in (names := list(names)):
        if name not in by_name:
            raise CdlangError(f"the frame has no column {name!r}", hint=did_you_mean(name, by_name))
    return frame[[by_name[name] for name in names]]


def items_of(values: Any, what: str) -> list[Any]:
    """The rows of a frame as tuples, or the items of a series or of any other collection."""
    if isinstance(values, str):
        raise CdlangError(f"`{what}` takes a list or a column, and not one string")
    if library_of(values, "DataFrame") == "pandas":
        return list(zip(*(_texts(column) for _, column in values.items()), strict=True))
    if library_of(values, "DataFrame"):
        return list(zip(*map(_texts, values.get_columns()), strict=True))
    return _texts(values) if library_of(values, "Series") else list(values)


def _texts(series: Any) -> list[str | None]:
    """A whole number has one spelling. Other numbers and dates have many, so the user picks."""
    values: list[Any] = series.to_list()
    for at, value in enumerate(values):
        if isinstance(value, str):
            continue
        if not is_missing(value) and (not isinstance(value, Integral) or isinstance(value, bool)):
            is_pandas = library_of(series, "Series") == "pandas"
            way = '.astype("string")' if is_pandas else ".cast(polars.String)"
            raise CdlangError(
                f"the column {series.name!r} holds {value!r}, which is not text",
                hint=f"read the file as text, or convert the column with {way}",
            )
        values[at] = None if is_missing(value) else str(value)
    return values


def shaped_like(values: Any, answers: list[str | None], name: str) -> Any:
    """The answers as a series of the library that `values` came from, or else as they are."""
    match library_of(values, "Series", "DataFrame"):
        case "pandas":
            return sys.modules["pandas"].Series(answers, values.index, "string", name)
        case "polars":
            return sys.modules["polars"].Series(name, answers, sys.modules["polars"].String)
    return answers
