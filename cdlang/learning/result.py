"""What learning gives back. Importing this does not import numba."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from cdlang.learning.settings import Capacities, Settings
from cdlang.models.dataset import Example
from cdlang.models.model import Model
from cdlang.models.words import Cells

Ending = Literal["proved", "exhausted", "effort", "memory", "timeout", "interrupted"]


@dataclass(frozen=True, slots=True)
class Rival:
    """Another model that fits the examples as well."""

    model: Model
    question: Cells
    """One that it answers differently."""


@dataclass(frozen=True, slots=True)
class Proof:
    """No model of CDs that the learner may write has fewer nodes, but for those left out."""

    within: Capacities
    left_out: tuple[str, ...] = ()
    """What the models that were not tried use, in plain words, such as "a memory"."""


class Figures(NamedTuple):
    """What the paper reports of a search."""

    pcds: int
    """The positive CDs kept, one for each characteristic vector."""
    vcds: int
    """Those that are never wrong, and the hybrids that were tried."""
    gamma: int
    """The size of the greedy cover, the paper's bound."""


NO_FIGURES = Figures(0, 0, 0)


@dataclass(frozen=True, slots=True)
class Learned:
    model: Model
    settings: Settings
    ending: Ending
    """Why the search ended. `exhausted`: nothing cheaper is left in its reach."""
    seconds: float
    unexplained: tuple[Example, ...] = ()
    """The examples that nothing explains or looks up; the model holds them as facts."""
    rivals: tuple[Rival, ...] = ()
    proof: Proof | None = None
    figures: Figures = NO_FIGURES
    size_reached: int = 0
    """The nodes of the largest CDs that the search was trying, if the model is one of CDs."""

    @property
    def minimal(self) -> bool:
        return self.proof is not None
