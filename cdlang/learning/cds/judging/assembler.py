"""A CD as the instructions of the compiled interpreter."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.judging import kernel as k
from cdlang.learning.cds.lexicon import Lexicon, kind_number
from cdlang.models.cd.program import (
    CD,
    Assign,
    Boundary,
    Compare,
    Condition,
    Constant,
    End,
    Loop,
    Move,
    Operand,
    Push,
    Require,
    Solve,
    Statement,
    Until,
    Variable,
)
from cdlang.models.words import KINDS, Words


class Assembler:
    """`place` gives the position of the boundary before a memory."""

    def __init__(self, cd: CD, lexicon: Lexicon, place: Callable[[Words], int]) -> None:
        self._lexicon, self._place = lexicon, place
        self._memories = {memory.name: memory.words for memory in cd.memories}
        self._variables: dict[str, int] = defaultdict(count().__next__)
        self._code: list[list[int]] = []
        self._add_body(cd.body)
        self._add(k.ANSWER, self._operand(cd.answer))
        self.code: Array = np.array(self._code, np.int64).view(k.INSTRUCTION).ravel()
        self.variables = len(self._variables)

    def _add_body(self, body: Sequence[Statement]) -> None:
        for statement in body:
            match statement:
                case Assign(target, Boundary() as boundary, step):
                    self._add(k.PLACE, self._operand(target), self._origin(boundary), step)
                case Assign(target, Variable() as origin, step):
                    self._add(k.MOVE, self._operand(target), self._operand(origin), step)
                case Move(target, step):
                    self._add(k.MOVE, self._operand(target), self._operand(target), step)
                case Require(condition):
                    self._add_test(condition, met=len(self._code) + 1, unmet=k.FAIL)
                case Until(condition):
                    self._add_test(condition, met=_EXIT, unmet=len(self._code) + 1)
                case Push(operand):
                    self._add(k.PUSH, self._operand(operand))
                case Solve(target):
                    self._add(k.SOLVE, self._operand(target))
                case Loop(inner):
                    self._add_cycle(inner)

    def _add_cycle(self, body: Sequence[Statement]) -> None:
        start = len(self._code)
        self._add_body(body)
        leads_to = {len(self._code): start, _EXIT: len(self._code)}
        for node in self._code[start:]:
            node[-2:] = (leads_to.get(target, target) for target in node[-2:])

    def _add_test(self, condition: Condition, met: int, unmet: int) -> None:
        left = self._operand(condition.left)
        if isinstance(condition, Compare):
            self._add(k.COMPARE, left, self._operand(condition.right))
        elif condition.kind in KINDS:
            self._add(k.CLASSIFY, left, kind_number(condition.kind))
        else:
            self._add(k.AT_EDGE, left, step=1 if condition.kind == "last" else -1)
        self._code[-1][-2:] = (met, unmet) if condition.negated else (unmet, met)

    def _add(self, operation: int, left: int, right: int = 0, step: int = 0) -> None:
        self._code.append([operation, left, right, step, len(self._code) + 1, k.FAIL])

    def _operand(self, operand: Operand | End) -> int:
        if isinstance(operand, Constant):
            return -self._lexicon[operand.word]
        return self._variables[operand.name if isinstance(operand, Variable) else ""]

    def _origin(self, boundary: Boundary) -> int:
        if boundary.tape is None:
            return k.QUESTION_START if boundary.side == "S" else k.QUESTION_END
        words = self._memories.get(boundary.tape, ())
        return self._place(words) + (len(words) + 1) * (boundary.side == "E")


_EXIT = -2
"""Where an `until` leads, for as long as its cycle is being added."""
