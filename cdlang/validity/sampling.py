"""`sample`: drawing until there are enough distinct strings that the validator confirms."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor, Progress
from cdlang.validity.alphabet import Coded
from cdlang.validity.audit import WITNESSES, VerdictsChanged, disagreement
from cdlang.validity.checking.checker import Checker
from cdlang.validity.checking.start import start_checker
from cdlang.validity.findings import Incidents
from cdlang.validity.keys import Key
from cdlang.validity.ledger import Ledger, keys_of
from cdlang.validity.network import Network
from cdlang.validity.oracle import Oracle, Tally
from cdlang.validity.settings import SampleSettings
from cdlang.validity.source import Source
from cdlang.validity.verdict import VALID

Ending = Literal["count", "dry", "timeout", "interrupted"]

BATCH_SYMBOLS = 40_000
LARGEST_BATCH = 1_024
PATIENCE = 8
"""Batches in a row that find nothing new, each drawn more boldly, before sampling gives up."""
FUTILE_CALLS = 1_000
"""It also gives up when the validator rejects this many in a row."""


@dataclass(frozen=True, slots=True)
class Sampling(Incidents):
    ending: Ending
    found: int
    drawn: int
    entropy: float | None
    """Of the raw draws, in nats a string."""
    seconds: float


def sample(
    network: Network,
    settings: SampleSettings,
    deliver: Callable[[Sequence[str]], None],
    monitor: Monitor | None = None,
    key: Key | None = None,
) -> Sampling:
    """Hands over strings as they are found, and keeps only a hash of each."""
    network.require_trained()
    monitor = monitor or Monitor()
    if key and not settings.verify:
        raise CdlangError("`key` needs `verify = true`, since raw draws may repeat")
    with ExitStack() as stack:
        sampler = _Sampler(network, settings, deliver, monitor)
        if not settings.verify:
            return sampler.raw()
        validator = network.require_validator("verify samples")
        checker = stack.enter_context(start_checker(validator, monitor, settings.scheduler))
        keyer = stack.enter_context(start_checker(key, monitor)) if key else None
        return sampler.confirmed(checker, keyer)


class _Sampler:
    def __init__(
        self,
        network: Network,
        settings: SampleSettings,
        deliver: Callable[[Sequence[str]], None],
        monitor: Monitor,
    ) -> None:
        self.network = network
        self.settings = settings
        self.deliver = deliver
        self.monitor = monitor
        self.began = time.monotonic()
        self.source = Source(network, settings.prefix, settings.lengths)
        self.rng = np.random.default_rng(settings.seed)
        self.batch = min(LARGEST_BATCH, BATCH_SYMBOLS // int(self.source.lengths.max(initial=1)))
        self.found = 0
        self.tally = Tally()
        self.met = Ledger()
        self.keys = Ledger()

    @property
    def missing(self) -> int:
        return self.settings.count - self.found

    @property
    def halted(self) -> bool:
        late = time.monotonic() - self.began > (self.settings.timeout or np.inf)
        return late or self.monitor.stop_requested

    def raw(self) -> Sampling:
        while self.missing and not self.halted:
            count = min(self.missing, self.batch)
            self._hand_over(self.source.draw(count, self.rng, self.settings.temperature))
        return self._result(Incidents((), {}))

    def confirmed(self, checker: Checker, keyer: Checker | None) -> Sampling:
        network, settings = self.network, self.settings
        oracle = Oracle(
            checker,
            network.alphabet,
            Ledger(),  # a sample is confirmed by the checker as it is now
            self.monitor,
            timeout=settings.timeout,
            failures=settings.failures,
            heartbeat=self._report,
        )
        self.tally = oracle.tally
        self.met.add(keys_of(network.examples))
        self._distinct(network.examples, keyer)
        barren, calls_at_last_find = 0, 0
        while self.missing and not self.halted and barren < PATIENCE:
            rate = (self.found + 1) / (self.source.drawn + 1)
            count = self.batch if barren else int(min(self.batch, self.missing / rate + 0.5))
            drawn = self.source.draw(count, self.rng, settings.temperature, max(0, barren - 1))
            if self._confirm(drawn, oracle, keyer):
                barren, calls_at_last_find = max(0, barren - 1), self.tally.calls
            elif self.tally.calls - calls_at_last_find > FUTILE_CALLS:
                break
            else:
                barren += 1
        if self.missing:  # a small language may have rare strings that only training came across
            allowed = set(self.source.allowed.tolist())
            known = [s for s in network.known_valid if len(s) in allowed]
            self._confirm([s for s in known if s.startswith(self.source.prefix)], oracle, keyer)
        if self.tally.calls and not self.tally.valid and not self.halted:
            self._require_working(checker)
        return self._result(oracle.conclude())

    def _require_working(self, checker: Checker) -> None:
        """Finding nothing is no surprise, unless the checker now rejects what it was trained on."""
        texts = list(map(self.network.alphabet.decode, self.network.known_valid[:WITNESSES]))
        answers = checker.check(texts, lambda: self.monitor.stop_requested)
        if answers and all(answer.verdict != VALID for answer in answers):
            change = disagreement([(texts[0], True)], answers[:1]) or answers[0].reason
            raise VerdictsChanged(
                f"the checker's verdicts changed since this network was trained: {change}",
                hint="has it stopped working, or is it another validator?",
            )

    def _confirm(self, drawn: list[Coded], oracle: Oracle, keyer: Checker | None) -> int:
        """Asks about no more strings than are missing, since the validator may be slow."""
        before = self.found
        allowed = set(self.source.allowed.tolist())
        spelled = map(self.network.alphabet.respell, drawn)
        strings = [s for s in spelled if s is not None and len(s) in allowed]
        keys = keys_of(strings)
        rows = self.met.unseen(keys)
        while len(rows) and self.missing and not self.halted:
            asked, rows = np.split(rows, [self.missing])
            self.met.add(keys[asked])
            verdicts = oracle.ask([strings[row] for row in asked.tolist()])
            valid = self._distinct([strings[r] for r in asked[verdicts == 1].tolist()], keyer)
            oracle.checker.vouch_for(list(map(self.network.alphabet.decode, valid)))
            self._hand_over(valid)
        return self.found - before

    def _distinct(self, strings: list[Coded], keyer: Checker | None) -> list[Coded]:
        if keyer is None:
            return strings
        texts = list(map(self.network.alphabet.decode, strings))
        answers = keyer.check(texts, lambda: self.monitor.stop_requested)
        if len(answers) < len(texts):
            return []
        # A string on which the key hangs or crashes can only be told apart by its text.
        keys = keys_of(
            answer.reason if answer.verdict == VALID else text
            for answer, text in zip(answers, texts, strict=True)
        )
        rows = self.keys.unseen(keys)
        self.keys.add(keys[rows])
        return [strings[row] for row in rows.tolist()]

    def _hand_over(self, strings: list[Coded]) -> None:
        self.deliver(list(map(self.network.alphabet.decode, strings)))
        self.found += len(strings)
        self._report()

    def _report(self) -> None:
        details = {"drawn": f"{self.source.drawn:,}"}
        self.monitor.report(Progress("sample", self.found, self.settings.count, "strings", details))

    def _result(self, incidents: Incidents) -> Sampling:
        ending: Ending = "count"
        if self.missing:
            ending = "timeout" if self.halted else "dry"
            ending = "interrupted" if self.monitor.stop_requested else ending
        return Sampling(
            incidents.findings,
            incidents.exceptions,
            ending,
            self.found,
            self.source.drawn,
            self.source.entropy,
            time.monotonic() - self.began,
        )
