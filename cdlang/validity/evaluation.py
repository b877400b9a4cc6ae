"""`evaluate`: finding strings that training never saw, without the network's help, to score on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cdlang.support.progress import Monitor, Progress
from cdlang.validity.alphabet import Coded
from cdlang.validity.checking.checker import Checker
from cdlang.validity.checking.start import start_checker
from cdlang.validity.examples import REJECTED, TRAINED_ON, Skipped, spell_examples
from cdlang.validity.frontier.mutation import Mutator
from cdlang.validity.ledger import keys_of
from cdlang.validity.metrics import mean_prefix_auc, share_accepted, share_rejected
from cdlang.validity.network import Network
from cdlang.validity.oracle import Oracle
from cdlang.validity.settings import DEFAULT_SEED
from cdlang.validity.source import Source
from cdlang.validity.space import Space, lengths_of
from cdlang.validity.strings import Sourced
from cdlang.validity.validators import PythonExpression
from cdlang.validity.verdict import VALID

Origin = Literal["examples", "uniform", "walks"]

SIZE = 500
"""Strings wanted for each score."""
UNIFORM_CALLS = 5_000
WALK_STEPS = 24
LONGEST_MADE_UP = 200
"""With no nearer limit, uniform strings and walks are no longer than this, or than an example."""
ONLY_WALKS = (
    "the only valid strings at hand are edits of those that it was trained on, which would "
    "flatter it; give `examples` that it has not seen"
)


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A score is None when there was no unseen string, or no output, to score."""

    auc: float | None
    coverage: float | None
    rejection: float | None
    edit_rejection: float | None
    """Of invalid strings that are one symbol from a valid one."""
    validity: float
    entropy: float | None
    origin: Origin
    """Where the valid strings came from."""
    valid: int
    invalid: int
    edits: int
    skipped: tuple[Skipped, ...]
    no_coverage: str = ""
    """Why there is no `coverage`, if there is none."""


def evaluate(
    network: Network,
    examples: Sequence[Sourced] = (),
    seed: int = DEFAULT_SEED,
    monitor: Monitor | None = None,
) -> Evaluation:
    network.require_trained()
    monitor = monitor or Monitor()
    with start_checker(network.require_validator("evaluate"), monitor) as checker:
        return _Examiner(network, checker, seed, monitor).run(examples)


class _Examiner:
    def __init__(self, network: Network, checker: Checker, seed: int, monitor: Monitor) -> None:
        self.network = network
        self.space = network.space
        self.rng = np.random.default_rng([seed, 0, 1])  # never the stream that training drew from
        longest = max(self.space.shortest, LONGEST_MADE_UP, *map(len, network.examples))
        self.near = Space(
            self.space.alphabet, self.space.lengths[: longest + 1 - self.space.shortest]
        )
        self.mutator = Mutator(self.near, self.rng)
        self.unreadable = 0
        self.oracle = Oracle(
            checker,
            network.alphabet,
            network.ledger.copy(),
            monitor,
            heartbeat=lambda: monitor.report(
                Progress("evaluate", self.oracle.tally.calls, None, "calls")
            ),
        )

    def run(self, examples: Sequence[Sourced]) -> Evaluation:
        model = self.network.model
        source = Source(self.network)
        drawn = source.draw(2 * SIZE, self.rng, 1.0)
        raw = self._valid_among(drawn)
        skipped: list[Skipped] = []
        origin: Origin = "examples"
        if examples:
            valid = self._held_out(examples, skipped)
        elif len(valid := self._uniform_valid()) >= SIZE // 2:
            origin = "uniform"
        else:
            origin, valid = "walks", self._unseen(valid + self._walk(valid or raw))
        # Invalid strings have the lengths of valid ones, so that length alone gives nothing away.
        lengths = np.resize(lengths_of(valid) if valid else source.lengths, 2 * SIZE)
        invalid = self._invalid_among(self.space.uniform(lengths, self.rng))
        originals = (valid or raw) * SIZE
        edits = self._invalid_among(list(map(self.mutator.edit_once, originals[: 2 * SIZE])))
        coverage, no_coverage = self._coverage(valid, origin)
        return Evaluation(
            mean_prefix_auc(model, valid, invalid),
            coverage,
            share_rejected(model, invalid),
            share_rejected(model, edits),
            len(raw) / max(1, len(drawn)),
            source.entropy,
            origin,
            len(valid) + self.unreadable,
            len(invalid),
            len(edits),
            tuple(skipped),
            no_coverage,
        )

    def _coverage(self, valid: list[Coded], origin: Origin) -> tuple[float | None, str]:
        """A valid string that the network cannot read counts as refused."""
        if not self.network.model.knows_viable:
            return None, "a network of this strategy gives no verdicts"
        if not valid and not self.unreadable:
            return None, "no valid string was found that it had not been trained on"
        if origin == "walks":
            return None, ONLY_WALKS
        accepted = (share_accepted(self.network.model, valid) or 0.0) * len(valid)
        return accepted / (len(valid) + self.unreadable), ""

    def _held_out(self, examples: Sequence[Sourced], skipped: list[Skipped]) -> list[Coded]:
        spelled, unusable = spell_examples(examples, self.space.alphabet, self.space.lengths)
        unseen = dict.fromkeys(self._unseen(list(spelled)))
        valid = dict.fromkeys(self._valid_among(list(unseen)))
        skipped += unusable
        texts = list(dict.fromkeys(skip.example.text for skip in unusable))
        answers = self.oracle.checker.check(texts, lambda: self.oracle.halted)
        self.unreadable = sum(answer.verdict == VALID for answer in answers)
        skipped += [
            Skipped(example, REJECTED if coded in unseen else TRAINED_ON)
            for coded, example in spelled.items()
            if coded not in valid
        ]
        return list(valid)

    def _uniform_valid(self) -> list[Coded]:
        """As the paper does, for as long as it looks like finding enough."""
        cheap = isinstance(self.network.validator, PythonExpression)
        allowance, tried = (400 if cheap else 1) * UNIFORM_CALLS, 0
        valid: list[Coded] = []
        while len(valid) < SIZE and tried < allowance:
            count = max(SIZE, allowance // 100)
            drawn = self.space.uniform(self.near.random_lengths(count, self.rng), self.rng)
            valid = self._unseen(valid + self._valid_among(drawn))
            tried += count
            if (len(valid) + 3) * allowance < SIZE // 2 * tried:
                break
        return valid

    def _walk(self, starts: list[Coded]) -> list[Coded]:
        """Random walks from valid string to valid string, by edits that ignore the network."""
        starts = self.network.known_valid or starts
        if not starts:
            return []
        walkers = [starts[row] for row in self.rng.integers(len(starts), size=SIZE)]
        self.mutator.donors = walkers
        edits = self.mutator.edits
        for _ in range(WALK_STEPS):
            chosen = self.rng.integers(len(edits), size=SIZE).tolist()
            steps = [
                self.space.admit(self.mutator.mutate(walker, edit)) or walker
                for walker, edit in zip(walkers, chosen, strict=True)
            ]
            valid = set(self._valid_among(steps))
            walkers[:] = [s if s in valid else w for s, w in zip(steps, walkers, strict=True)]
        return walkers

    def _unseen(self, strings: list[Coded]) -> list[Coded]:
        return [strings[row] for row in self.network.ledger.unseen(keys_of(strings)).tolist()]

    def _valid_among(self, strings: list[Coded]) -> list[Coded]:
        return self._judged(self._admitted(strings), 1)

    def _invalid_among(self, strings: list[Coded]) -> list[Coded]:
        return self._judged(self._unseen(self._admitted(strings)), 0)

    def _admitted(self, strings: list[Coded]) -> list[Coded]:
        return [string for string in map(self.space.admit, strings) if string is not None]

    def _judged(self, strings: list[Coded], wanted: int) -> list[Coded]:
        verdicts = self.oracle.ask(strings)
        if self.oracle.halted:
            raise KeyboardInterrupt
        return [strings[row] for row in np.flatnonzero(verdicts == wanted).tolist()]
