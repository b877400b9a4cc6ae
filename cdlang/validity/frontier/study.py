"""Gradient steps on the strings that have been judged."""

import math
from collections.abc import Iterator

import numpy as np
import torch

from cdlang.validity.frontier.losses import Batch, total_loss
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.optimizer import Soap
from cdlang.validity.frontier.replay import Replay
from cdlang.validity.scoring import log_complete
from cdlang.validity.space import Ints, lengths_of
from cdlang.validity.student import Student, own_settings

BATCH = 64
BATCH_SYMBOLS = 6_400
"""Batches of long strings are smaller, which bounds the time and memory that a step takes."""
RATE = 0.02
RATE_HALVES = 600
"""The step by which the learning rate has halved."""
WARM_UP_STEPS = 10
AVERAGE = 0.08
"""The network is a running average of the student over about this share of all steps."""
OUTLOOK_EVERY, OUTLOOK_SHARE = 3, 0.25
"""Where the grammar does the drawing, the dearest outputs get only some steps, and some strings."""
PROGRESS_STEPS, PROGRESS = 33, 0.02
"""Study still helps if the loss has fallen by this share in this many steps."""
DRILL_STEPS, DRILL_REPEATS, DRILL_RATE = 60, 6, 0.003
"""One string is learned among old ones, and slowly, so that they are not forgotten."""


class Study:
    def __init__(
        self, model: FrontierModel, replay: Replay, device: torch.device, rng: np.random.Generator
    ) -> None:
        self.model = model
        self.replay = replay
        self.rng = rng
        self.student = Student(model, device)
        with own_settings():
            self.optimizer = Soap(self.student.learned)
        self.losses: list[float] = []

    @property
    def steps(self) -> int:
        return len(self.losses)

    @property
    def improving(self) -> bool:
        if self.steps < 2 * PROGRESS_STEPS:
            return True
        earlier, latest = np.reshape(self.losses[-2 * PROGRESS_STEPS :], (2, -1)).mean(1)
        return bool(latest < (1 - PROGRESS) * earlier)

    def batches(self, steps: int) -> Iterator[Ints]:
        """Strings of like length share a batch, so little work goes into padding."""
        rows = self.replay.lessons(steps * BATCH, self.rng)
        rows = rows[np.argsort(lengths_of(self.replay.pick(rows)), kind="stable")]
        for batch in self.rng.permutation(rows.reshape(steps, BATCH)):
            yield self._affordable(batch)

    def step(self, rows: Ints, age: int, cooling: float) -> float:
        """Gives the mean error. `age` is the steps that the network has taken in its life."""
        warmth = min(1.0, (self.steps + 1) / WARM_UP_STEPS)
        rate = RATE * warmth * cooling / (1 + 3 * age / RATE_HALVES) ** 0.5
        return self._descend(rows, rate)

    def share_of_average(self, steps: int, age: int) -> float:
        return min(1.0, steps / (AVERAGE * age + 1))

    def drill(self, row: int) -> bool:
        """Studies one string until the network is sure of it. False if it is still wrong."""
        string, valid = self.replay.strings[row], self.replay.notes["valid"][row]
        for step in range(DRILL_STEPS + 1):
            belief = float(np.exp(log_complete(self.model, [string])[0]))
            if abs(belief - valid) < 0.15 or step == DRILL_STEPS:
                break
            others = self._affordable(self.replay.lessons(BATCH - DRILL_REPEATS, self.rng))
            self._descend(np.append(others, [row] * DRILL_REPEATS), DRILL_RATE)
            self.student.publish(1.0)
        return bool((belief >= 0.5) == valid)

    def _affordable(self, rows: Ints) -> Ints:
        """Leaves out long strings until the rest fit; but now and then it keeps just those."""
        lengths = lengths_of(self.replay.pick(rows))
        if len(rows) * lengths.max() <= BATCH_SYMBOLS:
            return rows
        limit = max(int(self.rng.choice(lengths)), BATCH_SYMBOLS // len(rows))
        return self.rng.permutation(rows[lengths <= limit])[: max(2, BATCH_SYMBOLS // limit)]

    def _descend(self, rows: Ints, rate: float) -> float:
        rows = self.rng.permutation(rows)
        strings, notes = self.replay.pick(rows), self.replay.notes
        horizon = self.model.horizon
        strides = 3 * (horizon / 2 + 1) ** (self.rng.random(len(rows)) ** 2)
        columns = (
            lengths_of(strings),
            notes["valid"][rows],
            notes["proven"][rows],
            np.minimum(strides, horizon + 1).astype(np.int64),
        )
        share = 1.0
        if self.model.draws_from_grammar:
            share = OUTLOOK_SHARE * (self.steps % OUTLOOK_EVERY == 0)
        with own_settings():
            batch = Batch(*self.student.read(strings), *map(self.student.tensor, columns))
            loss, errors = total_loss(self.student.model, batch, math.ceil(share * len(rows)))
            torch.autograd.backward(loss)
            self.optimizer.step(rate)
            notes["error"][rows] = errors.cpu().numpy()
            self.losses.append(loss.item())
            return errors.mean().item()
