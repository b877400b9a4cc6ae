"""Every step of one run, kept so that the state after any of them can be looked up at once."""

from array import array
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from cdlang.models.words import Words


class Pointer(NamedTuple):
    tape: int
    position: int
    """From 0; for a solved word, which of the run's subproblems gave it."""


class Recording:
    """Arrays hold the steps: a trace may have ten million. Steps count from 0."""

    def __init__(self, variables: int) -> None:
        self.path = array("i")
        """The vertex of each step."""
        self.solves = array("i")
        """The step at which each subproblem was asked."""
        self._writes = [(array("i"), array("i"), array("i")) for _ in range(variables)]
        self._pushes = array("i")
        self._pushed: list[str] = []

    def note_write(self, slot: int, tape: int, position: int) -> None:
        steps, tapes, positions = self._writes[slot]
        steps.append(len(self.path) - 1)
        tapes.append(tape)
        positions.append(position)

    def note_push(self, word: str) -> None:
        self._pushes.append(len(self.path) - 1)
        self._pushed.append(word)

    def note_solve(self) -> None:
        self.solves.append(len(self.path) - 1)

    def pointer(self, slot: int, step: int) -> Pointer | None:
        """Where a variable is after `step`, if it is set by then."""
        steps, tapes, positions = self._writes[slot]
        count = bisect_right(steps, step)
        return Pointer(tapes[count - 1], positions[count - 1]) if count else None

    def queue(self, step: int) -> Words:
        """The queue after `step`. Words that were asked stay until the next push or solve."""
        pushed = bisect_right(self._pushes, step)
        solved = bisect_right(self.solves, step)
        if solved and (not pushed or self._pushes[pushed - 1] < self.solves[solved - 1]):
            solved -= 1
        first = bisect_left(self._pushes, self.solves[solved - 1]) if solved else 0
        return tuple(self._pushed[first:pushed])
