"""The frontier strategy's round: propose, ask about the most doubtful, and study the mistakes."""

import itertools
from collections.abc import Sequence

import numpy as np
import torch

from cdlang.validity.alphabet import Coded
from cdlang.validity.frontier.appraisal import Appraisal, appraise
from cdlang.validity.frontier.losses import Batch, total_loss
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.novelty import Census
from cdlang.validity.frontier.optimizer import Soap
from cdlang.validity.frontier.proposals import Proposal, Proposer
from cdlang.validity.frontier.replay import NOWHERE
from cdlang.validity.ledger import UNKNOWN
from cdlang.validity.space import Floats, Ints, lengths_of
from cdlang.validity.teacher import Teacher

BATCH = 64
BATCH_SYMBOLS = 6_400
"""Batches of long strings are smaller, which bounds the memory that a step takes."""
SMALLEST_ROUND, LARGEST_ROUND = 64, 768
RATE = 0.02
RATE_HALVES = 600
"""The step by which the learning rate has halved."""
AVERAGE = 0.08
"""The network is a running average of the student over about this share of all steps."""
OVERSUPPLY = 1.5
"""Proposals for each call."""
FIRST_PASSES, LAST_PASSES = 2.5, 1.0
"""Strings studied for each call. Early answers hold the most news."""
EFFORT_WITH_EXAMPLES = 2.0
"""Multiplies both."""
LEAST_STEPS = 500
FORGIVENESS, FORGIVENESS_HALVES = 0.4, 400
"""The share of invalid strings forgiven at first, and the step by which it has halved."""
NEW_PAIR = 5.0
"""The promise of a valid string in which two symbols first stand side by side."""


def default_width(examples: int) -> int:
    """A language that can be found without examples is dense, and those tend to be simple."""
    return 128 if examples else 64


class Frontier(Teacher[FrontierModel]):
    def prepare(self) -> None:
        self.replay = self.network.replay
        self.optimizer = Soap(self.student)
        self.proposer = Proposer(self.model, self.replay, self.rng)
        self.census = Census(self.space)
        self.batch = min(BATCH, BATCH_SYMBOLS // self.space.longest)
        self.unasked = self.space.everything()
        self._count(self.network.known_valid[-20_000:])

    def take_examples(self, examples: Sequence[Coded]) -> None:
        if examples:
            for model in (self.model, self.student):
                model.imitate(len(self.network.examples))
            self._count(examples)

    def round(self) -> None:
        if not self.network.valid_lengths:
            proposals = self._fresh(self.proposer.at_random(SMALLEST_ROUND), SMALLEST_ROUND)
            self._ask(proposals, Appraisal.blank(len(proposals)), np.zeros(len(proposals)))
            return
        effort = EFFORT_WITH_EXAMPLES if self.model.imitation else 1.0
        size = min(SMALLEST_ROUND + self.network.steps // 3, LARGEST_ROUND * self.batch // BATCH)
        proposals = self._fresh(self.proposer.near_valid(int(size * OVERSUPPLY * effort)), size)
        seen = appraise(self.model, [proposal.string for proposal in proposals])
        interest = seen.interest()
        chosen = np.argsort(self.rng.exponential(size=len(interest)) / interest)[:size]
        self._ask([proposals[row] for row in chosen], seen.select(chosen), 1 / interest[chosen])
        passes = max(LAST_PASSES, FIRST_PASSES / (1 + self.network.calls / 10_000) ** 0.5)
        self._study(max(4, round(size * passes * effort / self.batch)))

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
        self.network.note_valid(lengths[valid])
        self.proposer.credit(np.array([proposal.edit for proposal in proposals]), errors)
        found = list(itertools.compress(strings, valid))
        shape, new_pair = np.zeros((2, len(strings)))
        shape[valid], new_pair[valid] = self.census.shapes(found), self._count(found)
        surprise = valid * np.minimum(errors, 12) ** 2 + NEW_PAIR * new_pair
        self.replay.add(
            strings,
            valid=valid,
            proven=np.array([proposal.proven for proposal in proposals]),
            focus=np.where(right, NOWHERE, seen.weakest),
            error=errors + seen.lateness,
            # In a short string, an edit is likelier to land on what is new.
            promise=surprise / (lengths / self.space.longest + 0.1),
            shape=shape,
        )

    def _count(self, valid: Sequence[Coded]) -> Floats:
        self.proposer.mutator.valid.update(valid)
        return self.census.count_pairs(valid)

    def _study(self, steps: int, cooling: float = 1.0) -> None:
        rows = self.replay.lessons(steps * self.batch, self.rng)
        # Strings of like length share a batch, so little work goes into padding.
        rows = rows[np.argsort(lengths_of(self.replay.pick(rows)), kind="stable")]
        for batch in self.rng.permutation(rows.reshape(steps, self.batch)):
            if self.oracle.halted:
                break
            self._step(batch, cooling)
        self.publish(min(1.0, steps / (AVERAGE * self.network.steps + 1)))

    def _step(self, rows: Ints, cooling: float) -> None:
        strings = self.replay.pick(rows)
        notes = self.replay.notes
        strides = 3 * (self.space.longest / 2 + 1) ** (self.rng.random(len(rows)) ** 2)
        forgiveness = FORGIVENESS / (1 + (self.network.steps / FORGIVENESS_HALVES) ** 2)
        columns = (
            self.space.pack(strings).T,
            lengths_of(strings),
            notes["valid"][rows],
            notes["proven"][rows],
            ~notes["valid"][rows] & (self.rng.random(len(rows)) < forgiveness),
            np.minimum(strides, self.space.longest + 1).astype(np.int64),
        )
        batch = Batch(*(torch.from_numpy(column.copy()).to(self.device) for column in columns))
        loss, errors = total_loss(self.student, batch)
        torch.autograd.backward(loss)
        warmth = min(1.0, (self.optimizer.steps + 1) / 10)
        self.optimizer.step(
            RATE * warmth * cooling / (1 + 3 * self.network.steps / RATE_HALVES) ** 0.5
        )
        notes["error"][rows] = errors.cpu().numpy()
        self.record_step(len(rows), errors.mean().item())
