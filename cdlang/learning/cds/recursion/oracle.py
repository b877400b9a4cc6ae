"""Who answers subproblems while deep CDs are looked for: the examples, or also a model."""

from collections.abc import Sequence

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.judging.judge import Judge
from cdlang.learning.cds.judging.machine import Questions
from cdlang.learning.cds.recursion import kernel as k
from cdlang.models.model import Case


class Oracle:
    """Answers the subproblems that are themselves examples. Other queues are given up at once."""

    any_queue = False
    pairs = 3_000
    """How many pushes are tried at each length of the queue."""
    starts = 120
    """From how many pointers spans are tried."""
    longest = 8

    def __init__(self, judge: Judge) -> None:
        self.machine = judge.machine
        self.own_rows = np.array(judge.rows, np.int64)
        words, bounds = self.machine.questions
        self.prefixes = np.zeros(len(words) + 2, k.PREFIX)
        self.slots = np.zeros(8 << len(self.prefixes).bit_length(), np.int32)
        k.index_prefixes(words, bounds, self.prefixes, self.slots)

    def adjacent(self, first: Array, second: Array, step: int) -> Array:
        """Where two neighbours in a question follow each other in another question too."""
        words, bounds = self.machine.questions
        parted = np.insert(words, bounds, 0)
        pairs, counts = np.unique(_pair(parted[:-1], parted[1:]), return_counts=True)
        elsewhere = np.append(pairs[counts > (step > 0)], np.iinfo(np.int64).max)
        wanted = _pair(first, second)
        found: Array = (elsewhere[np.searchsorted(elsewhere, wanted)] == wanted) & (second > 0)
        return found

    def look_up(self, rows: Array) -> Array:
        """The answers of the rows that queues spell. No row answers its own subproblem."""
        words: Array = self.machine.rows["answer"].clip(0)[rows] * (rows != self.own_rows)
        return words


class ModelOracle(Oracle):
    """Asks some cases where the examples are silent. No queue is hopeless, so fewer are tried."""

    any_queue = True
    pairs = 700
    starts = 25
    longest = 4
    CALL = 400
    """The work of one question."""

    def __init__(self, judge: Judge, cases: Sequence[Case]) -> None:
        super().__init__(judge)
        self.cases = cases

    def adjacent(self, first: Array, second: Array, step: int) -> Array:
        return np.ones(first.shape, np.bool_)

    def ask(self, questions: Questions, budget: Budget) -> Array:
        budget.spend(self.CALL * (len(questions.bounds) - 1))
        self.machine.load(self.cases)
        return self.machine.answers(questions, budget.clock)


def _pair(first: Array, second: Array) -> Array:
    pair: Array = first.astype(np.int64) << 32 | second
    return pair
