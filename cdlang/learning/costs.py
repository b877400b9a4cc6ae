"""What a model costs, under either criterion. Costs are whole numbers, ten to a node."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cdlang.cd.dataset import Example
from cdlang.cd.model import Fact
from cdlang.cd.program import (
    CD,
    FIXED_NODES,
    Assign,
    Compare,
    Constant,
    IsKind,
    Loop,
    Move,
    Push,
    Require,
    Solve,
    Statement,
    Until,
)
from cdlang.cd.words import KINDS, Split, Words

NODE = 10


@dataclass(frozen=True, slots=True)
class Costs:
    """The defaults count nodes."""

    cd: int = FIXED_NODES * NODE
    assign: int = NODE
    move: int = NODE
    test: int = NODE
    push: int = NODE
    solve: int = NODE
    backward: int = 0
    """More for a step to the left, so that ties go to the first match."""
    skipping: int = 0
    """More for a cycle that ends on a mismatch."""
    nested: int = 0
    """More for a cycle or a requirement inside a cycle."""
    kind: int = 0
    constants: Mapping[str, int] = field(default_factory=dict)
    rarest_constant: int = 0
    constant_answer: int = 0
    memories: Mapping[Words, int] = field(default_factory=dict)
    negative: int = 0
    """Each use of a CD as a negative."""
    lone_case: int = 0
    """A case that is right on a single example."""
    override: int = 0
    """Each example on which a case is wrong, and a fact hides it."""
    fact: int | None = None
    """Without one, a fact costs its nodes."""
    looked_up_fact: int | None = None
    """A fact that subproblems ask for is knowledge, not noise."""

    def of_constant(self, word: str) -> int:
        return self.constants.get(word, self.rarest_constant)

    def of_fact(self, example: Example, looked_up: bool = False) -> int:
        flat = self.looked_up_fact if looked_up else self.fact
        if flat is None:
            return NODE * Fact(example.question, example.answer).size
        return flat * max(1, len(example.answer))

    def of_cd(self, cd: CD) -> int:
        return (
            self.cd
            + self.of_body(cd.body)
            + sum(self.memories.get(memory.words, 0) for memory in cd.memories)
            + (self.constant_answer if isinstance(cd.answer, Constant) else 0)
        )

    def of_body(self, body: Sequence[Statement], in_cycle: bool = False) -> int:
        return sum(
            self._of_statement(statement)
            + (self.nested if in_cycle and isinstance(statement, Loop | Require) else 0)
            for statement in body
        )

    def _of_statement(self, statement: Statement) -> int:
        match statement:
            case Assign(_, _, step):
                return self.assign + self.backward * (step < 0)
            case Move(_, step):
                return self.move + self.backward * (step < 0)
            case Require(condition):
                return self.test + self._of_comparand(condition)
            case Until(condition):
                return self.test + self._of_comparand(condition) + self.skipping * condition.negated
            case Push(Constant(word)):
                return self.push + self.of_constant(word)
            case Push():
                return self.push
            case Solve():
                return self.solve
            case Loop(body):
                return self.of_body(body, in_cycle=True)

    def _of_comparand(self, condition: Compare | IsKind) -> int:
        if isinstance(condition, IsKind):
            return self.kind if condition.kind in KINDS else 0
        return (
            self.of_constant(condition.right.word) if isinstance(condition.right, Constant) else 0
        )


NODES = Costs()


def bits(examples: Sequence[Example], declared: Sequence[Words], split: Split) -> Costs:
    """Description length: what is rare in these examples, or arbitrary, takes longer to say."""

    def surprise(rows: int) -> int:
        return round(4 + 6 * math.log2(len(examples) / rows))

    rows_with = Counter(word for example in examples for word in set(example.question))
    return Costs(
        cd=25,
        assign=8,
        move=7,
        test=7,
        push=5,
        solve=8,
        backward=1,
        skipping=3,
        nested=2,
        # Between spaces, words are mostly names, and a rule should not hang on their spelling.
        kind=22 if split == "words" else 6,
        constants={word: surprise(rows) for word, rows in rows_with.items()},
        rarest_constant=surprise(1),
        constant_answer=4,
        memories=_row_memories(examples, declared),
        negative=4,
        lone_case=round(14 * math.log2(len(examples))),
        override=10,
        fact=85,
        looked_up_fact=35,
    )


def _row_memories(examples: Sequence[Example], declared: Sequence[Words]) -> dict[Words, int]:
    """An example is likelier to be a table to look words up in, the more of them it shares."""
    rows = [example.question + example.answer for example in examples]
    rows_with = Counter(word for row in rows for word in set(row))
    weights = {row: sum(rows_with[word] > 1 for word in set(row)) ** 3 + 1 for row in rows}
    total = sum(weights.values()) * (8 if declared else 1)
    return {
        row: round(10 + 7 * math.log2(total / weight))
        for row, weight in weights.items()
        if row not in declared
    }
