"""A few examples as the arrays that kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.lexicon import Lexicon
from cdlang.models.cd.program import Boundary, Constant
from cdlang.models.dataset import WordExample
from cdlang.models.words import KINDS, Kind, Words

MAX_ROWS = 62
"""A set of rows is the bits of one integer."""


@dataclass(frozen=True, slots=True)
class Origin:
    """A boundary from which variables start."""

    boundary: Boundary
    positions: Array
    memory: Words | None

    @property
    def step(self) -> int:
        return 1 if self.boundary.side == "S" else -1


class Tapes:
    """All tapes lie end to end in `text`, with a 0 for each boundary.

    A pointer is then one index for each row, and 0 where it is undefined. Probes are rows without
    an answer, which come after the examples and tell apart programs that the examples do not.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        examples: Sequence[WordExample],
        memories: Sequence[Words],
        probes: Sequence[Words] = (),
    ) -> None:
        self.examples = examples
        self.questions = [*(example.question for example in examples), *probes]
        self.all_examples = (1 << len(examples)) - 1
        self.ids, self.words = lexicon, lexicon.words
        self.answers = np.array([self.ids[each.answer[0]] for each in examples], np.int32)
        rows_of: dict[str, int] = {}
        for row, example in enumerate(examples):
            rows_of[example.answer[0]] = rows_of.get(example.answer[0], 0) | 1 << row
        self.labels = list(rows_of)
        """The distinct answers."""
        self.label_rows = np.array(list(rows_of.values()), np.int64)

        tapes = [*self.questions, *memories]
        self.text = np.array(
            [0, *(n for tape in tapes for n in (0, *lexicon.encode(tape))), 0], np.int32
        )
        self.kinds = np.array(lexicon.kinds, np.int32)
        starts = np.flatnonzero(self.text == 0)[1:].astype(np.int32)
        height = len(self.questions)
        self.first_memory_position = int(starts[height])
        self.origins = [
            Origin(Boundary("S"), starts[:height], None),
            Origin(Boundary("E"), starts[1 : height + 1], None),
        ]
        for tape, memory in enumerate(memories, height):
            self.origins += (
                Origin(Boundary("S", "memory"), np.full(height, starts[tape]), memory),
                Origin(Boundary("E", "memory"), np.full(height, starts[tape + 1]), memory),
            )

    @property
    def height(self) -> int:
        return len(self.questions)

    def comparand(self, number: int) -> Constant | Kind:
        return Constant(self.words[number]) if number > 0 else list(KINDS)[-number - 1]
