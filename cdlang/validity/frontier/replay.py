"""Every string that the validator has judged, and the choice of which to study again."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cdlang.validity.alphabet import Coded
from cdlang.validity.space import Bools, Floats, Ints

Notes = dict[str, NDArray[Any]]
NOTES = np.dtype(
    [
        ("valid", "?"),
        ("example", "?"),
        ("probe", "?"),  # asked about for the grammar's sake, and not worth studying
        ("proven", "<i2"),  # leading symbols shared with a valid string
        ("focus", "<i2"),  # where the network wrongly thought that it died, or NOWHERE
        ("error", "<f4"),  # how wrong the network was when it last saw the string
        ("promise", "<f4"),  # how much it surprised at first, fading as it is mutated
        ("shape", "<u2"),  # if valid and no example, a hash of its shape; else 0
    ]
)
NOTE_NAMES = tuple(NOTES.names or ())
NOWHERE = -1
HARD_SHARE = 0.5
FADE = 0.95
EXAMPLE_SHARE = 0.25
WORST_ERROR = 2.0
WINDOW = 60_000
"""Each choice is made among at most this many strings, so that it does not slow as they pile up."""


class Replay:
    def __init__(self) -> None:
        self.strings: list[Coded] = []
        self._notes: Notes = {name: np.zeros(1024, NOTES[name]) for name in NOTE_NAMES}

    def __len__(self) -> int:
        return len(self.strings)

    @property
    def notes(self) -> Notes:
        return {name: column[: len(self)] for name, column in self._notes.items()}

    def add(self, strings: Sequence[Coded], **columns: Ints | Floats | Bools | float) -> None:
        start, stop = len(self), len(self) + len(strings)
        for name, column in self._notes.items():
            if stop > len(column):
                self._notes[name] = np.pad(column, (0, stop))
            self._notes[name][start:stop] = columns.get(name, 0)
        self.strings += strings

    def add_examples(self, examples: Sequence[Coded]) -> None:
        """Any that training has come across already are marked as examples, not added twice."""
        new = dict.fromkeys(examples)
        for row, string in enumerate(self.strings if new else ()):
            if string in new:
                self._notes["example"][row], self._notes["probe"][row] = True, False
                del new[string]
        self.add(list(new), valid=True, example=True, focus=NOWHERE, error=1, promise=1)

    def pick(self, rows: Ints) -> list[Coded]:
        return [self.strings[row] for row in rows.tolist()]

    def lessons(self, count: int, rng: np.random.Generator) -> Ints:
        """Rows to train on: valid and invalid alike, and the misjudged far more often."""
        rows, notes = self._window(rng)
        valid, studied = notes["valid"], ~notes["probe"]
        plain = _shares(valid & studied) + _by_shape(notes) + _shares(~valid & studied)
        errors = np.minimum(notes["error"], WORST_ERROR)
        # A few misjudged strings are not repeated so often that they crowd out the rest.
        hard = errors / max(errors.sum(), count / 8)
        weights = HARD_SHARE * hard + (1 - HARD_SHARE) * _with_examples(plain, notes)
        return rows[choose(weights, count, rng)]

    def parents(self, count: int, rng: np.random.Generator) -> Ints:
        """Rows of valid strings to mutate: above all the rare, and those that surprised."""
        rows, notes = self._window(rng)
        weights = 0.15 * _shares(notes["valid"] & ~notes["probe"]) + 0.25 * _shares(
            notes["example"]
        )
        weights += _by_shape(notes) + _shares(notes["promise"])
        chosen = rows[choose(_with_examples(weights, notes), count, rng)]
        np.multiply.at(self._notes["promise"], chosen, FADE)
        return chosen

    def _window(self, rng: np.random.Generator) -> tuple[Ints, Notes]:
        notes = self.notes
        if len(self) <= 4 * WINDOW:
            return np.arange(len(self)), notes
        wanted = notes["example"] | (notes["error"] > 0.1)
        wanted[notes["valid"].argmax()] = True
        wanted[rng.integers(len(self), size=WINDOW)] = True
        rows = np.flatnonzero(wanted)
        return rows, {name: column[rows] for name, column in notes.items()}


def _by_shape(notes: Notes) -> Floats:
    """Shares in which a shape with a thousand strings counts for little more than one with ten."""
    counts = np.maximum(np.bincount(notes["shape"], minlength=1), 1).astype(np.float32)
    weights = (1 + np.log(counts)) / counts
    weights[0] = 0
    return _shares(weights.take(notes["shape"]))


def _with_examples(weights: Floats, notes: Notes) -> Floats:
    """Examples show what users will type, so mutants may never drown them out."""
    share = EXAMPLE_SHARE * min(1.0, 0.3 + np.count_nonzero(notes["example"]) / 1000)
    return (1 - share) * _shares(weights) + share * _shares(notes["example"])


def _shares(weights: Floats | Bools) -> Floats:
    shares: Floats = weights * np.float32(1 / max(float(weights.sum()), 1e-9))
    return shares


def choose(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    bounds = np.cumsum(weights, dtype=np.float64)
    rows: Ints = np.searchsorted(bounds, rng.random(count) * bounds[-1], side="right")
    return rows
