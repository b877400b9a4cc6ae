"""How unlike the known valid strings a new one is.

Simple strings have the most valid neighbours. Left alone they would crowd out all others, and the
network would never meet a list inside a list.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.frontier.outline import kinds_of, shape_of
from cdlang.validity.space import Floats, Space


class Census:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.kinds = kinds_of(space.alphabet)
        self.pairs = np.zeros((space.end + 1) ** 2, np.int64)

    def shapes(self, valid: Sequence[Coded]) -> list[int]:
        """Hashes, from 1 to 65,535."""
        return [zlib.crc32(shape_of(s, self.kinds).encode()) % 0xFFFF + 1 for s in valid]

    def count_pairs(self, valid: Sequence[Coded]) -> Floats:
        """For each string, now counted: one over the count of its rarest pair of neighbours."""
        if not valid:
            return np.zeros(0)
        rows = self.space.pack(valid)
        pairs = np.roll(rows, 1, axis=1) * (self.space.end + 1) + rows
        np.add.at(self.pairs, pairs, 1)
        novelty: Floats = 1 / self.pairs[pairs].min(1)
        return novelty
