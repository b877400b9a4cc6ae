"""Learning a model from Python, and asking it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from cdlang.api.arguments import AnyPath, checked, texts, watching
from cdlang.api.examples import cells_in, dataset_of, questions_and_answers
from cdlang.api.frames import items_of, library_of, names_of, selected, shaped_like
from cdlang.language.printer import model_source
from cdlang.learning.settings import Criterion
from cdlang.models import model as cd_model
from cdlang.models.bulk import TextAnswerer, text_answerer
from cdlang.models.resemblance import cells_read, question_shapes
from cdlang.models.words import Cells, Split
from cdlang.runtime.values import export, write_value
from cdlang.support.errors import CdlangError
lazy from cdlang.learning.result import Learned
lazy from cdlang.runtime.learning import learn_model


class Model:
    """A learned or hand-written model. Calling it asks a question, or maps over a column."""

    def __init__(
        self, program: cd_model.Model, name: str = "model", learned: Learned | None = None
    ) -> None:
        self.program, self.name, self.learned = program, name, learned

    def ask(self, question: str | Cells | None) -> str | None:
        """The answer, or None where the model has none or the question is a missing value."""
        if type(question) is str:
            return self._answer((question,))
        cells, missing = cells_in(question)
        if missing and not self._does_without(cells, missing):
            return None
        return self._answer(cells)

    def map(self, questions: Any) -> Any:
        """The answers, as a series for a series or a frame of pandas or polars, and else a list.

        Of a frame it asks the columns that it was learned from, if it knows their names.
        """
        asked = questions
        if library_of(questions, "DataFrame") and len(questions.columns) > 1:
            is_unnamed = not set(self.program.cell_names) & set(names_of(questions))
            in_order = is_unnamed and len(questions.columns) == len(self.program.cell_names)
            asked = questions if in_order else selected(questions, self.program.cell_names)
        answers = list(map(self.ask, items_of(asked, "map")))
        return shaped_like(questions, answers, self.program.answer_column or self.name)

    def __call__(self, question: Any) -> Any:
        is_column = type(question) is not str and library_of(question, "Series", "DataFrame")
        return self.map(question) if is_column else self.ask(question)

    def _does_without(self, cells: Cells, missing: set[int]) -> bool:
        """Whether it reads none of the missing cells, or has seen an example without them."""
        if len(missing) == len(cells):
            return False
        self.program.check_cells(cells)
        is_read = not missing.isdisjoint(cells_read(self.program))
        return not is_read or question_shapes(self.program, [cells])[0] in self.program.shapes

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
    def unexplained(self) -> list[str | Cells]:
        """The questions that learning found no rule for. Look for a slip in their answers."""
        rows = self.learned.unexplained if self.learned else ()
        return [row.question[0] if len(row.question) == 1 else row.question for row in rows]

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
    rules: bool


def learn(
    examples: Any,
    answers: Any = None,
    *,
    unlabelled: Any = (),
    question: str | Sequence[str] | None = None,
    answer: str | None = None,
    split: Split = "words",
    memory: Iterable[str] = (),
    using: Model | None = None,
    name: str = "model",
    progress: bool = False,
    **options: Unpack[LearnOptions],
) -> Model:
    """Learns from questions and their answers. The options are those of `learn`.

    `examples` are pairs, a mapping, or a data frame whose columns `question` and `answer` name.
    Given `answers`, they are only the questions. A question is a string or a tuple of strings.
    One whose answer is missing joins `unlabelled`: the questions that the model will be asked.
    """
    checked("dataset", {"split": split}, "define_dataset")
    settings = checked("learn", options)
    if not name.isidentifier():
        raise CdlangError(f"{name!r} cannot name a model")
    if answers is None and library_of(examples, "DataFrame"):
        examples, answers = questions_and_answers(examples, question, answer)
    elif question or answer:
        raise CdlangError("`question` and `answer` name the columns of a data frame")
    dataset = dataset_of(examples, answers, unlabelled)
    dataset = replace(dataset, memories=tuple(texts(memory, "memory")), split=split)

    with watching(progress) as host:
        known, known_name = (using.program, using.name) if using else (None, "")
        learned = learn_model(name, dataset, settings, host, known, known_name)
    return Model(learned.model, name, learned)
