"""What a network makes of a text. Importing this imports neither torch nor numpy."""

from dataclasses import dataclass
from typing import Literal

Outside = Literal["too long", "too short", "alphabet"]


@dataclass(frozen=True, slots=True)
class Next:
    """The text with one more symbol."""

    symbol: str
    viable: float | None
    chance: float
    health: float


@dataclass(frozen=True, slots=True)
class Reading:
    """Entry `i` of a tuple is about the first `i + 1` symbols, and stops at an unknown one.

    *Health* is what colours come from: `viable`, or for the paper's networks, which lack it,
    `chance` relative to that of the best symbol.
    """

    symbols: tuple[str, ...]
    """The whole text. A character outside the alphabet is a symbol by itself."""
    unknown: tuple[int, ...]
    """The indices of those."""
    health: tuple[float, ...]
    viable: tuple[float, ...] | None
    dead_at: int | None
    chance: float | None
    """Of the whole text; None if it has an unknown symbol."""
    complete: float | None
    next: tuple[Next, ...]
    """Every symbol, best first; none if the text has an unknown symbol."""
    expected: tuple[str, ...] = ()
    """What could stand at `dead_at`, or at `untried_at`, ready to print."""
    untried_at: int | None = None
    """From here on the text is doubtful, not dead: it has something that training never tried."""
    outside: Outside | None = None
    """The limit that the text breaks, if that is all that is known to be wrong with it."""

    @property
    def text(self) -> str:
        return "".join(self.symbols)

    @property
    def accepted(self) -> bool | None:
        """Whether the network takes the text as valid; None if it cannot tell."""
        return None if self.complete is None else self.dead_at is None and self.complete >= 0.5
