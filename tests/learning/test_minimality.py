"""The learner against a brute force that shares nothing with it but the interpreter."""

from functools import cache
from itertools import combinations, product
from random import Random

import pytest

from cdlang.models.cd.program import (
    CD,
    Assign,
    Boundary,
    Compare,
    Constant,
    IsKind,
    Loop,
    Memory,
    Move,
    Require,
    Until,
    Variable,
)
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.interpreter import Interpreter
from cdlang.models.model import Case, Fact, Model
from tests.learning.rows import dataset, fits, learned, random_dataset

WORDS, ANSWERS = "ab", "aby"
MOST_STATEMENTS = 4
PROVABLE = 14


def bodies(nodes, comparands=WORDS, tapes=(None,), variables=()):
    """Every sequence of assignments, requirements and plain cycles, with its variables."""
    yield (), variables
    new = Variable(f"v{len(variables)}")
    ends = [(Boundary(side, tape), step) for side, step in (("S", 1), ("E", -1)) for tape in tapes]
    origins = [*ends, *product(variables, (1, -1))]
    options = [(Assign(new, *origin), 1, (*variables, new)) for origin in origins]
    for left in variables:
        for right in (*comparands, *(each for each in variables if each != left)):
            options.append((Require(condition(left, right)), 1, variables))
            for negated, step in product((False, True), (1, -1)):
                test, move = Until(condition(left, right, negated)), Move(left, step)
                options += [(Loop(body), 2, variables) for body in ((test, move), (move, test))]
    for statement, size, after in options:
        if size <= nodes:
            for rest, final in bodies(nodes - size, comparands, tapes, after):
                yield (statement, *rest), final


def condition(left, right, negated=False):
    if right in ("digits", "letters"):
        return IsKind(left, right, negated)
    return Compare(left, Constant(right) if isinstance(right, str) else right, negated)


@cache
def small_cds():
    every = (
        CD("cd", body, answer)
        for body, variables in bodies(MOST_STATEMENTS)
        for answer in (*variables, Constant(ANSWERS[0]))
    )
    return [(cd, Interpreter(Model((Case(cd),)))) for cd in every]


@cache
def answers_to(question):
    return [interpreter.ask(question).answer for _, interpreter in small_cds()]


def smallest_by_vector(examples):
    """The least size for each pair of the rows where a CD is defined, and where it is right."""
    sizes = {}
    columns = (answers_to(example.question) for example in examples)
    for (cd, _), *given in zip(small_cds(), *columns, strict=True):
        defined = frozenset(each for each, said in zip(examples, given, strict=True) if said)
        for word in ANSWERS if isinstance(cd.answer, Constant) else [None]:
            said = dict(zip(examples, [(word,)] * len(given) if word else given, strict=True))
            vector = defined, frozenset(each for each in defined if said[each] == each.answer)
            sizes[vector] = min(cd.size, sizes.get(vector, cd.size))
    return sizes


def brute_force(examples):
    """The smallest model of up to three such CDs, with facts for the rows that it misses."""
    sizes = smallest_by_vector(examples)
    best = sum(Fact(each.question, each.answer).size for each in examples)
    for count in (1, 2, 3):
        for chosen in combinations(sizes, count):
            size = sum(sizes[each] for each in chosen)
            if size < best:
                missed = (set(examples) - right for right in outcomes(chosen))
                best = min(best, size + min(map(size_as_facts, missed)))
    return best


def size_as_facts(examples):
    return sum(Fact(each.question, each.answer).size for each in examples)


def outcomes(cds):
    """The rows that are right, for each way to make at most one case of each CD."""
    choices = []
    for defined, right in cds:
        others = [each[0] for each in cds if each != (defined, right)]
        negatives = (some for count in range(3) for some in combinations(others, count))
        cases = [(right.difference(*some), defined.difference(right, *some)) for some in negatives]
        choices.append([(frozenset(), frozenset()), *cases])
    for cases in product(*choices):
        yield frozenset().union(*(right for right, _ in cases)).difference(*(w for _, w in cases))


@pytest.mark.parametrize("seed", range(8))
def test_no_brute_force_model_is_smaller(seed):
    data = random_dataset(Random(seed), rows=4, longest=3, words=WORDS, answers=ANSWERS)
    result = learned(data, criterion="nodes", memories=0, solves=0)
    assert fits(result.model, data.train)
    smallest = brute_force(data.train)
    assert result.model.size <= min(smallest, result.figures.gamma)
    assert result.minimal or smallest > PROVABLE


def test_a_test_with_is_counts_against_a_proof():
    rows = ("jams again ref 4411 help > 4411", "ref 87 is as ref 60 > 87", "no mail ref 310 > 310")
    by_bits, by_nodes = (learned(dataset(*rows), criterion=each) for each in ("bits", "nodes"))
    assert (by_bits.model.size, by_bits.proof) == (7, None)
    assert (by_nodes.model.size, by_nodes.proof.left_out) == (7, ("a test with `is`",))


def test_a_proof_names_what_it_did_not_try():
    rows = ("a > short", "b c d > short", "e f g h i > long", "j k l m > long")
    assert learned(dataset(*rows)).proof.left_out == ("a memory", "recursion")
    assert learned(dataset(*rows), memories=0, solves=0).proof.left_out == ()


def test_no_cd_is_smaller_than_a_proof_that_leaves_nothing_out():
    """The answer follows a mark, and is often the only number. This brute force has kinds too."""
    random, table = Random(0), Memory("m", ("a", "1", "b"))
    every = [
        Interpreter(Model((Case(CD("cd", body, answer, (table,))),)))
        for body, variables in bodies(3, (*"abc=123", "digits", "letters"), (None, "m"))
        for answer in variables
    ]
    outcomes = set()
    for _ in range(25):
        rows = []
        for answer in "123":
            before, after = (random.choices("aabbcc1", k=random.randint(0, 3)) for _ in range(2))
            rows.append(WordExample((*before, "=", answer, *after), (answer,)))
        result = learned(WordDataset(tuple(rows), (), (table.words,)))
        smaller = any(
            each.model.size < result.model.size
            and all(each.ask(row.question).answer == row.answer for row in rows)
            for each in every
        )
        outcomes.add((smaller, result.proof and result.proof.left_out))
    assert outcomes == {(True, None), (False, ())}
