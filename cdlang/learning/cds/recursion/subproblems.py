"""The search for subproblems: queues that spell a question which has an answer.

It is a beam search. Queues grow by one piece at a time, the cheapest pairs first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.bank.bank import Bank
from cdlang.learning.cds.bank.items import CONSTANT
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.judging.machine import Questions
from cdlang.learning.cds.masks import distinct_rows
from cdlang.learning.cds.recursion import kernel as k
from cdlang.learning.cds.recursion.oracle import ModelOracle, Oracle
from cdlang.learning.cds.recursion.spans import Span, Spans

FIXED_START = 3
"""How many pushes may come before the first that differs between rows."""
LOST_ROWS = 8
"""How much later a queue is tried that is hopeless on nearly all rows."""


@dataclass(frozen=True, slots=True, eq=False)
class Solved:
    """The answer to a subproblem, on each row."""

    queue: tuple[Piece, ...]
    words: Array
    level: int

    @property
    def depth(self) -> int:
        """The solves that it takes."""
        return 1 + max((each.depth for each in self.queue if isinstance(each, Solved)), default=0)


Piece = int | Span | Solved
"""A number is a word of the bank."""


class Pieces(NamedTuple):
    """What may be pushed: on each row a word, or with a step a run from a position."""

    named: Callable[[int], Piece]
    firsts: Array
    steps: Array
    lengths: Array
    levels: Array
    solved: Array
    """For the answer of an earlier subproblem, its number from 1."""

    @classmethod
    def of(cls, bank: Bank, words: Array, spans: Spans) -> Pieces:
        words = words[bank.vectors[words, 0] >= 0]
        single = bank.vectors[words]
        # Pieces share most of their pointers, so their level counts by half, a constant's in full.
        own = bank.levels(words) * (1 + (bank.items["sort"][words] == CONSTANT))
        levels = np.concatenate([own, spans.levels]) // 2 + bank.grammar.levels.push
        return cls(
            lambda index: int(words[index]) if index < len(words) else spans[index - len(words)],
            _joined(single, spans.starts),
            _joined(np.zeros_like(words), spans.steps),
            _joined(np.where(single > 0, 1, k.UNDEFINED), spans.lengths),
            levels,
            np.zeros(len(levels), np.int64),
        )

    def with_solved(self, solved: Sequence[Solved], push: int) -> Pieces:
        words, count = np.array([each.words for each in solved]), len(solved)
        return Pieces(
            lambda index: solved[index] if index < count else self.named(index - count),
            _joined(words, self.firsts),
            _joined(np.zeros(count, np.int32), self.steps),
            _joined(np.where(words != 0, 1, k.UNDEFINED), self.lengths),
            np.concatenate([[push + each.level // 3 for each in solved], self.levels]),
            np.concatenate([np.arange(count) + 1, self.solved]),
        )


class _Queues(NamedTuple):
    hashes: Array
    lengths: Array
    spelled: Array
    """The row whose question it is, or 0."""
    levels: Array
    solved: Array
    paths: Array

    def select(self, which: Array) -> _Queues:
        return _Queues(*(column[which] for column in self))


def subproblems(bank: Bank, pieces: Pieces, oracle: Oracle, budget: Budget) -> list[Solved]:
    """One queue for each distinct vector of answers. If there are solved pieces, it uses one."""
    beam = _Beam(bank, pieces, oracle, budget)
    none = np.zeros((1, bank.tapes.height), np.int32)
    zero = np.zeros(1, np.int64)
    queues = _Queues(none + zero + k.EMPTY, none, none, zero, zero, np.zeros((1, 0), np.int64))
    found: dict[bytes, Solved] = {}
    for length in range(min(bank.grammar.capacities.pushes, oracle.longest)):
        queues = beam.extend(queues, oracle.pairs * (1 if length else 3))
        if not len(queues.levels):
            break
        # A queue that is the same on every row is only a dear way to write a constant.
        first = np.take_along_axis(queues.hashes, (queues.hashes != 0).argmax(1)[:, None], 1)
        varies = ((queues.hashes != first) & (queues.hashes != 0)).any(axis=1)
        asking = queues.select(varies & ((queues.solved > 0) == pieces.solved.any()))
        replies = beam.answer(asking)
        useful = np.flatnonzero(np.count_nonzero(replies, axis=1) >= bank.grammar.support)
        for index in useful[distinct_rows(replies[useful])].tolist():
            level, key = int(asking.levels[index]), replies[index].tobytes()
            if key not in found or level < found[key].level:
                path = asking.paths[index].tolist()
                found[key] = Solved(tuple(map(pieces.named, path)), replies[index], level)
        if length >= FIXED_START:
            queues = queues.select(varies)
    return sorted(found.values(), key=lambda solved: solved.level)


class _Beam:
    def __init__(self, bank: Bank, pieces: Pieces, oracle: Oracle, budget: Budget) -> None:
        self.pieces, self.oracle, self.budget = pieces, oracle, budget
        self.support = bank.grammar.support
        self.spelling = bank.tapes.text, pieces.firsts, pieces.steps, pieces.lengths
        self.hashes = np.empty(pieces.lengths.shape, np.int64)
        k.hash_pieces(*self.spelling, self.hashes)
        longest = oracle.longest * int(pieces.lengths.max(initial=1))
        self.shifts = np.cumprod([1, *[k.BASE] * longest], dtype=np.int64)
        order = np.argsort(pieces.levels, kind="stable")
        self.order = order[distinct_rows((self.hashes + (pieces.lengths >= 0))[order])]

    def extend(self, queues: _Queues, most: int) -> _Queues:
        """The distinct hopeful queues, lowest first, among about `most` with one more piece."""
        pieces, oracle, rows = self.pieces, self.oracle, queues.hashes.shape[1]
        lost = np.count_nonzero(queues.hashes == 0, axis=1) * LOST_ROWS // rows
        old, new = _lowest_pairs(queues.levels + lost, pieces.levels[self.order], most)
        self.budget.spend(3 * len(old) * rows)
        new = self.order[new]
        before, adding = queues.solved[old], pieces.solved[new]
        pairs = np.column_stack([old, new])[(before == adding) | (before * adding == 0)]
        hashes = np.empty((len(pairs), rows), np.int64)
        lengths, spelled = np.empty((2, len(pairs), rows), np.int32)
        kept = k.extend_queues(
            *(pairs, queues.hashes, queues.lengths, self.hashes, pieces.lengths, self.shifts),
            *(oracle.prefixes, oracle.slots, oracle.own_rows, int(oracle.any_queue), self.support),
            *(hashes, lengths, spelled),
        )
        old, new = pairs[:kept].T
        levels = queues.levels[old] + pieces.levels[new]
        order = np.argsort(levels, kind="stable")
        best = order[distinct_rows(hashes[order])]
        old, new = old[best], new[best]
        solved = np.maximum(queues.solved[old], pieces.solved[new])
        paths = np.column_stack([queues.paths[old], new])
        return _Queues(hashes[best], lengths[best], spelled[best], levels[best], solved, paths)

    def answer(self, queues: _Queues) -> Array:
        replies = self.oracle.look_up(queues.spelled)
        if isinstance(self.oracle, ModelOracle):
            unknown = np.nonzero((queues.hashes != 0) & (queues.spelled == 0))
            _, first, back = np.unique(queues.hashes[unknown], True, True)
            which, rows = (each[first] for each in unknown)
            bounds = np.append(0, np.cumsum(queues.lengths[which, rows], dtype=np.int64))
            words = np.empty(bounds[-1], np.int32)
            k.spell_queues(*self.spelling, queues.paths[which], rows, words)
            replies[unknown] = self.oracle.ask(Questions(words, bounds), self.budget)[back]
        return replies


def _lowest_pairs(firsts: Array, seconds: Array, most: int) -> tuple[Array, Array]:
    """About `most` pairs of indices with the lowest summed levels. `seconds` is sorted."""
    sums = np.convolve(np.bincount(firsts, minlength=1), np.bincount(seconds, minlength=1))
    highest = np.searchsorted(np.cumsum(sums), most)
    counts = np.searchsorted(seconds, highest - firsts, "right")
    first = np.repeat(np.arange(len(firsts)), counts)
    return first, np.arange(len(first)) - (np.cumsum(counts) - counts)[first]


def _joined(first: Array, second: Array) -> Array:
    return np.concatenate([first, second], dtype=np.int32, casting="same_kind")
