"""The types of option values, the declaration of an option, and a statement's options."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cdlang.support.errors import Place
from cdlang.support.text import listed, quoted


class Seconds(float):
    """A number that was written as a duration."""


Written = bool | int | float | str | range | tuple[object, ...]
"""A value as it stands in a script."""


@dataclass(frozen=True)
class Type:
    description: str
    """Completes "`key` takes ..."."""
    read: Callable[[Written], object]
    """Gives the value that handlers see, or None if what was written is not of this type."""
    suggestions: tuple[str, ...] = ()
    """Every value that there is, as source, where there are few."""


def whole(least: int, most: int = 2**63 - 1) -> Type:
    def read(value: Written) -> int | None:
        if type(value) is float and value.is_integer():  # 1e6
            value = int(value)
        return value if type(value) is int and least <= value <= most else None

    upper = f" to {most:,}" if most < 2**63 - 1 else ""
    return Type(f"a whole number from {least:,}{upper}", read)


def number(description: str, allowed: Callable[[float], bool]) -> Type:
    def read(value: Written) -> float | None:
        if not isinstance(value, int | float) or isinstance(value, bool | Seconds):
            return None
        return float(value) if math.isfinite(value) and allowed(value) else None

    return Type(description, read)


def choice(*choices: str) -> Type:
    spelled = tuple(map(quoted, choices))
    return Type(listed(spelled), lambda value: value if value in choices else None, spelled)


def _duration(value: Written) -> float | None:
    if not isinstance(value, int | float) or isinstance(value, bool):
        return None
    return float(value) if 0 < value < math.inf else None


def _lengths(value: Written) -> range | None:
    if type(value) is int and value >= 0:
        return range(value, value + 1)
    if isinstance(value, range) and value.step == 1 and 0 <= value.start < value.stop:
        return value
    return None


def _symbols(value: Written) -> tuple[object, ...] | None:
    if not isinstance(value, str | tuple):
        return None
    return tuple(value) if all(isinstance(symbol, str) and symbol for symbol in value) else None


def _strings(value: Written) -> tuple[object, ...] | None:
    items = (value,) if isinstance(value, str) else value
    if not isinstance(items, tuple | list) or not all(isinstance(item, str) for item in items):
        return None
    return tuple(items) or None


def _path(value: Written) -> Path | None:
    return Path(value) if isinstance(value, str) and value and "\0" not in value else None


def _function(value: Written) -> str | None:
    if not isinstance(value, str):
        return None
    module, _, name = value.rpartition(":")
    return value if module and all(part.isidentifier() for part in name.split(".")) else None


STRING = Type("a string", lambda value: value if isinstance(value, str) else None)
STRINGS = Type("a string, or a list of strings", _strings)
SPLITS = choice("words", "chars", "tokens")
BOOLEAN = Type("true or false", lambda v: v if isinstance(v, bool) else None, ("true", "false"))
POSITIVE = number("a number above 0", lambda value: value > 0)
DURATION = Type("a duration, such as 30s or 5m", _duration)
LENGTHS = Type("a length or a range, such as 25 or 1..40", _lengths)
SYMBOLS = Type("a list of strings, none empty", _symbols)
PATH = Type("a path", _path)
FUNCTION = Type('a function, as "module:name" or "file.py:name"', _function)


@dataclass(frozen=True)
class Option:
    key: str
    type: Type
    help: str
    default: object = None
    """With None, `help` says what happens when the option is left out."""

    @property
    def default_source(self) -> str:
        """The default as a script would write it; empty if there is none."""
        if self.default is None:
            return ""
        if isinstance(self.default, float):
            return f"{self.default:g}{'s' if self.type is DURATION else ''}"
        return json.dumps(self.default)


ENCODING = Option("encoding", STRING, 'that of a file which is not UTF-8, such as "cp1252"')


@dataclass(frozen=True)
class Options:
    """The checked options of one statement."""

    declared: Mapping[str, Option] = field(default_factory=dict)
    given: Mapping[str, Any] = field(default_factory=dict)
    places: Mapping[str, Place] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Any:
        """The value that was given, or else the default."""
        return self.given.get(key, self.declared[key].default)

    def only(self, *keys: str) -> dict[str, Any]:
        """Those of `keys` that were given, to pass on as keyword arguments."""
        return {key: self.given[key] for key in keys if key in self.given}
