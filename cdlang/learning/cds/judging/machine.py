"""Runs models of CDs through the compiled interpreter."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from cdlang.learning.budget import Clock
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.judging import kernel as k
from cdlang.learning.cds.judging.assembler import Assembler
from cdlang.learning.cds.lexicon import Lexicon
from cdlang.models.cd.program import CD
from cdlang.models.limits import Limits
from cdlang.models.model import Case, Program
from cdlang.models.words import Words

Visit = tuple[int, int, int, int]
"""The fields of the kernel's `VISIT`."""


class Questions(NamedTuple):
    """Question `n`, from 1, is `words[bounds[n - 1] : bounds[n]]`."""

    words: Array
    bounds: Array

    @classmethod
    def of(cls, questions: Sequence[Words], lexicon: Lexicon) -> Questions:
        words = lexicon.encode(chain.from_iterable(questions))
        return cls(np.array(words, np.int32), np.cumsum([0, *map(len, questions)], dtype=np.int64))


class Machine:
    """Its rows, numbered from 1, are the questions that a model may have facts for."""

    def __init__(self, answers: Mapping[Words, Words], lexicon: Lexicon, limits: Limits) -> None:
        self.lexicon, self.limits = lexicon, limits
        self.row_of = {question: row for row, question in enumerate(answers, 1)}
        self.questions = Questions.of(list(answers), lexicon)
        self.rows = np.zeros(len(answers) + 1, k.ROW)
        self.rows["answer"][1:] = [
            lexicon[words[0]] if len(words) == 1 else k.NOT_ONE_WORD for words in answers.values()
        ]
        self._slots = np.zeros(4 << len(answers).bit_length(), np.int32)
        k.index_rows(*self.questions, self.rows, self._slots)

        self._assembled: dict[Program, Assembler] = {}
        self._places: dict[Words, int] = {}
        self._top = k.FIRST_FREE + 1
        self._text = np.zeros(self._top + (limits.depth + 2) * (limits.words + 2), np.int32)
        self._kinds = np.empty(0, np.int32)
        self._frames = np.empty(limits.depth + 1, k.FRAME)
        self._log = np.empty(8 * limits.rounds, k.VISIT)

    def load(self, cases: Sequence[Case]) -> None:
        """Sets the model that the next questions are put to. It has a fact for every row."""
        entries: dict[Program, tuple[int, int]] = {}
        used: list[Assembler] = []
        checks: list[tuple[int, ...]] = []
        for index, case in enumerate(cases):
            for cd in case.programs:
                if cd not in entries:
                    entries[cd] = len(used), sum(len(each.code) for each in used)
                    used.append(self._assemble(cd))
            ending = entries[case.positive][0], len(checks) + len(case.programs)
            checks += [(index, *entries[cd], wanted, *ending) for cd, wanted in case.checks]
        self._checks = np.array(checks, k.CHECK)
        self._code = np.frombuffer(bytearray().join(each.code.data for each in used), k.INSTRUCTION)
        variables = max((each.variables for each in used), default=0)
        self._variables = np.empty((len(self._frames), 2, variables), np.int32)
        self._results = np.empty((len(self._frames), len(used)), np.int32)
        self.rows["is_fact"][1:] = 1

    def answers(self, questions: Questions, clock: Clock) -> Array:
        """A word for each question, or 0 if it has none or passes a limit."""
        asked = np.arange(1, len(questions.bounds))
        slices = self._run(questions, asked, k.AS_GIVEN, len(self._checks), clock)
        return np.concatenate([asked[:0], *(out[:, 0] for out in slices)]).clip(0)

    def ask_rows(
        self, rows: Sequence[int], mode: int, clock: Clock, first_case: bool = False
    ) -> Iterator[tuple[int, list[Visit]]]:
        """For each row, the word that the cases give, and the questions met, its own first."""
        checks = int(self._checks["next_case"][0]) if first_case else len(self._checks)
        for out in self._run(self.questions, np.array(rows, np.int64), mode, checks, clock):
            visits, start = self._log[: out[-1, 1]].tolist(), 0
            for word, end in out.tolist():
                yield word, visits[start:end]
                start = end

    def _run(
        self, questions: Questions, asked: Array, mode: int, checks: int, clock: Clock
    ) -> Iterator[Array]:
        if len(self._kinds) < len(self.lexicon.kinds):
            self._kinds = np.array(self.lexicon.kinds, np.int32)
        limits, out, done = self.limits, np.empty((len(asked), 2), np.int64), 0
        most = limits.steps, limits.depth, limits.rounds, limits.words
        call = np.array([(*most, self._top, checks, mode, 0, 0, 0)], k.CALL)
        while done < len(asked):
            clock.check()
            k.answer_all(
                *(self._code, self._checks, self.rows, self._slots),
                *(self._frames, self._variables, self._results, self._text, self._kinds),
                *(self._log, call, questions.words, questions.bounds, asked, out),
            )
            before, done = done, int(call["done"][0])
            yield out[before:done]

    def _assemble(self, cd: Program) -> Assembler:
        if cd not in self._assembled:
            assert isinstance(cd, CD)
            self._assembled[cd] = Assembler(cd, self.lexicon, self._place)
        return self._assembled[cd]

    def _place(self, memory: Words) -> int:
        if memory not in self._places:
            tape = [*self.lexicon.encode(memory), 0, 0]
            self._text = np.insert(self._text, self._top, tape)
            self._places[memory] = self._top - 1
            self._top += len(tape)
        return self._places[memory]
