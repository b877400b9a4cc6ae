"""What a user may ask of the learner. Importing this does not import numba."""

from dataclasses import dataclass, field
from typing import Literal

Criterion = Literal["bits", "nodes"]


@dataclass(frozen=True, slots=True)
class Capacities:
    """The paper's eight capacities: the most that one CD, or for negatives one case, may hold."""

    conditions: int = 4
    assignments: int = 12
    pushes: int = 8
    solves: int = 2
    cycles: int = 3
    negatives: int = 3
    memories: int = 1
    backward: bool = True


@dataclass(frozen=True, slots=True)
class Settings:
    criterion: Criterion = "bits"
    effort: float = 1.0
    """Scales the work that the search may do. It counts steps, so results repeat exactly."""
    timeout: float | None = None
    capacities: Capacities = field(default_factory=Capacities)
