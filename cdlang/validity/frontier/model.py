"""The outputs that the frontier strategy puts on the LSTM."""

import math
from typing import NamedTuple

import numpy as np

from cdlang.validity.model import (
    Array,
    Memory,
    Model,
    initial_linear,
    initial_lstm,
    log_sigmoid,
    pick,
)
from cdlang.validity.space import Floats, Ints, Space
from cdlang.validity.structure.grammar import Grammar
from cdlang.validity.structure.recognizer import HINTS, Recognizer

INPUTS = 32
HOPE = 3.0
"""The logit at which every symbol starts out viable."""
LOG_DOUBT = math.log(0.2)
FEW_LENGTHS, LONGEST_COUNTED = 65, 1_000
"""With so few lengths allowed, the outputs are told the position, since running out of room is
part of the language. Otherwise they are not, so what they learn holds at any length."""
HORIZON = 48
"""Then endings of this many symbols, or more, count as equally far."""
BENEFIT_OF_DOUBT = 1.5
"""Added to the logits of a network that only narrows its grammar. It was trained on the grammar's
own strings, which are far less often valid than those that people write."""
SLIGHT_DOUBT = 0.02
"""With a grammar, a step's doubt of less than this is dropped: it would add up in a long text."""


def is_counted(space: Space) -> bool:
    return len(space.lengths) <= FEW_LENGTHS and space.longest <= LONGEST_COUNTED


class Outlook(NamedTuple):
    """What each next symbol promises, given how many symbols must follow it."""

    reach: Array
    """The logit that some such ending is valid."""
    plenty: Array
    """If so, the log of the share of endings that are, less the model's level."""
    habit: Array
    """The logit of the symbol in the valid strings known so far."""


class FrontierModel(Model):
    """The LSTM is not told the position, so that what it learns holds at every position."""

    knows_viable = True
    TALLIED = ("slope", "imitation")

    @classmethod
    def untrained(cls, space: Space, width: int, rng: np.random.Generator) -> FrontierModel:
        hidden = width * 3 // 4
        positions, lefts = (space.longest + 1,) * 2 if is_counted(space) else (1, HORIZON + 1)
        weights = initial_lstm(space, INPUTS, width, rng)
        for head, outputs in (("viable", space.end + 1), ("outlook", 3 * space.end)):
            weights |= initial_linear(f"{head}_hidden", width, hidden, rng)
            weights |= initial_linear(f"{head}_out", hidden, outputs, rng)
            weights[f"{head}_at"] = np.zeros((positions, hidden), np.float32)
        weights["outlook_left"] = np.zeros((lefts, hidden), np.float32)
        # What each further symbol typically costs in log chance. Their sum is too large to learn.
        weights["slope"] = np.zeros(lefts, np.float32)
        # How closely samples follow `habit`, to resemble the examples. At 0 they follow `plenty`.
        weights["imitation"] = np.zeros((), np.float32)
        weights["viable_out.bias"][:] = weights["outlook_out.bias"][: space.end] = HOPE
        weights["lstm.bias_hh_l0"][width : 2 * width] = 1.0  # forget slowly
        return cls(space, weights)

    @property
    def horizon(self) -> int:
        return len(self.weights["slope"]) - 1

    @property
    def counts_positions(self) -> bool:
        return len(self.weights["viable_at"]) > 1

    @property
    def draws_from_grammar(self) -> bool:
        """Else it draws symbol by symbol, which is the better way to hit a short length exactly."""
        return self.recognizer is not None and not self.counts_positions

    def imitate(self, examples: int) -> None:
        """Habits learned from a few examples are mostly accidents, so they are followed loosely."""
        closeness = min(1.0, 0.45 + 0.06 * math.log(examples))
        self.weights = self.weights | {"imitation": np.array(closeness, np.float32)}

    def adopt(self, grammar: Grammar, rng: np.random.Generator) -> None:
        """From now on the LSTM reads where the grammar stands. The grammar must not change."""
        if "hints.weight" not in self.weights:
            shape = HINTS, self.weights["embedding.weight"].shape[1]
            self.weights = self.weights | {
                "hints.weight": rng.standard_normal(shape, np.float32) * np.float32(0.3),
                **initial_linear("viable_seen", HINTS // 2, len(self.weights["viable_at"].T), rng),
                "viable_out.bias": self.weights["viable_out.bias"] - np.float32(HOPE),
            }
        self.recognizer = Recognizer(grammar)

    def viable_logits(self, memory: Memory) -> Array:
        place = self.rows(self.weights["viable_at"], memory.at)
        if memory.seen is not None:
            place = place + self.linear("viable_seen", memory.seen)
        hidden = (self.linear("viable_hidden", memory.hidden) + place).clip(min=0)
        logits = self.linear("viable_out", hidden)
        return logits if memory.syntax is None else logits + memory.syntax

    def outlook(self, memory: Memory, left: Array) -> Outlook:
        place = self.rows(self.weights["outlook_at"], memory.at)
        place = place + self.rows(self.weights["outlook_left"], left)
        hidden = (self.linear("outlook_hidden", memory.hidden) + place).clip(min=0)
        outputs, size = self.linear("outlook_out", hidden), self.space.end
        return Outlook(outputs[..., :size], outputs[..., size : 2 * size], outputs[..., 2 * size :])

    def log_health(self, memory: Memory) -> Floats:
        return self.log_step(self.viable_logits(memory))

    def log_taken(self, memory: Memory, symbols: Ints) -> Floats:
        return self.log_step(pick(self.viable_logits(memory), symbols))

    def log_trust(self, memory: Memory, symbols: Ints) -> Floats:
        return log_sigmoid(pick(self.viable_logits(memory), symbols))

    def log_step(self, logits: Floats) -> Floats:
        if self.recognizer is None:
            return log_sigmoid(logits)
        logits = logits + np.float32(BENEFIT_OF_DOUBT * self.only_narrows)
        rounded: Floats = np.minimum(log_sigmoid(logits) + np.float32(SLIGHT_DOUBT), 0)
        return rounded

    def discount(self, log_alive: Array) -> Array:
        """Nothing trains `plenty` behind a dead symbol, so a small leak there could swamp a sum."""
        return log_alive + 3 * (log_alive - LOG_DOUBT).clip(max=0)

    def log_reach(self, memory: Memory, left: Ints) -> Floats:
        return self._assess(memory, left)[0]

    def log_chance(self, memory: Memory, left: Ints) -> Floats:
        log_reach, outlook = self._assess(memory, left)
        slope = self.weights["slope"]
        level = self.rows(slope.cumsum(), left) + (left - self.horizon).clip(min=0) * slope[-1]
        chance: Floats = self.discount(log_reach) + (outlook.plenty + level[..., None]).clip(max=0)
        return chance

    def log_preference(
        self, memory: Memory, left: Ints, temperature: float, caution: float
    ) -> Floats:
        log_reach, outlook = self._assess(memory, left)
        imitation = self.weights["imitation"]
        liking = outlook.habit * imitation if imitation else outlook.plenty
        preference: Floats = liking / temperature + caution * log_reach
        return preference

    def _assess(self, memory: Memory, left: Ints) -> tuple[Floats, Outlook]:
        outlook = self.outlook(memory, left)
        # One over the product of two sigmoids. The limit keeps it within a 32-bit float.
        odds = [
            1 + np.exp(-x.clip(min=-40))
            for x in (self.viable_logits(memory)[..., :-1], outlook.reach)
        ]
        return -np.log(odds[0] * odds[1]), outlook
