"""The search for subproblems: queues that spell a question which has an answer.

A queue is one polynomial hash for each row, so a push costs the same whatever it pushes.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.bank.bank import Bank
from cdlang.learning.cds.bank.items import CONSTANT
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.masks import distinct_rows
from cdlang.learning.cds.recursion.spans import UNDEFINED, Span, Spans, cheapest_pairs
from cdlang.models.words import Words

BASE = 0x9E3779B97F4A7C15
FIXED_START = 3
"""How many pushes may come before the first that differs between rows."""
EMPTY = np.uint64(1)
"""The hash of no words. It leaves 0 to mean undefined."""


def word_hashes(words: Iterable[str]) -> Array:
    """They differ between processes, so nothing may be ordered by them."""
    return np.array([hash((word,)) for word in words], np.int64).view(np.uint64)


def powers(count: int, base: int = BASE) -> Array:
    return np.concatenate([[EMPTY], np.cumprod(np.full(count, base, np.uint64))])


@dataclass(frozen=True, slots=True, eq=False)
class Solved:
    """The answer to a subproblem, on each row."""

    queue: tuple["Piece", ...]
    words: Array
    level: int

    @property
    def depth(self) -> int:
        """The solves that it takes."""
        return 1 + max((each.depth for each in self.queue if isinstance(each, Solved)), default=0)


Piece = int | Span | Solved
"""A number is a word of the bank."""


class Pieces(NamedTuple):
    """What may be pushed."""

    named: Callable[[int], Piece]
    hashes: Array
    lengths: Array
    levels: Array
    solved: Array
    """For the answer of an earlier subproblem, its number from 1."""


def bank_pieces(bank: Bank, words: Array, spans: Spans) -> Pieces:
    tapes = bank.tapes
    hashes = word_hashes(tapes.words)
    words = words[(bank.vectors[words] >= 0).all(axis=1)]
    single = bank.vectors[words]

    # The hash of any run of the text is a difference of two sums, shifted to its start.
    count = len(tapes.text)
    up, down = powers(count), powers(count, pow(BASE, -1, 2**64))
    forward, backward = (
        np.append(np.uint64(0), np.cumsum(hashes[tapes.text] * by[:-1])) for by in (up, down)
    )
    start, length = spans.starts, np.maximum(spans.lengths, 0)
    runs = np.empty(start.shape, np.uint64)
    right = spans.steps > 0
    at, size = start[right], length[right]
    runs[right] = (forward[at + size] - forward[at]) * down[at]
    at, size = start[~right], length[~right]
    runs[~right] = (backward[at + 1] - backward[at + 1 - size]) * up[at]

    # Pieces share most of their pointers, so their level counts by half, a constant's in full.
    own = bank.levels(words) * (1 + (bank.items["sort"][words] == CONSTANT))
    levels = np.concatenate([own, spans.levels]) // 2 + bank.grammar.levels.push
    return Pieces(
        lambda index: int(words[index]) if index < len(words) else spans[index - len(words)],
        np.concatenate([hashes[single], runs]),
        np.concatenate([np.where(single > 0, 1, UNDEFINED), spans.lengths]),
        levels,
        np.zeros(len(levels), np.int64),
    )


def with_solved(pieces: Pieces, solved: Sequence[Solved], push: int) -> Pieces:
    words = np.array([each.words for each in solved])
    return Pieces(
        lambda index: solved[index] if index < len(solved) else pieces.named(index - len(solved)),
        np.concatenate([words, pieces.hashes]),
        np.concatenate([np.where(words != 0, 1, UNDEFINED), pieces.lengths]),
        np.concatenate([[push + each.level // 3 for each in solved], pieces.levels]),
        np.concatenate([np.arange(len(solved)) + 1, pieces.solved]),
    )


class _Queues(NamedTuple):
    hashes: Array
    lengths: Array
    levels: Array
    solved: Array
    paths: Array

    def select(self, which: Array) -> "_Queues":
        return _Queues(*(column[which] for column in self))


class Oracle:
    """Answers the subproblems that are themselves examples. Other queues are given up at once."""

    pairs = 3_000
    """How many pushes are tried at each length of the queue."""
    starts = 120
    """From how many pointers spans are tried."""
    longest = 8

    def __init__(self, answers: dict[Words, Words], own: Sequence[Words]) -> None:
        self.answers = {
            question: words[0] for question, words in answers.items() if len(words) == 1
        }
        self.spelling: dict[int, str] = {}
        questions = list(self.answers)
        sizes = np.array([len(question) for question in questions])
        starts = np.cumsum(sizes) - sizes
        owners = np.repeat(np.arange(len(questions)), sizes)
        terms = word_hashes(word for question in questions for word in question)
        inside = owners[1:] == owners[:-1]
        self._neighbours, self._neighbour_counts = np.unique(
            _pair(terms[:-1], terms[1:])[inside], return_counts=True
        )
        terms *= powers(int(sizes.max()))[np.arange(len(terms)) - starts[owners]]
        sums = np.append(np.uint64(0), np.cumsum(terms))
        prefixes = np.append(
            np.full(len(questions), EMPTY), sums[1:] - sums[starts[owners]] + EMPTY
        )
        owners = np.append(np.arange(len(questions)), owners)

        self._prefixes, first, counts = np.unique(prefixes, return_index=True, return_counts=True)
        self._only_owner = np.where(counts == 1, owners[first], -1)
        self._shift = np.uint64(64 - 4 - len(self._prefixes).bit_length())
        self._maybe = np.zeros(1 << 64 - int(self._shift), np.bool_)
        self._maybe[self._prefixes >> self._shift] = True
        whole = np.searchsorted(self._prefixes, sums[starts + sizes] - sums[starts] + EMPTY)
        self._whole = np.full(len(self._prefixes), -1)
        self._whole[whole] = np.arange(len(questions))
        self._replies = self.remember(list(self.answers.values()))
        numbers = {question: number for number, question in enumerate(questions)}
        self._own = np.array([numbers.get(question, -2) for question in own])

    def remember(self, words: Sequence[str]) -> Array:
        hashes = word_hashes(words)
        self.spelling.update(zip(hashes.tolist(), words, strict=True))
        return hashes

    def adjacent(self, first: Array, second: Array, step: int) -> Array:
        """Where two neighbours in a question follow each other in another question too."""
        elsewhere = self._neighbours[self._neighbour_counts > (step > 0)]
        return np.isin(_pair(first, second), elsewhere, kind="sort")

    def hopeful(self, queues: Array) -> Array:
        """Where a queue is the start of another example's question."""
        found = self._find(queues)
        hopeful: Array = (found >= 0) & (self._only_owner[found] != self._own)
        return hopeful

    def answer(self, queues: Array, spell: Callable[[int, int], Words], budget: Budget) -> Array:
        found = self._find(queues)
        question = np.where(found >= 0, self._whole[found], -1)
        return np.where((question >= 0) & (question != self._own), self._replies[question], 0)

    def _find(self, queues: Array) -> Array:
        found = np.full(queues.shape, -1, np.int32)
        maybe = self._maybe[(queues >> self._shift).view(np.int64)]
        likely = queues[maybe]
        at = np.searchsorted(self._prefixes, likely) % len(self._prefixes)
        found[maybe] = np.where(self._prefixes[at] == likely, at, -1)
        return found


class RuleOracle(Oracle):
    """Asks a model where the examples are silent. No queue is hopeless, so fewer are tried."""

    pairs = 700
    starts = 25
    longest = 4
    CALL = 400
    """The work of one call of the model."""

    def __init__(
        self,
        answers: dict[Words, Words],
        own: Sequence[Words],
        ask: Callable[[Words], Words | None],
    ) -> None:
        super().__init__(answers, own)
        self._ask = ask
        self._asked = {0: 0}

    def adjacent(self, first: Array, second: Array, step: int) -> Array:
        return np.ones(first.shape, np.bool_)

    def hopeful(self, queues: Array) -> Array:
        hopeful: Array = queues != 0
        return hopeful

    def answer(self, queues: Array, spell: Callable[[int, int], Words], budget: Budget) -> Array:
        found = self._find(queues)
        replies = super().answer(queues, spell, budget)
        open_ = np.nonzero((queues != 0) & ((found < 0) | (self._whole[found] < 0)))
        distinct, first, back = np.unique(queues[open_], return_index=True, return_inverse=True)
        for queue, index, row in zip(
            distinct.tolist(), *(at[first].tolist() for at in open_), strict=True
        ):
            if queue not in self._asked:
                budget.spend(self.CALL)
                reply = self._ask(spell(index, row))
                self._asked[queue] = self._hash(reply[0]) if reply and len(reply) == 1 else 0
        replies[open_] = np.array([self._asked[queue] for queue in distinct.tolist()], np.uint64)[
            back
        ]
        return replies

    def _hash(self, word: str) -> int:
        number = hash((word,)) % 2**64
        self.spelling[number] = word
        return number


def subproblems(
    pieces: Pieces,
    oracle: Oracle,
    spell: Callable[[Piece, int], Words],
    pushes: int,
    support: int,
    budget: Budget,
) -> list[Solved]:
    """One queue for each distinct vector of answers. If there are solved pieces, it uses one."""
    rows = pieces.hashes.shape[1]
    shifts = powers(pushes * int(pieces.lengths.max(initial=1)))
    order = np.argsort(pieces.levels, kind="stable")
    order = order[
        distinct_rows(np.where(pieces.lengths[order] < 0, 0, pieces.hashes[order] + EMPTY))
    ]
    zero = np.zeros(1, np.int64)
    queues = _Queues(
        np.full((1, rows), EMPTY),
        np.zeros((1, rows), np.int32),
        zero,
        zero,
        np.zeros((1, 0), np.int64),
    )
    found: dict[bytes, Solved] = {}
    spelled: dict[tuple[int, int], Words] = {}

    def spell_queue(index: int, row: int) -> Words:
        words: Words = ()
        for piece in paths[index]:
            if (piece, row) not in spelled:
                spelled[piece, row] = spell(pieces.named(piece), row)
            words += spelled[piece, row]
        return words

    for length in range(min(pushes, oracle.longest)):
        lost = (queues.hashes == 0).sum(axis=1) * 8 // rows
        old, new = cheapest_pairs(
            queues.levels + lost, pieces.levels[order], oracle.pairs * (1 if length else 3)
        )
        new = order[new]
        budget.spend(3 * len(old) * rows)
        hashes = queues.hashes[old] + shifts[queues.lengths[old]] * pieces.hashes[new]
        hashes *= (queues.hashes[old] != 0) & (pieces.lengths[new] >= 0)
        alive = oracle.hopeful(hashes)
        before, adding = queues.solved[old], pieces.solved[new]
        keep = (alive.sum(axis=1) >= support) & ((before == adding) | (before * adding == 0))
        old, new, alive = old[keep], new[keep], alive[keep]
        queues = _Queues(
            hashes[keep] * alive,
            (queues.lengths[old] + pieces.lengths[new]) * alive,
            queues.levels[old] + pieces.levels[new],
            np.maximum(before, adding)[keep],
            np.column_stack([queues.paths[old], new]),
        )
        queues = queues.select(np.argsort(queues.levels, kind="stable"))
        queues = queues.select(distinct_rows(queues.hashes))
        if not len(queues.levels):
            break
        # A queue that is the same on every row is only a dear way to write a constant.
        varies = (
            (queues.hashes != queues.hashes.max(axis=1, keepdims=True)) & (queues.hashes != 0)
        ).any(axis=1)
        asking = queues.select(varies & ((queues.solved > 0) == pieces.solved.any()))
        queues = queues.select(varies | (length < FIXED_START))
        paths = asking.paths.tolist()
        replies = oracle.answer(asking.hashes, spell_queue, budget)
        useful = np.flatnonzero(np.count_nonzero(replies, axis=1) >= support)
        for index in useful[distinct_rows(replies[useful])].tolist():
            level, key = int(asking.levels[index]), replies[index].tobytes()
            if key not in found or level < found[key].level:
                found[key] = Solved(tuple(map(pieces.named, paths[index])), replies[index], level)
    return sorted(found.values(), key=lambda solved: solved.level)


def _pair(first: Array, second: Array) -> Array:
    pair: Array = first + np.uint64(BASE) * second
    return pair
