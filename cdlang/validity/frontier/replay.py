"""Every string that the validator has judged, and the choice of which to study again."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cdlang.validity.alphabet import Coded
from cdlang.validity.space import Bools, Floats, Ints

NOTES = np.dtype(
    [
        ("valid", "?"),
        ("example", "?"),
        ("proven", "<i2"),  # leading symbols shared with a valid string
        ("error", "<f4"),  # how wrong the network was when it last saw the string
        ("promise", "<f4"),  # how much it surprised at first, fading as it is mutated
    ]
)
NOTE_NAMES = tuple(NOTES.names or ())
HARD_SHARE = 0.5
PROMISE = 2.0
FADE = 0.95
EXAMPLE_SHARE = 0.25
WORST_ERROR = 2.0
WINDOW = 60_000
"""Each choice is made among at most this many strings, so that it does not slow as they pile up."""


class Replay:
    def __init__(self) -> None:
        self.strings: list[Coded] = []
        self._notes: NDArray[np.void] = np.zeros(1024, NOTES)

    def __len__(self) -> int:
        return len(self.strings)

    @property
    def notes(self) -> NDArray[np.void]:
        return self._notes[: len(self)]

    def add(self, strings: Sequence[Coded], **columns: Ints | Floats | Bools | float) -> None:
        start = len(self)
        self.strings += strings
        if len(self) > len(self._notes):
            self._notes = np.concatenate([self._notes, np.zeros(len(self), NOTES)])
        for name, values in columns.items():
            self.notes[name][start:] = values

    def add_examples(self, examples: Sequence[Coded]) -> None:
        """Any that training has come across already are marked as examples, not added twice."""
        new = dict.fromkeys(examples)
        for row, string in enumerate(self.strings if new else ()):
            if string in new:
                self.notes["example"][row] = True
                del new[string]
        self.add(list(new), valid=True, example=True, error=1.0, promise=1.0)

    def pick(self, rows: Ints) -> list[Coded]:
        return [self.strings[row] for row in rows.tolist()]

    def lessons(self, count: int, rng: np.random.Generator) -> Ints:
        """Rows to train on: valid and invalid alike, and the misjudged far more often."""
        rows, notes = self._window(rng)
        valid = notes["valid"]
        plain = _shares(valid) + 0.5 * _shares(~valid)
        errors = np.minimum(notes["error"], WORST_ERROR)
        # A few misjudged strings are not repeated so often that they crowd out the rest.
        hard = errors / max(errors.sum(), count / 8)
        weights = HARD_SHARE * hard + (1 - HARD_SHARE) * self._with_examples(plain, notes)
        return rows[_choose(weights, count, rng)]

    def parents(self, count: int, rng: np.random.Generator) -> list[Coded]:
        """Valid strings to mutate: above all those that the network did not expect."""
        rows, notes = self._window(rng)
        valid = notes["valid"]
        weights = _shares(valid) + PROMISE * _shares(valid * notes["promise"])
        chosen = rows[_choose(self._with_examples(weights, notes), count, rng)]
        np.multiply.at(self.notes["promise"], chosen, FADE)
        return self.pick(chosen)

    def _window(self, rng: np.random.Generator) -> tuple[Ints, NDArray[np.void]]:
        rows = np.arange(len(self))
        if len(self) <= 4 * WINDOW:
            return rows, self.notes
        notes = self.notes
        wanted = notes["example"] | (notes["error"] > 0.1)
        wanted[notes["valid"].argmax()] = True
        wanted[rng.integers(len(self), size=WINDOW)] = True
        return rows[wanted], notes[wanted]

    @staticmethod
    def _with_examples(weights: Floats, notes: NDArray[np.void]) -> Floats:
        """Examples show what users will type, so mutants may never drown them out."""
        share = EXAMPLE_SHARE * min(1.0, 0.3 + notes["example"].sum() / 1000)
        return (1 - share) * _shares(weights) + share * _shares(notes["example"])


def _shares(weights: Floats | Bools) -> Floats:
    shares: Floats = weights * np.float32(1 / max(float(weights.sum()), 1e-9))
    return shares


def _choose(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    bounds = np.cumsum(weights, dtype=np.float64)
    rows: Ints = np.searchsorted(bounds, rng.random(count) * bounds[-1], side="right")
    return rows
