"""Steering someone else's decoder: which symbols may come next, for a batch of prefixes."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from cdlang.support.errors import CdlangError
from cdlang.validity.cursor import Cursor
from cdlang.validity.network import Network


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
    def start(cls, network: Network, count: int = 1, threshold: float = 0.5) -> Mask:
        """`count` empty prefixes. A higher threshold gives more valid strings, and fewer kinds."""
        network.require_trained()
        return cls(
            Cursor.start(network.model, count),
            torch.zeros(count, dtype=torch.bool, device="cpu"),
            threshold,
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
        viable, ended = self.cursor.viable(), self.ended.numpy()
        viable[ended] = 0.0
        viable[ended, self.end] = 1.0
        full = self.cursor.at >= self.cursor.model.space.longest
        viable[full, self.end] = viable[full, self.end].clip(min=1e-30)  # stopping is all there is
        return torch.from_numpy(viable)

    @cached_property
    def allowed(self) -> Tensor:
        """[row, column] of bool. Every row allows something: at worst, its least bad step."""
        return self.viable >= self.viable.amax(-1, keepdim=True).clamp(max=self.threshold)

    def advance(self, steps: Tensor) -> Mask:
        """`steps` holds a column number for each row."""
        steps = torch.as_tensor(steps, dtype=torch.int64, device="cpu").flatten()
        if len(steps) != len(self.ended) or bool(((steps < 0) | (steps > self.end)).any()):
            raise CdlangError(f"`advance` takes {len(self.ended)} numbers from 0 to {self.end}")
        return Mask(
            self.cursor.advance(steps.numpy()), self.ended | (steps == self.end), self.threshold
        )

    def select(self, rows: Tensor) -> Mask:
        """Reorders, repeats or drops rows, as beam search does."""
        rows = torch.as_tensor(rows, device="cpu")
        return Mask(self.cursor.select(rows.numpy()), self.ended[rows], self.threshold)
