"""The compiled exhaustive search over states, which proofs of minimality rest on.

A state is the set of examples still defined and the position of each variable in each. States grow
one statement at a time, a whole cycle being one statement, and a state seen before is dropped.
"""

from typing import Annotated, Any

import numpy as np

from cdlang.learning.cds.bank.cycles import FORM, advance, carry, drive
from cdlang.learning.cds.bank.usage import OVERFLOW, cost_in
from cdlang.learning.cds.compiled import Array, IntRows, Ints, helper, kernel, record, widen
from cdlang.learning.cds.masks import count_bits, find_slot, mix

ASSIGN, REQUIRE, CYCLE = range(3)
NONE = -1
STATEMENT = np.dtype(
    [
        ("kind", np.int32),
        ("left", np.int32),  # a variable; an assignment may instead start from an `origin`
        ("origin", np.int32),
        ("right", np.int32),  # a variable; a test may instead read a `word`
        ("word", np.int32),
        ("carried", np.int32),
        ("how", FORM),
        ("carrying", FORM),
        ("usage", np.int64),
        ("reads", np.int64),
        ("memory", np.int64),
    ]
)
STATE = np.dtype(
    [
        ("digest", np.int64),
        ("usage", np.int64),
        ("alive", np.int64),
        ("idle", np.int64),  # the variables that nothing has read, and that no row fell by
        ("memories", np.int64),
        ("variables", np.int32),
        ("parent", np.int32),
        ("statement", np.int32),
    ]
)
VERDICT = np.dtype(
    [
        ("digest", np.int64),
        ("cost", np.int64),
        ("defined", np.int64),
        ("right", np.int64),
        ("state", np.int32),
        ("answer", np.int32),
    ]
)
PROGRESS = record(
    "states",
    "verdicts",
    "work",
    "ceiling",
    "node",
    "headroom",
    "binding",
    "memories",
)


@helper
def execute(
    statement: Any,
    before: Array,
    count: int,
    alive: int,
    text: Array,
    kinds: Array,
    origins: Array,
    after: Array,
) -> tuple[int, int]:
    """Runs a statement on every living row. Returns the rows that survive, and the work."""
    work = 0
    for row in range(len(before)):
        if alive >> row & 1:
            for variable in range(count):
                after[row, variable] = before[row, variable]
            left, right, how = statement.left, statement.right, statement.how
            at = widen(origins[statement.origin, row] if left == NONE else before[row, left])
            other = widen(statement.word if right == NONE else before[row, right])
            if right != NONE and not how.partner_step:
                other = text[other]
            if statement.kind == ASSIGN:
                at = after[row, count] = advance(text, at, how.step, 0)
            elif statement.kind == REQUIRE:
                at *= (text[at] if other > 0 else kinds[text[at]]) == other
            else:
                laps, at, other = drive(text, kinds, how, at, other)
                work += laps
                after[row, left] = at
                if how.partner_step:
                    after[row, right] = other
                if at and statement.carried != NONE:
                    at = widen(before[row, statement.carried])
                    at = after[row, statement.carried] = carry(text, statement.carrying, at, laps)
            work += 2
            alive &= ~(widen(at == 0) << row)
    return alive, work


@helper
def note_verdict(
    verdicts: Array, slots: Array, progress: Any, cost: int, defined: int, right: int, answer: int
) -> bool:
    digest = mix(mix(mix(0, defined), right), 0)
    slot = find_slot(verdicts, slots, digest)
    if slots[slot] == 0:
        slots[slot] = progress.verdicts
        progress.verdicts += 1
    elif verdicts[slots[slot]].cost <= cost:
        return False
    verdict = verdicts[slots[slot]]
    verdict.digest, verdict.cost, verdict.defined, verdict.right = digest, cost, defined, right
    verdict.state, verdict.answer = progress.states, answer
    return True


@kernel
def extend_states(
    parents: Ints,
    statements: Annotated[Array, STATEMENT],
    states: Annotated[Array, STATE],
    positions: Annotated[Array, np.int32, 3],
    state_slots: Ints,
    verdicts: Annotated[Array, VERDICT],
    verdict_slots: Ints,
    text: Ints,
    kinds: Ints,
    answers: Ints,
    origins: IntRows,
    counters: Annotated[Array, PROGRESS],
) -> int:
    """Tries `statements`, cheapest first, after each parent. Returns how many parents it finished.

    It stops short when the work or the room runs out.
    """
    progress = counters[0]
    for done in range(len(parents)):
        parent = states[parents[done]]
        before = positions[parents[done]]
        for index in range(len(statements)):
            statement = statements[index]
            usage = parent.usage + statement.usage
            cost = cost_in(usage)
            if cost > progress.ceiling:
                break
            if progress.work < 0 or max(progress.states, progress.verdicts) + 16 > len(states):
                return done
            progress.work -= 1
            nodes_left = (progress.ceiling - cost) // progress.node
            idle, memories = parent.idle & ~statement.reads, parent.memories | statement.memory
            # A node reads at most two variables, and the answer one.
            if count_bits(idle) > 2 * nodes_left + 1 or count_bits(memories) > progress.memories:
                continue
            if (usage + progress.headroom) & OVERFLOW:
                continue
            after = positions[progress.states]
            alive, work = execute(
                statement, before, parent.variables, parent.alive, text, kinds, origins, after
            )
            progress.work -= work
            if alive == 0 or (statement.kind == REQUIRE and alive == parent.alive):
                continue
            count = parent.variables + (statement.kind == ASSIGN)
            if statement.kind == ASSIGN and alive == parent.alive:
                idle |= 1 << parent.variables

            keep = note_verdict(verdicts, verdict_slots, progress, cost, alive, 0, NONE)
            digest = mix(mix(alive, usage & progress.binding), memories)
            for variable in range(count):
                right, own = 0, 0
                for row in range(len(answers)):
                    if alive >> row & 1:
                        right |= widen(text[after[row, variable]] == answers[row]) << row
                        own = own * 0x2545F4914F6CDD1D + after[row, variable]
                digest += mix(mix(own, 1), 0)  # a sum, since the order of variables is nothing
                if right:
                    keep |= note_verdict(
                        verdicts, verdict_slots, progress, cost, alive, right, variable
                    )
            progress.work -= 8 * count
            # On one row a constant answers as well as any longer program.
            if nodes_left and count_bits(alive) > 1:
                slot = find_slot(states, state_slots, digest)
                if state_slots[slot] == 0 or cost_in(states[state_slots[slot]].usage) > cost:
                    state_slots[slot], keep = progress.states, True
            if keep:
                state = states[progress.states]
                state.digest, state.usage, state.alive, state.idle = digest, usage, alive, idle
                state.memories, state.variables = memories, count
                state.parent, state.statement = parents[done], index
                progress.states += 1
    return len(parents)
