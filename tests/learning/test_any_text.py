"""`learn` returns a model for any small consistent dataset of any text."""

from random import Random

import pytest

from benchmarks.learning.trial import accuracy, as_text
from cdlang.learning.learner import learn
from cdlang.learning.settings import Settings
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.words import split_text
from cdlang.support.progress import Monitor
from tests.learning.rows import dataset, fits, learned

PIECES = [*'aab1  ,.-@\t\n"\\\0', "ab", "12", "Zoë", "e\u0301", "語", "राहुल", "🙂", "end", "S"]


def any_dataset(random):
    split = random.choice(["words", "tokens", "chars"])

    def text(pieces, most):
        return "".join(random.choices(pieces, k=random.randint(0, most)))

    rows = {}
    longest = random.choice([1, 1, 4])
    for _ in range(random.randint(1, 5)):
        question = text(PIECES, random.choice([2, 7]))
        answer = text(random.choice([PIECES, question or PIECES]), longest)
        rows[split_text(question, split)] = split_text(answer, split)
    memories = tuple(split_text(text(PIECES, 5), split) for _ in range(random.randint(0, 3) // 3))
    return WordDataset(tuple(WordExample(*row) for row in rows.items()), (), memories, split)


def test_one_row_of_tokens():
    data = dataset("a b > b", split="tokens")
    assert fits(learned(data).model, data.train)


@pytest.mark.parametrize("criterion", ["bits", "nodes"])
def test_any_text_gets_a_model(criterion):
    for seed in range(100):
        data = any_dataset(Random(seed))
        assert fits(learned(data, criterion=criterion, effort=0.02).model, data.train), data


def test_any_text_gets_a_model_when_rules_are_allowed():
    for seed in range(100):
        data = as_text(any_dataset(Random(seed)))
        model = learn(data, Settings(effort=0.02), Monitor()).model
        assert accuracy(model, data.train) == 1, data
