"""The types of rules' values, read off the annotations of the operators."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar, get_args, get_origin

from cdlang.models.rules.values import Lookup, Number


@dataclass(frozen=True, slots=True)
class Type:
    name: str
    of: tuple[Type, ...] = ()
    """The items of a list; the parameters and then the result of a function."""

    def __str__(self) -> str:
        if self.name == "function":
            *parameters, result = self.of
            return f"({', '.join(map(str, parameters))} => {result})"
        return f"[{self.of[0]}]" if self.of else self.name

    @property
    def with_article(self) -> str:
        """As it stands in a message: `a list of numbers`."""
        if self.name == "function":
            return f"a function such as `{'x' if len(self.of) == 2 else '(x, y)'} => ...`"
        if self.of and self.of[0] != ANY:
            return f"a list of {self.of[0].name}s"
        return {"text": "text", "any": "any value"}.get(self.name, f"a {self.name}")


@dataclass(frozen=True, slots=True)
class TypeVariable(Type):
    """Stands for any type, and for the same one throughout an operator."""


TEXT, NUMBER, DATE, TRUTH, TABLE = map(Type, ("text", "number", "date", "test", "table"))
ANY = Type("any")
"""Of the items of an empty list, which fit wherever they are put."""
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


Bindings = dict[str, Type]
"""What each type variable stands for in one call."""


def common(one: Type, other: Type) -> Type | None:
    """The type that both are, if they are alike."""
    if ANY in (one, other):
        return other if one == ANY else one
    if one.name != other.name or len(one.of) != len(other.of):
        return None
    parts = tuple(filter(None, map(common, one.of, other.of)))
    return Type(one.name, parts) if len(parts) == len(one.of) else None


def match(wanted: Type, given: Type, bindings: Bindings) -> bool:
    """Whether a value can be passed for a parameter. Adds what that says to `bindings`."""
    if isinstance(wanted, TypeVariable):
        both = common(bindings.get(wanted.name, ANY), given)
        if both is None or both.name == "function":
            return False
        bindings[wanted.name] = both
        return True
    if given == ANY:
        return wanted.name != "function"
    return (wanted.name, len(wanted.of)) == (given.name, len(given.of)) and all(
        match(part, other, bindings) for part, other in zip(wanted.of, given.of, strict=True)
    )


def resolved(type: Type, bindings: Bindings) -> Type:
    if isinstance(type, TypeVariable):
        return bindings.get(type.name, ANY)
    return Type(type.name, tuple(resolved(part, bindings) for part in type.of))


def type_of_annotation(annotation: object) -> Type:
    if isinstance(annotation, TypeVar):
        return TypeVariable(annotation.__name__)
    if get_origin(annotation) is tuple:
        return list_of(type_of_annotation(get_args(annotation)[0]))
    if get_origin(annotation) is Callable:
        parameters, result = get_args(annotation)
        return Type("function", tuple(map(type_of_annotation, (*parameters, result))))
    return _PLAIN[annotation]
