"""The parts that might come next in a template, with what each writes on every row."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from cdlang.learning import bank_kernel
from cdlang.learning.bank import CONSTANT, NOTHING, Bank
from cdlang.learning.budget import Clock
from cdlang.learning.compiled import Array, distinct_rows
from cdlang.learning.composing_kernel import LENIENT, LOST, match
from cdlang.learning.pieces import UNDEFINED, Spans, spans_of, words_of
from cdlang.learning.templates import Guarded, Part, Run, Stretch
from cdlang.learning.treatments import treatments, with_patterns
from cdlang.models.cd.program import Constant, Step
from cdlang.models.words import Words

POINTERS, MEASURING_POINTERS, STOPS, FOREIGN_MEASURES, GUARDS = 4000, 300, 24, 1200, 200
TREATED_SPANS, TREATED_WORDS, TREATED_CONSTANTS = 40, 10, 4
STARTS = 6
"""From how many pointers runs are tried, in each direction."""

PART = 10
"""The cost of one more part, and below, what some parts cost besides."""
MARK, LITERAL, COPYABLE_LITERAL = 4, 12, 45
FOREIGN_MEASURE, STRETCH, REPETITION = 10, 18, 8


class Options(NamedTuple):
    """On each row a part writes `counts` words, which fit the answer or not, and may give up."""

    costs: Array
    counts: Array
    fits: Array
    gives_up: Array
    part: Callable[[int], Part]


class _Measures(NamedTuple):
    """Spans as lengths. One that never meets its stop is endless, and counts to its tape's end."""

    spans: Spans
    costs: Array
    counts: Array
    endless: Array

    def select(self, which: Array) -> "_Measures":
        return _Measures(self.spans.select(which), *(column[which] for column in self[1:]))


class Parts:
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
        self.treated = _Treated(bank, list(self._treated_runs(memories)))
        self.guards = bank.of_sort(bank_kernel.FILTER)[:GUARDS]

    def options(self, offsets: Array, counted: Array) -> Iterator[Options]:
        """What might follow where each answer is spelled up to its offset."""
        writing = counted & (offsets != LOST) & (offsets < self.lengths)
        yield from self._literals(offsets, writing, counted)
        costs = self.bank.costs(self.pointers)
        steps: tuple[Step | Literal[0], ...] = (*self.steps, 0)
        for step in steps:
            matched = np.empty(self.positions.shape, np.int64)
            match(self.bank.table.text, self.positions, step, self.answers, offsets, matched)
            hits, long = ((matched[:, writing] > words).sum(axis=1) for words in (0, 1))
            if step == 1:
                yield self._picks(np.flatnonzero(hits), matched)
            starts = np.flatnonzero((long > 0) & (hits > (writing.sum() > 2)))
            rank = costs[starts] + 20 * (writing.sum() - hits[starts]) - 4 * long[starts]
            for start in starts[np.argsort(rank, kind="stable")[: STARTS if step else 2]]:
                yield self._runs(int(self.pointers[start]), step, matched[start])
                yield self._stretches(int(self.pointers[start]), step, matched[start])
        if self.treated.runs:
            yield self.treated.options(offsets)

    def _literals(self, offsets: Array, writing: Array, counted: Array) -> Iterator[Options]:
        table, some_ended = self.bank.table, bool((counted & (offsets == self.lengths)).any())
        following = self.answers[np.arange(self.rows), offsets]
        for number in dict.fromkeys(following[writing].tolist()):
            word, fits = table.words[number], following == number
            copyable = all(word in table.questions[row] for row in np.flatnonzero(fits))
            cost = MARK if not word.isalnum() else COPYABLE_LITERAL if copyable else LITERAL
            if fits.sum() > 1 or counted.sum() <= 2:  # for one row of many, it is a fact
                yield self._literal(Constant(word), PART + cost, fits, some_ended)

    def _literal(self, word: Constant, cost: int, fits: Array, guarded: bool) -> Options:
        """The word as it is, and where some answers have ended, only if a guard passes."""
        guards = np.append(NOTHING, self.guards if guarded else self.guards[:0])
        passes = self.bank.vectors[guards, : self.rows] != 0
        return Options(
            cost + self.bank.costs(guards),
            passes,
            fits | ~passes,
            ~passes,
            lambda index: Guarded(word, int(guards[index])) if index else word,
        )

    def _picks(self, which: Array, matched: Array) -> Options:
        pointers, undefined = self.pointers[which], self.positions[which] == 0
        return Options(
            PART + self.bank.costs(pointers),
            ~undefined,
            undefined | (matched[which] > 0),
            undefined,
            lambda index: int(pointers[index]),
        )

    def _runs(self, start: int, step: Step | Literal[0], matched: Array) -> Options:
        own, foreign = self._own_measures(start, step), self.foreign
        own_costs = own.costs - self.bank.costs(own.spans.fields[:, 0])
        costs = np.append(own_costs, foreign.costs + FOREIGN_MEASURE + REPETITION * (step == 0))
        counts = np.vstack([own.counts, foreign.counts])
        endless = np.vstack([own.endless, foreign.endless])

        def run(index: int) -> Run:
            is_own = index < len(own_costs)
            measure = own.spans[index] if is_own else foreign.spans[index - len(own_costs)]
            return Run(start, step, measure, is_own)

        return Options(
            PART + self.bank.costs(start) + costs, counts, counts <= matched, endless, run
        )

    def _stretches(self, start: int, step: Step | Literal[0], matched: Array) -> Options:
        sizes, at = np.arange(2, matched.max() + 1), self.bank.vectors[start, : self.rows]
        room = self.bank.table.room(at, np.array(step)) if step else (at > 0) * sizes[-1]
        counts = np.minimum(sizes[:, None], room)
        costs = STRETCH + REPETITION * (step == 0) + np.log2(sizes).astype(int)
        return Options(
            PART + self.bank.costs(start) + costs,
            counts,
            counts <= matched,
            counts < sizes[:, None],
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
        spans = spans_of(self.bank, headings, self.stops, to_end=True)
        lengths = spans.lengths[:, : self.rows]
        rooms = self.bank.table.room(spans.starts[:, : self.rows], spans.steps[:, None])
        endless = lengths == UNDEFINED
        has_stop = self.bank.vectors[spans.fields[:, 2], : self.rows] != 0
        counts = np.where(endless, rooms * has_stop, lengths)
        return _Measures(spans, spans.costs(self.bank), counts, endless)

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
        matched = [item for item in self.stops[:TREATED_WORDS].tolist() if self._recurs(item)]
        choices = list(treatments(bank, matched, constants, memories))
        answers = [_joined(example.answer) for example in table.examples]
        for index in plain[:TREATED_SPANS]:
            self.clock.check()
            span = spans[index]
            words = [
                table.spell(spans.starts[index, row], span.step, counts[index, row])
                for row in range(self.rows)
            ]
            for treatment, cost in with_patterns(bank, choices, words):
                run = Run(span.start, span.step, span, True, treatment)
                written, misses = [], 0
                for row in range(self.rows):
                    written.append(
                        treatment.apply(bank, row, words[row]) if _starts(bank, run, row) else ()
                    )
                    misses += _joined(written[-1]) not in answers[row]
                    if misses > self.rows // 8:
                        break
                else:
                    changed = sum(
                        new not in ((), old) for old, new in zip(words, written, strict=True)
                    )
                    if changed >= min(2, self.rows):
                        yield run, PART + int(costs[index]) + cost, written

    def _recurs(self, word: int) -> bool:
        """A word that a pointer reads and no question repeats is only a place in disguise."""
        table, numbers = self.bank.table, self.bank.vectors[word]
        return self.bank.items["sort"][word] == CONSTANT or any(
            example.question.count(table.words[number]) > 1
            for example, number in zip(table.examples, numbers, strict=False)
        )


class _Treated:
    """Treated runs, whose words on each row are spelled out beforehand."""

    def __init__(self, bank: Bank, found: Sequence[tuple[Run, int, list[Words]]]) -> None:
        self.examples = bank.table.examples
        self.runs = [run for run, _, _ in found]
        self.written = [written for _, _, written in found]
        closes = np.array([bool(run.treatment and run.treatment.closes) for run in self.runs])
        self.costs = np.array([cost for _, cost, _ in found]) - LENIENT * closes
        self.counts = np.array([[len(words) for words in each] for each in self.written])
        rows = range(len(self.examples))
        self.gives_up = np.array(
            [
                [closing or not _starts(bank, run, row) for row in rows]
                for run, closing in zip(self.runs, closes, strict=True)
            ]
        )
        self._fits: dict[tuple[int, int], list[bool]] = {}

    def options(self, offsets: Array) -> Options:
        fits = np.array([self._fitting(row, at) for row, at in enumerate(offsets.tolist())]).T
        return Options(self.costs, self.counts, fits, self.gives_up, self.runs.__getitem__)

    def _fitting(self, row: int, offset: int) -> list[bool]:
        if (row, offset) not in self._fits:
            rest = self.examples[row].answer[offset:]
            self._fits[row, offset] = [rest[: len(each[row])] == each[row] for each in self.written]
        return self._fits[row, offset]


def _starts(bank: Bank, run: Run, row: int) -> bool:
    """Whether all that the run reads is defined on the row."""
    return all(bank.vectors[item, row] for item in run.items)


def _joined(words: Words) -> str:
    return "\0" + "".join(word + "\0" for word in words)
