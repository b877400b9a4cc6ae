"""What all strategies share: a student model that takes gradient steps, and running figures."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
import torch

from cdlang.validity.alphabet import Coded
from cdlang.validity.model import Model
from cdlang.validity.network import Network
from cdlang.validity.oracle import Oracle
from cdlang.validity.student import Student


class Mean:
    def __init__(self) -> None:
        self.total = self.weight = 0.0

    def add(self, total: float, weight: float) -> None:
        self.total += float(total)
        self.weight += float(weight)

    def take(self) -> float | None:
        """The mean since it was last taken."""
        mean = self.total / self.weight if self.weight else None
        self.total = self.weight = 0.0
        return mean


class Teacher[M: Model](ABC):
    """One run of training. All that outlasts it is in the network, so a saved one goes on alike."""

    student: Student[M]

    def __init__(self, network: Network, oracle: Oracle, device: torch.device) -> None:
        self.network = network
        self.space = network.space
        self.oracle = oracle
        self.device = device
        self.rng = np.random.default_rng([network.seed, network.calls])
        self.model = cast(M, network.model)
        self.loss, self.coverage, self.rejection = Mean(), Mean(), Mean()
        self.exhausted = False
        """Set once every string in the space has been asked about."""
        self.converged = False
        """Set once new verdicts have stopped teaching it anything."""
        self.prepare()

    @abstractmethod
    def prepare(self) -> None: ...

    @abstractmethod
    def take_examples(self, examples: Sequence[Coded], pause: Callable[[], None]) -> None:
        """The user's strings that the validator confirmed. `pause` is called now and then."""

    @abstractmethod
    def round(self) -> None:
        """Asks about some strings, and learns from the answers."""

    def finish(self) -> None:  # noqa: B027 (most strategies have nothing left to do)
        """Makes the most of what is known, once no more can be asked."""

    def record_step(self, strings: int, loss: float) -> None:
        self.network.steps += 1
        self.network.trained_on += strings
        self.loss.add(loss, 1)

    def publish(self, share: float) -> None:
        self.student.publish(share)
        self.network.version += 1
