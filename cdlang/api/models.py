"""Learning a model from pairs of strings, and asking it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from cdlang.api.arguments import AnyPath, checked, texts, watching
from cdlang.language.printer import model_source
from cdlang.learning.settings import Criterion
from cdlang.models import model as cd_model
from cdlang.models.bulk import TextAnswerer, text_answerer
from cdlang.models.dataset import Dataset, Example
from cdlang.models.words import Cells, Split, join_words
from cdlang.runtime.values import export, write_value
from cdlang.support.errors import CdlangError, Place

if TYPE_CHECKING:
    from cdlang.learning.result import Learned


class Model:
    """A learned or hand-written model. Calling it is asking it."""

    def __init__(
        self, program: cd_model.Model, name: str = "model", learned: "Learned | None" = None
    ) -> None:
        self.program, self.name, self.learned = program, name, learned

    def ask(self, question: str | Cells) -> str | None:
        """The answer, or None where the model is undefined or its cases conflict."""
        return self._answer(_cells(question))

    __call__ = ask

    @property
    def source(self) -> str:
        """The model as .cd text."""
        return model_source(self.program, self.name)

    @property
    def nodes(self) -> int:
        return self.program.size

    @property
    def minimal(self) -> bool:
        """Whether learning proved that no model has fewer nodes."""
        return bool(self.learned and self.learned.minimal)

    @property
    def unexplained(self) -> list[str]:
        """The questions that learning found no rule for. Look for a slip in their answers."""
        rows = self.learned.unexplained if self.learned else ()
        return [join_words(row.question, self.program.split) for row in rows]

    def export(self, format: Literal["python", "dot", "mermaid"] = "python") -> str:
        checked("show", {"format": format})
        return export(self.program, self.name, format)

    def save(self, path: AnyPath) -> None:
        write_value(self.program, self.name, Path(path))

    @cached_property
    def _answer(self) -> TextAnswerer:
        return text_answerer(self.program)

    def __reduce__(self) -> tuple[object, ...]:
        return Model, (self.program, self.name, self.learned)

    def __repr__(self) -> str:
        return f"<cdlang.Model {self.name}, {self.nodes} nodes>"


class LearnOptions(TypedDict, total=False):
    effort: float
    timeout: float | None
    criterion: Criterion
    conditions: int
    assignments: int
    pushes: int
    solves: int
    cycles: int
    negatives: int
    memories: int
    backward: bool


def learn(
    examples: Mapping[str, str] | Iterable[tuple[str, str]],
    *,
    split: Split = "words",
    memory: Iterable[str] = (),
    using: Model | None = None,
    name: str = "model",
    progress: bool = False,
    **options: Unpack[LearnOptions],
) -> Model:
    """Learns from pairs of a question and its answer. The options are those of `learn`."""
    checked("dataset", {"split": split}, "define_dataset")
    settings = checked("learn", options)
    if not name.isidentifier():
        raise CdlangError(f"{name!r} cannot name a model")
    pairs = examples.items() if isinstance(examples, Mapping) else examples
    rows = tuple(_example(pair, number) for number, pair in enumerate(pairs, 1))
    memories = tuple(texts(memory, "memory"))
    dataset = Dataset(rows, memories=memories, split=split)

    from cdlang.runtime.lessons import learn_model

    with watching(progress) as host:
        learned = learn_model(name, dataset, settings, host, using.program if using else None)
    return Model(learned.model, name, learned)


def _cells(question: object, place: Place | None = None) -> Cells:
    cells = question if isinstance(question, tuple) else (question,)
    if not cells or not all(isinstance(cell, str) for cell in cells):
        raise CdlangError(f"a question is a string, or a tuple of strings, not {question!r}", place)
    return cells


def _example(pair: object, number: int) -> Example:
    place = Place("<examples>", number)
    match pair:
        case (str() | tuple() as question, str(answer)):
            return Example(_cells(question, place), answer, place)
    raise CdlangError(f"an example is a pair of strings, not {pair!r}", place)
