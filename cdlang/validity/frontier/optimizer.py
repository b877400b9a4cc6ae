"""SOAP (Vyas et al. 2024): Adam, run in the eigenbasis of each weight matrix's gradients."""

import math

import torch
from torch import Tensor

MOMENTUM = 0.9
SMOOTHING = 0.99
REFRESH_EVERY = 25
LARGEST_SIDE = 200
"""A matrix with a longer side gets plain Adam: turning it would cost more than it saves."""
DECAY = 0.25
OUTPUT_DECAY = 0.05
"""Less for the last layers, whose weights must grow for the network to be sure."""


class Soap:
    def __init__(self, weights: dict[str, Tensor]) -> None:
        self.steps = 0
        self.weights = list(weights.values())
        self.decays = []
        self.matrices = []
        self.others = []
        for name, weight in weights.items():
            self.decays.append(OUTPUT_DECAY if "_out." in name else DECAY)
            blocks = 4 if name.startswith("lstm.") else 1  # a block for each gate
            if "weight" in name and max(len(weight) // blocks, weight.shape[1]) <= LARGEST_SIDE:
                self.matrices.append(_Matrix(weight, blocks))
            else:
                self.others.append((weight, torch.zeros_like(weight), torch.zeros_like(weight)))

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Clips the gradients to a norm of 1, follows them, and clears them."""
        self.steps += 1
        size = rate * (1 - SMOOTHING**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        norm = (
            torch.cat(
                [_gradient(weight).flatten() for weight in self.weights if weight.grad is not None]
            )
            .norm()
            .item()
        )
        scale = 1 / max(norm, 1.0)
        if math.isfinite(norm):  # one bad batch must not ruin the weights
            for matrix in (m for m in self.matrices if m.weight.grad is not None):
                matrix.step(_gradient(matrix.weight).mul_(scale), size)
            for weight, mean, square in (o for o in self.others if o[0].grad is not None):
                weight.sub_(_adam(_gradient(weight).mul_(scale), mean, square), alpha=size)
        for weight, decay in zip(self.weights, self.decays, strict=True):
            weight.mul_(1 - rate * decay * (weight.grad is not None))
            weight.grad = None


class _Matrix:
    def __init__(self, weight: Tensor, blocks: int) -> None:
        self.weight = weight
        self.steps = 0
        self.shape = (blocks, len(weight) // blocks, weight.shape[1])
        self.mean, self.square = weight.new_zeros(self.shape), weight.new_zeros(self.shape)
        self.spreads = [weight.new_zeros(blocks, side, side) for side in self.shape[1:]]
        self.left, self.right = self.spreads

    def step(self, gradient: Tensor, size: float) -> None:
        self.steps += 1
        gradient = gradient.reshape(self.shape)
        self.spreads[0].baddbmm_(gradient, gradient.mT, beta=SMOOTHING)
        self.spreads[1].baddbmm_(gradient.mT, gradient, beta=SMOOTHING)
        if self.steps % REFRESH_EVERY == 0 or self.steps in (1, 3, 6, 12):
            mean = self.left @ self.mean @ self.right.mT
            self.left, self.right = map(_eigenbasis, self.spreads)
            self.mean = self.left.mT @ mean @ self.right
        move = _adam(self.left.mT @ gradient @ self.right, self.mean, self.square)
        self.weight.view(self.shape).baddbmm_(self.left @ move, self.right.mT, alpha=-size)


def _gradient(weight: Tensor) -> Tensor:
    assert weight.grad is not None
    return weight.grad


def _adam(gradient: Tensor, mean: Tensor, square: Tensor) -> Tensor:
    mean.lerp_(gradient, 1 - MOMENTUM)
    square.lerp_(gradient * gradient, 1 - SMOOTHING)
    return mean / square.sqrt().add_(1e-7)


def _eigenbasis(spread: Tensor) -> Tensor:
    """Scaled and nudged first, since the solver can fail on a matrix that is nearly all zeros."""
    scaled = spread / (spread.amax((1, 2), keepdim=True) + 1e-30)
    scaled.diagonal(dim1=1, dim2=2).add_(1e-6)
    basis: Tensor = torch.linalg.eigh(scaled)[1]
    return basis
