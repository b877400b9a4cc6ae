"""Asking a validator: each string once, within a budget and a time limit, noting its failures."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor, Progress
from cdlang.support.text import quoted, shortened
from cdlang.validity.alphabet import Alphabet, Coded
from cdlang.validity.audit import FIRST_AUDIT, Auditor, Known, VerdictsChanged, disagreement
from cdlang.validity.checking.checker import Checker
from cdlang.validity.findings import IncidentLog, Incidents, Signature, signature
from cdlang.validity.ledger import UNKNOWN, Ledger, Verdicts, keys_of
from cdlang.validity.shrinking import shrink
from cdlang.validity.verdict import ACCEPTED, EXCEPTION, INVALID, TIMEOUT, VALID, Answer

LAST_AUDIT = 2
"""Strings that the end of the budget is kept for: a valid one, and an invalid one."""
MOST_RECALLED = 200
"""Strings from earlier training that are asked about again, if that is a tenth of the budget."""
MOST_SHRUNK = 20
SHRINKING_SECONDS = 4.0
"""For each finding. A hang gets a few of its timeouts too, since every success costs one."""
SHRINKING_TIMEOUTS = 4
SHRINKING_BATCH = 64
ENOUGH_TO_JUDGE = 100
"""After this many calls, a function that has mostly raised is broken rather than buggy."""


@dataclass(slots=True)
class Tally:
    calls: int = 0
    valid: int = 0
    rechecks: int = 0
    """The calls that asked about a known string again."""
    failed: int = 0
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
        self.heartbeat = heartbeat
        self.tally = Tally()
        self.log = IncidentLog(failures)
        self._auditor = Auditor()
        self._audited = not checker.validator.steady
        is_worth_it = self._audited and budget >= FIRST_AUDIT
        self._reserved = LAST_AUDIT * checker.calls_per_recheck if is_worth_it else 0
        self._streak = keys_of([])

    @property
    def halted(self) -> bool:
        """Whether the user, or the clock, wants all work to stop."""
        return self.monitor.stop_requested or time.monotonic() > self.deadline

    @property
    def room(self) -> float:
        """How many more strings may be asked about."""
        return max(0, self.budget - self._reserved - self.tally.calls)

    @property
    def spent(self) -> bool:
        return not self.room or self.halted

    @property
    def trusted(self) -> bool:
        """False while the latest verdicts could be those of a checker that has stopped working."""
        return self._auditor.trusting

    def unseen(self, strings: Sequence[Coded]) -> list[int]:
        rows: list[int] = self.ledger.unseen(keys_of(strings)).tolist()
        return rows

    def ask(self, strings: Sequence[Coded]) -> Verdicts:
        """A verdict stays unknown if the budget ran out, or work was halted, before its turn."""
        keys = keys_of(strings)
        rows = self.ledger.unseen(keys)
        rows = rows[: int(min(len(rows), self.room))]
        texts = [self.alphabet.decode(strings[row]) for row in rows.tolist()]
        try:
            verdicts = self._judge(texts)
        except CdlangError:
            if not self.trusted:  # it may have been failing in silence before it failed aloud
                self.ledger.forget(self._streak)
            raise
        answered = np.flatnonzero(verdicts != UNKNOWN)
        if self._audited and len(answered):
            self._auditor.hear([texts[i] for i in answered.tolist()], verdicts[answered].tolist())
            if self.room and not self.halted:
                affordable = min(self.room, MOST_RECALLED) // self.checker.calls_per_recheck
                self._audit(self._auditor.due()[: int(affordable)])
            latest = np.concatenate([self._streak, keys[rows[answered]]])
            self._streak = latest[max(0, len(latest) - self._auditor.streak) :]
        if self.tally.calls >= ENOUGH_TO_JUDGE:
            self._refuse_if_broken()
        self.ledger.add(keys[rows[answered]], verdicts[answered] == VALID)
        return self.ledger.find(keys)

    def recall(self, strings: Sequence[Coded], remedy: str) -> None:
        """Raises unless the checker still agrees with the ledger on a sample of the strings."""
        verdicts = self.ledger.find(keys_of(strings))
        each = int(
            max(1, min(MOST_RECALLED, self.budget // 10) // 2 // self.checker.calls_per_recheck)
        )
        rng = np.random.default_rng(0)
        known = [
            (self.alphabet.decode(strings[row]), verdict == VALID)
            for verdict in (VALID, INVALID)
            for row in rng.permutation(np.flatnonzero(verdicts == verdict))[:each].tolist()
        ]
        self._audit(known, "since this network was trained", remedy)

    def conclude(self) -> Incidents:
        """Audits the last verdicts, and shrinks the findings, which the budget does not limit."""
        self._refuse_if_broken()
        if self._reserved and not self.monitor.stop_requested:
            self._audit(self._auditor.pick(LAST_AUDIT // 2))
        done = 0
        while done < min(len(self.log.findings), MOST_SHRUNK):  # shrinking may find more
            self._shrink(list(self.log.findings)[done], done)
            done += 1
        self.log.keep_shortest()
        return self.log.summary()

    def _judge(self, texts: Sequence[str]) -> Verdicts:
        tally, verdicts = self.tally, np.full(len(texts), UNKNOWN, np.int8)
        with closing(self.checker.stream(texts)) as stream:
            for start, answers in stream:
                run = verdicts[start : start + len(answers)]
                run[:] = [answer.verdict for answer in answers]
                for offset, answer in enumerate(answers):
                    if answer.raised or answer.verdict >= TIMEOUT:
                        self.log.record(texts[start + offset], answer, tally.calls + offset + 1)
                tally.calls += len(run)
                tally.valid += int((run == VALID).sum())
                tally.failed += int((run >= TIMEOUT).sum())
                if answers:
                    tally.last = texts[start + len(answers) - 1], answers[-1].reason
                self.heartbeat()
                if self.halted:
                    break
        return verdicts

    def _audit(
        self,
        known: Sequence[Known],
        when: str = "during this run",
        remedy: str = "has it stopped working, or does its answer depend on more than the string?",
    ) -> None:
        answers = self.checker.recheck([text for text, _ in known], self._stopping)
        if not answers:
            return
        calls = len(answers) * self.checker.calls_per_recheck
        self.tally.calls += calls
        self.tally.rechecks += calls
        if change := disagreement(known, answers):
            self.ledger.forget(self._streak)
            raise VerdictsChanged(f"the checker's verdicts changed {when}: {change}", hint=remedy)
        for text, valid in known:
            self._auditor.witnesses[valid].append(text)
        self._auditor.streak = 0

    def _refuse_if_broken(self) -> None:
        if 2 * self.tally.failed <= self.tally.calls or not self.checker.validator.must_return:
            return
        raised = [each for each in self.log.findings.values() if each.verdict == EXCEPTION]
        count, calls = sum(each.count for each in raised), self.tally.calls
        if count > 2 * calls / 3 if calls >= ENOUGH_TO_JUDGE else count == calls:
            worst = max(raised, key=lambda each: each.count)
            raise CdlangError(
                f"the checker raised an exception in {count:,} of {calls:,} calls, such as "
                f"{shortened(worst.reason, 120)} on {quoted(shortened(worst.text))}"
                + (f", at {worst.place}" if worst.place else ""),
                hint="if raising means invalid, declare it with `parses`, or list it in `raises`",
            )

    def _shrink(self, wanted: Signature, number: int) -> None:
        finding = self.log.findings[wanted]
        hangs = finding.verdict == TIMEOUT
        seconds = SHRINKING_SECONDS + hangs * SHRINKING_TIMEOUTS * self.checker.validator.timeout
        deadline = time.monotonic() + seconds

        def over() -> bool:
            self.monitor.report(Progress("shrink", number, len(self.log.findings), "findings"))
            return self._stopping() or time.monotonic() > deadline

        def first_failing(candidates: Iterable[str]) -> str | None:
            waiting, size = iter(candidates), 1
            while not over() and (texts := list(islice(waiting, size))):
                answers = self.checker.check(texts, over) or [ACCEPTED] * len(texts)
                if (found := self._first_like(wanted, texts, answers)) is not None:
                    return found
                size = 1 if hangs else min(2 * size, SHRINKING_BATCH)
            return None

        shrink(finding.text, first_failing)

    def _first_like(
        self, wanted: Signature, texts: Sequence[str], answers: Sequence[Answer]
    ) -> str | None:
        for text, answer in zip(texts, answers, strict=True):
            if signature(answer) == wanted:
                self.log.shorten(text, answer)
                return text
            if answer.verdict >= TIMEOUT and signature(answer) not in self.log.findings:
                self.log.record(text, answer, self.tally.calls)
        return None

    def _stopping(self) -> bool:
        return self.monitor.stop_requested
