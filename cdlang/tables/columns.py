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

Names = str | Sequence[str] | None
"""How an option names one column, several, or none."""


class Columns(NamedTuple):
    question: tuple[int, ...]
    answer: int | None = None
    role: int | None = None


def as_names(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())


def folded(name: str) -> str:
    """A name without its letter case, spacing and separators."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


@dataclass(frozen=True)
class Wanted:
    """The columns that the user named. Those left out go by their usual names."""

    question: tuple[str, ...] = ()
    answer: str | None = None
    labelled: bool = True
    """Whether answers are wanted at all."""
    remembered: tuple[str, ...] = ()
    """What the questions were called when the model was learned."""
    every_column: bool = False
    """Whether, with none named, a question is all the cells of a row but its answer."""

    def find(self, names: Sequence[str], place: Place) -> Columns | None:
        """None if `names` are not the header that is wanted."""
        question = self._questions(names, place)
        if not self.labelled:
            return Columns(question) if question else None
        answers = ANSWER_NAMES if self.answer is None else (self.answer,)
        found = (_index(names, name, place) for name in answers)
        answer = next((index for index in found if index is not None), None)
        role = _index(names, ROLE, place)
        others = tuple(i for i in _named(names) if i not in (*question, answer, role))
        if self.question and self.answer is None and answer is None and len(others) == 1:
            (answer,) = others  # naming all columns but one says what that one is
        if not self.question and not question:
            is_evident = role is not None or (self.answer is not None and len(others) == 1)
            question = others if is_evident or self.every_column else ()
        return Columns(question, answer, role) if question and answer is not None else None

    def by_default(self, names: Sequence[str]) -> Columns | None:
        """The columns of a header that has none of the wanted names, if there is no doubt."""
        if self.labelled or self.question or len(self.remembered) > 1:
            return None
        return Columns(_named(names)) if self.every_column or len(_named(names)) == 1 else None

    def among(self, names: Sequence[str], place: Place, noun: str = "column") -> Columns:
        columns = self.find(names, place) or self.by_default(names)
        if columns is None:
            raise self._not_found(names, place, noun)
        return columns

    def _questions(self, names: Sequence[str], place: Place) -> tuple[int, ...]:
        choices = [self.question or self.remembered]
        if not (self.question or self.every_column or len(self.remembered) > 1):
            choices += [(name,) for name in QUESTION_NAMES]
        for choice in choices:
            found = [at for name in choice if (at := _index(names, name, place)) is not None]
            if choice and len(found) == len(choice):
                return tuple(found)
        return ()

    def _not_found(self, names: Sequence[str], place: Place, noun: str) -> CdlangError:
        names = [name.strip() for name in names if name.strip()]
        shown = [quoted(shortened(name, 30)) for name in names[:MOST_LISTED]]
        found = f"the {noun}s are {listed(shown, 'and')}" if shown else f"there are no {noun}s"
        found += " and more" * (len(names) > MOST_LISTED)
        for name in (*self.question, *as_names(self.answer)):
            if _index(names, name, place) is None:
                hint = did_you_mean(name, (each for each in names if each.isprintable()))
                return CdlangError(f"no {noun} is called {quoted(name)}; {found}", place, hint=hint)
        if self.every_column:
            return CdlangError(f"there is no other {noun} to learn from; {found}", place)
        first, last = (shown[0], shown[-1]) if len(shown) > 1 else ('"..."', '"..."')
        if len(self.remembered) > 1:
            first = f"[{', '.join(shown[: len(self.remembered)])}]"
        what = "questions and answers" if self.labelled else "questions"
        if self.remembered and not self.question:
            found = f"the model reads {listed(map(quoted, self.remembered), 'and')}, but {found}"
        return CdlangError(
            f"cannot tell where the {what} are; {found}",
            place,
            hint=f"name them: with question = {first}{f', answer = {last}' * self.labelled}",
        )


def _named(names: Sequence[str]) -> tuple[int, ...]:
    return tuple(index for index, name in enumerate(names) if name.strip())


def _index(names: Sequence[str], wanted: str, place: Place) -> int | None:
    exact = [index for index, name in enumerate(names) if name == wanted]
    alike = exact or [index for index, name in enumerate(names) if folded(name) == folded(wanted)]
    if len(alike) > 1:
        raise CdlangError(
            f"columns {alike[0] + 1} and {alike[1] + 1} are both called {quoted(wanted)}",
            place,
            hint="rename one of them",
        )
    return alike[0] if alike else None


def taken_column(column: str, place: Place | None = None) -> CdlangError:
    return CdlangError(
        f"the file already has a column {quoted(column)}",
        place,
        hint='give the new one another name: with column = "predicted"',
    )
