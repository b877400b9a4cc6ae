"""The learner against a brute force that shares nothing with it but the interpreter."""

from itertools import combinations, product
from random import Random

import pytest

from cdlang.models.cd.interpreter import Interpreter
from cdlang.models.cd.program import (
    CD,
    Assign,
    Boundary,
    Compare,
    Constant,
    Loop,
    Move,
    Require,
    Until,
    Variable,
)
from cdlang.models.model import Case, Fact, Model
from tests.learning.rows import fits, learned, random_dataset

WORDS, ANSWERS = "ab", "aby"
MOST_STATEMENTS = 4
PROVABLE = 14


def bodies(nodes, variables=()):
    """Every sequence of assignments, requirements and simple cycles, with its variables."""
    yield (), variables
    new = Variable(f"v{len(variables)}")
    origins = [(Boundary("S"), 1), (Boundary("E"), -1), *product(variables, (1, -1))]
    options = [(Assign(new, *origin), 1, (*variables, new)) for origin in origins]
    for left in variables:
        for right in (*map(Constant, WORDS), *(each for each in variables if each != left)):
            options.append((Require(Compare(left, right)), 1, variables))
            for negated, step in product((False, True), (1, -1)):
                test, move = Until(Compare(left, right, negated)), Move(left, step)
                options += [(Loop(body), 2, variables) for body in ((test, move), (move, test))]
    for statement, size, after in options:
        if size <= nodes:
            for rest, final in bodies(nodes - size, after):
                yield (statement, *rest), final


def smallest_by_vector(examples):
    """The least size for each pair of the rows where a CD is defined, and where it is right."""
    sizes = {}
    for body, variables in bodies(MOST_STATEMENTS):
        for answer in (*variables, *map(Constant, ANSWERS)):
            cd = CD("cd", body, answer)
            interpreter = Interpreter(Model((Case(cd),)))
            given = {each: interpreter.ask(each.question).answer for each in examples}
            defined = frozenset(each for each in examples if given[each] is not None)
            vector = defined, frozenset(each for each in examples if given[each] == each.answer)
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
    assert result.model.size <= min(smallest, result.gamma)
    assert result.minimal or smallest > PROVABLE
