"""The learning curve. Importing this imports neither torch nor numpy."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Moment:
    """Counts run over the network's whole life; shares are of the time since the last moment."""

    calls: int
    trained_on: int
    """Strings trained on, repeats included."""
    seconds: float
    valid_share: float
    loss: float | None
    coverage: float | None
    """Of the new valid strings, the share accepted before being trained on. `frontier` only."""
    rejection: float | None
    """Likewise of the new invalid ones, most of which are an edit or two from a valid string."""
