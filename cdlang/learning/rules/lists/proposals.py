"""Proposes rules over lists and numbers to the learner's cover.

A `Problem` reads a few rows as values. For each value that the answers hold, a `Search` joins a
`Bank` of small programs, built bottom-up, with a `Solver` that deduces top-down from the answers.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from cdlang.learning.rules.lists.problem import Problem, Row
from cdlang.learning.rules.lists.programs import OutOfWork, Work
from cdlang.learning.rules.lists.running import value_or_none
from cdlang.models.model import Model
from cdlang.models.rules.expressions import Expression

FULL_WORK = 4_200_000
"""Steps at an effort of 1, where questions and answers are lists of numbers: about 3 seconds."""
ROWS_SEARCHED = 10
ROWS_CHECKED = 300
LONGEST_ROW = 10_000
"""In characters. Longer rows are left to the cover to check."""
SAMPLE_SIZE = 4000
"""In characters. Long rows are slow to search, and a few of them are evidence enough."""
ATTEMPTS = 3
COUNTEREXAMPLES = 2
ROWS_PER_SLIP = 8
UNBOUNDED = 10**6


def propose(
    parameters: Sequence[str],
    rows: Sequence[Row],
    known: Mapping[str, Model],
    bound: int = UNBOUNDED,
    effort: float = 1.0,
    check: Callable[[], None] = lambda: None,
) -> Iterator[Expression]:
    """Expressions of type text, cheaper than the bound, that are right on all rows but a few.

    If `check` raises to stop the search, the best so far is yielded before that is passed on.
    Rows that a rule from the sample gets wrong join the sample, and the search starts again.
    """
    usable = [row for row in rows[:ROWS_CHECKED] if _size(row) <= LONGEST_ROW]
    sample, work = _first_sample(usable), Work(0, check)

    def is_wrong(rule: Expression, row: Row) -> bool:
        return bool(value_or_none(rule, dict(zip(parameters, row[0], strict=True))) != row[1])

    for _ in range(ATTEMPTS):
        if (problem := Problem.read(parameters, sample, known)) is None:
            return
        work.allowed = FULL_WORK * problem.share_of_work * effort
        try:
            with suppress(OutOfWork):
                problem.solve(bound, len(usable), work)
        finally:
            mistakes = {x: [row for row in usable if is_wrong(x, row)] for x in problem.rules()}
            yield from (x for x in mistakes if len(mistakes[x]) <= 1 + len(usable) // ROWS_PER_SLIP)
        unseen = [row for row in next(iter(mistakes.values()), ()) if row not in sample]
        if not unseen or work.spent > work.allowed:
            return
        sample = [*sample, *unseen[:COUNTEREXAMPLES]]


def _size(row: Row) -> int:
    return sum(map(len, row[0])) + len(row[1])


def _first_sample(rows: Sequence[Row]) -> list[Row]:
    if sum(map(_size, rows[:ROWS_SEARCHED])) <= SAMPLE_SIZE:
        return list(rows[:ROWS_SEARCHED])
    shortest = sorted(rows, key=_size)[:ROWS_SEARCHED]
    fitting = sum(size <= SAMPLE_SIZE for size in itertools.accumulate(map(_size, shortest)))
    return shortest[: max(2, fitting)]
