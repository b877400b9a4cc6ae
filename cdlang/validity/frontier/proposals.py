"""Which strings to ask the validator about next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdlang.validity.alphabet import Coded, shared_length
from cdlang.validity.cursor import Cursor
from cdlang.validity.deriving import Deriver, Draft
from cdlang.validity.drawing import FREE, draw
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.mutation import Mutator
from cdlang.validity.frontier.probes import Prober
from cdlang.validity.frontier.replay import Replay, choose
from cdlang.validity.space import Floats, Ints, Space, lengths_of, to_numbers

RANDOM_SHARE = 0.04
DRAWN_SHARE = 0.12
PROBE_SHARE = 0.2
DERIVED_SHARE = 1.0
"""Where a grammar does the drawing, it makes this share of drafts; mutants fill up."""
REFUSED_SHARE = 0.1
"""Of the mutants that a thorough grammar refuses, those that may be asked about all the same."""
SHORTEST_WORK, USUAL_WORK = 32, 128
"""With no near limit on length, proposals may still be this long, and seldom need be longer."""
GRAMMAR_HEATS = (1.0, 1.0, 1.0, 1.3)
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
        self.space = _working_space(model, replay)
        self.replay = replay
        self.rng = rng
        self.mutator = Mutator(self.space, rng)
        self.prober = Prober(model, self.space, rng)
        self.deriver = Deriver(model, "", self.space.lengths) if model.recognizer else None
        self._drafts: dict[Coded, Draft] = {}
        self.tries = np.ones(len(self.mutator.edits))
        self.lessons = np.ones(len(self.mutator.edits))

    def at_random(self, count: int) -> list[Proposal]:
        lengths = self.space.random_lengths(count, self.rng)
        strings = self.space.uniform(lengths[::2], self.rng)
        strings += self.space.lopsided(lengths[1::2], self.rng)
        return [Proposal(string, "") for string in strings]

    def near_valid(self, count: int) -> list[Proposal]:
        """Mutants find what the network wrongly rejects; its own draws, what it wrongly accepts."""
        rows = self.replay.parents(count, self.rng)
        fitting = rows[lengths_of(self.replay.pick(rows)) <= self.space.longest]
        rows = np.resize(fitting, count) if len(fitting) else rows
        parents = self.replay.pick(rows)
        examples = np.flatnonzero(self.replay.notes["example"])
        examples = self.rng.choice(examples, count // 2) if len(examples) else examples
        self.mutator.learn_from(parents + self.replay.pick(examples))
        if self.model.draws_from_grammar:
            proposals = self._derived(int(count * DERIVED_SHARE))
        else:
            proposals = self.at_random(int(count * RANDOM_SHARE) + 1)
            proposals += self._derived(int(count * DRAWN_SHARE))
            proposals += self._drawn(
                int(count * DRAWN_SHARE) + 1, int(count * PROBE_SHARE) + 1, parents
            )
        mutants = self._mutants(rows[len(proposals) :])
        if (recognizer := self.model.recognizer) and self.model.only_narrows:
            refused = self.rng.random(len(mutants)) < REFUSED_SHARE
            mutants = [
                m
                for m, anyway in zip(mutants, refused, strict=True)
                if anyway or recognizer.derives(m.string)
            ]
        return proposals + mutants

    def note_valid(self, strings: Sequence[Coded]) -> None:
        self.mutator.valid.update(strings)
        if self.deriver:
            drafts = [self._drafts[string] for string in strings if string in self._drafts]
            self.deriver.keep(drafts, self.model.stock, self.deriver.generator(self.rng, 1.0))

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

    def _derived(self, count: int) -> list[Proposal]:
        """The grammar's draws show where it is too generous."""
        if self.deriver is None:
            return []
        generator = self.deriver.generator(self.rng, float(self.rng.choice(GRAMMAR_HEATS)))
        sizes = self.rng.integers(self.space.longest // 2, self.space.longest + 1, count)
        drafts = self.deriver.drafts(generator, sizes.tolist())
        self._drafts = {draft.string: draft for draft in drafts}
        return [Proposal(draft.string, draft.parent) for draft in drafts]

    def _drawn(self, count: int, probes: int, parents: list[Coded]) -> list[Proposal]:
        """Free draws, and probes with drawn endings."""
        stems, probed = self.prober.stems(parents, probes)
        known = self.rng.choice(lengths_of(parents), count // 2).clip(max=self.space.longest)
        anew = self.space.random_lengths(count - count // 2, self.rng)
        lengths = np.concatenate([self.prober.lengths(stems), known, anew])
        forced = np.full((len(lengths), self.space.longest), FREE)
        for row, stem in enumerate(stems):
            forced[row, : len(stem)] = to_numbers(stem)
        start, heat = Cursor.start(self.model), HOTTEST ** self.rng.random() ** 2
        draws = draw(start, lengths, self.rng, temperature=heat, caution=CAUTION, forced=forced)
        return list(map(Proposal, draws.strings, probed + [""] * count))


def _working_space(model: FrontierModel, replay: Replay) -> Space:
    """The lengths that are asked about. Long strings are dear, and teach no more than short."""
    space = model.space
    if model.counts_positions:
        return space
    lengths = lengths_of(replay.pick(np.flatnonzero(replay.notes["example"])))
    needed = USUAL_WORK // 2
    if len(lengths):
        needed = int(min(1.3 * lengths.max(), max(USUAL_WORK, 1.25 * np.median(lengths))))
    longest = max(needed, space.shortest + SHORTEST_WORK)
    return Space(space.alphabet, range(space.shortest, min(longest, space.longest) + 1))
