"""The strings that count: those over an alphabet that have an allowed length."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike, NDArray

from cdlang.support.errors import CdlangError, LimitError
from cdlang.validity.alphabet import Alphabet, Coded
from cdlang.validity.settings import MAX_LENGTH

Ints = NDArray[np.int64]
Floats = NDArray[np.floating]
Bools = NDArray[np.bool_]

ANY_LENGTH = range(MAX_LENGTH + 1)


@dataclass(frozen=True, slots=True)
class Space:
    alphabet: Alphabet
    lengths: range

    def __post_init__(self) -> None:
        if not self.lengths or self.lengths.step != 1 or self.shortest < 0 or self.longest < 1:
            raise CdlangError("`length` must be a positive number, or a range such as 1..40")
        if self.longest > MAX_LENGTH:
            raise LimitError(f"a length of {self.longest:,} is past the limit of {MAX_LENGTH:,}")

    @property
    def shortest(self) -> int:
        return self.lengths.start

    @property
    def longest(self) -> int:
        return self.lengths.stop - 1

    @property
    def end(self) -> int:
        """The number that stands before and after a string, one past the last symbol's."""
        return len(self.alphabet)

    @property
    def any_length(self) -> bool:
        return self.lengths == ANY_LENGTH

    def admit(self, coded: Coded) -> Coded | None:
        """The string as it is properly spelled, or None if it is outside the space."""
        spelled = self.alphabet.respell(coded)
        return spelled if spelled is not None and len(spelled) in self.lengths else None

    def pack(self, strings: Sequence[Coded]) -> Ints:
        """One string a row, each followed by at least one `end`."""
        width = max(1, *map(len, strings)) + 1
        padding = chr(self.end)
        return to_numbers("".join([s.ljust(width, padding) for s in strings])).reshape(-1, width)

    def random_lengths(self, count: int, rng: np.random.Generator) -> Ints:
        return rng.integers(self.shortest, self.longest + 1, count)

    def uniform(self, lengths: Ints, rng: np.random.Generator) -> list[Coded]:
        return unpack(rng.integers(self.end, size=(len(lengths), lengths.max(initial=1))), lengths)

    def lopsided(self, lengths: Ints, rng: np.random.Generator) -> list[Coded]:
        """Strings that each use only a few symbols, and so have few ways to be invalid."""
        count = len(lengths)
        palettes = rng.integers(self.end, size=(count, 8))
        picks = rng.integers(rng.integers(1, 9, (count, 1)), size=(count, lengths.max(initial=1)))
        return unpack(np.take_along_axis(palettes, picks, axis=1), lengths)

    def everything(self) -> Iterator[Coded]:
        """Shortest first."""
        symbols = [chr(number) for number in range(self.end)]
        for length in self.lengths:
            yield from map("".join, itertools.product(symbols, repeat=length))


def to_numbers(coded: Coded, kind: DTypeLike = np.int64) -> Ints:
    return np.frombuffer(coded.encode("utf-16-le"), "<u2").astype(kind)


def from_numbers(numbers: NDArray[np.integer]) -> Coded:
    return numbers.astype("<u2").tobytes().decode("utf-16-le")


def unpack(rows: Ints, lengths: Ints) -> list[Coded]:
    joined, width = from_numbers(rows), rows.shape[1]
    return [joined[row * width : row * width + n] for row, n in enumerate(lengths.tolist())]


def lengths_of(strings: Sequence[Coded]) -> Ints:
    return np.fromiter(map(len, strings), np.int64, len(strings))
