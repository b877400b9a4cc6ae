"""Examples as Python callers have them: pairs, mappings, columns and frames."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cdlang.api.frames import is_missing, items_of, library_of, names_of, selected
from cdlang.models.dataset import Dataset, Example
from cdlang.models.words import Cells
from cdlang.support.errors import CdlangError, Place
from cdlang.support.text import counted


def cells_in(question: object, place: Place | None = None) -> tuple[Cells, set[int]]:
    """A question's cells, and the positions of those that are missing, which are given as empty."""
    values = question if isinstance(question, tuple) else (question,)
    missing = {at for at, value in enumerate(values) if not isinstance(value, str)}
    if not values or not all(is_missing(values[at]) for at in missing):
        raise CdlangError(f"a question is a string, or a tuple of strings, not {question!r}", place)
    return tuple(["" if at in missing else value for at, value in enumerate(values)]), missing


def questions_and_answers(
    frame: Any, question: str | Sequence[str] | None, answer: str | None
) -> tuple[Any, Any]:
    """Unless they are named, the answers are the last column and the questions are the others."""
    asked = [question] if isinstance(question, str) else list(question or ())
    others = [name for name in names_of(frame) if name not in asked]
    if answer is None and (not others or (asked and len(others) > 1)):
        raise CdlangError("say which column holds the answers", hint='add answer="..."')
    answer = others[-1] if answer is None else answer
    answers = selected(frame, [answer])
    questions = selected(frame, asked or [name for name in others if name != answer])
    return questions, answers[answers.columns[0]]


def dataset_of(examples: Any, answers: Any, unlabelled: Any) -> Dataset:
    columns = names_of(examples) if answers is not None else ()
    if columns and library_of(unlabelled, "DataFrame"):
        unlabelled = selected(unlabelled, columns)
    train: list[Example] = []
    questions = items_of(unlabelled, "unlabelled")
    for number, pair in enumerate(_pairs(examples, answers), 1):
        place = Place("<examples>", number)
        match pair:
            case (question, answer) if is_missing(answer) or is_missing(question):
                questions.append(question)
            case (str() | tuple() as question, str(answer)):
                cells, missing = cells_in(question, place)
                train += [Example(cells, answer, place)] * (len(missing) < len(cells))
            case _:
                raise CdlangError(f"an example is a pair of strings, not {pair!r}", place)
    asked = [cells for cells, missing in map(cells_in, questions) if len(missing) < len(cells)]
    _check_widths([*(example.question for example in train), *asked])
    answer_column = next(iter(names_of(answers)), None)
    return Dataset(
        tuple(train), unlabelled=tuple(asked), columns=columns, answer_column=answer_column
    )


def _pairs(examples: Any, answers: Any) -> Iterable[object]:
    if answers is None:
        return examples.items() if isinstance(examples, Mapping) else items_of(examples, "examples")
    questions, given = items_of(examples, "examples"), items_of(answers, "answers")
    if len(questions) != len(given):
        counts = f"{counted(len(questions), 'question')} and {counted(len(given), 'answer')}"
        raise CdlangError(f"there are {counts}", hint="give None for an answer that is not known")
    libraries = {library_of(each, "Series", "DataFrame") for each in (examples, answers)}
    if libraries == {"pandas"} and not answers.index.equals(examples.index):
        raise CdlangError(
            "the questions and the answers have different indexes",
            hint="take both from one frame, or pass them as lists",
        )
    return zip(questions, given, strict=True)


def _check_widths(questions: list[Cells]) -> None:
    for question in questions:
        if len(question) != len(questions[0]):
            raise CdlangError(
                f"{question!r} has {counted(len(question), 'cell')}, "
                f"and the first question has {len(questions[0])}"
            )
