"""The statements of a script, as the parser hands them on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cdlang.language.options import Options
from cdlang.language.template import CDTemplate
from cdlang.models.dataset import Dataset
from cdlang.models.model import Fact
from cdlang.models.rules.expressions import Rule
from cdlang.support.errors import Place

Kind = Literal["dataset", "cd", "model", "alphabet", "validator", "network"]
ValidatorKind = Literal[
    "python_expression", "regex", "grammar", "python", "parses", "command", "model"
]

NETWORK_SUFFIX = ".safetensors"


@dataclass(frozen=True)
class Name:
    text: str
    place: Place


@dataclass(frozen=True)
class Reference(Name):
    """A use of a name. With no `kind`, any value will do."""

    kind: Kind | None


@dataclass(frozen=True)
class Asking(Reference):
    """A model that a rule asks."""

    cells: int


@dataclass(frozen=True)
class Text:
    value: str
    place: Place


@dataclass(frozen=True)
class QuestionText:
    cells: tuple[str, ...]
    place: Place


@dataclass(frozen=True)
class File:
    path: Path
    """Already joined to the folder of the script."""
    place: Place


@dataclass(frozen=True, kw_only=True)
class Statement:
    keyword: str
    rule: str
    """Its rule in the grammar, which tells apart the forms of one keyword."""
    place: Place
    """The first line of the statement."""
    options: Options
    folder: Path
    """The folder of the script that holds the statement."""
    source: str
    """The statement as it was written."""


@dataclass(frozen=True)
class Definition(Statement):
    """A statement that gives `name` a value."""

    name: Name


@dataclass(frozen=True)
class Damaged(Definition):
    """A definition with an error. Its name still counts, which spares errors further down."""


@dataclass(frozen=True)
class DefineDataset(Definition):
    dataset: Dataset


@dataclass(frozen=True)
class ReadDataset(Definition):
    file: File


@dataclass(frozen=True)
class DefineCD(Definition):
    template: CDTemplate


@dataclass(frozen=True)
class DefineRule(Definition):
    definition: Rule
    """The models that it asks are only named so far."""
    asked: tuple[Asking, ...]


@dataclass(frozen=True)
class DefineModel(Definition):
    cases: tuple[tuple[Reference, ...], ...]
    """Each case is its positive CD or rule, then its negatives."""
    facts: tuple[Fact, ...]


@dataclass(frozen=True)
class Learn(Definition):
    dataset: Reference
    known: Reference | None


@dataclass(frozen=True)
class Question(Statement):
    """`ask`, `trace` or `debug`."""

    model: Reference
    question: QuestionText


@dataclass(frozen=True)
class Expect(Question):
    answer: Text | None = None
    """None stands for `undefined`."""


@dataclass(frozen=True)
class Score(Statement):
    """`test`."""

    model: Reference
    dataset: Reference


@dataclass(frozen=True)
class Teach(Statement):
    model: Reference
    file: File | None


@dataclass(frozen=True)
class Review(Statement):
    model: Reference
    file: File


@dataclass(frozen=True)
class Apply(Statement):
    models: tuple[Reference, ...]
    file: File
    into: File


@dataclass(frozen=True)
class DefineAlphabet(Definition):
    symbols: tuple[str, ...]
    """As written, repeats included."""


@dataclass(frozen=True)
class ReadAlphabet(Definition):
    file: File


@dataclass(frozen=True)
class DefineValidator(Definition):
    kind: ValidatorKind
    text: Text | None = None
    """The pattern of `regex`, the function of `python` and `parses`, the answer of `model`."""
    file: File | None = None
    command: tuple[str, ...] = ()
    model: Reference | None = None


@dataclass(frozen=True)
class Train(Definition):
    validator: Reference
    alphabet: Reference | None


@dataclass(frozen=True)
class Check(Statement):
    validator: Reference
    text: Text


@dataclass(frozen=True)
class UseNetwork(Statement):
    """`sample`, `evaluate`, `live`, or a `train` that goes on."""

    network: Reference


@dataclass(frozen=True)
class Prefix(UseNetwork):
    text: Text


@dataclass(frozen=True)
class Repair(UseNetwork):
    text: Text


@dataclass(frozen=True)
class Show(Statement):
    value: Reference


@dataclass(frozen=True)
class Save(Statement):
    value: Reference
    file: File


@dataclass(frozen=True)
class Load(Definition):
    file: File
    validator: Reference | None

    @property
    def is_network(self) -> bool:
        return self.validator is not None or self.file.path.suffix.lower() == NETWORK_SUFFIX


@dataclass(frozen=True)
class Import(Statement):
    file: File


@dataclass(frozen=True)
class Help(Statement):
    topic: Name | None
