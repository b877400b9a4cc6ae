"""An operator is a plain Python function, declared once with `@operator`.

Its annotations are its types, its docstring is its help, and its source is its export.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cdlang.models.rules.types import Type, type_of_annotation

Function = Callable[..., Any]


@dataclass(frozen=True)
class Operator:
    name: str
    """A word is written as a method of the first argument, and a sign between two arguments.

    Operators may share a name if their types differ.
    """
    function: Function
    cost: int
    """How unexpected it is, in the units of `learning/costs.py`."""

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def parameters(self) -> tuple[Type, ...]:
        """The last may have defaults, or stand for any number of arguments: see `signature`."""
        return tuple(type_of_annotation(x.annotation) for x in self.signature.parameters.values())

    def parameters_for(self, count: int) -> tuple[Type, ...]:
        """The types of so many arguments, or none if it cannot take that many."""
        try:
            self.signature.bind(*range(count))
        except TypeError:
            return ()
        return (self.parameters + self.parameters[-1:] * count)[:count]

    @cached_property
    def whole_positions(self) -> tuple[int, ...]:
        """The parameters that take only whole numbers. Others leave the call undefined."""
        parameters = self.signature.parameters.values()
        return tuple(at for at, each in enumerate(parameters) if each.annotation is int)

    @cached_property
    def result(self) -> Type:
        return type_of_annotation(self.signature.return_annotation)

    @property
    def help(self) -> str:
        return inspect.getdoc(self.function) or ""


DECLARED: dict[Function, Operator] = {}


def operator[F: Function](name: str | None = None, *, cost: int) -> Callable[[F], F]:
    """Declares an operator. The function stays as it is, so that searches can call it directly."""

    def declare(function: F) -> F:
        DECLARED[function] = Operator(name or function.__name__, function, cost)
        return function

    return declare
