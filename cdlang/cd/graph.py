"""The flow graph of a CD, derived from its tree of statements."""

from dataclasses import dataclass

from cdlang.cd.program import (
    CD,
    Answer,
    Loop,
    Node,
    Statement,
    Until,
    Variable,
    nodes,
    operands,
    written,
)

NO_EDGE = -1


@dataclass(frozen=True, slots=True)
class Vertex:
    node: Node | Answer
    next: int
    """Where control goes on; from an `until`, where it goes while the condition fails."""
    exit: int
    """Where an `until` goes when its condition holds."""
    depth: int
    """The number of cycles around the node."""
    unsure: tuple[Variable, ...]
    """The variables that it reads and that some way to it does not set."""


def graph_of(cd: CD) -> tuple[Vertex, ...]:
    """The nodes in source order, and then the answer. Source and sink are left implicit."""
    vertices: list[Vertex] = []

    def add(node: Node | Answer, then: int, leave: int, depth: int, known: set[Variable]) -> None:
        read = (operand for operand in operands(node) if isinstance(operand, Variable))
        unsure = tuple(dict.fromkeys(variable for variable in read if variable not in known))
        leave = leave if isinstance(node, Until) else NO_EDGE
        vertices.append(Vertex(node, then, leave, depth, unsure))

    def add_all(
        body: tuple[Statement, ...], last: int, leave: int, depth: int, known: set[Variable]
    ) -> set[Variable]:
        """Adds a body that ends by going to `last`. Returns what is set on leaving it."""
        on_leaving = None
        for index, statement in enumerate(body, 1):
            here = len(vertices)
            then = last if index == len(body) else here + sum(1 for _ in nodes((statement,)))
            if isinstance(statement, Loop):
                known = add_all(statement.body, here, then, depth + 1, known)
                continue
            add(statement, then, leave, depth, known)
            if target := written(statement):
                known = known | {target}
            elif isinstance(statement, Until):
                on_leaving = known
        return known if on_leaving is None else on_leaving

    known = add_all(cd.body, sum(1 for _ in nodes(cd.body)), NO_EDGE, 0, set())
    add(Answer(cd.answer), NO_EDGE, NO_EDGE, 0, known)
    return tuple(vertices)
