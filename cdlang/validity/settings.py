"""What a user may ask of training and sampling, and the limits. This does not import torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Strategy = Literal["frontier", "active", "balanced", "vanilla"]

MAX_LENGTH = 10_000
"""Symbols in a string."""
MAX_SYMBOLS = 1_000
"""Symbols in an alphabet."""
MAX_WIDTH = 1_024
"""Units in the LSTM."""

DEAD = 0.2
"""The one threshold: a prefix is dead when `viable` is below it."""
FRUITLESS_CALLS = 25_000
"""Training gives up when this many calls have found no valid string."""
CALL_TIMEOUT = 2.0
DEFAULT_SEED = 0


@dataclass(frozen=True, slots=True)
class TrainSettings:
    """For one run of training; what is fixed for a network's life is in the network."""

    budget: int = 50_000
    timeout: float | None = None
    checkpoint: Path | None = None
    failures: Path | None = None
    device: str = "cpu"
    scheduler: str | None = None


@dataclass(frozen=True, slots=True)
class SampleSettings:
    count: int = 10
    prefix: str = ""
    lengths: range | None = None
    temperature: float = 1.0
    verify: bool = True
    seed: int = DEFAULT_SEED
    timeout: float | None = None
    failures: Path | None = None
    scheduler: str | None = None


def describe_lengths(lengths: range) -> str:
    return str(lengths.start) if len(lengths) == 1 else f"{lengths.start}..{lengths.stop - 1}"
