"""Examples to learn from and to test on."""

from dataclasses import dataclass, field

from cdlang.models.words import Split, Words, join_words, split_text
from cdlang.support.errors import CdlangError, Note, Place


@dataclass(frozen=True, slots=True)
class Example:
    question: Words
    answer: Words
    place: Place | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Dataset:
    train: tuple[Example, ...]
    test: tuple[Example, ...] = ()
    memories: tuple[Words, ...] = ()
    split: Split = "words"
    unlabelled: tuple[Words, ...] = ()
    """Questions that came without an answer."""
    question_column: str | None = field(default=None, compare=False)
    """Where the questions were in their file, and so where to look first in another."""
    other_columns: tuple[str, ...] = field(default=(), compare=False)
    """Those of its file that it does not hold."""

    @property
    def many(self) -> bool:
        """Whether a model of these examples has to write its answers word by word."""
        return any(len(example.answer) != 1 for example in self.train)

    def cut_as(self, split: Split, row: Example) -> Example:
        """One of its rows, for a model that cuts text in its own way."""
        if split == self.split:
            return row
        question, answer = (join_words(words, self.split) for words in (row.question, row.answer))
        return Example(split_text(question, split), split_text(answer, split), row.place)

    def distinct_examples(self) -> tuple[Example, ...]:
        """The training examples without repeats. Two that contradict each other are an error."""
        seen: dict[Words, Example] = {}
        for example in self.train:
            first = seen.setdefault(example.question, example)
            if first.answer != example.answer:
                raise self._contradiction(first, example)
        return tuple(seen.values())

    def _contradiction(self, first: Example, second: Example) -> CdlangError:
        question, one, other = (
            join_words(words, self.split) for words in (first.question, first.answer, second.answer)
        )
        return CdlangError(
            f'"{question}" has two answers, "{one}" and "{other}"',
            second.place,
            hint="correct or remove one of the two examples",
            notes=[Note("the first answer is here", first.place)] if first.place else [],
        )


WordExample, WordDataset = Example, Dataset
