"""Colour levels for a network's reading of a text. The REPL, the TUI and `prefix` share them."""

from enum import Enum

from cdlang.support.text import listed, printable, quoted
from cdlang.validity.reading import Reading
from cdlang.validity.settings import DEAD

SAFE = 0.6
MOST_EXPECTED = 8
OUTSIDE = {
    "too long": "only its length is wrong: it is longer than this network allows",
    "too short": "only its length is wrong: it is shorter than this network allows",
    "alphabet": "nothing before that is wrong, and the network cannot read the rest",
}


class Level(Enum):
    """Each has a terminal colour, and an emphasis that tells it apart when there is no colour."""

    SAFE = ("green", "")
    DOUBTFUL = ("yellow", "underline")
    FIRST_DEAD = ("red", "reverse")
    DEAD = ("red", "strike")
    UNKNOWN = ("magenta", "bold underline")
    """Not in the alphabet."""
    UNREAD = ("", "italic")
    """After an unknown symbol, so the network cannot say."""

    def __init__(self, colour: str, emphasis: str) -> None:
        self.colour = colour
        self.emphasis = emphasis

    @property
    def style(self) -> str:
        """As Rich spells it."""
        return f"{self.colour} {self.emphasis}".strip()


def level_of(health: float) -> Level:
    return Level.SAFE if health >= SAFE else Level.DOUBTFUL if health >= DEAD else Level.DEAD


def levels(reading: Reading) -> list[tuple[str, Level]]:
    """Each symbol of the text, with its level."""
    found = [level_of(health) for health in reading.health]
    unread = Level.UNREAD if reading.dead_at is None else Level.DEAD
    found += [unread] * (len(reading.symbols) - len(found))
    for index in reading.unknown:
        found[index] = Level.UNKNOWN
    if reading.dead_at is not None:
        found[reading.dead_at] = Level.FIRST_DEAD
    return list(zip(reading.symbols, found, strict=True))


def status(reading: Reading) -> str:
    """One line on the text as a whole, for a toolbar."""
    return "; ".join([figures(reading), *remarks(reading)])


def figures(reading: Reading) -> str:
    parts = []
    if reading.dead_at is not None:
        parts.append(f"dead at {reading.dead_at}")
    if reading.unknown:
        parts.append(f"{quoted(reading.symbols[reading.unknown[0]])} is not in the alphabet")
    if reading.dead_at is not None or reading.unknown:
        return ", ".join(parts)
    if reading.viable is not None:
        parts.append(f"viable {(reading.viable or (1.0,))[-1]:.2f}")
    if reading.chance is not None:
        parts.append(f"chance {reading.chance:.2g}")
    if reading.complete is not None:
        parts.append(
            f"{'complete' if reading.accepted else 'not complete'} ({reading.complete:.2f})"
        )
    return ", ".join(parts)


def remarks(reading: Reading) -> list[str]:
    """Why the text is not accepted, as far as that is known."""
    if reading.outside:
        return [OUTSIDE[reading.outside]]
    found = []
    if reading.dead_at is None and reading.untried_at is not None:
        found.append(f"training never tried what stands at {reading.untried_at}")
    if expected := [printable(each) for each in reading.expected]:
        if len(expected) > MOST_EXPECTED:
            expected[MOST_EXPECTED - 1 :] = [f"{len(expected) - MOST_EXPECTED + 1} others"]
        found.append(f"expected {listed(expected)}")
    return found
