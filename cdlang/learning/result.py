"""What learning gives back. Importing this does not import numba."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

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
    proof: Proof | None = None
    unexplained: tuple[WordExample, ...] = ()
    """The examples that no rule explains or looks up; the model holds them as facts."""
    rivals: tuple[Rival, ...] = ()

    @property
    def minimal(self) -> bool:
        return self.proof is not None

    @property
    def proved_within(self) -> Capacities | None:
        return self.proof.within if self.proof else None
