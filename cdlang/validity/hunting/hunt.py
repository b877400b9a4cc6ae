"""When training turns to looking for bugs, and for how long."""

import math
from random import Random

from cdlang.validity.hunting.hunter import MOST_PARENTS, Hunter
from cdlang.validity.network import Network
from cdlang.validity.oracle import Oracle

EARLY_SHARE = 0.2
MOST_EARLY_CALLS = 4_000
"""Shallow bugs should not wait for learning to end, nor should hunting starve it."""


def hunt_early(network: Network, oracle: Oracle) -> None:
    """Starts from the examples, before anything is learned."""
    _hunt(network, oracle, min(EARLY_SHARE * oracle.room, MOST_EARLY_CALLS))


def hunt_late(network: Network, oracle: Oracle) -> None:
    """Spends what learning left of the budget, starting also from the strings that it found."""
    _hunt(network, oracle, math.inf)


def _hunt(network: Network, oracle: Oracle, calls: float) -> None:
    wants_bugs = oracle.log.folder or getattr(oracle.checker.validator, "raises", None) is not None
    if wants_bugs and not oracle.spent:
        draw = Random(f"{network.seed} {network.calls}")
        pools = network.examples, network.known_valid
        starts = [s for pool in pools for s in draw.sample(pool, min(len(pool), MOST_PARENTS))]
        Hunter(network.space, oracle, list(dict.fromkeys(starts)), draw).hunt(calls)
