"""A CD with its names turned into numbers, which is the form that the interpreter steps."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from cdlang.models.cd.graph import Vertex, graph_of
from cdlang.models.cd.program import (
    CD,
    OUT,
    Answer,
    Assign,
    Boundary,
    Constant,
    End,
    IsKind,
    Move,
    Node,
    Operand,
    Push,
    Require,
    Solve,
    Until,
    Variable,
    operands,
    written,
)
from cdlang.models.words import KINDS, Words

START, MOVE, COMPARE, CLASSIFY, PUSH, LOCATE, PARK, SOLVE, ANSWER = range(9)
"""Operations. The interpreter relies on their order."""

QUESTION, ANSWER_SO_FAR, NO_TAPE, FIRST_MEMORY = range(4)
"""The numbers of tapes. A solved word lies on the empty `NO_TAPE`, so no step leads from it."""

Word = str | End

Instruction = tuple[int, int, Any, int, int, int, bool]
"""Operation, slot, two arguments, where to go next, where a met condition goes, and whether
the vertex is one of the rare ones with a hazard to check."""


@dataclass(frozen=True, slots=True, eq=False)
class AssembledCD:
    cd: CD
    graph: tuple[Vertex, ...]
    instructions: tuple[Instruction, ...]
    variables: tuple[str, ...]
    """The names of the first slots. The others hold constants."""
    initial_words: tuple[Word | None, ...]
    memories: tuple[Words, ...]


@lru_cache(maxsize=4096)
def assemble(cd: CD) -> AssembledCD:
    graph = graph_of(cd)
    used = dict.fromkeys(
        operand for vertex in graph for operand in (*operands(vertex.node), written(vertex.node))
    )
    variables = [operand for operand in used if isinstance(operand, Variable)]
    constants = [operand for operand in used if isinstance(operand, Constant | End)]
    slots: dict[Operand | End, int] = {each: n for n, each in enumerate(variables + constants)}
    tapes = {None: QUESTION, OUT: ANSWER_SO_FAR}
    tapes |= {memory.name: n for n, memory in enumerate(cd.memories, FIRST_MEMORY)}
    instructions = tuple(
        (
            *_operation(vertex.node, slots, tapes),
            *_ways_on(vertex),
            bool(vertex.maybe_unset or vertex.maybe_wordless or vertex.may_stall),
        )
        for vertex in graph
    )
    return AssembledCD(
        cd,
        graph,
        instructions,
        tuple(variable.name for variable in variables),
        (
            *(None for _ in variables),
            *(each.word if isinstance(each, Constant) else each for each in constants),
        ),
        tuple(memory.words for memory in cd.memories),
    )


def _operation(
    node: Node | Answer, slots: dict[Operand | End, int], tapes: dict[str | None, int]
) -> tuple[int, int, Any, int]:
    match node:
        case Assign(target, origin, step):
            if isinstance(origin, Boundary):
                operation = START if step else PARK
                return operation, slots[target], (tapes[origin.tape], origin.side == "E"), step
            return MOVE, slots[target], slots[origin], step
        case Move(target, step):
            return MOVE, slots[target], slots[target], step
        case Require(test) | Until(test):
            if isinstance(test, IsKind):
                if test.kind not in KINDS:
                    return LOCATE, slots[test.left], test.kind == "last", test.negated
                return CLASSIFY, slots[test.left], KINDS[test.kind], test.negated
            return COMPARE, slots[test.left], slots[test.right], test.negated
        case Push(operand):
            return PUSH, slots[operand], None, 0
        case Solve(target):
            return SOLVE, slots[target], None, 0
        case Answer(operand):
            return ANSWER, slots[operand], None, 0


def _ways_on(vertex: Vertex) -> tuple[int, int]:
    if isinstance(vertex.node, Require):
        return vertex.exit, vertex.next  # an unmet requirement has no edge to take
    return vertex.next, vertex.exit
