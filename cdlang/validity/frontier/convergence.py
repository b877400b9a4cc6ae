"""When to stop asking: the network's record on new strings, before it was told about them."""

from typing import NamedTuple

import numpy as np

from cdlang.validity.space import Bools


class Goal(NamedTuple):
    mistakes: float
    """The share of new strings that it may get wrong. They are chosen to be hard."""
    steps: int
    """The fewest gradient steps."""


JUDGING = Goal(0.002, 40)
"""For a network whose grammar does the drawing, so that it has only to judge."""
DRAWING = Goal(0.0005, 1_500)
"""Learning to draw a string symbol by symbol takes far longer, and shows in no verdict."""
SHORTEST_RECORD = 1_500
"""The record is of the last third of the calls, and of at least this many."""


class Convergence:
    def __init__(self) -> None:
        self.right: list[bool] = []

    def note(self, right: Bools) -> None:
        self.right += right.tolist()

    def reached(self, steps: int, draws_from_grammar: bool) -> bool:
        goal = JUDGING if draws_from_grammar else DRAWING
        latest = self.right[-max(SHORTEST_RECORD, len(self.right) // 3) :]
        is_long = steps >= goal.steps and len(latest) >= SHORTEST_RECORD
        return is_long and bool(1 - np.mean(latest) < goal.mistakes)
