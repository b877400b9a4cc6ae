"""The statements of a script, as the parser hands them on."""

from dataclasses import KW_ONLY
from pathlib import Path
from typing import Literal

from cdlang.language.options import Options
from cdlang.language.written_cd import WrittenCD
from cdlang.models.dataset import Dataset
from cdlang.models.model import Fact
from cdlang.models.rules.expressions import Rule
from cdlang.support.errors import Place
from cdlang.support.records import record

Kind = Literal["dataset", "cd", "model", "alphabet", "validator", "network"]
ValidatorKind = Literal[
    "python_expression", "regex", "grammar", "python", "parses", "command", "model"
]

NETWORK_SUFFIX = ".safetensors"


@record
class Name:
    text: str
    place: Place


@record
class Reference(Name):
    """A use of a name. With no `kind`, any value will do."""

    kind: Kind | None


@record
class Asking(Reference):
    """A model that a rule asks."""

    cells: int


@record
class Text:
    value: str
    place: Place


@record
class QuestionText:
    cells: tuple[str, ...]
    place: Place


@record
class File:
    path: Path
    """Already joined to the folder of the script."""
    place: Place


@record
class Statement:
    _: KW_ONLY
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


@record
class Definition(Statement):
    """A statement that gives `name` a value."""

    name: Name


@record
class Damaged(Definition):
    """A definition with an error. Its name still counts, which spares errors further down."""


@record
class DefineDataset(Definition):
    dataset: Dataset


@record
class ReadDataset(Definition):
    file: File


@record
class DefineCD(Definition):
    written_cd: WrittenCD


@record
class DefineRule(Definition):
    definition: Rule
    """The models that it asks are only named so far."""
    asked: tuple[Asking, ...]


@record
class DefineModel(Definition):
    cases: tuple[tuple[Reference, ...], ...]
    """Each case is its positive CD or rule, then its negatives."""
    facts: tuple[Fact, ...]


@record
class Learn(Definition):
    dataset: Reference
    known: Reference | None


@record
class Question(Statement):
    """`ask`, `trace` or `debug`."""

    model: Reference
    question: QuestionText


@record
class Expect(Question):
    answer: Text | None = None
    """None stands for `undefined`."""


@record
class Score(Statement):
    """`test`."""

    model: Reference
    dataset: Reference


@record
class Teach(Statement):
    model: Reference
    file: File | None


@record
class Review(Statement):
    model: Reference
    file: File


@record
class Apply(Statement):
    models: tuple[Reference, ...]
    file: File
    into: File


@record
class DefineAlphabet(Definition):
    symbols: tuple[str, ...]
    """As written, repeats included."""


@record
class ReadAlphabet(Definition):
    file: File


@record
class DefineValidator(Definition):
    kind: ValidatorKind
    text: Text | None = None
    """The pattern of `regex`, the function of `python` and `parses`, the answer of `model`."""
    file: File | None = None
    command: tuple[str, ...] = ()
    model: Reference | None = None


@record
class Train(Definition):
    validator: Reference
    alphabet: Reference | None


@record
class Check(Statement):
    validator: Reference
    text: Text


@record
class UseNetwork(Statement):
    """`sample`, `evaluate`, `live`, or a `train` that goes on."""

    network: Reference


@record
class Prefix(UseNetwork):
    text: Text


@record
class Repair(UseNetwork):
    text: Text


@record
class Show(Statement):
    value: Reference


@record
class Save(Statement):
    value: Reference
    file: File


@record
class Load(Definition):
    file: File
    validator: Reference | None

    @property
    def is_network(self) -> bool:
        return self.validator is not None or self.file.path.suffix.lower() == NETWORK_SUFFIX


@record
class Import(Statement):
    file: File


@record
class Help(Statement):
    topic: Name | None
