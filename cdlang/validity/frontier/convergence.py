"""When to stop asking: the network's record on new strings, before it was told about them."""

import numpy as np

from cdlang.validity.space import Bools

FLAWLESS = 0.0005
"""Training ends when the network gets fewer than this share of new strings wrong..."""
SHORTEST_RECORD = 1_500
"""...over the last third of its calls, and at least this many."""
STEPS_TO_JUDGE, STEPS_TO_DRAW = 40, 1_500
"""And not before this many steps. Learning to draw a string symbol by symbol takes far longer."""


class Convergence:
    def __init__(self) -> None:
        self.right: list[bool] = []

    def note(self, right: Bools) -> None:
        self.right += right.tolist()

    def reached(self, steps: int, draws_from_grammar: bool) -> bool:
        if steps < (STEPS_TO_JUDGE if draws_from_grammar else STEPS_TO_DRAW):
            return False
        latest = self.right[-max(SHORTEST_RECORD, len(self.right) // 3) :]
        return len(latest) >= SHORTEST_RECORD and bool(1 - np.mean(latest) < FLAWLESS)
