"""Chooses among the proposals: the cheapest cases and facts that get every example right.

This is weighted set cover, by branch and bound. A set of rows is an integer, with a bit for each.
A case may not be Wrong on a row that no earlier case answers. It gets a condition that keeps it
away from such rows, unless they look like slips.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from cdlang.learning.costs import CHANCE_CONDITION, PLAIN_CASE
from cdlang.models.model import Model
from cdlang.models.rules.expressions import Expression, If, Literal, Variable

BRANCHES = (10, 4, 3, 2, 1, 1)
"""How many cases are tried in each place of a model, best value for cost first."""


class Condition(NamedTuple):
    expression: Expression
    cost: int
    holds: int
    chance: float = 0
    """That some condition as cheap would part random answers as well."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A rule's expression, or the CDs that were proposed together, and how it does on each row."""

    program: Expression | Model
    cost: int
    right: int
    wrong: int
    slips: int = 0
    """Those of the Wrong rows that look like mistakes in the examples."""
    per_slip: int = 0
    condition: Expression | None = None

    @property
    def cost_with_slips(self) -> int:
        return self.cost + self.per_slip * self.slips.bit_count()

    @property
    def body(self) -> Expression:
        assert isinstance(self.program, Expression)
        return If(self.condition, self.program) if self.condition else self.program

    def on(self, rows: int) -> Candidate:
        return replace(self, right=self.right & rows, slips=self.slips & rows)

    def where(self, condition: Condition) -> Candidate:
        cost, wrong = self.cost + condition.cost, self.wrong & condition.holds
        if isinstance(self.program, Literal):
            cost += round(CHANCE_CONDITION * condition.chance)
        narrowed = self.on(condition.holds)
        return replace(narrowed, cost=cost, wrong=wrong, condition=condition.expression)


class Cover(NamedTuple):
    cost: int
    cases: tuple[Candidate, ...]
    facts: int


class Examples(Protocol):
    """What the cover has to know about the rows."""

    all_rows: int
    most_facts: int
    """The rows that rules may leave unexplained."""
    further_case: int
    lone_case: int
    """More for a case that is right on a single row."""

    def cost_of_facts(self, rows: int) -> int: ...

    def separating(self, wanted: int, unwanted: int) -> Iterable[Condition]:
        """Conditions that hold on some wanted rows, and on no unwanted one."""

    def shaped_like(self, row: int) -> Condition:
        """That a question has the shape of this one."""


def cheapest_covers(candidates: Sequence[Candidate], examples: Examples) -> list[Cover]:
    """The cheapest, and then others that were met on the way. `candidates` are cheapest first."""
    found = [Cover(examples.cost_of_facts(examples.all_rows), (), examples.all_rows)]
    bound = found[0].cost

    def extend(cases: tuple[Candidate, ...], spent: int, left: int, slips: int) -> None:
        nonlocal bound
        spent += examples.further_case * len(cases)
        usable = [x for x in candidates if spent + x.cost < bound]
        usable = [x for x in usable if not cases or isinstance(x.program, Expression)]
        options = sorted(_options(usable, left, examples), key=_cost_per_row)
        for case in options[: BRANCHES[len(cases)]]:
            cost = spent + case.cost_with_slips
            rest, slipped = left & ~case.right & ~case.slips, slips | case.slips
            cover = Cover(cost + examples.cost_of_facts(rest), (*cases, case), rest | slipped)
            if rest.bit_count() <= examples.most_facts or isinstance(case.program, Model):
                found.append(cover)
                bound = min(bound, cover.cost)
            if rest and len(cases) + 1 < len(BRANCHES) and isinstance(case.program, Expression):
                extend((*cases, case), cost, rest, slipped)

    extend((), 0, examples.all_rows, 0)
    cheapest = min(found, key=lambda cover: cover.cost)
    return sorted([*found, *_twins(cheapest, candidates)], key=lambda cover: cover.cost)


def _cost_per_row(case: Candidate) -> float:
    return case.cost_with_slips / case.right.bit_count()


def _options(candidates: Sequence[Candidate], left: int, examples: Examples) -> Iterator[Candidate]:
    """The ways to go on with the rows that are left: the cheapest for each behaviour on them."""
    seen = set()
    for candidate in candidates:
        case, wrong = candidate.on(left), candidate.wrong & left
        if not case.right or (case.right, wrong) in seen:
            continue
        seen.add((case.right, wrong))
        rows = case.right.bit_count()
        if rows <= 2 and (candidate.right | case.slips) != examples.all_rows:
            case = replace(case, cost=case.cost + (3 - rows) * max(0, case.cost - PLAIN_CASE))
        if rows == 1 and isinstance(case.program, Variable) and not wrong:
            yield replace(case, cost=case.cost + examples.lone_case)  # the rest stays as it is
            continue
        if rows == 1:
            yield from _lone(case, candidate.right, examples)
            continue
        if wrong == case.slips:
            yield case
        for unwanted in {wrong, wrong & ~case.slips} - {0}:
            narrowed = map(case.where, examples.separating(case.right, unwanted))
            yield from (each for each in narrowed if each.right.bit_count() > 1)


def _lone(case: Candidate, right: int, examples: Examples) -> Iterator[Candidate]:
    """One row is evidence for its own shape only, if no other row of that shape is against it."""
    alike = examples.shaped_like(case.right.bit_length() - 1)
    if not alike.holds & ~right:
        lone = replace(case, cost=case.cost + examples.lone_case)
        yield lone.where(alike) if case.wrong else lone


def _twins(cover: Cover, candidates: Sequence[Candidate]) -> Iterator[Cover]:
    """The cover with one case changed for a candidate that does the same on the examples."""
    for at, case in enumerate(cover.cases):
        own = next(each for each in candidates if each.program is case.program)
        for twin in candidates:
            if twin is not own and (twin.right, twin.wrong) == (own.right, own.wrong):
                changed = replace(case, program=twin.program)
                cases = (*cover.cases[:at], changed, *cover.cases[at + 1 :])
                yield Cover(cover.cost + twin.cost - own.cost, cases, cover.facts)
