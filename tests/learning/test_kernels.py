"""What the compiled searches believe of a CD is what the interpreter does with it."""

from random import Random

import pytest

from benchmarks.learning.families import FAMILIES
from cdlang.learning.budget import Budget, Clock
from cdlang.learning.cds import compiled
from cdlang.learning.cds.bank.grammar import Grammar
from cdlang.learning.cds.cover.candidates import Pool
from cdlang.learning.cds.judging.judge import Judge
from cdlang.learning.cds.judging.machine import Machine, Questions
from cdlang.learning.cds.lexicon import Lexicon
from cdlang.learning.cds.proof.states import States
from cdlang.learning.cds.search import Search
from cdlang.learning.cds.task import Task
from cdlang.learning.costs import NODE, NODES
from cdlang.learning.settings import Capacities, Settings
from cdlang.models.interpreter import Interpreter
from cdlang.models.limits import Limits
from cdlang.models.model import Case, Model
from cdlang.models.words import KINDS
from cdlang.support.errors import LimitError
from cdlang.support.progress import Monitor
from tests.learning.rows import learned, random_dataset
from tests.strategies import random_model, random_words


def new_search(data, criterion="bits"):
    task = Task(data, Settings(criterion))
    return Search(Judge.of(task, task.examples, Clock(Monitor())), Grammar.of(task))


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
        actual = interpreted(Model((Case(cd),)), pool.tapes.examples)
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
    tapes = new_search(random_dataset(random, rows=8, longest=6)).tapes
    states = States(tapes, Capacities(memories=0), ["digits"], 5, Budget(Clock(Monitor()), 1e9))
    pool = Pool(tapes, states.verdicts, states.write, NODES, support=1)
    for index in assert_agrees(pool, random):
        assert pool.cd(index).size * NODE == pool.candidates["cost"][index]


@pytest.mark.parametrize("wild", [False, True])
def test_the_compiled_interpreter(wild):
    random, limits, answered = Random(0), Limits(steps=5_000, depth=12, rounds=60, words=20), 0
    for _ in range(1_500):
        model = random_model(random, wild)
        if model.many:
            continue
        questions = [random_words(random, model.split) for _ in range(8)]
        lexicon, interpreter = Lexicon(), Interpreter(model, limits)
        machine = Machine({fact.question: fact.answer for fact in model.facts}, lexicon, limits)
        machine.load(model.cases)
        words = machine.answers(Questions.of(questions, lexicon), Clock(Monitor()))
        for question, word in zip(questions, words, strict=True):
            try:
                expected = interpreter.ask(question).answer
            except LimitError:
                expected = None
            assert ((lexicon.words[word],) if word else None) == expected, (model, question)
            answered += bool(word)
    assert answered > 1_000


def test_no_kernel_is_compiled_for_other_types_than_it_declares():
    for name in "grandparent", "is_red", "parallel_tables":
        data = next(family for family in FAMILIES if family.name == name).make(0)
        learned(data, known=learned(data, criterion="nodes", effort=0.1).model)
    assert {len(each.signatures) for each in compiled.KERNELS} == {1}


@pytest.mark.parametrize("criterion", ["bits", "nodes"])
@pytest.mark.parametrize("seed", range(3))
def test_a_proof_tries_all_that_the_bank_writes(seed, criterion):
    search = new_search(random_dataset(Random(seed), 5, 6, words="abc123"), criterion)
    search.grow(3e6, covering=False)
    tapes, pool = search.tapes, search.pool()
    states = States(tapes, Capacities(), list(KINDS), 4, Budget(Clock(Monitor()), 1e9))
    tried = Pool(tapes, states.verdicts, states.write, NODES, support=1).candidates
    small = [x for x in range(min(len(pool.candidates), 1_000)) if pool.cd(x).size <= 7]
    assert len(small) > 5
    for index in small:
        _, defined, right, *_ = pool.candidates[index]
        as_good = (tried["defined"] == defined) & (right & ~tried["right"] == 0)
        assert tried["cost"][as_good].min() <= NODE * pool.cd(index).size
