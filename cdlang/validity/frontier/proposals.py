"""Which strings to ask the validator about next."""

from typing import NamedTuple

import numpy as np

from cdlang.validity.alphabet import Coded, shared_length
from cdlang.validity.cursor import Cursor
from cdlang.validity.drawing import FREE, draw
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.mutation import Mutator
from cdlang.validity.frontier.replay import Replay
from cdlang.validity.space import Floats, Ints, lengths_of, to_numbers

RANDOM_SHARE = 0.04
DRAWN_SHARE = 0.2
PROBE_SHARE = 0.12
ADAPT = 0.6
HEAT = 4.0
CAUTION = 2.0
TIMID = 1.0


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
        parents = self.replay.parents(count, self.rng)
        self.mutator.learn_from(parents)
        return [
            *self.at_random(random),
            *self._drawn(drawn, parents[:probes]),
            *self._mutants(parents[random + drawn + probes :]),
        ]

    def credit(self, edits: Ints, errors: Floats) -> None:
        """Edits whose results the network misjudges are used more."""
        mutant = edits >= 0
        self.tries *= 0.97
        self.lessons *= 0.97
        np.add.at(self.tries, edits[mutant], 1)
        np.add.at(self.lessons, edits[mutant], np.minimum(errors[mutant], 1))

    def _mutants(self, parents: list[Coded]) -> list[Proposal]:
        yields = (self.lessons + 0.1) / (self.tries + 1)
        shares = ADAPT * yields / yields.sum() + (1 - ADAPT) / len(yields)
        shares[: len(self.mutator.single_edits)] *= 2
        chosen = self.rng.choice(len(shares), len(parents), p=shares / shares.sum()).tolist()
        return [
            Proposal(self.mutator.mutate(parent, edit), parent, edit)
            for parent, edit in zip(parents, chosen, strict=True)
        ]

    def _drawn(self, count: int, parents: list[Coded]) -> list[Proposal]:
        """Free draws, and probes: part of a valid string, a forced symbol, and a drawn ending."""
        anew = self.space.random_lengths(count + len(parents), self.rng)
        known = self.rng.choice(lengths_of(parents), count)
        lengths = np.concatenate([known, lengths_of(parents)])
        lengths = np.where(self.rng.random(len(lengths)) < 0.5, lengths, anew)
        forced = np.full((len(lengths), self.space.longest + 1), FREE)
        for row, parent in enumerate(parents, start=count):
            stem = self.mutator.stem(parent, int(lengths[row]))
            forced[row, : len(stem)] = to_numbers(stem)
        strings = draw(
            Cursor.start(self.model),
            lengths,
            self.rng,
            caution=CAUTION * TIMID ** self.rng.random(),
            temperature=HEAT ** self.rng.random(),
            forced=forced,
        )[0]
        return list(map(Proposal, strings, [""] * count + parents))
