"""What learning gives back. Importing this does not import numba."""

from dataclasses import dataclass
from typing import Literal

from cdlang.cd.dataset import Example
from cdlang.cd.model import Model
from cdlang.learning.settings import Settings

Ending = Literal["proved", "effort", "memory", "timeout", "interrupted"]


@dataclass(frozen=True, slots=True)
class Learned:
    model: Model
    settings: Settings
    ending: Ending
    """Why the search ended."""
    size_reached: int
    """Every CD of up to this many nodes was tried."""
    pcds: int
    vcds: int
    gamma: int
    """The size of the greedy cover, the paper's bound."""
    seconds: float
    unexplained: tuple[Example, ...] = ()
    """The examples that no rule explains; the model holds them as facts."""
    rivals: tuple[Model, ...] = ()
    """Other models that fit the examples equally well."""

    @property
    def minimal(self) -> bool:
        """Whether the search proved that no model within the capacities costs less."""
        return self.ending == "proved"
