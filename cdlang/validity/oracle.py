"""Asking a validator: never twice, within a budget and a time limit, and keeping its failures."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from cdlang.support.progress import Monitor
from cdlang.validity.alphabet import Alphabet, Coded
from cdlang.validity.checking.checker import Checker
from cdlang.validity.ledger import UNKNOWN, Ledger, Verdicts, keys_of
from cdlang.validity.strings import make_folder, write_into_folder
from cdlang.validity.validators import TIMEOUT, VALID
from cdlang.validity.verdict import Verdict

FAILURES_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Failure:
    """A string on which the checker hung or crashed."""

    text: str
    verdict: Verdict
    reason: str


@dataclass(slots=True)
class Tally:
    calls: int = 0
    valid: int = 0
    timeouts: int = 0
    crashes: int = 0
    failures: list[Failure] = field(default_factory=list)
    """The first few."""
    last: tuple[str, str] = ("", "")
    """The latest text, and the reason that it got."""


class Oracle:
    def __init__(
        self,
        checker: Checker,
        alphabet: Alphabet,
        ledger: Ledger,
        monitor: Monitor,
        *,
        budget: float = math.inf,
        timeout: float | None = None,
        failures: Path | None = None,
        heartbeat: Callable[[], None] = lambda: None,
    ) -> None:
        self.checker = checker
        self.alphabet = alphabet
        self.ledger = ledger
        self.monitor = monitor
        self.budget = budget
        self.deadline = math.inf if timeout is None else time.monotonic() + timeout
        self.failures = failures
        self.heartbeat = heartbeat
        self.tally = Tally()
        if failures:
            make_folder(failures)

    @property
    def halted(self) -> bool:
        """Whether the user, or the clock, wants all work to stop."""
        return self.monitor.stop_requested or time.monotonic() > self.deadline

    @property
    def spent(self) -> bool:
        return self.tally.calls >= self.budget or self.halted

    def unseen(self, strings: Sequence[Coded]) -> list[int]:
        rows: list[int] = self.ledger.unseen(keys_of(strings)).tolist()
        return rows

    def ask(self, strings: Sequence[Coded]) -> Verdicts:
        """A verdict stays unknown if the budget ran out, or work was halted, before its turn."""
        keys = keys_of(strings)
        rows = self.ledger.unseen(keys)
        rows = rows[: int(min(len(rows), self.budget - self.tally.calls))]
        texts = [self.alphabet.decode(strings[row]) for row in rows.tolist()]
        verdicts = np.full(len(rows), UNKNOWN, np.int8)
        with closing(self.checker.stream(texts)) as stream:
            for start, answers in stream:
                run = verdicts[start : start + len(answers)]
                run[:] = [verdict for verdict, _ in answers]
                self.tally.calls += len(run)
                self.tally.valid += int((run == VALID).sum())
                for row in np.flatnonzero(run >= TIMEOUT).tolist():
                    self._keep(Failure(texts[start + row], Verdict(run[row]), answers[row][1]))
                if answers:
                    self.tally.last = texts[start + len(answers) - 1], answers[-1][1]
                self.heartbeat()
                if self.halted:
                    break
        answered = verdicts != UNKNOWN
        self.ledger.add(keys[rows[answered]], verdicts[answered] == VALID)
        return self.ledger.find(keys)

    def _keep(self, failure: Failure) -> None:
        if failure.verdict is Verdict.TIMEOUT:
            self.tally.timeouts += 1
        else:
            self.tally.crashes += 1
        if len(self.tally.failures) < FAILURES_SHOWN:
            self.tally.failures.append(failure)
        if self.failures:
            write_into_folder(self.failures, failure.text, f"{failure.verdict.name.lower()}-")
