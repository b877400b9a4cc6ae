"""Chooses among the proposals: the cheapest cases and facts that get every example right.

This is weighted set cover, by branch and bound. A set of rows is an integer, with a bit for each.
A case may not be Wrong on a row that no earlier case answers. It gets a condition that keeps it
away from such rows, unless they look like slips.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from cdlang.learning.rules.costs import FURTHER_CASE, SLIP
from cdlang.models.model import Model
from cdlang.models.rules.expressions import Expression, If

MOST_CASES = 6
BRANCHES = 5
"""The cases that are tried at each step, best value for cost first."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A rule's expression, or the CDs that were proposed, with its characteristic vector."""

    program: Expression | Model
    cost: int
    right: int
    wrong: int
    slips: int = 0
    """Those of the Wrong rows that look like mistakes in the examples."""
    condition: Expression | None = None

    @property
    def body(self) -> Expression:
        assert isinstance(self.program, Expression)
        return If(self.condition, self.program) if self.condition else self.program


class Condition(NamedTuple):
    expression: Expression
    cost: int
    holds: int


class Prices(Protocol):
    lone_case: int

    def of_facts(self, rows: int, slips: int) -> int: ...


class Separator(Protocol):
    def __call__(self, wanted: int, unwanted: int) -> Iterable[Condition]:
        """Conditions that hold on some wanted rows, and on no unwanted one."""


class Cover(NamedTuple):
    cost: int
    cases: tuple[Candidate, ...]
    facts: int


def covers(
    candidates: Sequence[Candidate], rows: int, prices: Prices, separate: Separator
) -> list[Cover]:
    """The covers that were met on the way to the cheapest, cheapest first."""
    found = [Cover(prices.of_facts(rows, 0), (), rows)]
    best = found[0].cost

    def extend(cases: tuple[Candidate, ...], cost: int, left: int, slips: int) -> None:
        nonlocal best
        cost += FURTHER_CASE * len(cases)
        options = sorted(
            _options(candidates, left, best - cost, prices, separate, first=not cases),
            key=lambda case: (case.cost + SLIP * case.slips.bit_count()) / case.right.bit_count(),
        )
        for case in options[: max(1, BRANCHES - len(cases)) if cases else 2 * BRANCHES]:
            if (spent := cost + case.cost) >= best:
                continue
            rest, slipped = left & ~case.right & ~case.slips, slips | case.slips
            found.append(Cover(spent + prices.of_facts(rest, slipped), (*cases, case), rest | slipped))
            best = min(best, found[-1].cost)
            if rest and len(cases) + 1 < MOST_CASES and not isinstance(case.program, Model):
                extend((*cases, case), spent, rest, slipped)

    extend((), 0, rows, 0)
    cheapest = min(found, key=lambda cover: cover.cost)
    return sorted([*found, *_twins(cheapest, candidates)], key=lambda cover: cover.cost)


def _twins(cover: Cover, candidates: Sequence[Candidate]) -> Iterator[Cover]:
    """The cover with one case changed for a candidate that does the same on the examples."""
    by_program = {id(each.program): each for each in candidates}
    for at, case in enumerate(cover.cases):
        own = by_program[id(case.program)]
        for twin in candidates:
            if twin is not own and (twin.right, twin.wrong) == (own.right, own.wrong):
                cases = (*cover.cases[:at], replace(case, program=twin.program), *cover.cases[at + 1 :])
                yield Cover(cover.cost + twin.cost - own.cost, cases, cover.facts)


def _options(
    candidates: Sequence[Candidate],
    left: int,
    room: int,
    prices: Prices,
    separate: Separator,
    first: bool,
) -> Iterator[Candidate]:
    """Each way to use a candidate on the rows that are left, the cheapest for each set of rows."""
    seen = set()
    for candidate in candidates:
        right, wrong = candidate.right & left, candidate.wrong & left
        if not right or candidate.cost >= room or (right, wrong) in seen:
            continue
        if isinstance(candidate.program, Model) and not first:
            continue
        seen.add((right, wrong))
        ways = []
        if not wrong & ~candidate.slips:
            ways.append(replace(candidate, right=right, slips=wrong))
        for unwanted in dict.fromkeys((wrong, wrong & ~candidate.slips)):
            for condition in separate.separate(right, unwanted) if unwanted else ():
                ways.append(
                    replace(
                        candidate,
                        cost=candidate.cost + condition.cost,
                        right=right & condition.holds,
                        wrong=candidate.wrong & condition.holds,
                        slips=wrong & condition.holds,
                        condition=condition.expression,
                    )
                )
        yield from (way for way in ways if way.right.bit_count() > 1)
        if right.bit_count() == 1:
            alike, lone = separate.shape_of(right), replace(candidate, right=right, wrong=0, slips=0, cost=candidate.cost + prices.lone_case)
            if not alike.holds & ~candidate.right:
                yield replace(lone, cost=lone.cost + alike.cost, condition=alike.expression) if candidate.wrong else lone
