"""What a user may ask of the learner. Importing this does not import numba."""

from dataclasses import dataclass, field
from typing import Literal

from cdlang.models.cd.program import (
    CD,
    Assign,
    IsKind,
    Loop,
    Move,
    Push,
    Require,
    Solve,
    Statement,
    Step,
    Until,
    nodes,
)
from cdlang.models.model import Model

Criterion = Literal["bits", "nodes"]

LONGEST_TEXT = 100_000
"""The characters of one example."""
LONGEST_EXAMPLE = 2_000
"""The most words in a row that the search for CDs takes."""


@dataclass(frozen=True, slots=True)
class Capacities:
    """The paper's eight capacities: the most that one CD, or for negatives one case, may hold."""

    conditions: int = 6
    assignments: int = 15
    pushes: int = 8
    solves: int = 2
    cycles: int = 5
    negatives: int = 4
    memories: int = 2
    backward: bool = True

    @property
    def steps(self) -> tuple[Step, ...]:
        return (1, -1) if self.backward else (1,)

    def admit(self, cd: CD) -> bool:
        inside = list(nodes(cd.body))
        steps = [node.step for node in inside if isinstance(node, Assign | Move)]
        return (
            sum(isinstance(node, Require | Until) for node in inside) <= self.conditions
            and len(steps) <= self.assignments
            and sum(isinstance(node, Push) for node in inside) <= self.pushes
            and sum(isinstance(node, Solve) for node in inside) <= self.solves
            and _cycles(cd.body) <= self.cycles
            and len(cd.memories) <= self.memories
            and (self.backward or -1 not in steps)
        )


@dataclass(frozen=True, slots=True)
class Settings:
    criterion: Criterion = "bits"
    effort: float = 1.0
    """Scales the work that the search may do. It counts steps, so results repeat exactly."""
    timeout: float | None = None
    capacities: Capacities = field(default_factory=Capacities)
    rules: bool = True
    """Whether rules may be learned beside CDs."""


def uses_kinds(model: Model) -> bool:
    """Whether it has a test with `is`, which the paper lacks."""
    inside = (node for cd in model.cds for node in nodes(cd.body))
    return any(
        isinstance(node, Require | Until) and isinstance(node.condition, IsKind) for node in inside
    )


def _cycles(body: tuple[Statement, ...]) -> int:
    return sum(1 + _cycles(loop.body) for loop in body if isinstance(loop, Loop))
