"""Finding the wanted columns among a file's, however their names are typed."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cdlang.support.errors import CdlangError, Place, did_you_mean
from cdlang.support.text import listed, quoted, shortened

QUESTION_NAMES = ("question", "input")
ANSWER_NAMES = ("answer", "output")
ROLE = "cdlang_role"
"""The column in which a saved dataset says which rows are tests and memories."""
MOST_LISTED = 12


class Columns(NamedTuple):
    question: int
    answer: int | None = None
    role: int | None = None


def folded(name: str) -> str:
    """A name without its letter case, spacing and separators."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


@dataclass(frozen=True)
class Wanted:
    """The columns that the user named. Those left as None go by their usual names."""

    question: str | None = None
    answer: str | None = None
    labelled: bool = True
    """Whether answers are wanted at all."""
    usual_question: str | None = None
    """One more name for the questions to go by."""

    def find(self, names: Sequence[str], place: Place) -> Columns | None:
        question = _index(names, self._question_names(), place)
        if not self.labelled:
            return None if question is None else Columns(question)
        answer = _index(names, self._answer_names(), place)
        filled = {index for index, name in enumerate(names) if name.strip()}
        if len(filled) == 2:  # naming one of two columns says which the other is
            if self.question and not self.answer and question in filled:
                (answer,) = filled - {question}
            elif self.answer and not self.question and answer in filled:
                (question,) = filled - {answer}
        if question is None or answer is None:
            return None
        return Columns(question, answer, _index(names, (ROLE,), place))

    def not_found(self, names: Sequence[str], place: Place, noun: str = "column") -> CdlangError:
        names = [name.strip() for name in names if name.strip()]
        shown = [quoted(shortened(name, 30)) for name in names[:MOST_LISTED]]
        found = f"the {noun}s are {listed(shown, 'and')}" if shown else f"there are no {noun}s"
        found += " and more" * (len(names) > MOST_LISTED)
        for name in (self.question, self.answer):
            if name is not None and _index(names, (name,), place) is None:
                hint = did_you_mean(name, (each for each in names if each.isprintable()))
                return CdlangError(f"no {noun} is called {quoted(name)}; {found}", place, hint=hint)
        first, last = (shown[0], shown[-1]) if len(shown) > 1 else ('"..."', '"..."')
        what = "questions and answers" if self.labelled else "questions"
        return CdlangError(
            f"cannot tell where the {what} are; {found}",
            place,
            hint=f"name them: with question = {first}{f', answer = {last}' * self.labelled}",
        )

    def _question_names(self) -> tuple[str, ...]:
        if self.question is not None:
            return (self.question,)
        return (self.usual_question, *QUESTION_NAMES) if self.usual_question else QUESTION_NAMES

    def _answer_names(self) -> tuple[str, ...]:
        return ANSWER_NAMES if self.answer is None else (self.answer,)


def _index(names: Sequence[str], choices: tuple[str, ...], place: Place) -> int | None:
    for choice in choices:
        exact = [index for index, name in enumerate(names) if name == choice]
        alike = exact or [i for i, name in enumerate(names) if folded(name) == folded(choice)]
        if len(alike) > 1:
            raise CdlangError(
                f"columns {alike[0] + 1} and {alike[1] + 1} are both called {quoted(choice)}",
                place,
                hint="rename one of them",
            )
        if alike:
            return alike[0]
    return None


def taken_column(column: str, place: Place | None = None) -> CdlangError:
    return CdlangError(
        f"the file already has a column {quoted(column)}",
        place,
        hint='give the new one another name: with column = "predicted"',
    )
