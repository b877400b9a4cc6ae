"""Noticing that a checker no longer says what it said, by asking about known strings again."""

from collections import deque
from collections.abc import Sequence

from cdlang.support.errors import CdlangError
from cdlang.support.text import quoted, shortened
from cdlang.validity.verdict import INVALID, TIMEOUT, VALID, Answer

Known = tuple[str, bool]
"""A text, and whether it was valid."""

FIRST_AUDIT = 100
"""Calls before the first routine audit. The next comes whenever their number has doubled."""
WITNESSES = 4
"""The most valid strings that a routine audit asks about, and likewise invalid ones."""
SHORTEST_STREAK = 24
"""Fewer equal verdicts in a row are no cause for doubt."""
STREAK_SURPRISE = 6
"""Nor is a streak in which fewer than this many of the other verdict were to be expected."""


class VerdictsChanged(CdlangError):
    """What is known about strings no longer holds."""


class Auditor:
    """Chooses when to ask again, and about what. It goes by counts, so runs stay repeatable."""

    def __init__(self) -> None:
        self.witnesses = {valid: deque[str](maxlen=WITNESSES) for valid in (False, True)}
        self.seen = {False: 0, True: 0}
        self.streak = 0
        """How many of the latest verdicts are the same, and not yet vouched for."""
        self.latest = True
        self.next_routine = FIRST_AUDIT

    @property
    def trusting(self) -> bool:
        """A checker that has stopped working rejects everything, so a valid string clears it."""
        return self.latest or not self.streak

    def hear(self, texts: Sequence[str], verdicts: Sequence[int]) -> None:
        for text, verdict in zip(texts, verdicts, strict=True):
            valid = verdict == VALID
            self.streak = self.streak + 1 if valid == self.latest else 1
            self.latest = valid
            self.seen[valid] += 1
            if verdict in (VALID, INVALID):
                self.witnesses[valid].append(text)

    def due(self) -> list[Known]:
        """The strings to ask about now, if any."""
        calls = sum(self.seen.values())
        if calls >= self.next_routine:
            self.next_routine = 2 * calls
            return self.pick(min(WITNESSES, calls // FIRST_AUDIT))
        expected = self.streak * self.seen[not self.latest] / max(1, calls - self.streak)
        if self.streak >= SHORTEST_STREAK and expected >= STREAK_SURPRISE:
            return [known for known in self.pick(1) if known[1] != self.latest]
        return []

    def pick(self, count: int) -> list[Known]:
        return [
            (text, valid) for valid in (True, False) for text in [*self.witnesses[valid]][-count:]
        ]


def disagreement(known: Sequence[Known], answers: Sequence[Answer]) -> str | None:
    """How the answers differ from what was known. A busy machine is excused a timeout or two."""
    if len(known) > 2 and all(answer.verdict == TIMEOUT for answer in answers):
        return f"it now gives {answers[0].reason} on strings that it had judged"
    for (text, valid), answer in zip(known, answers, strict=True):
        if answer.verdict != TIMEOUT and (answer.verdict == VALID) != valid:
            now = f"invalid ({shortened(answer.reason, 120)})" if valid else "valid"
            return (
                f"{quoted(shortened(text))} was {'valid' if valid else 'invalid'}, and is now {now}"
            )
    return None
