"""Examples to learn from and to test on: as text, and cut into words for the learner of CDs."""

from dataclasses import dataclass, field

from cdlang.models.words import (
    Cells,
    ListedWords,
    Question,
    Split,
    Words,
    composed,
    question_of,
    split_text,
    text_of,
)
from cdlang.support.errors import CdlangError, Note, Place
from cdlang.support.text import quoted, quoted_cells


@dataclass(frozen=True, slots=True)
class Example:
    """A row as it was written, but for its accents, which are composed."""

    question: Cells
    answer: str
    place: Place | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "question", tuple(map(_composed, self.question)))
        object.__setattr__(self, "answer", _composed(self.answer))

    def in_words(self, split: Split) -> WordExample:
        question = question_of(self.question, split)
        return WordExample(question, split_text(self.answer, split), self.place)


@dataclass(frozen=True, slots=True)
class Dataset:
    train: tuple[Example, ...]
    test: tuple[Example, ...] = ()
    memories: tuple[str, ...] = ()
    split: Split = "words"
    """How CDs cut the text. Rules do not cut it."""
    unlabelled: tuple[Cells, ...] = ()
    """Questions that came without an answer."""
    columns: tuple[str, ...] = field(default=(), compare=False)
    """What the cells of a question are called, if that is known."""
    answer_column: str | None = field(default=None, compare=False)
    other_columns: tuple[str, ...] = field(default=(), compare=False)
    """Those of its file that it does not hold."""

    def __post_init__(self) -> None:
        unlabelled = tuple([tuple(map(_composed, cells)) for cells in self.unlabelled])
        object.__setattr__(self, "unlabelled", unlabelled)
        object.__setattr__(self, "memories", tuple(map(_composed, self.memories)))

    def in_words(self) -> WordDataset:
        split = self.split
        return WordDataset(
            tuple(example.in_words(split) for example in self.train),
            tuple(example.in_words(split) for example in self.test),
            tuple(split_text(memory, split) for memory in self.memories),
            split,
            tuple(question_of(cells, split) for cells in self.unlabelled),
        )

    def distinct_examples(self) -> tuple[Example, ...]:
        """The training examples without repeats. Two that contradict each other are an error."""
        seen: dict[tuple[str | Words, ...], Example] = {}
        for example in self.train:
            key = tuple([getattr(cell, "words", cell) for cell in example.question])
            first = seen.setdefault(key, example)
            if first.answer != example.answer and (
                split_text(first.answer, self.split) != split_text(example.answer, self.split)
            ):
                raise _contradiction(first, example)
        return tuple(seen.values())


@dataclass(frozen=True, slots=True)
class WordExample:
    question: Words
    answer: Words
    place: Place | None = field(default=None, compare=False)

    def as_text(self, split: Split) -> Example:
        return Example(written_cells(self.question, split), text_of(self.answer, split), self.place)


@dataclass(frozen=True, slots=True)
class WordDataset:
    train: tuple[WordExample, ...]
    test: tuple[WordExample, ...] = ()
    memories: tuple[Words, ...] = ()
    split: Split = "words"
    unlabelled: tuple[Words, ...] = ()

    @property
    def many(self) -> bool:
        """Whether CDs have to write these answers word by word."""
        return any(len(example.answer) != 1 for example in self.train)

    def distinct_examples(self) -> tuple[WordExample, ...]:
        seen: dict[Words, WordExample] = {}
        for example in self.train:
            first = seen.setdefault(example.question, example)
            if first.answer != example.answer:
                raise _contradiction(first.as_text(self.split), example.as_text(self.split))
        return tuple(seen.values())


def written_cells(question: Words, split: Split) -> Cells:
    """Cells that are cut into exactly these words."""
    if isinstance(question, Question) and question_of(question.cells, split) == question:
        return question.cells
    return (text_of(tuple(question), split),)


def _composed(text: str) -> str:
    return text if isinstance(text, ListedWords) else composed(text)


def _contradiction(first: Example, second: Example) -> CdlangError:
    answers = f"{quoted(first.answer)} and {quoted(second.answer)}"
    return CdlangError(
        f"{quoted_cells(first.question)} has two answers, {answers}",
        second.place,
        hint="correct or remove one of the two examples",
        notes=[Note("the first answer is here", first.place)] if first.place else [],
    )
