"""Classes that only carry values, and that cost little to define."""

from dataclasses import dataclass, field
from typing import dataclass_transform


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record[T](cls: type[T]) -> type[T]:
    """A dataclass with only a constructor, which the type checker holds to be frozen.

    Python compiles each method of a dataclass at every start: a third of the time of a short run.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` works one out from the signature
    return dataclass(cls, eq=False, repr=False)
