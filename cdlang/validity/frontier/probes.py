"""Probes: the start of a valid string, and then a symbol that the network doubts.

A symbol that looks dead is never drawn, so without them a wrong doubt would never be put right.
"""

from collections.abc import Sequence

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.replay import choose
from cdlang.validity.model import Memory
from cdlang.validity.space import Ints, Space, lengths_of

SYMBOLS_READ = 2_500
LEAST_DOUBT = 0.01
LENGTHS_WEIGHED = 16
BREVITY = 0.8
"""Each further symbol makes a length this much less likely: a short ending has few ways to fail."""


class Prober:
    def __init__(self, model: FrontierModel, space: Space, rng: np.random.Generator) -> None:
        self.model = model
        self.space = space
        self.rng = rng
        self.tried = np.ones((self.space.end + 1, self.space.end), np.float32)
        """How often each symbol was forced after each, so that no one doubt takes all probes."""

    def stems(self, parents: Sequence[Coded], count: int) -> tuple[list[Coded], list[Coded]]:
        """Stems that end in the doubted symbol, and the parent of each."""
        parents = parents[: max(4, SYMBOLS_READ // self.space.longest)]
        symbols, memory = self.model.read(parents)
        room = slice(self.space.longest)
        logits = self.model.viable_logits(memory)[room, :, :-1]
        last = np.roll(symbols, 1, axis=0)[room]
        doubt = np.exp(np.abs(logits + 1) / -2) + LEAST_DOUBT
        doubt *= (memory.at[room] <= lengths_of(parents))[..., None] / np.sqrt(self.tried[last])
        places, rows, forced = np.unravel_index(choose(doubt.ravel(), count, self.rng), doubt.shape)
        np.add.at(self.tried, (last[places, rows], forced), 1)
        chosen = [parents[row] for row in rows.tolist()]
        picks = zip(chosen, places.tolist(), forced.tolist(), strict=True)
        return [parent[:place] + chr(symbol) for parent, place, symbol in picks], chosen

    def lengths(self, stems: Sequence[Coded]) -> Ints:
        """For each stem, a length at which it may become valid."""
        if len(self.space.lengths) == 1:
            return np.full(len(stems), self.space.longest)
        sizes, rows = lengths_of(stems), np.arange(len(stems))
        hidden, _, *rest = self.model.read(stems)[1]
        memory = Memory(
            hidden[sizes, rows], sizes, *(x if x is None else x[sizes, rows] for x in rest)
        )
        more = np.arange(min(len(self.space.lengths), LENGTHS_WEIGHED))[:, None]
        goals = sizes.clip(min=self.space.shortest) + more
        reach = self.model.log_reach(memory, (goals - sizes - 1).clip(min=0)).max(-1)
        reach = np.where(goals > sizes, reach, self.model.log_health(memory)[:, -1])
        score = np.where(goals <= self.space.longest, 4 * reach + np.log(BREVITY) * more, -np.inf)
        lengths: Ints = goals[(score + self.rng.gumbel(size=score.shape)).argmax(0), rows]
        return lengths
