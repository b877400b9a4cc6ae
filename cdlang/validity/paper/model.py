"""The paper's network: one LSTM layer with dropout, and one sigmoid for each next symbol."""

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from cdlang.validity.lstm import Model, Position
from cdlang.validity.space import Space

WIDTH = 100
INPUTS = 24
DROPOUT = 0.2


class PaperModel(Model):
    """It is told nothing of lengths, and cannot say where a string died."""

    knows_viable = False

    def __init__(self, space: Space, width: int) -> None:
        super().__init__(space, INPUTS, width)
        self.out = nn.Linear(width, space.end)

    def dropout_masks(self, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """For the LSTM's input and output: a draw from the posterior for each string."""
        kept = torch.rand(count, INPUTS + self.width, generator=generator) >= DROPOUT
        masks = kept / (1 - DROPOUT)
        return masks[:, :INPUTS], masks[:, INPUTS:]

    def log_health(self, memory: Tensor, at: Position) -> Tensor:
        log_chance = logsigmoid(self.out(memory))
        return log_chance - log_chance.amax(-1, keepdim=True)

    def log_chance(self, memory: Tensor, at: Position, left: Position) -> Tensor:
        return logsigmoid(self.out(memory))

    def log_reach(self, memory: Tensor, at: Position, left: Position) -> Tensor:
        return torch.zeros(*torch.as_tensor(left).shape, self.space.end)

    def log_preference(
        self, memory: Tensor, at: Position, left: Position, temperature: float, caution: float
    ) -> Tensor:
        return self.log_chance(memory, at, left) / temperature
