"""What a validator can say of a string."""

from enum import IntEnum


class Verdict(IntEnum):
    """A string on which the checker hangs or crashes counts as invalid."""

    INVALID = 0
    VALID = 1
    TIMEOUT = 2
    CRASH = 3
