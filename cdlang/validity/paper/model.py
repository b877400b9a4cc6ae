"""The paper's network: one LSTM layer with dropout, and one sigmoid for each next symbol."""

import numpy as np

from cdlang.validity.model import Memory, Model, initial_linear, initial_lstm, log_sigmoid
from cdlang.validity.space import Floats, Ints, Space

WIDTH = 100
INPUTS = 24
DROPOUT = 0.2


class PaperModel(Model):
    """It is told nothing of lengths, and cannot say where a string died."""

    knows_viable = False

    @classmethod
    def untrained(cls, space: Space, width: int, rng: np.random.Generator) -> PaperModel:
        out = initial_linear("out", width, space.end, rng)
        return cls(space, initial_lstm(space, INPUTS, width, rng) | out)

    def dropout_masks(self, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """For the LSTM's input and output: a draw from the posterior for each string."""
        masks = (rng.random((count, INPUTS + self.width)) >= DROPOUT) / np.float32(1 - DROPOUT)
        return masks[:, :INPUTS], masks[:, INPUTS:]

    def log_health(self, memory: Memory) -> Floats:
        log_chance = log_sigmoid(self.linear("out", memory.hidden))
        health: Floats = log_chance - log_chance.max(-1, keepdims=True)
        return health

    def log_chance(self, memory: Memory, left: Ints) -> Floats:
        return log_sigmoid(self.linear("out", memory.hidden))

    def log_reach(self, memory: Memory, left: Ints) -> Floats:
        return np.zeros((*left.shape, self.space.end), np.float32)

    def log_preference(
        self, memory: Memory, left: Ints, temperature: float, caution: float
    ) -> Floats:
        return self.log_chance(memory, left) / temperature
