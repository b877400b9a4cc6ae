"""Makes the functions of cdlang that an exported model calls available to it."""

import builtins
import keyword
import re
from collections.abc import Iterable
from typing import Any


class PythonNames:
    """Turns users' names into Python names that hide nothing."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = {*taken, *keyword.kwlist}

    def fresh(self, wanted: str) -> str:
        name = re.sub(r"\W|^(?=\d)|^$|^__", "_", wanted, flags=re.ASCII)
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        return name


class Linker:
    """Hands over the functions themselves, for an export that runs in this process."""

    def __init__(self, names: PythonNames) -> None:
        self.names = names
        self.namespace: dict[str, Any] = {}
        self._linked: dict[object, str] = {}

    def link(self, thing: Any) -> str:
        """The name by which the export can use a function or class."""
        if thing not in self._linked:
            wanted = thing.__name__.strip("_")
            self._linked[thing] = self.names.fresh(wanted + "_" * hasattr(builtins, wanted))
            self.namespace[self._linked[thing]] = thing
        return self._linked[thing]
