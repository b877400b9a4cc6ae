"""One CD as a Python function, in which a variable is an index into its words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cdlang.models.cd.graph import graph_of
from cdlang.models.cd.program import (
    CD,
    OUT,
    Answer,
    Assign,
    Boundary,
    Condition,
    Constant,
    End,
    IsKind,
    Loop,
    Move,
    Node,
    Operand,
    Push,
    Require,
    Solve,
    Statement,
    Until,
    Variable,
    nodes,
    operands,
    written,
)
from cdlang.models.exports.linking import PythonNames
from cdlang.models.words import Words
from cdlang.support.errors import LimitError

MAX_NESTING = 18
"""Python refuses more blocks within blocks."""

SOLVED = ""
"""Stands for the tape of a solved word, which has none."""

BUILTINS_USED = ("len", "object", "range", "set", "tuple", "type", "RecursionError", "RuntimeError")
OUTER_NAMES: tuple[str, ...] = (
    "words",
    "out",
    "solve",
    "queue",
    "END",
    "MAX_TURNS",
    "only_letters",
    "_",
)
OUTER_NAMES += ("count_turn",)
KIND_TESTS = {"digits": "{}.isdecimal()", "letters": "only_letters({})", "space": "{}.isspace()"}
UNDEFINED = "    return None"


def literal(word: str) -> str:
    text = repr(word)
    return text if '"' in text else f'"{text[1:-1]}"'


def literals(words: Words) -> str:
    return f"({', '.join(map(literal, words))}{',' if len(words) == 1 else ''})"


def indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"    {line}" for line in lines)


def parameters(cd: CD) -> str:
    """What the function of `cd` takes, by the names that its callers have too."""
    read = (each for node in nodes(cd.body) for each in operands(node))
    reads_out = any(isinstance(each, Boundary) and each.tape == OUT for each in read)
    return ", ".join(["words", *["out"] * reads_out, *["solve"] * cd.is_deep])


def cd_function(cd: CD, name: str, counts_turns: bool = False) -> list[str]:
    return [f"def {name}({parameters(cd)}):", *indented(_Writer(cd, counts_turns).lines())]


class _Writer:
    def __init__(self, cd: CD, counts_turns: bool) -> None:
        self.cd, self.counts_turns = cd, counts_turns
        self.graph = graph_of(cd)
        self.position = 0
        """The next vertex to be written."""
        if max(vertex.depth for vertex in self.graph) > MAX_NESTING:
            raise LimitError(f"Python cannot nest more than {MAX_NESTING} cycles")
        names = PythonNames([*BUILTINS_USED, *OUTER_NAMES])
        self.tape_names = {None: "words", OUT: "out"}
        self.tape_names |= {memory.name: names.fresh(memory.name) for memory in cd.memories}
        self.names: dict[Variable, str] = {}
        for vertex in self.graph:
            for each in (written(vertex.node), *operands(vertex.node)):
                if isinstance(each, Variable) and each not in self.names:
                    self.names[each] = names.fresh(each.name)
        tapes = self._possible_tapes()
        self.roaming = {variable for variable in self.names if len(tapes[variable]) > 1}
        """The variables that are reassigned to another tape, and so have to carry theirs."""
        self.tapes = {
            variable: names.fresh(f"{name}_tape")
            if variable in self.roaming
            else next(iter(tapes[variable]), SOLVED)
            for variable, name in self.names.items()
        }

    def _possible_tapes(self) -> dict[Variable, set[str]]:
        tapes: dict[Variable, set[str]] = defaultdict(set)
        known = -1
        while known < (known := sum(map(len, tapes.values()))):
            for node in nodes(self.cd.body):
                match node:
                    case Solve(target):
                        tapes[target].add(SOLVED)
                    case Assign(target, Boundary(_, tape)):
                        tapes[target].add(self.tape_names[tape])
                    case Assign(target, Variable() as origin):
                        tapes[target] |= tapes[origin] - {SOLVED}
        return tapes

    def lines(self) -> Iterator[str]:
        for memory in self.cd.memories:
            yield f"{self.tape_names[memory.name]} = {literals(memory.words)}"
        maybe_unset = (each for vertex in self.graph for each in vertex.maybe_unset)
        for variable in dict.fromkeys(maybe_unset):
            yield f"{self.names[variable]} = None"
        if any(isinstance(vertex.node, Push | Solve) for vertex in self.graph):
            yield "queue = []"
        yield from self._block(self.cd.body)
        yield from self._node(Answer(self.cd.answer))

    def _block(self, body: tuple[Statement, ...]) -> Iterator[str]:
        for statement in body:
            yield from (
                self._loop(statement) if isinstance(statement, Loop) else self._node(statement)
            )

    def _loop(self, loop: Loop) -> Iterator[str]:
        first, body = loop.body[0], loop.body
        if not loop.advances:
            yield "for _ in range(MAX_TURNS):"
        elif isinstance(first, Until) and not any(self._guards()):
            self.position += 1
            body = body[1:]
            yield f"while {self._test(first.condition, holds=False)}:"
        else:
            yield "while True:"
        if self.counts_turns:
            yield "    count_turn()"
        yield from indented(self._block(body))
        if not loop.advances:
            yield from ("else:", '    raise RuntimeError("endless cycle")')

    def _guards(self) -> Iterator[str]:
        vertex = self.graph[self.position]
        for variable in vertex.maybe_unset:
            yield from (f"if {self.names[variable]} is None:", UNDEFINED)
        for variable in vertex.maybe_wordless:
            name, tape = self.names[variable], self.tapes[variable]
            yield from (f"if not 0 <= {name} < len({tape}):", UNDEFINED)

    def _node(self, node: Node | Answer) -> Iterator[str]:
        yield from self._guards()
        self.position += 1
        match node:
            case Assign(target, Boundary() as boundary, step):
                yield from self._start(target, boundary, step)
            case Assign(target, Variable() as origin, step):
                yield from self._step(target, origin, step)
            case Move(target, step):
                yield from self._step(target, target, step)
            case Require(condition):
                yield from (f"if {self._test(condition, holds=False)}:", UNDEFINED)
            case Until(condition):
                yield from (f"if {self._test(condition, holds=True)}:", "    break")
            case Push(operand):
                yield f"queue.append({self._word(operand)})"
            case Solve(target):
                name = self.names[target]
                yield from (f"{name} = solve(queue)", f"if {name} is None:", UNDEFINED)
                if target in self.roaming:
                    yield f"{self.tapes[target]}, {name} = ({name},), 0"
            case Answer(operand):
                yield f"return {self._word(operand)}"

    def _start(self, target: Variable, boundary: Boundary, step: int) -> Iterator[str]:
        name, tape = self.names[target], self.tape_names[boundary.tape]
        if step == 0:
            yield f"{name} = {'-1' if boundary.side == 'S' else f'len({tape})'}"
        elif (boundary.side == "S") == (step > 0):
            yield from (f"if not {tape}:", UNDEFINED)
            yield f"{name} = {'0' if step > 0 else f'len({tape}) - 1'}"
        else:
            yield "return None"
        if target in self.roaming:
            yield f"{self.tapes[target]} = {tape}"

    def _step(self, target: Variable, origin: Variable, step: int) -> Iterator[str]:
        name, tape, sign = self.names[target], self.tapes[origin], "+" if step > 0 else "-"
        if tape == SOLVED:
            yield "return None"
            return
        yield f"{name} {sign}= 1" if target == origin else f"{name} = {self.names[origin]} {sign} 1"
        yield from (f"if {name} >= len({tape}):" if step > 0 else f"if {name} < 0:", UNDEFINED)
        if target in self.roaming and target != origin:
            yield f"{self.tapes[target]} = {tape}"

    def _test(self, condition: Condition, holds: bool) -> str:
        if not holds:
            condition = replace(condition, negated=not condition.negated)
        left = self._word(condition.left)
        if isinstance(condition, IsKind):
            if condition.kind not in KIND_TESTS:
                return self._at_edge(condition)
            return "not " * condition.negated + KIND_TESTS[condition.kind].format(left)
        return f"{left} {'!=' if condition.negated else '=='} {self._word(condition.right)}"

    def _at_edge(self, condition: IsKind) -> str:
        name, tape = self.names[condition.left], self.tapes[condition.left]
        if tape == SOLVED:
            return str(not condition.negated)
        if condition.kind == "first":
            return f"{name} {'>' if condition.negated else '<='} 0"
        return f"{name} {'<' if condition.negated else '>='} len({tape}) - 1"

    def _word(self, operand: Operand | End) -> str:
        match operand:
            case Constant(word):
                return literal(word)
            case Variable():
                name, tape = self.names[operand], self.tapes[operand]
                return name if tape == SOLVED else f"{tape}[{name}]"
            case End():
                return "END"
