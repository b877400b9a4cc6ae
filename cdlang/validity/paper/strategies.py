"""`vanilla`, `balanced` and `active` differ only in how they fill a batch, which is used once."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from cdlang.validity.alphabet import Coded
from cdlang.validity.ledger import UNKNOWN
from cdlang.validity.model import log_sigmoid
from cdlang.validity.paper.model import PaperModel
from cdlang.validity.space import Bools, Floats, lengths_of, unpack
from cdlang.validity.student import Student, own_settings, pick
from cdlang.validity.teacher import Teacher

BATCH = 128
RATE = 0.003
BALANCE = 0.02
WARM_UP = 16_000
"""Uniform strings before `active` starts, or half of a smaller budget."""


class Vanilla(Teacher[PaperModel]):
    def prepare(self) -> None:
        self.student = Student(self.model, self.device)
        self.optimizer = torch.optim.Adam(self.student.learned.values(), RATE, fused=True)

    def take_examples(self, examples: Sequence[Coded], pause: Callable[[], None]) -> None:
        for start in range(0, len(examples), BATCH):
            if not self.oracle.halted:
                batch = examples[start : start + BATCH]
                self._step(batch, np.ones(len(batch), bool))

    def round(self) -> None:
        strings, valid = self._batch()
        if strings:
            self._step(strings, valid)

    def _batch(self) -> tuple[list[Coded], Bools]:
        return self._label(self._uniform(BATCH))

    def _uniform(self, count: int) -> list[Coded]:
        return self.space.uniform(self.space.random_lengths(count, self.rng), self.rng)

    def _label(self, drawn: list[Coded]) -> tuple[list[Coded], Bools]:
        strings = [string for string in map(self.space.admit, drawn) if string is not None]
        verdicts = self.oracle.ask(strings)
        rows = np.flatnonzero(verdicts != UNKNOWN)
        return [strings[row] for row in rows.tolist()], verdicts[rows] == 1

    @own_settings()
    def _step(self, strings: Sequence[Coded], valid: Bools) -> None:
        """Equation 2: every step of a string is trained toward the string's label."""
        self.network.note_valid(lengths_of(strings)[valid])
        before, after = map(self.student.tensor, self.model.dropout_masks(len(strings), self.rng))
        symbols, memory = self.student.read(strings, dropout=before)
        logits = self.student.model.linear("out", memory.hidden * after)
        taken = pick(logits, symbols.clamp(max=self.space.end - 1))
        labels = torch.from_numpy(valid).to(taken).expand_as(taken)
        inside = (symbols < self.space.end).to(taken)
        loss = binary_cross_entropy_with_logits(taken, labels, inside, reduction="sum") / BATCH
        self.optimizer.zero_grad()
        torch.autograd.backward(loss)
        self.optimizer.step()
        self.record_step(len(strings), loss.item())
        self.publish(1.0)


class Balanced(Vanilla):
    """Rejects invalid strings until 2% of the batch is valid."""

    def prepare(self) -> None:
        super().prepare()
        self.valid: list[Coded] = []

    def _batch(self) -> tuple[list[Coded], Bools]:
        wanted = math.ceil(BALANCE * BATCH)
        tally = self.oracle.tally
        strings, valid = self._label(
            self._uniform(BATCH if 50 * tally.valid > tally.calls else 1024)
        )
        if valid[:BATCH].sum() >= wanted:
            return strings[:BATCH], valid[:BATCH]
        self.valid += [strings[row] for row in np.flatnonzero(valid)]
        if len(self.valid) < wanted:
            return [], valid[:0]
        batch, self.valid = self.valid[:wanted], self.valid[wanted:]
        batch += [strings[row] for row in np.flatnonzero(~valid)[: BATCH - wanted]]
        return batch, np.arange(len(batch)) < wanted


class Active(Vanilla):
    """Algorithm 1, but a string keeps its two dropout masks, which spares rereading its prefix."""

    def _batch(self) -> tuple[list[Coded], Bools]:
        earlier = self.network.calls
        if earlier + self.oracle.tally.calls < min(WARM_UP, (earlier + self.oracle.budget) / 2):
            return super()._batch()
        strings = self._informative()
        # In a small space the greedy choice soon repeats itself, and would learn nothing more.
        return self._label(strings if self.oracle.unseen(strings) else self._uniform(BATCH))

    def _informative(self) -> list[Coded]:
        model, stepper = self.model, self.model.stepper
        before, after = model.dropout_masks(2 * BATCH, self.rng)
        state = stepper.blank(2 * BATCH)
        symbols = [np.full(BATCH, self.space.end)]
        for _ in range(self.space.longest):
            embedded = model.embed(np.tile(symbols[-1], 2), None)
            state = stepper.step(state, stepper.gates(embedded * before))
            outputs = np.exp(log_sigmoid(model.linear("out", state[0] * after)))
            outputs = outputs.reshape(2, BATCH, -1)
            information = _entropy(outputs.mean(0)) - _entropy(outputs).mean(0)
            symbols.append(information.argmax(-1))
        return unpack(np.stack(symbols[1:], 1), self.space.random_lengths(BATCH, self.rng))


def _entropy(probability: Floats) -> Floats:
    yes, no = probability.clip(min=1e-30), (1 - probability).clip(min=1e-30)
    entropy: Floats = -(yes * np.log(yes) + no * np.log(no))
    return entropy
