"""How much one question may cost. All are far above real use."""

from dataclasses import dataclass

GROWN_WORDS = 1_000
GROWTH = 100


@dataclass(frozen=True, slots=True)
class Limits:
    steps: int = 10_000_000
    """Nodes passed, in all the CDs that run for one question and its subproblems."""
    turns: int = 300_000_000
    """Of cycles, for an answer that is written word by word, and is not traced.

    Each word is found from the start again, so a long answer takes far more than `steps`.
    """
    depth: int = 10_000
    """Subproblems within subproblems."""
    rounds: int = 100_000
    """Times that the cases are consulted: once for each subproblem and each word written."""
    words: int = 100_000
    """The length of a question or a subproblem."""


def most_grown(question_words: int) -> int:
    """The words past which an answer, or a subproblem, is taken to be growing without end."""
    return GROWN_WORDS + GROWTH * question_words


LIMITS = Limits()
