"""The frontier strategy's round: propose, ask about the most doubtful, and study the mistakes."""

import itertools
from collections.abc import Sequence

import numpy as np
import torch

from cdlang.validity.alphabet import Coded
from cdlang.validity.frontier.losses import Batch, appraise, total_loss
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.optimizer import Soap
from cdlang.validity.frontier.proposals import Proposal, Proposer
from cdlang.validity.ledger import UNKNOWN
from cdlang.validity.space import Bools, Floats, Ints, lengths_of
from cdlang.validity.teacher import Teacher

BATCH = 64
SMALLEST_ROUND, LARGEST_ROUND = 64, 512
RATE = 0.025
RATE_HALVES = 600
"""The step by which the learning rate has halved."""
AVERAGE = 0.08
"""The network is a running average of the student over about this share of all steps."""
OVERSUPPLY = 2
"""Proposals for each call."""
PASSES = 1.5
"""Strings studied for each call."""
LEAST_STEPS = 500
CURIOSITY = 0.03
"""Interest in a string that the network is sure of: it may be sure and wrong."""
BROAD = 0.3
NOVEL = 100
SHORT = 1


def default_width(examples: int) -> int:
    """A language that can be found without examples is dense, and those tend to be simple."""
    return 128 if examples else 64


class Frontier(Teacher[FrontierModel]):
    def prepare(self) -> None:
        self.replay = self.network.replay
        self.optimizer = Soap(self.student)
        self.proposer = Proposer(self.model, self.replay, self.rng)
        self.pairs = np.zeros((self.space.end + 1) ** 2, np.int64)
        self.unasked = self.space.everything()
        self._count_pairs(self.network.known_valid[-20_000:])

    def take_examples(self, examples: Sequence[Coded]) -> None:
        if examples:
            self.model.imitates.fill_(True)
            self.student.imitates.fill_(True)
            self._count_pairs(examples)

    def round(self) -> None:
        if not self.network.valid_lengths:
            proposals = self._fresh(self.proposer.at_random(SMALLEST_ROUND), SMALLEST_ROUND)
            self._ask(proposals, np.full(len(proposals), -2.0), *np.zeros((2, len(proposals))))
            return
        size = min(SMALLEST_ROUND + self.network.steps // 2, LARGEST_ROUND)
        proposals = self._fresh(self.proposer.near_valid(size * OVERSUPPLY), size)
        log_belief, lateness = appraise(self.model, [proposal.string for proposal in proposals])
        belief = np.exp(log_belief)
        interest = CURIOSITY * (1 + belief) + belief**BROAD * np.sqrt(1 - belief) + lateness / 2
        chosen = np.argsort(self.rng.exponential(size=len(belief)) / interest)[:size]
        self._ask(
            [proposals[row] for row in chosen],
            log_belief[chosen],
            lateness[chosen],
            1 / interest[chosen],
        )
        self._study(max(4, round(size * PASSES / BATCH)))

    def finish(self) -> None:
        """Studies on at a falling rate: briefly after a long run, longer after a short one."""
        if not self.network.valid_lengths:
            return
        rounds = max(self.optimizer.steps // 25, LEAST_STEPS - self.network.steps, 24) // 8
        for done in range(rounds):
            if self.oracle.halted:
                break
            self._study(8, cooling=min(1.0, 2 * (1 - done / rounds)))
            self.oracle.heartbeat()

    def _fresh(self, proposals: list[Proposal], wanted: int) -> list[Proposal]:
        """Those not asked yet. If few are, the space is small, and is gone through in order."""
        spelled = (self.space.admit(proposal.string) for proposal in proposals)
        admitted = [
            Proposal(string, parent, edit)
            for string, (_, parent, edit) in zip(spelled, proposals, strict=True)
            if string is not None
        ]
        fresh = [admitted[row] for row in self.oracle.unseen([p.string for p in admitted])]
        if len(fresh) < wanted // 8:
            more = list(itertools.islice(self.unasked, 16 * wanted))
            self.exhausted = not more and not fresh
            strings = [p.string for p in fresh] + [s for s in more if self.space.admit(s) == s]
            new = [strings[row] for row in self.oracle.unseen(strings) if row >= len(fresh)]
            self.unasked = itertools.chain(new[wanted - len(fresh) :], self.unasked)
            fresh += [Proposal(string, "") for string in new[: wanted - len(fresh)]]
        return fresh

    def _ask(
        self, proposals: list[Proposal], log_belief: Floats, lateness: Floats, weights: Floats
    ) -> None:
        """`weights` undo the choice of doubtful strings, for the sake of the learning curve."""
        verdicts = self.oracle.ask([proposal.string for proposal in proposals])
        rows = np.flatnonzero(verdicts != UNKNOWN)
        if not len(rows):
            return
        proposals = [proposals[row] for row in rows]
        strings = [proposal.string for proposal in proposals]
        valid, log_belief, weights = verdicts[rows] == 1, log_belief[rows], weights[rows]
        errors = -np.where(valid, log_belief, np.log(-np.expm1(np.minimum(log_belief, -1e-7))))
        right = errors < np.log(2)
        self.coverage.add(weights[valid & right].sum(), weights[valid].sum())
        self.rejection.add(weights[~valid & right].sum(), weights[~valid].sum())
        self.network.note_valid(lengths_of(strings)[valid])
        self.proposer.credit(np.array([proposal.edit for proposal in proposals]), errors)
        self.replay.add(
            strings,
            valid=valid,
            proven=np.array([proposal.proven for proposal in proposals]),
            error=errors + lateness[rows],
            promise=(np.minimum(errors, 12) ** 2 + NOVEL * self._novelty(strings, valid))
            / (lengths_of(strings) / self.space.longest + 0.1) ** SHORT,
        )

    def _count_pairs(self, valid: Sequence[Coded]) -> None:
        if valid:
            self.proposer.mutator.valid.update(valid)
            np.add.at(self.pairs, self._pairs_in(valid), 1)

    def _pairs_in(self, strings: Sequence[Coded]) -> Ints:
        rows = self.space.pack(strings)
        return np.roll(rows, 1, axis=1) * (self.space.end + 1) + rows

    def _novelty(self, strings: list[Coded], valid: Bools) -> Floats:
        """One over the count, among valid strings, of each string's rarest pair of neighbours."""
        self._count_pairs(list(itertools.compress(strings, valid)))
        counts = self.pairs[self._pairs_in(strings)]
        novelty: Floats = 1 / np.maximum(counts.min(1), 1)
        return novelty

    def _study(self, steps: int, cooling: float = 1.0) -> None:
        rows = self.replay.lessons(steps * BATCH, self.rng)
        # Strings of like length share a batch, so little work goes into padding.
        rows = rows[np.argsort(lengths_of(self.replay.pick(rows)), kind="stable")]
        for batch in self.rng.permutation(rows.reshape(steps, BATCH)):
            if self.oracle.halted:
                break
            self._step(batch, cooling)
        self.publish(min(1.0, steps / (AVERAGE * self.network.steps + 1)))

    def _step(self, rows: Ints, cooling: float) -> None:
        strings = self.replay.pick(rows)
        notes = self.replay.notes[rows]
        strides = 3 * (self.space.longest / 2 + 1) ** (self.rng.random(len(rows)) ** 2)
        columns = (
            self.space.pack(strings).T,
            lengths_of(strings),
            notes["valid"],
            notes["proven"],
            np.minimum(strides, self.space.longest + 1).astype(np.int64),
        )
        batch = Batch(*(torch.from_numpy(column.copy()).to(self.device) for column in columns))
        loss, errors = total_loss(self.student, batch)
        torch.autograd.backward(loss)
        warmth = min(1.0, (self.optimizer.steps + 1) / 10)
        self.optimizer.step(
            RATE * warmth * cooling / (1 + 3 * self.network.steps / RATE_HALVES) ** 0.5
        )
        self.replay.notes["error"][rows] = errors.cpu().numpy()
        self.record_step(len(rows), errors.mean().item())
