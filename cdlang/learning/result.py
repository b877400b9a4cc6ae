"""What learning gives back. Importing this does not import numba."""

from dataclasses import dataclass
from typing import Literal

from cdlang.learning.settings import Capacities, Settings
from cdlang.models.dataset import WordExample
from cdlang.models.model import Model
from cdlang.models.words import Words

Ending = Literal["proved", "exhausted", "effort", "memory", "timeout", "interrupted"]


@dataclass(frozen=True, slots=True)
class Rival:
    """Another model that fits the examples as well."""

    model: Model
    question: Words
    """One that it answers differently."""


@dataclass(frozen=True, slots=True)
class Learned:
    model: Model
    settings: Settings
    ending: Ending
    """Why the search ended. `exhausted`: nothing cheaper is left in its reach."""
    size_reached: int
    """The nodes of the largest CDs that the search was trying."""
    pcds: int
    vcds: int
    gamma: int
    """The size of the greedy cover, the paper's bound."""
    seconds: float
    proved_within: Capacities | None = None
    """Within these capacities no model of the examples has fewer nodes."""
    unexplained: tuple[WordExample, ...] = ()
    """The examples that no rule explains or looks up; the model holds them as facts."""
    rivals: tuple[Rival, ...] = ()

    @property
    def minimal(self) -> bool:
        return self.proved_within is not None
