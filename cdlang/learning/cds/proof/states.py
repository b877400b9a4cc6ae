"""Every shallow CD up to a number of nodes, the smallest for each characteristic vector."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple, cast

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.bank.cycles import (
    Movement,
    carrying_forms,
    condition,
    pairing_forms,
    seeking_forms,
    write_cycle,
)
from cdlang.learning.cds.bank.usage import LEVEL_BITS, RANK, binding, headroom, usage_of
from cdlang.learning.cds.bank.writer import POINTER_NAMES, MemoryNames
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.cover.candidates import Verdicts
from cdlang.learning.cds.lexicon import kind_number
from cdlang.learning.cds.proof import kernel as k
from cdlang.learning.cds.tapes import Tapes
from cdlang.learning.costs import NODE, NODES
from cdlang.learning.settings import Capacities
from cdlang.models.cd.program import CD, Assign, Constant, Require, Statement, Step, Variable
from cdlang.models.words import Kind

MEMORY_CAP = 300 * 2**20
MOST_STATEMENTS = 1 << 21
SLICE = 1 << 23
_ANY_WORD = 1
_A, _B = Variable("a"), Variable("b")


class TooLarge(Exception):
    """The states do not fit the budget."""


class _Statement(NamedTuple):
    """The fields of the kernel's `STATEMENT`."""

    kind: int
    left: int = k.NONE
    origin: int = 0
    right: int = k.NONE
    word: int = 0
    carried: int = k.NONE
    how: Movement = Movement()
    carrying: Movement = Movement()
    usage: int = 0
    reads: int = 0
    memory: int = 0

    @property
    def open_words(self) -> tuple[bool, ...]:
        """Which places take a word: the comparand, the inner cycles' and the fence's."""
        return self.right == k.NONE, *map(bool, (self.how.scan, self.how.fence, self.carrying.scan))


class States:
    def __init__(
        self,
        tapes: Tapes,
        capacities: Capacities,
        kinds: Sequence[Kind],
        nodes: int,
        budget: Budget,
    ) -> None:
        """Searches CDs of up to `nodes` statements."""
        self.tapes = tapes
        self.capacities = capacities
        self.nodes = nodes
        self.words = np.unique(tapes.text)[1:].tolist()
        self.comparands = self.words + [kind_number(kind) for kind in kinds]
        self._statements: dict[int, Array] = {}

        room = min(
            MEMORY_CAP // (4 * tapes.height * max(1, nodes) + 130), budget.left // 200, 8**nodes * 8
        )
        room = 1 << max(6, room.bit_length() - 1)
        self.states = np.empty(room, k.STATE)
        self.states[0] = (0, 0, tapes.all_examples, 0, 0, 0, 0, 0)
        self.positions = np.empty((room, tapes.height, max(1, nodes)), np.int32)
        self.found = np.empty(room, k.VERDICT)
        self.progress = np.zeros(1, k.PROGRESS)
        self.progress[0] = (
            *(1, 1, 0, nodes * NODE, NODE),
            *(headroom(capacities), binding(capacities, nodes), capacities.memories),
        )
        self._explore(np.zeros((2, 2 * room), np.int32), budget)

    @property
    def verdicts(self) -> Verdicts:
        found = self.found[1 : self.progress["verdicts"][0]]
        return Verdicts(np.arange(len(found)) + 1, found["cost"], found["defined"], found["right"])

    def write(self, verdict: int, constant: Constant | None) -> CD:
        names = MemoryNames()
        body: list[Statement] = []
        state = self.states[self.found[verdict]["state"]]
        while state["variables"]:
            parent = self.states[state["parent"]]
            count = int(parent["variables"])
            body.insert(0, self._write(self._statements[count][state["statement"]], count, names))
            state = parent
        return CD(
            "cd", tuple(body), constant or _variable(self.found[verdict]["answer"]), names.memories
        )

    def _explore(self, slots: Array, budget: Budget) -> None:
        tapes, origins = self.tapes, np.array([each.positions for each in self.tapes.origins])
        for size in range(self.nodes):
            # A state without a slot was reached again more cheaply, or needs no more nodes.
            current = np.sort(slots[0][slots[0] != 0]) if size else np.zeros(1, np.int32)
            current = current[self.states["usage"][current] & RANK == size * NODE << LEVEL_BITS]
            for count in range(size + 1):
                parents = current[self.states["variables"][current] == count]
                while len(parents):
                    allowed = min(budget.left, max(SLICE, 64 * len(self._statements_on(count))))
                    self.progress["work"] = allowed
                    stored = self.states, self.positions, slots[0], self.found, slots[1]
                    rows = tapes.text, tapes.kinds, tapes.answers, origins
                    statements = self._statements_on(count)
                    done = k.extend_states(parents, statements, *stored, *rows, self.progress)
                    budget.spend(allowed - int(self.progress["work"][0]))
                    if not done:
                        raise TooLarge
                    parents = parents[done:]

    def _statements_on(self, count: int) -> Array:
        """All that may follow when `count` variables exist, cheapest first."""
        if count not in self._statements:
            listed = np.concatenate(list(self._list_statements(count)), dtype=k.STATEMENT)
            listed = listed.take(np.argsort(listed["usage"] & RANK, kind="stable"))
            for role in ("left", "right", "carried"):
                listed["reads"] |= np.where(
                    listed[role] == k.NONE, 0, 1 << np.maximum(listed[role], 0)
                )
            self._statements[count] = listed
        return self._statements[count]

    def _list_statements(self, count: int) -> Iterator[Array]:
        variables = range(count)
        steps = self.capacities.steps
        assigning, requiring = (
            _usage([each]) for each in (Assign(_A, _B, 1), Require(condition(_A, _B)))
        )
        assignments = [
            _Statement(
                k.ASSIGN, origin=index, how=Movement(origin.step), usage=assigning, memory=memory
            )
            for index, origin in enumerate(self.tapes.origins)
            for memory in [1 << index // 2 if origin.memory else 0]
            if origin.step in steps
        ]
        assignments += (
            _Statement(k.ASSIGN, left, how=Movement(step), usage=assigning)
            for left, step in product(variables, steps)
        )
        yield np.array(assignments, k.STATEMENT)

        shapes = [
            (k.REQUIRE, Movement(), None, requiring),
            *_cycle_shapes(steps, self.nodes - count),
        ]
        by_open_words = defaultdict(list)
        for kind, how, carrying, usage in shapes:
            passengers = variables if carrying else [k.NONE]
            for left, right, carried in product(variables, [*variables, k.NONE], passengers):
                repeated = left == right or (carrying and carried in (left, right))
                if not repeated and not (how.partner_step and right < left):
                    each = _Statement(
                        kind, left, 0, right, 0, carried, how, carrying or Movement(), usage
                    )
                    by_open_words[each.open_words].append(each)
        for open_words, statements in by_open_words.items():
            yield self._with_words(np.array(statements, k.STATEMENT), open_words)

    def _with_words(self, block: Array, open_words: tuple[bool, ...]) -> Array:
        """The statements of `block` with each choice of words for their open places."""
        for place in np.flatnonzero(open_words):
            words = self.words if place else self.comparands
            if len(block) * len(words) > MOST_STATEMENTS:
                raise TooLarge
            block = np.repeat(block, len(words))
            places = (
                block["word"],
                block["how"]["scan"],
                block["how"]["fence"],
                block["carrying"]["scan"],
            )
            places[place][:] = np.resize(words, len(block))
        return block

    def _write(self, statement: Array, count: int, names: MemoryNames) -> Statement:
        how, left = Movement(*statement["how"].tolist()), _variable(statement["left"])
        if statement["kind"] == k.ASSIGN:
            start = self.tapes.origins[statement["origin"]]
            origin = (
                names.boundary(start.boundary, start.memory)
                if statement["left"] == k.NONE
                else left
            )
            return Assign(_variable(count), origin, cast(Step, how.step))
        is_word = statement["right"] == k.NONE
        right = (
            self.tapes.comparand(int(statement["word"]))
            if is_word
            else _variable(statement["right"])
        )
        if statement["kind"] == k.REQUIRE:
            return Require(condition(left, right))
        carried = (Movement(*statement["carrying"].tolist()), _variable(statement["carried"]))
        return write_cycle(
            self.tapes.words, how, left, right, None if statement["carried"] == k.NONE else carried
        )


@cache
def _cycle_shapes(
    steps: tuple[int, ...], nodes: int
) -> list[tuple[int, Movement, Movement | None, int]]:
    """Every cycle of at most `nodes` nodes, its words left open."""
    shapes = []
    drivers = (*seeking_forms(steps, [_ANY_WORD]), *pairing_forms(steps))
    for how, carrying in product(drivers, (None, *carrying_forms(steps, [_ANY_WORD]))):
        cycle = write_cycle(["", ""], how, _A, _B, (carrying, _A) if carrying else None)
        if NODES.of_body([cycle]) <= nodes * NODE:
            shapes.append((k.CYCLE, how, carrying, _usage([cycle])))
    return shapes


def _usage(statements: Sequence[Statement]) -> int:
    return usage_of(statements, NODES, NODES) >> LEVEL_BITS << LEVEL_BITS


def _variable(index: int | Array) -> Variable:
    return Variable(POINTER_NAMES[int(index)])
