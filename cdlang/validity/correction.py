"""Learning one verdict at once, when the checker shows that the network had it wrong."""

import torch

from cdlang.support.progress import Monitor
from cdlang.validity.checking.start import start_checker
from cdlang.validity.frontier.strategy import Frontier
from cdlang.validity.network import Network
from cdlang.validity.oracle import Oracle

CALLS, SECONDS = 2_000, 3.0
"""For finding where else a new keyword or phrase can stand. Someone is waiting at the keyboard."""


def learn_verdict(network: Network, text: str, valid: bool, monitor: Monitor | None = None) -> bool:
    """Whether the network now agrees with the verdict."""
    coded = network.alphabet.encode(text)
    if coded is None or len(coded) not in network.space.lengths:
        return False
    if network.strategy != "frontier" or network.validator is None:
        return False
    monitor = monitor or Monitor()
    with start_checker(network.validator, monitor) as checker:
        oracle = Oracle(
            checker, network.alphabet, network.ledger, monitor, budget=CALLS, timeout=SECONDS
        )
        try:
            return Frontier(network, oracle, torch.device("cpu")).correct(coded, valid)
        finally:
            network.calls += oracle.tally.calls
            network.valid += oracle.tally.valid
