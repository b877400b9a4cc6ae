"""The frontier strategy: infer a grammar; then propose, ask about the most doubtful, and study."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.frontier.appraisal import Appraisal, appraise
from cdlang.validity.frontier.convergence import Convergence
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.novelty import Census
from cdlang.validity.frontier.proposals import Proposal, Proposer
from cdlang.validity.frontier.replay import NOWHERE
from cdlang.validity.frontier.study import BATCH, Study
from cdlang.validity.ledger import UNKNOWN
from cdlang.validity.network import WIDE_SYMBOLS
from cdlang.validity.space import Bools, Floats, lengths_of
from cdlang.validity.structure.inference import OUT_OF_CALLS, Inference, new_grammar
from cdlang.validity.structure.questions import Ask, OutOfCalls
from cdlang.validity.structure.records import copied
from cdlang.validity.teacher import Teacher

SMALLEST_ROUND, LARGEST_ROUND = 64, 768


class Pace(NamedTuple):
    proposals: float
    """For each call."""
    effort: float
    """Multiplies the passes."""
    first_round: int
    """Strings asked about at once. Rounds grow, as the network changes ever less."""


WITHOUT_EXAMPLES = Pace(1.5, 1.0, SMALLEST_ROUND)
WITH_EXAMPLES = Pace(3.0, 2.0, SMALLEST_ROUND)
"""A language that needs examples is a hard one, unless a thorough grammar helps."""
WITH_GRAMMAR = Pace(1.0, 0.7, 320)
"""Most of a grammar's drafts are worth asking about, and they are dear to read. In a large round,
batches can be of like lengths, and waste less on padding."""
FIRST_PASSES, LAST_PASSES = 2.5, 1.0
"""Strings studied for each call. Early answers hold the most news."""
CATCH_UP_STEPS = 500
"""After a small budget, study goes on up to this many steps, for as long as it still helps."""
STRINGS_FOR_A_STEP = 8
"""And at least until there has been a step for this many strings."""
NEW_PAIR = 5.0
"""The promise of a valid string in which two symbols first stand side by side."""
CALLS_BETWEEN_PAUSES = 200
PROBES_STUDIED = 0.15
"""The share of inference's short valid strings that the network studies. They are very alike."""


class Frontier(Teacher[FrontierModel]):
    def prepare(self) -> None:
        self.replay = self.network.replay
        self.census = Census(self.space)
        self.unasked = self.space.everything()
        self.convergence = Convergence()
        self._owed = 0
        self._take_up_model()
        self._count(self.network.known_valid[-20_000:])

    def take_examples(self, examples: Sequence[Coded], pause: Callable[[], None]) -> None:
        network = self.network
        if examples:
            self.model.imitate(len(network.examples))
        if self.space.alphabet.has_wide_symbols:
            network.no_grammar = WIDE_SYMBOLS
        elif examples or network.no_grammar == OUT_OF_CALLS:
            self._infer(pause)
        self._take_up_model()
        self._count(examples)

    def round(self) -> None:
        if not self.network.valid_lengths:
            proposals = self._fresh(self.proposer.at_random(SMALLEST_ROUND), SMALLEST_ROUND)
            self._ask(proposals, Appraisal.blank(len(proposals)), np.zeros(len(proposals)))
            return
        pace = self._pace
        size = min(pace.first_round + self.network.steps // 3, LARGEST_ROUND)
        proposals = self._fresh(self.proposer.near_valid(int(size * pace.proposals)), size)
        seen = appraise(self.model, [proposal.string for proposal in proposals])
        interest = seen.interest()
        chosen = np.argsort(self.rng.exponential(size=len(interest)) / interest)[:size]
        self._ask([proposals[row] for row in chosen], seen.select(chosen), 1 / interest[chosen])
        studied = len(self.replay) - np.count_nonzero(self.replay.notes["probe"])
        passes = max(LAST_PASSES, FIRST_PASSES / (1 + studied / 10_000) ** 0.5)
        # Without a grammar to draw from, it needs as many steps as if it had made every call.
        repaid = 0 if self.model.draws_from_grammar else min(self._owed, size)
        self._owed -= repaid
        self._study(max(4, round((size + repaid) * passes * pace.effort / BATCH)))
        self.converged = self.convergence.reached(self.network.steps, self.model.draws_from_grammar)

    def finish(self) -> None:
        """Studies on while that still helps, and then settles at a falling rate."""
        if not self.network.valid_lengths:
            return
        while self.network.steps < CATCH_UP_STEPS and not self.converged:
            is_due = self.network.steps * STRINGS_FOR_A_STEP < len(self.replay)
            if not (is_due or self.study.improving) or not self._study(8):
                break
        owed = 0 if self.model.draws_from_grammar else int(self._owed * self._pace.effort / BATCH)
        rounds = max(self.study.steps // 25, 24, owed) // 8
        for done in range(rounds):
            self._study(8, cooling=min(1.0, 2 * (1 - done / rounds)))

    def correct(self, string: Coded, valid: bool) -> bool:
        """Learns one verdict now. False if the network still disagrees with it."""
        self._ask(self._fresh([Proposal(string, "")], 0), Appraisal.blank(1), np.zeros(1))
        if self.oracle.ask([string])[0] != valid:
            return False
        if valid:
            self.replay.add_examples([string])
        elif string not in self.replay.strings:
            self.replay.add([string], focus=NOWHERE)
        if valid and self.network.grammar:
            inference = self._inference(lambda: None)
            with suppress(OutOfCalls):
                inference.learn(self.space.alphabet.decode(string))
            self.model.adopt(copied(inference.grammar), self.rng)
            self._take_up_model()
        agrees = self.study.drill(self.replay.strings.index(string))
        self.network.version += 1
        return agrees

    @property
    def _pace(self) -> Pace:
        if self.model.draws_from_grammar:
            return WITH_GRAMMAR
        is_helped = self.network.grammar and self.network.grammar.thorough
        return (
            WITH_EXAMPLES if self.model.weights["imitation"] and not is_helped else WITHOUT_EXAMPLES
        )

    def _take_up_model(self) -> None:
        self.study = Study(self.model, self.replay, self.device, self.rng)
        self.student = self.study.student
        self.proposer = Proposer(self.model, self.replay, self.rng)

    def _inference(self, pause: Callable[[], None]) -> Inference:
        def keep(strings: list[Coded], valid: Bools) -> None:
            before = len(self.replay) // CALLS_BETWEEN_PAUSES
            self.replay.add(strings, valid=valid, probe=True, focus=NOWHERE)
            self.network.note_valid(lengths_of(strings)[valid])
            if len(self.replay) // CALLS_BETWEEN_PAUSES > before:
                pause()

        known = self.network.grammar
        grammar = copied(known) if known else new_grammar("".join(self.space.alphabet.symbols))
        return Inference(grammar, Ask(self.oracle, self.space, keep), self.network.seed)

    def _infer(self, pause: Callable[[], None]) -> None:
        network, first = self.network, len(self.replay)
        if network.grammar is None:
            network.no_grammar = OUT_OF_CALLS  # a run that is killed now will try again
        inference = self._inference(pause)
        examples = list(map(self.space.alphabet.decode, network.examples))
        reason = inference.run(examples, briefly=self.model.counts_positions)
        if network.grammar is None:
            network.no_grammar = reason
        if not reason or network.grammar:
            self.model.adopt(copied(inference.grammar), self.rng)
            network.version += 1
        self._choose_probes(first)
        self._owed = len(self.replay) - first

    def _choose_probes(self, first: int) -> None:
        """Of the strings that inference asked about, picks those that the network can learn from.

        These are the invalid ones that a thorough grammar derives, and some valid ones for balance.
        """
        notes, recognizer = self.replay.notes, self.model.recognizer
        rows = first + np.flatnonzero(notes["probe"][first:])
        valid = notes["valid"][rows]
        typical = np.median(lengths_of(self.network.examples))
        is_long = lengths_of(self.replay.pick(rows)) >= 0.75 * typical
        chosen = ~valid | is_long | (self.rng.random(len(rows)) < PROBES_STUDIED)
        if recognizer and self.model.only_narrows:
            chosen[chosen] = list(map(recognizer.derives, self.replay.pick(rows[chosen])))
        notes["probe"][rows[chosen]] = False

    def _fresh(self, proposals: list[Proposal], wanted: int) -> list[Proposal]:
        """Those not asked yet. If few are, the space is small, and is gone through in order."""
        if self.space.alphabet.has_wide_symbols:
            spelled = ((p, self.space.admit(p.string)) for p in proposals)
            proposals = [p._replace(string=string) for p, string in spelled if string is not None]
        fresh = [proposals[row] for row in self.oracle.unseen([p.string for p in proposals])]
        if len(fresh) < wanted // 8:
            more = list(itertools.islice(self.unasked, 16 * wanted))
            self.exhausted = not more and not fresh
            strings = [p.string for p in fresh] + [s for s in more if self.space.admit(s) == s]
            new = [strings[row] for row in self.oracle.unseen(strings) if row >= len(fresh)]
            self.unasked = itertools.chain(new[wanted - len(fresh) :], self.unasked)
            fresh += [Proposal(string, "") for string in new[: wanted - len(fresh)]]
        return fresh

    def _ask(self, proposals: list[Proposal], seen: Appraisal, weights: Floats) -> None:
        """`weights` undo the choice of doubtful strings, for the sake of the learning curve."""
        verdicts = self.oracle.ask([proposal.string for proposal in proposals])
        rows = np.flatnonzero(verdicts != UNKNOWN)
        if not len(rows):
            return
        proposals = [proposals[row] for row in rows]
        strings = [proposal.string for proposal in proposals]
        valid, seen, weights = verdicts[rows] == 1, seen.select(rows), weights[rows]
        errors, lengths = seen.errors(valid), lengths_of(strings)
        right = errors < np.log(2)
        self.coverage.add(weights[valid & right].sum(), weights[valid].sum())
        self.rejection.add(weights[~valid & right].sum(), weights[~valid].sum())
        if self.network.valid_lengths:
            self.convergence.note(right)
        self.network.note_valid(lengths[valid])
        self.proposer.credit(np.array([proposal.edit for proposal in proposals]), errors)
        found = list(itertools.compress(strings, valid))
        shape, new_pair = np.zeros((2, len(strings)))
        shape[valid], new_pair[valid] = self.census.shapes(found), self._count(found)
        surprise = valid * np.minimum(errors, 12) ** 2 + NEW_PAIR * new_pair
        idle = self._left_to_grammar(strings)
        self.replay.add(
            strings,
            valid=valid,
            proven=np.array([proposal.proven for proposal in proposals]),
            focus=np.where(right, NOWHERE, seen.weakest),
            error=(errors + seen.lateness) * ~idle,
            # In a short string, an edit is likelier to land on what is new.
            promise=surprise * ~idle / (lengths / self.proposer.space.longest + 0.1),
            shape=shape * ~idle,
            probe=idle,
        )

    def _left_to_grammar(self, strings: list[Coded]) -> Bools:
        """Those that a thorough grammar refuses, from which the network has nothing to learn."""
        recognizer = self.model.recognizer
        if recognizer is None or not self.model.only_narrows:
            return np.zeros(len(strings), bool)
        return ~np.fromiter(map(recognizer.derives, strings), bool, len(strings))

    def _count(self, valid: Sequence[Coded]) -> Floats:
        self.proposer.note_valid(valid)
        return self.census.count_pairs(valid)

    def _study(self, steps: int, cooling: float = 1.0) -> bool:
        """False if it was told to stop."""
        for batch in self.study.batches(steps):
            if self.oracle.halted:
                break
            self.record_step(len(batch), self.study.step(batch, self.network.steps, cooling))
        self.publish(self.study.share_of_average(steps, self.network.steps))
        self.oracle.heartbeat()
        return not self.oracle.halted
