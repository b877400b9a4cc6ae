"""A common description (CD): a small pointer program, held as a tree of statements."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from cdlang.models.words import KINDS, Kind, Words

FIXED_NODES = 3
"""Source, sink and Z, which every CD has."""

OUT = "out"
"""The tape that holds the answer so far, in a model that writes many words."""

Step = Literal[1, -1]


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    word: str


@dataclass(frozen=True, slots=True)
class Boundary:
    """`S` or `E` of the question (no tape), of a memory, or of `out`."""

    side: Literal["S", "E"]
    tape: str | None = None


@dataclass(frozen=True, slots=True)
class End:
    """The answer that finishes a many-word answer."""


Operand = Variable | Constant


@dataclass(frozen=True, slots=True)
class Compare:
    """`left == right`, or `!=` when negated."""

    left: Variable
    right: Operand
    negated: bool = False


@dataclass(frozen=True, slots=True)
class IsKind:
    """`left is kind`, or `is not` when negated. `first` and `last`: no word is before, or after."""

    left: Variable
    kind: Kind
    negated: bool = False


Condition = Compare | IsKind


@dataclass(frozen=True, slots=True)
class Assign:
    """With a step of 0 the origin is a boundary, and the variable has a position but no word."""

    target: Variable
    origin: Variable | Boundary
    step: Step | Literal[0]


@dataclass(frozen=True, slots=True)
class Move:
    target: Variable
    step: Step


@dataclass(frozen=True, slots=True)
class Require:
    condition: Condition


@dataclass(frozen=True, slots=True)
class Until:
    """Leaves the innermost loop when the condition holds."""

    condition: Condition


@dataclass(frozen=True, slots=True)
class Push:
    operand: Operand


@dataclass(frozen=True, slots=True)
class Solve:
    target: Variable


@dataclass(frozen=True, slots=True)
class Loop:
    """A cycle with exactly one `Until` in its body. `while` is a loop that starts with it."""

    body: tuple[Statement, ...]

    @property
    def advances(self) -> bool:
        """Whether some variable moves one way on every turn, so that the cycle has to end."""
        inside = list(nodes(self.body))
        return any(
            all(node == move for node in inside if written(node) == move.target)
            for move in self.body
            if isinstance(move, Move)
        )


@dataclass(frozen=True, slots=True)
class Answer:
    """The paper's Z, with which the graph of a CD ends."""

    operand: Operand | End


Node = Assign | Move | Require | Until | Push | Solve
Statement = Node | Loop


@dataclass(frozen=True, slots=True)
class Memory:
    name: str
    words: Words


@dataclass(frozen=True)
class CD:
    name: str
    body: tuple[Statement, ...]
    answer: Operand | End
    memories: tuple[Memory, ...] = ()

    @cached_property
    def size(self) -> int:
        return FIXED_NODES + sum(1 for _ in nodes(self.body))

    @cached_property
    def is_deep(self) -> bool:
        return any(isinstance(node, Solve) for node in nodes(self.body))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        """Leaves out what is cached, since a hash holds only in its own process."""
        return CD, (self.name, self.body, self.answer, self.memories)

    @cached_property
    def _hash(self) -> int:
        return hash((self.name, self.body, self.answer, self.memories))


def nodes(body: tuple[Statement, ...]) -> Iterator[Node]:
    """The nodes of `body` in source order, those inside loops included."""
    for statement in body:
        if isinstance(statement, Loop):
            yield from nodes(statement.body)
        else:
            yield statement


def loops(body: tuple[Statement, ...]) -> Iterator[Loop]:
    for statement in body:
        if isinstance(statement, Loop):
            yield statement
            yield from loops(statement.body)


def written(node: Node | Answer) -> Variable | None:
    return node.target if isinstance(node, Assign | Move | Solve) else None


def operands(node: Node | Answer) -> tuple[Operand | Boundary | End, ...]:
    """All that `node` reads."""
    match node:
        case Assign(_, operand) | Move(operand) | Push(operand) | Answer(operand):
            return (operand,)
        case Require(condition) | Until(condition):
            if isinstance(condition, Compare):
                return (condition.left, condition.right)
            return (condition.left,)
        case Solve():
            return ()


def words_read(node: Node | Answer) -> tuple[Variable, ...]:
    """The variables of which `node` needs the word, and not just the position."""
    match node:
        case Assign() | Move():
            return ()
        case Require(IsKind(_, kind)) | Until(IsKind(_, kind)) if kind not in KINDS:
            return ()
    return tuple(each for each in dict.fromkeys(operands(node)) if isinstance(each, Variable))
