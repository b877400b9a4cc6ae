"""What a validator can say of a string."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple


class Verdict(IntEnum):
    """From TIMEOUT on, the checker failed: the string is a finding, and counts as invalid."""

    INVALID = 0
    VALID = 1
    TIMEOUT = 2
    CRASH = 3
    EXCEPTION = 4


# Plain numbers are quicker to compare, and can be marshalled.
INVALID, VALID, TIMEOUT, CRASH, EXCEPTION = map(int, Verdict)


class Answer(NamedTuple):
    verdict: int
    reason: str = ""
    raised: str = ""
    """The name of the exception's type, if the checker raised one."""
    place: str = ""
    """Where the checker failed, if it did and that is known."""


ACCEPTED = Answer(VALID)
Judge = Callable[[str], Answer]
