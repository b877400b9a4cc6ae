"""The outputs that the frontier strategy puts on the LSTM."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from cdlang.validity.lstm import Model, Position
from cdlang.validity.space import Space

INPUTS = 24
HOPE = 3.0
"""The logit at which every symbol starts out viable."""
LOG_DOUBT = math.log(0.2)


class Outlook(NamedTuple):
    """What each next symbol promises, given how many symbols must follow it."""

    reach: Tensor
    """The logit that some such ending is valid."""
    plenty: Tensor
    """If so, the log of the share of endings that are, less the model's `level`."""
    habit: Tensor
    """The logit of the symbol in the valid strings known so far."""


class FrontierModel(Model):
    """The LSTM sees only symbols, so that what it learns holds at every position and length."""

    knows_viable = True
    slope: Tensor
    imitation: Tensor

    def __init__(self, space: Space, width: int) -> None:
        super().__init__(space, INPUTS, width)
        hidden = width * 3 // 4
        self.viable_hidden = nn.Linear(width, hidden)
        self.viable_at = nn.Parameter(torch.zeros(space.longest + 1, hidden))
        self.viable_out = nn.Linear(hidden, space.end + 1)
        self.outlook_hidden = nn.Linear(width, hidden)
        self.outlook_at = nn.Parameter(torch.zeros(space.longest + 1, hidden))
        self.outlook_left = nn.Parameter(torch.zeros(space.longest + 1, hidden))
        self.outlook_out = nn.Linear(hidden, 3 * space.end)
        # What each further symbol typically costs in log chance. Their sum is too large to learn.
        self.register_buffer("slope", torch.zeros(space.longest + 1))
        # How closely samples follow `habit`, to resemble the examples. At 0 they follow `plenty`.
        self.register_buffer("imitation", torch.tensor(0.0))
        with torch.no_grad():
            self.viable_out.bias.fill_(HOPE)
            self.outlook_out.bias[: space.end].fill_(HOPE)
            self.lstm.get_parameter("bias_hh_l0")[width : 2 * width].fill_(1.0)  # forget slowly

    def imitate(self, examples: int) -> None:
        """Habits learned from a few examples are mostly accidents, so they are followed loosely."""
        self.imitation.fill_(min(1.0, 0.45 + 0.06 * math.log(examples)))

    def viable_logits(self, memory: Tensor, at: Position) -> Tensor:
        logits: Tensor = self.viable_out((self.viable_hidden(memory) + self.viable_at[at]).relu_())
        return logits

    def outlook(self, memory: Tensor, at: Position, left: Position) -> Outlook:
        place = self.outlook_at[at] + _rows(self.outlook_left, left)
        return Outlook(
            *self.outlook_out((self.outlook_hidden(memory) + place).relu_()).chunk(3, -1)
        )

    def log_health(self, memory: Tensor, at: Position) -> Tensor:
        return logsigmoid(self.viable_logits(memory, at))

    def discount(self, log_alive: Tensor) -> Tensor:
        """Nothing trains `plenty` behind a dead symbol, so a small leak there could swamp a sum."""
        return log_alive + 3 * (log_alive - LOG_DOUBT).clamp(max=0)

    def log_reach(self, memory: Tensor, at: Position, left: Position) -> Tensor:
        return self._assess(memory, at, left)[0]

    def log_chance(self, memory: Tensor, at: Position, left: Position) -> Tensor:
        log_reach, outlook = self._assess(memory, at, left)
        level = self.slope.cumsum(0)[left].unsqueeze(-1)
        return self.discount(log_reach) + (outlook.plenty + level).clamp(max=0)

    def log_preference(
        self, memory: Tensor, at: Position, left: Position, temperature: float, caution: float
    ) -> Tensor:
        log_reach, outlook = self._assess(memory, at, left)
        liking = outlook.habit * self.imitation if self.imitation else outlook.plenty
        return torch.add(liking / temperature, log_reach, alpha=caution)

    def _assess(self, memory: Tensor, at: Position, left: Position) -> tuple[Tensor, Outlook]:
        outlook = self.outlook(memory, at, left)
        viable = self.viable_logits(memory, at).sigmoid()[..., :-1]
        return (viable * outlook.reach.contiguous().sigmoid()).clamp(min=1e-30).log(), outlook


def _rows(table: Tensor, index: Position) -> Tensor:
    """`table[index]`, by the route whose gradient is fast."""
    return table[index] if isinstance(index, int) else nn.functional.embedding(index, table)
