"""What the compiled searches believe of a CD is what the interpreter does with it."""

from random import Random

import numpy as np
import pytest

from cdlang.learning import strategy
from cdlang.learning.budget import Budget, Clock
from cdlang.learning.composing import compose
from cdlang.learning.costs import NODE, NODES
from cdlang.learning.parts import Parts
from cdlang.learning.pool import Pool
from cdlang.learning.settings import Capacities, Settings
from cdlang.learning.states import States
from cdlang.learning.task import Task
from cdlang.learning.templates import Branch, write_branches
from cdlang.models.cd.interpreter import Interpreter
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.model import Case, Model
from cdlang.support.progress import Monitor
from tests.learning.rows import random_dataset


def new_search(data, criterion="bits"):
    task = Task(data, Settings(criterion), None)
    return strategy.new_search(task, task.examples, Clock(Monitor()))


def interpreted(model, examples):
    """The rows on which a model is defined, and those on which it is right."""
    interpreter = Interpreter(model)
    answers = [interpreter.ask(each.question).answer for each in examples]
    return (
        sum((answer is not None) << row for row, answer in enumerate(answers)),
        sum((answer == examples[row].answer) << row for row, answer in enumerate(answers)),
    )


def assert_agrees(pool, random, count=150):
    chosen = random.sample(range(len(pool.candidates)), min(count, len(pool.candidates)))
    for index in chosen:
        believed, cd = pool.candidates[index], pool.cd(index)
        actual = interpreted(Model((Case(cd),)), pool.table.examples)
        assert actual == (believed["defined"], believed["right"]), cd
    return chosen


@pytest.mark.parametrize("criterion", ["bits", "nodes"])
@pytest.mark.parametrize("seed", range(5))
def test_the_bank(seed, criterion):
    random = Random(seed)
    search = new_search(random_dataset(random, rows=14, longest=9, words="abc1"), criterion)
    search.grow(3e6, covering=False)
    assert len(assert_agrees(search.pool(), random)) > 100


@pytest.mark.parametrize("seed", range(3))
def test_the_states(seed):
    random = Random(seed)
    table = new_search(random_dataset(random, rows=8, longest=6)).table
    states = States(table, Capacities(memories=0), True, 5, Budget(Clock(Monitor()), 1e9))
    pool = Pool(table, states.verdicts, states.write, NODES, support=1)
    for index in assert_agrees(pool, random):
        assert pool.cd(index).size * NODE == pool.candidates["cost"][index]


EDITS = [
    lambda words: words[:3],
    lambda words: words[2:] + words[:1],
    lambda words: (*words[:2], "x", *words[3:]) if len(words) > 2 else words,
    lambda words: words[::-1] + ("x",) * (len(words) > 3),
    lambda words: words[::2],
    lambda words: tuple(word for word in words if word != words[-1]),
    lambda words: tuple(word for at, word in enumerate(words) if words[at - 1 : at] != (word,)),
    lambda words: tuple(each for word in words for each in (word, "x")),
    lambda words: words[: words.index("a")] if "a" in words else words,
    lambda words: words[:1] * 6 + words[-2:],
    lambda words: tuple("x" if word == "b" else word for word in words),
]


@pytest.mark.parametrize("seed", range(2 * len(EDITS)))
def test_templates(seed):
    random, edit = Random(seed), EDITS[seed % len(EDITS)]
    questions = (each.question for each in random_dataset(random, 9, 8, words="abcde1").train)
    search = new_search(WordDataset(tuple(WordExample(each, edit(each)) for each in questions)))
    while search.budget.affords_round(3e5):
        search.bank.grow(130, search.budget)
    parts, noise = Parts(search.bank, [], search.budget.clock), np.random.default_rng(seed)
    for spread in (1, 40, 80):
        template = compose(
            parts,
            search.table.all_examples,
            may_lose=True,
            noise=lambda costs, spread=spread: noise.integers(spread, size=costs.shape),
        )
        model = search.task.model(write_branches(search.bank, [Branch(template)]))
        _, right = interpreted(model, search.table.examples)
        assert template.right & ~right == 0, template
