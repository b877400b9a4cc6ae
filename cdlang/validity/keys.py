"""The `key` of `sample`: a function that says which strings count as the same."""

import ast
import dataclasses
import hashlib
import os
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from numbers import Number
from typing import Any

from cdlang.support.errors import CdlangError
from cdlang.support.functions import describe_exception
from cdlang.validity.functions import FunctionValidator
from cdlang.validity.verdict import VALID, Answer, Judge

PICKLE_PROTOCOL = 4

_numbered: dict[object, int] = {}
"""The values that have an equality of their own, which only the process that holds them can use."""


class Key(FunctionValidator):
    """It runs in a worker as a validator does, and a digest comes back in place of a reason."""

    one_process = True

    @property
    def description(self) -> str:
        return f'key "{self.label}"'

    def open(self) -> Judge:
        function = self.load()

        def judge(text: str) -> Answer:
            try:
                value = function(text)
            except Exception as error:
                cause = describe_exception(error)
                raise CdlangError(f"`{self.label}` raised {cause} on {text!r}") from error
            try:
                described = repr(content(value))
            except TypeError as error:
                raise CdlangError(
                    f"the values of `{self.label}` cannot be compared: {error}",
                    hint="return plain data, such as a string or a tuple",
                ) from error
            return Answer(VALID, hashlib.blake2b(described.encode()).hexdigest())

        return judge


def content(value: Any, within: tuple[int, ...] = ()) -> object:
    """What a value holds, as plain data. Its `repr` may be an address, or cut short."""
    if value is None or isinstance(value, str | bytes):
        return value
    if isinstance(value, Number):
        return _number(value)
    if id(value) in within:
        return "cycle", within.index(id(value))
    within = (*within, id(value))
    if isinstance(value, Mapping | Set):
        items = value.items() if isinstance(value, Mapping) else value
        return isinstance(value, Mapping), sorted(repr(content(item, within)) for item in items)
    if isinstance(value, type) or (callable(value) and hasattr(value, "__qualname__")):
        return value.__qualname__
    return type(value).__name__, [content(part, within) for part in _parts(value)]


def _number(value: Any) -> str:
    """Equal numbers are the same, whatever their types."""
    try:
        return "{:x}/{:x}".format(*value.as_integer_ratio())
    except AttributeError, ValueError, OverflowError:
        return repr(value)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | Iterator):
        return list(value)
    if isinstance(value, ast.AST):  # without the positions in the text
        return list(ast.iter_fields(value))
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
    if any("__eq__" in vars(kind) for kind in type(value).__mro__[:-1]):
        with suppress(TypeError):  # it cannot be hashed
            return [os.getpid(), _numbered.setdefault(value, len(_numbered))]
    reduced = value.__reduce_ex__(PICKLE_PROTOCOL)  # what copying it would copy
    return [reduced] if isinstance(reduced, str) else list(reduced[1:5])
