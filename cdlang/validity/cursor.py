"""The one incremental view of a network: a batch of prefixes that grow a symbol at a time."""

from dataclasses import dataclass

import torch
from torch import Tensor

from cdlang.validity.alphabet import Coded
from cdlang.validity.lstm import Model, State, Stepper
from cdlang.validity.space import to_numbers


@dataclass(frozen=True)
class Cursor:
    """Prefixes of one length. Cursors never change, so an earlier one can be kept and branched.

    Symbols are numbered as in the alphabet, and every tensor has a row for each prefix.
    """

    model: Model
    stepper: Stepper
    state: State
    at: int = 0

    @classmethod
    def start(cls, model: Model, count: int = 1) -> "Cursor":
        stepper = Stepper(model)
        state = stepper.step(stepper.blank(count), torch.full((count,), model.space.end))
        return cls(model, stepper, state)

    @property
    def memory(self) -> Tensor:
        return self.state[0]

    @property
    def lefts(self) -> Tensor:
        """For each length that is still possible, how many symbols would follow the next."""
        space = self.model.space
        return torch.arange(max(space.shortest - self.at - 1, 0), space.longest - self.at)

    @property
    def may_end(self) -> bool:
        """Whether the network would let the first prefix stop here."""
        if not self.model.knows_viable:
            return True
        return bool(self.model.log_health(self.memory, self.at)[0, -1].exp() >= 0.5)

    def advance(self, symbols: Tensor) -> "Cursor":
        return Cursor(self.model, self.stepper, self.stepper.step(self.state, symbols), self.at + 1)

    def select(self, rows: Tensor | slice) -> "Cursor":
        return Cursor(self.model, self.stepper, (self.state[0][rows], self.state[1][rows]), self.at)

    def trail(self, coded: Coded) -> list["Cursor"]:
        """For a single prefix: the cursor after each of these further symbols."""
        cursors = [self]
        for symbol in torch.from_numpy(to_numbers(coded)).unsqueeze(1):
            cursors.append(cursors[-1].advance(symbol))
        return cursors[1:]
