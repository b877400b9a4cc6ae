"""What went wrong in a checker: the exceptions that it raised, and its hangs and crashes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cdlang.validity.strings import make_folder, write_into_folder
from cdlang.validity.verdict import CRASH, EXCEPTION, TIMEOUT, Answer, Verdict

Signature = tuple[int, str, str]


def signature(answer: Answer) -> Signature:
    """Failures with the same signature are taken for one bug."""
    kind = answer.reason if answer.verdict == CRASH else answer.raised
    return answer.verdict, kind, answer.place


@dataclass(frozen=True, slots=True)
class Finding:
    """One way in which the checker hangs, crashes, or raises what it should not."""

    verdict: Verdict
    raised: str
    place: str
    text: str
    """The shortest string known to do it."""
    reason: str
    count: int
    first_call: int
    """How many calls it took to find."""


@dataclass(slots=True)
class Raised:
    """The exceptions of one type."""

    count: int
    example: str
    """The shortest string that raised it."""


@dataclass(frozen=True, slots=True)
class Incidents:
    findings: tuple[Finding, ...]
    exceptions: Mapping[str, Raised]
    """By the name of the type, the commonest first, whether they are findings or not."""

    @property
    def timeouts(self) -> int:
        return sum(each.count for each in self.findings if each.verdict == TIMEOUT)

    @property
    def crashes(self) -> int:
        return sum(each.count for each in self.findings if each.verdict == CRASH)


class IncidentLog:
    """Groups failures as they come, and keeps their strings in `folder`."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.findings: dict[Signature, Finding] = {}
        self.exceptions: dict[str, Raised] = {}
        if folder:
            make_folder(folder)

    def record(self, text: str, answer: Answer, call: int) -> None:
        if answer.raised:
            raised = self.exceptions.setdefault(answer.raised, Raised(0, text))
            raised.count += 1
            raised.example = min(raised.example, text, key=len)
        if answer.verdict < TIMEOUT:
            return
        key, verdict = signature(answer), Verdict(answer.verdict)
        known = self.findings.get(key)
        found = known or Finding(verdict, answer.raised, answer.place, text, answer.reason, 0, call)
        self.findings[key] = replace(found, count=found.count + 1)
        if len(text) < len(found.text):
            self.findings[key] = replace(self.findings[key], text=text, reason=answer.reason)
        # Hangs and crashes seldom have a place to tell them apart by, so every one is kept.
        if not known or answer.verdict != EXCEPTION:
            self._keep(text, verdict)

    def shorten(self, text: str, answer: Answer) -> None:
        """Takes a string as the example of the finding that it belongs to."""
        key = signature(answer)
        self.findings[key] = replace(self.findings[key], text=text, reason=answer.reason)
        if raised := self.exceptions.get(answer.raised):
            raised.example = min(raised.example, text, key=len)

    def summary(self) -> Incidents:
        exceptions = sorted(self.exceptions.items(), key=lambda item: -item[1].count)
        return Incidents(tuple(self.findings.values()), dict(exceptions))

    def keep_shortest(self) -> None:
        for finding in self.findings.values():
            self._keep(finding.text, finding.verdict)

    def _keep(self, text: str, verdict: Verdict) -> None:
        if self.folder:
            write_into_folder(self.folder, text, f"{verdict.name.lower()}-")
