"""The names that are defined, and their values."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cdlang.language.checker import KIND_NAMES, Symbol
from cdlang.language.syntax import Kind, Name, Statement
from cdlang.language.written_cd import WrittenCD
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.support.errors import CdlangError

if TYPE_CHECKING:
    from cdlang.learning.result import Learned


@dataclass(frozen=True)
class Provenance:
    """How a model was learned, and from what. `teach` and `review` need it to learn again."""

    dataset_name: str
    dataset: Dataset
    known: Model | None
    learned: Learned


@dataclass
class Binding:
    kind: Kind
    value: object
    statement: Statement
    """The statement that defined the name."""
    unsaved: bool = False
    """Whether it holds work (learned, taught or trained) that is in no file."""
    provenance: Provenance | None = None


class Scope(dict[str, Binding]):
    def value[T](self, name: Name | str, expected: type[T]) -> T:
        """The value of a name. What a loaded file holds is known only now, so it is checked."""
        text, place = (name, None) if isinstance(name, str) else (name.text, name.place)
        if text not in self:
            raise CdlangError(f"`{text}` is not defined", place)
        value = self[text].value
        if expected is Model and isinstance(value, WrittenCD):
            value = value.as_model()
        if not isinstance(value, expected):
            found = KIND_NAMES[self[text].kind]
            raise CdlangError(f"`{text}` is {found}, which cannot be used here", place)
        return value

    def model(self, name: Name | str) -> Model:
        """A model, or a CD as a model of one case."""
        return self.value(name, Model)

    def dataset(self, name: Name | str) -> Dataset:
        return self.value(name, Dataset)

    def symbols(self) -> dict[str, Symbol]:
        """What the checks of a further script need to know."""
        return {name: Symbol(binding.kind, binding.statement) for name, binding in self.items()}

    def names(self, *kinds: Kind) -> list[str]:
        return [name for name, binding in self.items() if binding.kind in kinds]
