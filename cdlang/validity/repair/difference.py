"""What a repair may do, and what it changed. Importing this imports neither torch nor numpy."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

Fate = Literal["kept", "removed", "added"]


@dataclass(frozen=True, slots=True)
class RepairSettings:
    edits: int = 8
    timeout: float = 10.0


AT_A_GLANCE = RepairSettings(edits=3, timeout=1.5)
"""For someone who is typing, and will not wait."""


@dataclass(frozen=True, slots=True)
class Repair:
    text: str
    repaired: str | None
    edits: int | None
    """Symbols inserted, deleted or replaced."""
    pieces: tuple[tuple[Fate, str], ...]
    """Both texts, in order: without what was added it is the one, and else the other."""
    calls: int
    timed_out: bool


def align(old: Sequence[str], new: Sequence[str]) -> tuple[int, tuple[tuple[Fate, str], ...]]:
    """The edit distance, and a difference that has it, by Ukkonen's furthest-reaching paths."""
    Path = tuple[int, tuple[tuple[Fate, str], ...]]

    def slid(at: int, diagonal: int, steps: tuple[tuple[Fate, str], ...]) -> Path:
        start = at
        while at < len(old) and at + diagonal < len(new) and old[at] == new[at + diagonal]:
            at += 1
        return at, (*steps, ("kept", "".join(old[start:at])))

    paths, edits, goal = {0: slid(0, 0, ())}, 0, len(new) - len(old)
    while goal not in paths or paths[goal][0] < len(old):
        longer: dict[int, Path] = {}
        for diagonal, (at, steps) in paths.items():
            for removed, added in ((1, 1), (1, 0), (0, 1)):
                stop, new_stop = at + removed, at + diagonal + added
                if stop <= len(old) and new_stop <= len(new):
                    gone, come = "".join(old[at:stop]), "".join(new[at + diagonal : new_stop])
                    path = slid(stop, new_stop - stop, (*steps, ("removed", gone), ("added", come)))
                    if path[0] > longer.get(new_stop - stop, (-1,))[0]:
                        longer[new_stop - stop] = path
        paths, edits = longer, edits + 1
    return edits, _merged([piece for piece in paths[goal][1] if piece[1]])


def _merged(pieces: Sequence[tuple[Fate, str]]) -> tuple[tuple[Fate, str], ...]:
    """Neighbouring edits read best as all that was removed, then all that was added."""
    merged: list[tuple[Fate, str]] = []
    for _, run in groupby(pieces, lambda piece: piece[0] == "kept"):
        steps = list(run)
        fates: tuple[Fate, ...] = ("kept", "removed", "added")
        merged += [(fate, "".join(text for f, text in steps if f == fate)) for fate in fates]
    return tuple(piece for piece in merged if piece[1])
