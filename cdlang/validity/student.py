"""The copy of a model that torch trains, and the settings that it is trained under."""

import copy
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cdlang.validity.alphabet import Coded
from cdlang.validity.model import Array, Memory, Model, Sight

LSTM = ("lstm.weight_ih_l0", "lstm.weight_hh_l0", "lstm.bias_ih_l0", "lstm.bias_hh_l0")


class Student[M: Model]:
    """Only the student is on the device; the network's own model stays ready for use."""

    def __init__(self, model: M, device: torch.device) -> None:
        self.original = model
        self.device = device
        self.model = copy.copy(model)
        """The same layers, on tensors."""
        with own_settings():
            self.weights = {name: self.tensor(weight) for name, weight in model.weights.items()}
            self.learned = {
                n: w.requires_grad_() for n, w in self.weights.items() if n not in model.TALLIED
            }
        vars(self.model).update(
            weights=self.weights, product=torch.matmul, linear=self._linear, rows=_rows
        )

    def tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(np.array(array, order="C")).to(self.device)

    def read(
        self, strings: Sequence[Coded], dropout: Tensor | None = None
    ) -> tuple[Tensor, Memory]:
        """As `Model.read` does, with torch's own LSTM. `dropout` scales its inputs."""
        symbols = self.tensor(self.model.space.pack(strings).T)
        sight = self.original.sight(strings, len(symbols))
        seen = sight and self.tensor(sight.seen)
        sight = sight and Sight(*map(self.tensor, sight))
        embedded = self.model.embed(symbols.roll(1, 0), sight)
        embedded = embedded if dropout is None else embedded * dropout
        blank = embedded.new_zeros(1, len(strings), self.model.width)
        weights = [self.weights[name] for name in LSTM]
        hidden = torch.lstm(embedded, (blank, blank), weights, True, 1, 0.0, True, False, False)[0]
        at = torch.arange(len(symbols), device=self.device).unsqueeze(1)
        return symbols, Memory(hidden, at, sight and _rows(sight.syntax, sight.rows), seen)

    def publish(self, share: float) -> None:
        """Moves the network's weights this share of the way to the student's.

        They are replaced all at once, since another thread may be reading them.
        """
        self.original.weights = {
            name: kept + np.float32(share) * (self.weights[name].detach().cpu().numpy() - kept)
            for name, kept in self.original.weights.items()
        }

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        return functional.linear(
            inputs, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        )


def _rows(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]`, by the route whose gradient is fast."""
    return functional.embedding(index.clamp(max=len(table) - 1), table)


def pick(outputs: Tensor, symbols: Tensor) -> Tensor:
    """From outputs for every symbol, those for the symbols that were taken."""
    return outputs.gather(-1, symbols.unsqueeze(-1)).squeeze(-1)


@contextmanager
def own_settings() -> Iterator[None]:
    """Sets aside whatever the host program has told torch, and then puts it back.

    No checker may run inside: flushing tiny numbers to zero changes Python's own floats too.
    """
    with ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        stack.callback(torch.set_default_dtype, torch.get_default_dtype())
        stack.callback(torch.set_flush_denormal, sys.float_info.min / 2 == 0)
        torch.set_num_threads(1)  # sums come out the same on any number of cores
        torch.set_default_dtype(torch.float32)
        torch.set_flush_denormal(True)  # tiny gradients are otherwise a hundred times slower
        stack.enter_context(torch.inference_mode(False))
        stack.enter_context(torch.enable_grad())
        for kind in ("cpu", "cuda"):
            if torch.is_autocast_enabled(kind):
                stack.enter_context(torch.autocast(kind, enabled=False))
        if torch.get_default_device().type != "cpu":
            stack.enter_context(torch.device("cpu"))
        yield
