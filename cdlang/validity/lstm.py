"""The LSTM that every network is built on: whole strings for training, single steps for use."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

import torch
from torch import Tensor, nn

from cdlang.validity.space import Space

State = tuple[Tensor, Tensor]
Position = Tensor | int


class Model(nn.Module, ABC):
    """Reads symbols. Outputs are asked of a *memory*: what the LSTM holds after `at` symbols."""

    knows_viable: ClassVar[bool]

    def __init__(self, space: Space, inputs: int, width: int) -> None:
        super().__init__()
        self.space = space
        self.width = width
        self.embedding = nn.Embedding(space.end + 1, inputs)
        self.lstm = nn.LSTM(inputs, width)

    def embed(self, symbols: Tensor) -> Tensor:
        """`symbols` is [position, string]. Shifted, so that step `t` has seen only `t` of them."""
        start = torch.full_like(symbols[:1], self.space.end)
        embedded: Tensor = self.embedding(torch.cat([start, symbols[:-1]]))
        return embedded

    def read(self, symbols: Tensor) -> Tensor:
        memories: Tensor = self.lstm(self.embed(symbols))[0]
        return memories

    def discount(self, log_alive: Tensor) -> Tensor:
        """What doubt about a prefix takes off the log of its chance."""
        return log_alive

    @abstractmethod
    def log_health(self, memory: Tensor, at: Position) -> Tensor:
        """For each next symbol: that it does not kill the string, or the nearest thing to that.

        If the model `knows_viable`, there is one more entry, for ending the string here.
        """

    @abstractmethod
    def log_chance(self, memory: Tensor, at: Position, left: Position) -> Tensor:
        """For each next symbol: that `left` random symbols after it make a live prefix valid."""

    @abstractmethod
    def log_reach(self, memory: Tensor, at: Position, left: Position) -> Tensor:
        """For each next symbol: that some `left` symbols after it make a live prefix valid."""

    @abstractmethod
    def log_preference(
        self, memory: Tensor, at: Position, left: Position, temperature: float, caution: float
    ) -> Tensor:
        """For each next symbol: its weight in sampling. `caution` shuns doubtful symbols."""


class Stepper:
    """One step of a model's LSTM, with the weights arranged so that it takes few operations.

    Since tanh(x) = 2 sigmoid(2x) - 1, one sigmoid serves all four gates, and is much the faster.
    """

    @torch.no_grad()
    def __init__(self, model: Model) -> None:
        self.width = model.width
        weights = dict(model.lstm.named_parameters())
        scale = torch.ones(4, self.width)
        scale[2] = 2
        self.of_input = weights["weight_ih_l0"].T * scale.flatten()
        self.of_memory = (weights["weight_hh_l0"].T * scale.flatten()).contiguous()
        self.bias = (weights["bias_ih_l0"] + weights["bias_hh_l0"]) * scale.flatten()
        self.of_symbol = torch.addmm(self.bias, model.embedding.weight, self.of_input)

    def blank(self, count: int) -> State:
        return torch.zeros(count, self.width), torch.zeros(count, self.width)

    def step(self, state: State, symbols: Tensor) -> State:
        return self._step(state, self.of_symbol.index_select(0, symbols))

    def step_embedded(self, state: State, embedded: Tensor) -> State:
        return self._step(state, torch.addmm(self.bias, embedded, self.of_input))

    def _step(self, state: State, gates: Tensor) -> State:
        memory, cell = state
        admit, keep, news, reveal = gates.addmm_(memory, self.of_memory).sigmoid_().chunk(4, 1)
        cell = (keep * cell).addcmul_(admit, news, value=2).sub_(admit)
        half = (cell + cell).sigmoid_().mul_(reveal)
        return half.add_(half).sub_(reveal), cell


def pick(outputs: Tensor, symbols: Tensor) -> Tensor:
    """From outputs for every symbol, those for the symbols that were taken."""
    return outputs.gather(-1, symbols.unsqueeze(-1)).squeeze(-1)


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums come out the same on any number of cores, and the others are left to the validator."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # tiny gradients are otherwise a hundred times slower
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
