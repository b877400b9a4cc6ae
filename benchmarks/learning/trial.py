"""Learns one dataset and scores the model on its test rows."""

import time
from dataclasses import dataclass, replace
from random import Random

from cdlang.learning.learner import learn
from cdlang.learning.result import Learned
from cdlang.learning.settings import Settings
from cdlang.models.bulk import text_answerer
from cdlang.models.dataset import Dataset, WordDataset, WordExample
from cdlang.models.words import text_of
from cdlang.support.errors import LimitError
from cdlang.support.progress import Monitor


@dataclass(frozen=True)
class Trial:
    learned: Learned
    seconds: float
    accuracy: float

    @property
    def solved(self):
        return self.accuracy == 1


def as_text(dataset):
    """Rows of words as a user would write them."""
    split = dataset.split
    train, test = (tuple(row.as_text(split) for row in x) for x in (dataset.train, dataset.test))
    return Dataset(train, test, tuple(text_of(words, split) for words in dataset.memories), split)


def attempt(dataset, **settings):
    dataset = as_text(dataset)
    started = time.perf_counter()
    learned = learn(dataset, Settings(**settings), Monitor())
    return Trial(learned, time.perf_counter() - started, accuracy(learned.model, dataset.test))


def accuracy(model, examples):
    ask = text_answerer(model)

    def is_right(example):
        try:
            return model.is_right(ask(example.question), example.answer)
        except LimitError:
            return False

    return sum(map(is_right, examples)) / len(examples)


def disguised(dataset, seed):
    """The same task with its rows shuffled and every word renamed."""
    random = Random(seed)
    rows = (*dataset.train, *dataset.test)
    words = {word for row in rows for word in row.question + row.answer}.union(*dataset.memories)
    numbers = random.sample(range(10**6), len(words))
    names = {word: f"w{number}" for word, number in zip(sorted(words), numbers, strict=True)}

    def renamed(words):
        return tuple(names[word] for word in words)

    def disguise(rows):
        shuffled = random.sample(rows, len(rows))
        return tuple(WordExample(renamed(row.question), renamed(row.answer)) for row in shuffled)

    memories = tuple(map(renamed, dataset.memories))
    return replace(
        dataset, train=disguise(dataset.train), test=disguise(dataset.test), memories=memories
    )


def warm_up():
    """Loads the compiled search, so that no trial pays for it."""
    row = WordExample(("a",), ("a",))
    attempt(WordDataset((row,), (row,)), rules=False)
