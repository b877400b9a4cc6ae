"""Learns one dataset and scores the model on its test rows."""

import time
from dataclasses import dataclass, replace
from random import Random

from cdlang.learning.cds.judge import forgiving
from cdlang.learning.learner import learn
from cdlang.learning.result import Learned
from cdlang.learning.settings import Settings
from cdlang.models.bulk import answerer
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.words import join_words
from cdlang.support.progress import Monitor


@dataclass(frozen=True)
class Trial:
    learned: Learned
    seconds: float
    accuracy: float

    @property
    def solved(self):
        return self.accuracy == 1


def attempt(dataset, **settings):
    started = time.perf_counter()
    learned = learn(dataset, Settings(**settings), Monitor())
    return Trial(learned, time.perf_counter() - started, accuracy(learned.model, dataset.test))


def accuracy(model, examples):
    ask = forgiving(answerer(model))

    def is_right(example):
        given = ask(example.question)
        texts = {join_words(words, model.split) for words in (given or (), example.answer)}
        return given is not None and len(texts) == 1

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
    attempt(WordDataset((row,), (row,)))
