"""A usage adds up, in one integer, all that statements use.

Its lowest fields order derivations: by cost under the criterion, then by level, which is the cost
in bits and orders the search. Above them are the counts that capacities limit.
"""

from collections.abc import Sequence

from cdlang.learning.cds.compiled import helper
from cdlang.learning.costs import Costs
from cdlang.learning.settings import Capacities
from cdlang.models.cd.program import Assign, Move, Require, Statement, Until, nodes

LEVEL_BITS, COST_BITS, COUNT_BITS, COUNTS = 10, 10, 6, 4
RANK_BITS = LEVEL_BITS + COST_BITS
USAGE_BITS = RANK_BITS + COUNTS * COUNT_BITS
LEVEL, RANK, USAGE = (1 << LEVEL_BITS) - 1, (1 << RANK_BITS) - 1, (1 << USAGE_BITS) - 1
MOST = (1 << COUNT_BITS - 1) - 1


def pack(
    level: int,
    cost: int,
    conditions: int = 0,
    assignments: int = 0,
    cycles: int = 0,
    memories: int = 0,
) -> int:
    counts = (conditions, assignments, cycles, memories)
    packed = sum(count << COUNT_BITS * field for field, count in enumerate(counts))
    return level | cost << LEVEL_BITS | packed << RANK_BITS


OVERFLOW = pack(0, 0, *[MOST + 1] * COUNTS)


def usage_of(statements: Sequence[Statement], levels: Costs, costs: Costs) -> int:
    inside = list(nodes(tuple(statements)))
    return pack(
        levels.of_body(statements),
        costs.of_body(statements),
        conditions=sum(isinstance(node, Require | Until) for node in inside),
        assignments=sum(isinstance(node, Assign | Move) for node in inside),
        cycles=sum(isinstance(node, Until) for node in inside),
    )


def headroom(capacities: Capacities) -> int:
    """Added to a usage, this overflows the counts that are past their capacity."""
    return pack(0, 0, *(MOST - min(MOST, count) for count in _limits(capacities)))


def binding(capacities: Capacities, statements: int) -> int:
    """The fields whose capacity a CD of that many statements could pass."""
    return pack(0, 0, *(MOST * (count < statements) for count in _limits(capacities)))


def _limits(capacities: Capacities) -> tuple[int, ...]:
    return capacities.conditions, capacities.assignments, capacities.cycles, capacities.memories


@helper
def cost_in(usage: int) -> int:
    return (usage & RANK) >> LEVEL_BITS
