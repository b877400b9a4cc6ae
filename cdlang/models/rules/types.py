"""The types of rules' values, read off the annotations of the operators."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar, get_args, get_origin

from cdlang.models.rules.values import Lookup, Number


@dataclass(frozen=True, slots=True)
class Type:
    name: str
    of: tuple["Type", ...] = ()
    """The items of a list; the parameters and then the result of a function."""


@dataclass(frozen=True, slots=True)
class TypeVariable(Type):
    """Stands for any type, and for the same one throughout an operator."""


TEXT, NUMBER, DATE, TRUTH, TABLE = map(Type, ("text", "number", "date", "truth", "table"))
_PLAIN: dict[object, Type] = {
    str: TEXT,
    int: NUMBER,
    Number: NUMBER,
    datetime: DATE,
    bool: TRUTH,
    Lookup: TABLE,
}


def list_of(item: Type) -> Type:
    return Type("list", (item,))


def type_of_annotation(annotation: object) -> Type:
    if isinstance(annotation, TypeVar):
        return TypeVariable(annotation.__name__)
    if get_origin(annotation) is tuple:
        return list_of(type_of_annotation(get_args(annotation)[0]))
    if get_origin(annotation) is Callable:
        parameters, result = get_args(annotation)
        return Type("function", tuple(map(type_of_annotation, (*parameters, result))))
    return _PLAIN[annotation]
