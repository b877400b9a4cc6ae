"""An order of the examples that depends neither on how they came nor on how words are spelled.

Rows and words are coloured by where they meet each other, again and again, as in the
Weisfeiler-Leman test. Every later tie is broken by this order, so the learner inherits its
independence.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from cdlang.learning.cds.compiled import Array
from cdlang.models.dataset import WordExample
from cdlang.models.words import Words

ROUNDS = 3
SYMMETRIES_BROKEN = 8
LARGE = 20_000
"""Words from which ties are too unlikely to matter for what it costs to break them."""


def canonical_order(
    examples: Sequence[WordExample], memories: Sequence[Words]
) -> list[WordExample]:
    """The examples in an order that looks random."""
    examples = sorted(examples, key=lambda example: example.question)
    rows = [(None, *each.question, None, *each.answer) for each in examples]
    rows += [(None, *memory) for memory in memories]
    colouring = _Colouring(rows)
    colours = np.zeros(len(rows), np.uint64)
    colours[len(examples) :] = np.arange(len(memories)) + 1
    colours = colouring.refine(colours)
    for _ in range(SYMMETRIES_BROKEN if len(colouring.words) < LARGE else 0):
        # Rows that are still alike are symmetric, so it does not matter which one is singled out.
        alike = Counter(colours[colouring.entangled].tolist())
        tied = min((colour for colour, count in alike.items() if count > 1), default=None)
        if tied is None:
            break
        colours[np.argmax(colours == tied)] ^= np.uint64(1)
        colours = colouring.refine(colours)
    return [examples[row] for row in np.argsort(colours[: len(examples)], kind="stable")]


class _Colouring:
    def __init__(self, rows: Sequence[tuple[str | None, ...]]) -> None:
        self.rows = rows
        words = list(chain.from_iterable(rows))
        ids = {word: number for number, word in enumerate(dict.fromkeys(words))}
        self.words = np.fromiter(map(ids.__getitem__, words), np.int64, len(words))
        self.vocabulary = len(ids)
        self.lengths = np.array([len(row) for row in rows])
        self.starts = np.cumsum(self.lengths) - self.lengths
        places = np.arange(len(self.words)) - np.repeat(self.starts, self.lengths)
        self.places = _scramble((2 * places + (self.words == 0)).astype(np.uint64))

    @cached_property
    def entangled(self) -> Array:
        """The rows that share a word with some others, but not with all."""
        rows, rows_with = self.rows, Counter(word for row in self.rows for word in set(row))
        return np.array([any(1 < rows_with[word] < len(rows) for word in row) for row in rows])

    def refine(self, colours: Array) -> Array:
        for _ in range(ROUNDS):
            word_colours = np.zeros(self.vocabulary, np.uint64)
            np.add.at(
                word_colours, self.words, _scramble(np.repeat(colours, self.lengths) ^ self.places)
            )
            met = _scramble(word_colours[self.words] + self.places)
            colours = _scramble(colours) + np.add.reduceat(met, self.starts)
        return colours


def _scramble(values: Array) -> Array:
    for shift in (31, 29):
        values = (values + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        values ^= values >> np.uint64(shift)
    return values
