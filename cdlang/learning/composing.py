"""The search for a template: parts that, one after the other, spell the answer of every row.

A state is how far each row's answer is spelled. It is a best-first search, led by what is left.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from cdlang.cd.program import Constant, Step
from cdlang.cd.words import Words
from cdlang.learning import bank_kernel
from cdlang.learning.bank import NOTHING, Bank
from cdlang.learning.budget import Clock
from cdlang.learning.compiled import Array, distinct_rows, kernel, masks_of
from cdlang.learning.pieces import UNDEFINED, Spans, spans_of, words_of
from cdlang.learning.templates import Part, Run, Stretch, Template
from cdlang.learning.treatments import treatments

POINTERS, MEASURING_POINTERS, STOPS, FOREIGN_MEASURES = 4000, 300, 24, 1200
TREATED_SPANS, TREATED_WORDS, TREATED_CONSTANTS = 40, 10, 4
STARTS, BRANCHING, EXPANSIONS, AFTERTHOUGHTS = 6, 10, 80, 15

PART = 10
"""The cost of one more part, and below, what some parts cost besides."""
MARK, LITERAL, COPYABLE_LITERAL = 4, 12, 45
FOREIGN_MEASURE, STRETCH, REPETITION, LENIENT = 10, 18, 8, 16
PER_WORD_LEFT, PER_ROW_LOST = 9, 45

LOST = -1


class _Options(NamedTuple):
    """Parts that might come next."""

    costs: Array
    offsets: Array
    """For each, the state that it leads to. One past an answer's length is an early end."""
    part: Callable[[int], Part]


class _Measures(NamedTuple):
    """Spans as lengths. One that never meets its stop is endless, and counts to its tape's end."""

    spans: Spans
    costs: Array
    counts: Array
    endless: Array

    def select(self, which: Array) -> "_Measures":
        return _Measures(self.spans.select(which), *(column[which] for column in self[1:]))


class Composer:
    def __init__(self, bank: Bank, memories: Sequence[Words], clock: Clock) -> None:
        self.bank, self.clock = bank, clock
        table = bank.table
        self.rows = len(table.examples)
        self.lengths = np.array([len(example.answer) for example in table.examples])
        self.answers = np.full((self.rows, self.lengths.max() + 2), -1, np.int32)
        for row, example in enumerate(table.examples):
            self.answers[row, : len(example.answer)] = table.encode(example.answer)

        self.pointers = bank.of_sort(bank_kernel.POINTER)[:POINTERS]
        self.positions = np.ascontiguousarray(bank.vectors[self.pointers, : self.rows])
        self.steps = bank.grammar.capacities.steps
        self.stops = words_of(bank, 40)[:STOPS]
        measuring = self.pointers[:MEASURING_POINTERS]
        headings = [
            (np.append(bank.boundary(step), measuring).astype(np.int32), step)
            for step in self.steps
        ]
        self.common = self._measures(headings)
        self.foreign = self.common.select(
            distinct_rows(self.common.spans.lengths)[:FOREIGN_MEASURES]
        )
        self._own: dict[tuple[int, int], _Measures] = {}
        self.treated = list(self._treated_runs(memories))

    def compose(
        self, wanted: int, may_lose: bool, noise: Callable[[Array], Array] | None = None
    ) -> Template | None:
        """The cheapest template found for the `wanted` rows or, if it may lose some, for most."""
        counted = (wanted >> np.arange(self.rows) & 1).astype(bool)
        least = min(2, counted.sum()) if may_lose else counted.sum()
        start = np.zeros(self.rows, np.int64)
        order = count()
        queue = [(0.0, next(order), 0, 0, start, tuple[Part, ...]())]
        seen: set[bytes] = set()
        best, best_score = None, np.inf
        expansions = EXPANSIONS
        while queue and len(seen) < expansions:
            _, _, score, cost, offsets, parts = heapq.heappop(queue)
            lost = PER_ROW_LOST * (counted & (offsets == LOST)).sum()
            if offsets.tobytes() in seen or score + lost >= best_score:
                continue
            self.clock.check()
            seen.add(offsets.tobytes())
            done = offsets >= self.lengths
            early = bool((offsets > self.lengths).any())
            total = score + LENIENT * early + PER_ROW_LOST * (counted & ~done).sum()
            if (counted & done).sum() >= least and total < best_score:
                best, best_score = (
                    Template(parts, early, cost + LENIENT * early, int(masks_of(done))),
                    total,
                )
                expansions = min(EXPANSIONS, len(seen) + AFTERTHOUGHTS)
            if done[counted & (offsets != LOST)].all():
                continue
            for options in self._options(offsets, counted, least):
                scores = options.costs + (noise(options.costs) if noise else 0)
                for index, promise in self._best(
                    options.offsets, score + scores, offsets, counted, least
                ):
                    sums = score + int(scores[index]), cost + int(options.costs[index])
                    entry = (*sums, options.offsets[index], (*parts, options.part(index)))
                    heapq.heappush(queue, (promise, next(order), *entry))
        return best

    def _best(
        self, after: Array, scores: Array, before: Array, counted: Array, least: int
    ) -> Iterator[tuple[int, float]]:
        """The most promising of some options, one for each state."""
        alive = (after != LOST) & counted
        advanced = (alive & (np.minimum(after, self.lengths) > before)).sum(axis=1)
        unfinished = (counted & (before != LOST) & (before < self.lengths)).sum()
        usable = np.flatnonzero((alive.sum(axis=1) >= least) & (advanced >= 1 + (unfinished > 2)))
        after, alive = after[usable], alive[usable]
        left = (np.maximum(self.lengths - after, 0) * alive).sum(axis=1) / alive.sum(axis=1)
        promise = (
            scores[usable] + PER_WORD_LEFT * left + PER_ROW_LOST * (counted & ~alive).sum(axis=1)
        )
        promise += LENIENT * (after > self.lengths).any(axis=1)
        order = np.argsort(promise, kind="stable")[: 20 * BRANCHING]
        for index in order[distinct_rows(after[order])[:BRANCHING]]:
            yield int(usable[index]), float(promise[index])

    def _options(self, offsets: Array, counted: Array, least: int) -> Iterator[_Options]:
        writing = counted & (offsets != LOST) & (offsets < self.lengths)
        yield self._literals(offsets, writing)
        costs = self.bank.costs(self.pointers)
        steps: tuple[Step | Literal[0], ...] = (*self.steps, 0)
        for step in steps:
            matched = np.empty(self.positions.shape, np.int64)
            _match(self.bank.table.text, self.positions, step, self.answers, offsets, matched)
            hits = (matched[:, writing] > 0).sum(axis=1)
            if step == 1:
                yield self._picks(offsets, np.flatnonzero(hits), matched)
            long = (matched[:, writing] > 1).sum(axis=1)
            starts = np.flatnonzero((long > 0) & (hits >= min(2, writing.sum())))
            misses = writing.sum() - hits[starts]
            rank = costs[starts] + 20 * misses - 4 * long[starts]
            for start in starts[np.argsort(rank, kind="stable")[: STARTS if step else 2]]:
                yield self._runs(offsets, int(self.pointers[start]), step, matched[start])
                yield self._stretches(offsets, int(self.pointers[start]), step, matched[start])
        if self.treated:
            yield self._treated(offsets)

    def _after(self, offsets: Array, fits: Array, counts: Array | int, gives_up: Array) -> Array:
        """The states after parts that write `counts` words where they fit, and may then give up."""
        moved = offsets + counts
        after = np.where(
            fits & ~gives_up, moved, np.where(fits & (moved == self.lengths), moved + 1, LOST)
        )
        return np.where((offsets == LOST) | (offsets > self.lengths), offsets, after)

    def _literals(self, offsets: Array, writing: Array) -> _Options:
        table = self.bank.table
        following = self.answers[np.arange(self.rows), offsets]
        numbers = list(dict.fromkeys(following[writing].tolist()))
        words = [table.words[number] for number in numbers]
        costs = [
            MARK
            if not word.isalnum()
            else COPYABLE_LITERAL
            if all(word in table.questions[row] for row in np.flatnonzero(following == number))
            else LITERAL
            for number, word in zip(numbers, words, strict=True)
        ]
        fits = following == np.array(numbers)[:, None]
        return _Options(
            PART + np.array(costs),
            self._after(offsets, fits, 1, np.array(False)),
            lambda index: Constant(words[index]),
        )

    def _picks(self, offsets: Array, which: Array, matched: Array) -> _Options:
        undefined = self.positions[which] == 0
        after = self._after(offsets, undefined | (matched[which] > 0), ~undefined, undefined)
        pointers = self.pointers[which]
        return _Options(PART + self.bank.costs(pointers), after, lambda index: int(pointers[index]))

    def _runs(
        self, offsets: Array, start: int, step: Step | Literal[0], matched: Array
    ) -> _Options:
        own, foreign = self._own_measures(start, step), self.foreign
        own_costs = own.costs - self.bank.costs(own.spans.fields[:, 0])
        costs = np.append(own_costs, foreign.costs + FOREIGN_MEASURE + REPETITION * (step == 0))
        counts, endless = (
            np.vstack([own.counts, foreign.counts]),
            np.vstack([own.endless, foreign.endless]),
        )

        def run(index: int) -> Run:
            is_own = index < len(own_costs)
            return Run(
                start,
                step,
                own.spans[index] if is_own else foreign.spans[index - len(own_costs)],
                is_own,
            )

        after = self._after(offsets, counts <= matched, counts, endless)
        return _Options(PART + self.bank.costs(start) + costs, after, run)

    def _stretches(
        self, offsets: Array, start: int, step: Step | Literal[0], matched: Array
    ) -> _Options:
        sizes, at = np.arange(2, matched.max() + 1), self.bank.vectors[start, : self.rows]
        room = self.bank.table.room(at, np.array(step)) if step else (at > 0) * sizes[-1]
        counts = np.minimum(sizes[:, None], room)
        costs = STRETCH + REPETITION * (step == 0) + np.log2(sizes).astype(int)
        return _Options(
            PART + self.bank.costs(start) + costs,
            self._after(offsets, counts <= matched, counts, counts < sizes[:, None]),
            lambda index: Stretch(start, step, int(sizes[index])),
        )

    def _own_measures(self, start: int, step: int) -> _Measures:
        """The spans from `start`, and the one that counts from a step before it to the end.

        That one still has a length, 0, where there is no word to start from.
        """
        if (start, step) not in self._own:
            starts = np.array(
                [self.bank.stepped_from(start, step), start] if step else [], np.int32
            )
            found = self._measures([(starts[starts != NOTHING], step)])
            origins, _, stops, _, inclusive = found.spans.fields.T
            own = (origins == start) | (stops == NOTHING) & (inclusive == 0)
            self._own[start, step] = found.select(np.flatnonzero(own))
        return self._own[start, step]

    def _measures(self, headings: Sequence[tuple[Array, int]]) -> _Measures:
        if not self.bank.grammar.capacities.cycles:
            headings = [(starts[:0], step) for starts, step in headings]
        spans = spans_of(self.bank, headings, self.stops, to_end=True, counting=True)
        lengths = spans.lengths[:, : self.rows]
        rooms = self.bank.table.room(spans.starts[:, : self.rows], spans.steps[:, None])
        endless = lengths == UNDEFINED
        return _Measures(spans, spans.costs(self.bank), np.where(endless, rooms, lengths), endless)

    def _treated_runs(self, memories: Sequence[Words]) -> Iterator[tuple[Run, int, list[Words]]]:
        """The treated runs whose words, on most rows, occur in the answer."""
        bank, table = self.bank, self.bank.table
        spans, costs, counts, endless = self.common
        _, _, stops, _, inclusive = spans.fields.T
        usable = (
            ~(endless & (counts > 0)).any(axis=1)
            & (counts.max(axis=1, initial=0) > 2)
            & (inclusive == (stops == NOTHING))
        )
        plain = np.flatnonzero(usable)
        plain = plain[
            distinct_rows(np.hstack([spans.starts, spans.lengths * spans.steps[:, None]])[plain])
        ]
        in_answers = Counter(
            word for example in table.examples for word in dict.fromkeys(example.answer)
        )
        constants = [
            word
            for word, rows in in_answers.most_common(TREATED_CONSTANTS)
            if 2 * rows >= self.rows
        ]
        choices = list(treatments(bank, self.stops[:TREATED_WORDS].tolist(), constants, memories))
        answers = [_joined(example.answer) for example in table.examples]
        for index in plain[:TREATED_SPANS]:
            self.clock.check()
            span = spans[index]
            words = [
                table.spell(spans.starts[index, row], span.step, counts[index, row])
                for row in range(self.rows)
            ]
            for treatment, cost in choices:
                written, misses = [], 0
                for row in range(self.rows):
                    written.append(treatment.apply(bank, row, words[row]))
                    misses += _joined(written[-1]) not in answers[row]
                    if misses > self.rows // 8:
                        break
                else:
                    if sum(a != b for a, b in zip(words, written, strict=True)) >= min(
                        2, self.rows
                    ):
                        run = Run(span.start, span.step, span, True, treatment)
                        yield run, PART + int(costs[index]) + cost, written

    def _treated(self, offsets: Array) -> _Options:
        rests = [
            example.answer[at:]
            for example, at in zip(self.bank.table.examples, offsets, strict=True)
        ]
        runs, costs, written = zip(*self.treated, strict=True)
        counts = np.array([[len(words) for words in each] for each in written])
        fits = np.array(
            [
                [rest[: len(words)] == words for words, rest in zip(each, rests, strict=True)]
                for each in written
            ]
        )
        closes = np.array([[run.treatment.closes] for run in runs])
        unstarted = self.bank.vectors[[run.start for run in runs], : self.rows] == 0
        after = self._after(offsets, fits, counts, closes | unstarted)
        return _Options(np.array(costs) - LENIENT * closes[:, 0], after, lambda index: runs[index])


def _joined(words: Words) -> str:
    return "\0" + "".join(word + "\0" for word in words)


@kernel
def _match(
    text: Array, positions: Array, step: int, answers: Array, offsets: Array, out: Array
) -> None:
    """For how many words each pointer, moving by `step`, follows the rest of each answer."""
    for pointer in range(len(positions)):
        for row in range(len(offsets)):
            at, length = positions[pointer, row], 0
            while (
                offsets[row] >= 0
                and text[at + step * length] == answers[row, offsets[row] + length]
            ):
                length += 1
            out[pointer, row] = length
