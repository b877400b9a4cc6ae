"""Trades facts for the CDs that say the same in fewer nodes.

A cover cannot see which small CD would also answer a subproblem that has to stay undefined, so
each trade is put to the judge.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from cdlang.learning.cds.cover.candidates import Pool
from cdlang.learning.cds.judging.judge import Judged
from cdlang.learning.cds.recursion.measuring import measure
from cdlang.learning.cds.search import Search
from cdlang.models.dataset import WordExample
from cdlang.models.model import Case

TRIALS = 6


def polish(search: Search, judged: Judged) -> None:
    pool = search.pool()
    for fact in judged.facts:
        for case in islice(_replacements(search, pool, judged, fact), TRIALS):
            traded = search.judge.judge((*judged.model.cases, case))
            if traded and traded.cost < judged.cost:
                judged = traded
                break
    search.consider(judged.model.cases)


def _replacements(search: Search, pool: Pool, judged: Judged, fact: WordExample) -> Iterator[Case]:
    """Cases that are right on the fact, and blocked elsewhere by CDs that are already paid for."""
    row = 1 << search.tapes.examples.index(fact)
    measured = (measure(search.judge, cd) for cd in judged.model.cds if not cd.is_deep)
    blockers = [each.vector for each in measured if each and not each.vector.defined & row]
    blocked = np.bitwise_or.reduce([0, *(each.defined for each in blockers)])
    found = pool.candidates
    cheaper = found["cost"] < search.task.costs.of_facts([fact])
    for index in np.flatnonzero(
        cheaper & (found["right"] & row != 0) & (found["wrong"] & ~blocked == 0)
    ):
        wrong, negatives = int(found["wrong"][index]), []
        for blocker in sorted(blockers, key=lambda each: -(each.defined & wrong).bit_count()):
            if blocker.defined & wrong:
                wrong &= ~blocker.defined
                negatives.append(blocker.cd)
        yield Case(pool.cd(int(index)), tuple(negatives))
