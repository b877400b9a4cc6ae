"""The flow graph of a CD, derived from its tree of statements."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cdlang.models.cd.program import (
    CD,
    Answer,
    Assign,
    Loop,
    Node,
    Solve,
    Statement,
    Until,
    Variable,
    nodes,
    operands,
    words_read,
    written,
)

NO_EDGE = -1


@dataclass(frozen=True, slots=True)
class Vertex:
    node: Node | Answer
    next: int
    """Where control goes on; from an `until`, where it goes while the condition fails."""
    exit: int = NO_EDGE
    """Where an `until` goes when its condition holds."""
    depth: int = 0
    """The number of cycles around the node."""
    may_stall: bool = False
    """Whether it is the `until` of a cycle that neither advances nor solves."""
    maybe_unset: tuple[Variable, ...] = ()
    """The variables that it reads and that some way to it does not set."""
    maybe_wordless: tuple[Variable, ...] = ()
    """The variables whose word it reads and that some way to it leaves on `S` or `E`."""


def graph_of(cd: CD) -> tuple[Vertex, ...]:
    """The nodes in source order, and then the answer. Source and sink are left implicit."""
    vertices = [*_vertices(cd.body, 0, _length(cd.body), NO_EDGE, ())]
    vertices.append(Vertex(Answer(cd.answer), NO_EDGE))
    return tuple(_with_hazards(vertices))


def _length(body: tuple[Statement, ...]) -> int:
    return sum(1 for _ in nodes(body))


def _vertices(
    body: tuple[Statement, ...], here: int, last: int, leave: int, loops: tuple[Loop, ...]
) -> Iterator[Vertex]:
    """Those of a body that starts at `here`, goes to `last` at its end and `leave` at `until`."""
    for count, statement in enumerate(body, 1):
        following = last if count == len(body) else here + _length((statement,))
        if isinstance(statement, Loop):
            yield from _vertices(statement.body, here, here, following, (*loops, statement))
        elif isinstance(statement, Until):
            solves = any(isinstance(node, Solve) for node in nodes(loops[-1].body))
            yield Vertex(
                statement, following, leave, len(loops), not (solves or loops[-1].advances)
            )
        else:
            yield Vertex(statement, following, NO_EDGE, len(loops))
        here = following


def _with_hazards(vertices: list[Vertex]) -> Iterator[Vertex]:
    """Follows along the edges which variables may be unset, and which may be on a boundary."""
    read = [
        [each for each in dict.fromkeys(operands(vertex.node)) if isinstance(each, Variable)]
        for vertex in vertices
    ]
    hazards = {0: {(variable, "unset") for variables in read for variable in variables}}
    pending = [0]
    while pending:
        here = pending.pop()
        vertex = vertices[here]
        after = {hazard for hazard in hazards[here] if hazard[0] != written(vertex.node)}
        if isinstance(vertex.node, Assign) and vertex.node.step == 0:
            after.add((vertex.node.target, "wordless"))
        for there in {vertex.next, vertex.exit} - {NO_EDGE}:
            if there not in hazards or not after <= hazards[there]:
                hazards.setdefault(there, set()).update(after)
                pending.append(there)
    for here, vertex in enumerate(vertices):
        unset = tuple(each for each in read[here] if (each, "unset") in hazards[here])
        wordless = tuple(
            each for each in words_read(vertex.node) if (each, "wordless") in hazards[here]
        )
        yield replace(vertex, maybe_unset=unset, maybe_wordless=wordless)
