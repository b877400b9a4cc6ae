"""Turns the tree of a `cd` block into a CD, checking what the grammar cannot."""

from typing import Literal

from lark import Token

from cdlang.language import literals
from cdlang.language.literals import Node, place_of
from cdlang.language.source import Source
from cdlang.language.tokens import RESERVED
from cdlang.language.written_cd import WrittenCD
from cdlang.models.cd import program
from cdlang.models.cd.program import CD, OUT, Boundary, Constant, Variable
from cdlang.models.words import Words, composed
from cdlang.support.errors import CdlangError, did_you_mean

Role = Literal["pointer", "result"]
"""A pointer has a position and a word; the result of a `solve` has only a word."""


class CDBuilder:
    """Adds what is wrong to `errors` and goes on; the CD is of use only if nothing was added."""

    def __init__(self, source: Source, errors: list[CdlangError]) -> None:
        self.source, self.errors = source, errors
        self.memories: dict[str, str | Words] = {}
        self.roles: dict[str, Role] = {}
        """What each variable was last assigned, in the order of the source."""

    def build(self, name: Token, steps: list[Node]) -> WrittenCD:
        for step in steps:
            if step.data == "memory":
                self._memory(*step.children)
        steps = [step for step in steps if step.data != "memory"]
        answers = [step for step in steps if step.data == "answer"]
        body = self._body([step for step in steps if step.data != "answer"], in_loop=False)
        answer: program.Operand | program.End = program.End()
        if not answers:
            self._error(
                f"`{name}` has no answer", name, 'end it with `answer a` or `answer "word"`'
            )
        elif answers[0] is not steps[-1]:
            self._error("`answer` must be the last statement of a CD", answers[0])
        elif answers[0].children[1] != "end":
            answer = self._operand(answers[0].children[1])
        return WrittenCD(CD(str(name), body, answer), tuple(self.memories.items()))

    def _memory(self, name: Token, words: Node) -> None:
        if name == OUT:
            self._error(f"`{OUT}` is the answer so far, and cannot name a memory", name)
        elif name in self.memories:
            self._error(f"this CD already has a memory `{name}`", name)
        self.memories[str(name)] = literals.words(self.source, words)

    def _body(self, steps: list[Node], in_loop: bool) -> tuple[program.Statement, ...]:
        body = []
        for step in steps:
            if step.data in ("answer", "memory"):
                self._error(f"`{step.data}` cannot be inside a loop", step)
            elif step.data == "until" and not in_loop:
                self._error("`until` must be inside a `loop`", step, "did you mean `require`?")
            else:
                body.append(self._statement(step))
        return tuple(body)

    def _statement(self, step: Node) -> program.Statement:
        match step.data, step.children:
            case "assign", [target, origin, sign, distance]:
                start = self._pointer(origin) if isinstance(origin, Token) else self._end(origin)
                direction = self._direction(sign, distance)
                return program.Assign(self._target(target, "pointer"), start, direction)
            case "start_on", [target, boundary]:
                return program.Assign(self._target(target, "pointer"), self._end(boundary), 0)
            case "move", [target, sign, distance]:
                return program.Move(self._pointer(target), self._direction(sign, distance))
            case "solve", [target]:
                return program.Solve(self._target(target, "result"))
            case "push", [operand]:
                return program.Push(self._operand(operand))
            case "require", [condition]:
                return program.Require(self._condition(condition))
            case "until", [_, condition]:
                return program.Until(self._condition(condition))
            case "while", [_, condition, block]:
                return self._while(condition, block.children)
        return self._loop(step.children[0], step.children[1].children)

    def _while(self, condition: Node, steps: list[Node]) -> program.Loop:
        for step in steps:
            if step.data == "until":
                self._error("a `while` already has its one exit", step, "use `loop`, or `require`")
        leave = program.Until(self._condition(condition, opposite=True))
        return program.Loop((leave, *self._body(steps, in_loop=True)))

    def _loop(self, keyword: Token, steps: list[Node]) -> program.Loop:
        exits = [step for step in steps if step.data == "until"]
        if not exits:
            self._error("this `loop` has no `until`", keyword, 'add one, as in `until a == "."`')
        for extra in exits[1:]:
            self._error("a `loop` has exactly one `until`", extra)
        return program.Loop(self._body(steps, in_loop=True))

    def _condition(self, node: Node, opposite: bool = False) -> program.Condition:
        if node.data == "is_kind":
            name, _, negation, kind = node.children
            return program.IsKind(self._variable(name), kind.value, bool(negation) != opposite)
        left, operator, right = node.children
        if not isinstance(left, Token):
            left, right = right, left
        if not isinstance(left, Token):
            self._error("a condition needs a variable on one side", node)
            return program.Compare(Variable(""), Constant(""))
        negated = (operator == "!=") != opposite
        return program.Compare(self._variable(left), self._operand(right), negated)

    def _direction(self, sign: Node, distance: Token) -> Literal[1, -1]:
        if distance != "1":
            self._error("a variable moves by one word", distance, "take several steps of 1")
        return 1 if sign.children[0].startswith("+") else -1

    def _end(self, node: Node) -> Boundary:
        tape, *_, side = node.children
        if tape is not None and tape != OUT and tape not in self.memories:
            hint = did_you_mean(tape, self.memories) or f'declare it: `memory {tape} = "..."`'
            self._error(f"unknown memory `{tape}`", tape, hint)
        return Boundary(side.value, tape and str(tape))

    def _operand(self, node: Token | Node) -> program.Operand:
        if isinstance(node, Token):
            return self._variable(node)
        return Constant(composed(literals.string(self.source, node)))

    def _variable(self, name: Token) -> Variable:
        if name in ("S", "E"):
            self._error(f"`{name}` has no word", name, "point at one first: `a = S + 1`")
        elif name not in self.roles:
            hint = did_you_mean(name, self.roles) or f'a constant goes in quotes: "{name}"'
            self._error(f"unknown variable `{name}`", name, hint)
        return Variable(str(name))

    def _pointer(self, name: Token) -> Variable:
        if self.roles.get(name) == "result":
            self._error(f"`{name}` comes from `solve`, so it has a word but no position", name)
        return self._variable(name)

    def _target(self, name: Token, role: Role) -> Variable:
        if name in RESERVED:
            self._error(f"the keyword `{name}` cannot name a variable", name)
        self.roles[str(name)] = role
        return Variable(str(name))

    def _error(self, message: str, where: Token | Node, hint: str | None = None) -> None:
        self.errors.append(CdlangError(message, place_of(self.source, where), hint=hint))
