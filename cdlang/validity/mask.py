"""Steering someone else's decoder: which symbols may come next, for a batch of prefixes."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from cdlang.support.errors import CdlangError
from cdlang.validity.cursor import Cursor
from cdlang.validity.network import Network

NEAR_THE_LIMIT = 16
"""Within this many symbols of the longest length, a step must also leave room to finish."""


@dataclass(frozen=True)
class Mask:
    """Column `i` is `symbols[i]`, and the last column, `end`, is for stopping.

    A mask never changes: `advance` and `select` give new ones, so beams can share a past.
    """

    cursor: Cursor
    ended: Tensor
    """The rows that have taken `end`. They may only take it again."""
    threshold: float

    @classmethod
    def start(cls, network: Network, count: int = 1, threshold: float = 0.5) -> "Mask":
        """`count` empty prefixes. A higher threshold gives more valid strings, and fewer kinds."""
        network.require_trained()
        return cls(
            Cursor.start(network.model, count), torch.zeros(count, dtype=torch.bool), threshold
        )

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.cursor.model.space.alphabet.symbols

    @property
    def end(self) -> int:
        return len(self.symbols)

    @cached_property
    def viable(self) -> Tensor:
        """[row, column]: the probability that the step does not kill the string."""
        model, at = self.cursor.model, self.cursor.at
        viable = torch.zeros(len(self.ended), self.end + 1)
        if at <= model.space.longest:
            health = model.log_health(self.cursor.memory, at).exp()
            viable[:, self.end] = 1.0  # the paper's networks have no opinion on stopping
            viable[:, : health.shape[1]] = health
        if model.knows_viable and 0 < model.space.longest - at <= NEAR_THE_LIMIT:
            left = self.cursor.lefts.unsqueeze(1)
            viable[:, : self.end] = model.log_reach(self.cursor.memory, at, left).amax(0).exp()
        if at >= model.space.longest:
            viable[:, : self.end] = 0.0
            viable[:, self.end].clamp_(min=1e-30)
        if at < model.space.shortest:
            viable[:, self.end] = 0.0
        viable[self.ended] = 0.0
        viable[self.ended, self.end] = 1.0
        return viable

    @cached_property
    def allowed(self) -> Tensor:
        """[row, column] of bool. Every row allows something: at worst, its least bad step."""
        return self.viable >= self.viable.amax(-1, keepdim=True).clamp(max=self.threshold)

    def advance(self, steps: Tensor) -> "Mask":
        """`steps` holds a column number for each row."""
        steps = torch.as_tensor(steps).to("cpu", torch.int64).flatten()
        if len(steps) != len(self.ended) or bool(((steps < 0) | (steps > self.end)).any()):
            raise CdlangError(f"`advance` takes {len(self.ended)} numbers from 0 to {self.end}")
        return Mask(self.cursor.advance(steps), self.ended | (steps == self.end), self.threshold)

    def select(self, rows: Tensor) -> "Mask":
        """Reorders, repeats or drops rows, as beam search does."""
        rows = torch.as_tensor(rows).cpu()
        return Mask(self.cursor.select(rows), self.ended[rows], self.threshold)
