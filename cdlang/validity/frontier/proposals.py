"""Which strings to ask the validator about next."""

from typing import NamedTuple

import numpy as np

from cdlang.validity.alphabet import Coded, shared_length
from cdlang.validity.cursor import Cursor
from cdlang.validity.drawing import FREE, draw
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.mutation import Mutator
from cdlang.validity.frontier.probes import Prober
from cdlang.validity.frontier.replay import Replay, choose
from cdlang.validity.space import Floats, Ints, lengths_of, to_numbers

RANDOM_SHARE = 0.04
DRAWN_SHARE = 0.12
PROBE_SHARE = 0.2
ADAPT = 0.6
"""The share of edits that are chosen by how much they have taught."""
HOTTEST = 4.0
CAUTION = 3.0


class Proposal(NamedTuple):
    string: Coded
    parent: Coded
    """The valid string that it was made from, if any."""
    edit: int = -1

    @property
    def proven(self) -> int:
        return shared_length(self.string, self.parent)


class Proposer:
    def __init__(self, model: FrontierModel, replay: Replay, rng: np.random.Generator) -> None:
        self.model = model
        self.space = model.space
        self.replay = replay
        self.rng = rng
        self.mutator = Mutator(self.space, rng)
        self.prober = Prober(model, rng)
        self.tries = np.ones(len(self.mutator.edits))
        self.lessons = np.ones(len(self.mutator.edits))

    def at_random(self, count: int) -> list[Proposal]:
        lengths = self.space.random_lengths(count, self.rng)
        strings = self.space.uniform(lengths[::2], self.rng)
        strings += self.space.lopsided(lengths[1::2], self.rng)
        return [Proposal(string, "") for string in strings]

    def near_valid(self, count: int) -> list[Proposal]:
        """Mutants find what the network wrongly rejects; its own draws, what it wrongly accepts."""
        random, drawn, probes = (
            int(count * s) + 1 for s in (RANDOM_SHARE, DRAWN_SHARE, PROBE_SHARE)
        )
        rows = self.replay.parents(count, self.rng)
        parents = self.replay.pick(rows)
        examples = np.flatnonzero(self.replay.notes["example"])
        examples = self.rng.choice(examples, count // 2) if len(examples) else examples
        self.mutator.learn_from(parents + self.replay.pick(examples))
        return [
            *self.at_random(random),
            *self._drawn(drawn, probes, parents),
            *self._mutants(rows[random + drawn + probes :]),
        ]

    def credit(self, edits: Ints, errors: Floats) -> None:
        """Edits whose results the network misjudges are used more."""
        mutant = edits >= 0
        self.tries *= 0.97
        self.lessons *= 0.97
        np.add.at(self.tries, edits[mutant], 1)
        np.add.at(self.lessons, edits[mutant], np.minimum(errors[mutant], 1))

    def _mutants(self, rows: Ints) -> list[Proposal]:
        yields = (self.lessons + 0.1) / (self.tries + 1)
        shares = ADAPT * yields / yields.sum() + (1 - ADAPT) / len(yields)
        shares *= list(self.mutator.weights.values())
        edits = choose(shares, len(rows), self.rng).tolist()
        focuses = self.replay.notes["focus"][rows].tolist()
        return [
            Proposal(self.mutator.mutate(parent, edit, focus), parent, edit)
            for parent, edit, focus in zip(self.replay.pick(rows), edits, focuses, strict=True)
        ]

    def _drawn(self, count: int, probes: int, parents: list[Coded]) -> list[Proposal]:
        """Free draws, and probes with drawn endings."""
        stems, probed = self.prober.stems(parents, probes)
        known = self.rng.choice(lengths_of(parents), count // 2)
        anew = self.space.random_lengths(count - count // 2, self.rng)
        lengths = np.concatenate([self.prober.lengths(stems), known, anew])
        forced = np.full((len(lengths), self.space.longest), FREE)
        for row, stem in enumerate(stems):
            forced[row, : len(stem)] = to_numbers(stem)
        start, heat = Cursor.start(self.model), HOTTEST ** self.rng.random() ** 2
        draws = draw(start, lengths, self.rng, temperature=heat, caution=CAUTION, forced=forced)
        return list(map(Proposal, draws.strings, probed + [""] * count))
