"""Probes: the start of a valid string, and then a symbol that the network doubts.

A symbol that looks dead is never drawn, so without them a wrong doubt would never be put right.
"""

from collections.abc import Sequence

import numpy as np
import torch

from cdlang.validity.alphabet import Coded
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.replay import choose
from cdlang.validity.space import Ints, lengths_of

SYMBOLS_READ = 2_500
LEAST_DOUBT = 0.01
LENGTHS_WEIGHED = 16
BREVITY = 0.8
"""Each further symbol makes a length this much less likely: a short ending has few ways to fail."""


class Prober:
    def __init__(self, model: FrontierModel, rng: np.random.Generator) -> None:
        self.model = model
        self.space = model.space
        self.rng = rng
        self.tried = np.ones((self.space.end + 1, self.space.end), np.float32)
        """How often each symbol was forced after each, so that no one doubt takes all probes."""

    @torch.inference_mode()
    def stems(self, parents: Sequence[Coded], count: int) -> tuple[list[Coded], list[Coded]]:
        """Stems that end in the doubted symbol, and the parent of each."""
        parents = parents[: max(4, SYMBOLS_READ // self.space.longest)]
        symbols = torch.from_numpy(self.space.pack(parents).T)[: self.space.longest]
        at = torch.arange(len(symbols)).unsqueeze(1)
        logits = self.model.viable_logits(self.model.read(symbols), at)[..., :-1]
        last = np.roll(symbols.numpy(), 1, axis=0)
        last[0] = self.space.end
        doubt = ((logits + 1).abs() / -2).exp().numpy() + LEAST_DOUBT
        doubt *= (at.numpy() <= lengths_of(parents))[..., None] / np.sqrt(self.tried[last])
        places, rows, forced = np.unravel_index(choose(doubt.ravel(), count, self.rng), doubt.shape)
        np.add.at(self.tried, (last[places, rows], forced), 1)
        chosen = [parents[row] for row in rows.tolist()]
        picks = zip(chosen, places.tolist(), forced.tolist(), strict=True)
        return [parent[:place] + chr(symbol) for parent, place, symbol in picks], chosen

    @torch.inference_mode()
    def lengths(self, stems: Sequence[Coded]) -> Ints:
        """For each stem, a length at which it may become valid."""
        if len(self.space.lengths) == 1:
            return np.full(len(stems), self.space.longest)
        sizes, rows = torch.from_numpy(lengths_of(stems)), np.arange(len(stems))
        memory = self.model.read(torch.from_numpy(self.space.pack(stems).T))[sizes, rows]
        more = torch.arange(min(len(self.space.lengths), LENGTHS_WEIGHED)).unsqueeze(1)
        goals = sizes.clamp(min=self.space.shortest) + more
        left = (goals - sizes - 1).clamp(0, self.space.longest)
        reach = self.model.log_reach(memory, sizes, left).amax(-1)
        reach = reach.where(goals > sizes, self.model.log_health(memory, sizes)[:, -1])
        score = (4 * reach + np.log(BREVITY) * more).where(goals <= self.space.longest, -torch.inf)
        best = (score.numpy() + self.rng.gumbel(size=score.shape)).argmax(0)
        lengths: Ints = goals.numpy()[best, rows]
        return lengths
