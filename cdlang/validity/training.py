"""Training a network: examples first, then rounds of its strategy until something ends them."""

import gc
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import torch

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor, Progress
from cdlang.support.text import quoted, shortened
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.checking.checker import Checker
from cdlang.validity.checking.start import start_checker
from cdlang.validity.checkpoint import Checkpoint
from cdlang.validity.diagnosis import accepts_everything, fruitless, last_word
from cdlang.validity.examples import REJECTED, UNCHECKED, Skipped, spell_examples
from cdlang.validity.findings import Incidents
from cdlang.validity.frontier.model import is_counted
from cdlang.validity.frontier.strategy import Frontier
from cdlang.validity.history import Moment
from cdlang.validity.hunting.hunt import hunt_early, hunt_late
from cdlang.validity.ledger import UNKNOWN
from cdlang.validity.network import Network
from cdlang.validity.oracle import Oracle
from cdlang.validity.paper.model import WIDTH
from cdlang.validity.paper.strategies import Active, Balanced, Vanilla
from cdlang.validity.settings import DEFAULT_SEED, FRUITLESS_CALLS, Strategy, TrainSettings
from cdlang.validity.space import ANY_LENGTH, Space, lengths_of
from cdlang.validity.strings import Sourced
from cdlang.validity.teacher import Teacher
from cdlang.validity.validators import Validator

Ending = Literal["budget", "converged", "exhausted", "timeout", "interrupted"]

TEACHERS: dict[Strategy, type[Teacher[Any]]] = {
    "frontier": Frontier,
    "active": Active,
    "balanced": Balanced,
    "vanilla": Vanilla,
}
NARROW, WIDE, MANY_EXAMPLES = 64, 128, 100
"""Units in the LSTM. It needs more if it must draw strings like the examples by itself."""
IDLE_ROUNDS = 200
"""After this many rounds with no new string to ask about, the space counts as exhausted."""
MOMENTS = 50
"""Points on the learning curve for each budget, beside closer ones at the start."""


@dataclass(frozen=True, slots=True)
class Training(Incidents):
    """What one run of training did."""

    ending: Ending
    calls: int
    valid: int
    seconds: float
    examples: int
    skipped: tuple[Skipped, ...]
    warning: str | None
    """Why the validator may not be what was meant."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """What progress reports carry. The network may be read, from any thread, as it trains."""

    network: Network
    history: tuple[Moment, ...]


def new_network(
    validator: Validator,
    alphabet: Alphabet | None = None,
    lengths: range | None = None,
    examples: Sequence[Sourced] = (),
    *,
    strategy: Strategy = "frontier",
    seed: int = DEFAULT_SEED,
    width: int | None = None,
) -> Network:
    """With examples, the alphabet may be left to be printable ASCII, and the lengths to be any."""
    if strategy not in TEACHERS:
        raise CdlangError(f"`strategy` must be one of {', '.join(TEACHERS)}")
    if not examples and (alphabet is None or lengths is None):
        raise CdlangError("without examples, training needs an alphabet and a length")
    texts = [example.text for example in examples]
    if strategy == "frontier":
        alphabet = alphabet or Alphabet.printable(texts)
        lengths = ANY_LENGTH if lengths is None else lengths
        is_hard = len(examples) >= (1 if is_counted(Space(alphabet, lengths)) else MANY_EXAMPLES)
        width = width or (WIDE if is_hard else NARROW)
    else:  # these draw uniform strings, which only a small space makes worth asking about
        alphabet = alphabet or Alphabet.of_texts(texts)
        sizes = [min(len(alphabet.split(text)), ANY_LENGTH[-1]) for text in texts]
        lengths = range(min(sizes), max(sizes) + 1) if lengths is None else lengths
    return Network.untrained(Space(alphabet, lengths), validator, strategy, seed, width or WIDTH)


def train(
    network: Network,
    settings: TrainSettings,
    examples: Sequence[Sourced] = (),
    monitor: Monitor | None = None,
) -> Training:
    """Trains in place. However it ends, even by an error, the network keeps what it learned."""
    monitor = monitor or Monitor()
    validator = network.require_validator("train")
    with _rare_collections(), start_checker(validator, monitor, settings.scheduler) as checker:
        return _Run(network, settings, checker, monitor).run(examples)


class _Run:
    def __init__(
        self, network: Network, settings: TrainSettings, checker: Checker, monitor: Monitor
    ) -> None:
        self.network = network
        self.settings = settings
        self.monitor = monitor
        self.began = time.monotonic()
        self.before = network.calls, network.valid, network.seconds
        self.marked = network.calls, network.valid
        self.checkpoint = settings.checkpoint and Checkpoint(settings.checkpoint, network)
        self.validator = checker.validator
        self.oracle = Oracle(
            checker,
            network.alphabet,
            network.ledger,
            monitor,
            budget=settings.budget,
            timeout=settings.timeout,
            failures=settings.failures,
            heartbeat=self._report,
        )
        self.tally = self.oracle.tally
        self.teacher = TEACHERS[network.strategy](network, self.oracle, _device(settings.device))

    def run(self, examples: Sequence[Sourced]) -> Training:
        self._recall()
        taken, skipped = self._take(examples)
        idle = 0
        while not self.oracle.spent and idle < IDLE_ROUNDS:
            calls = self.tally.calls
            if not self.network.valid and self.network.calls >= FRUITLESS_CALLS:
                break
            self.teacher.round()
            idle = 0 if self.tally.calls > calls else idle + 1
            if self.teacher.exhausted or self.teacher.converged:
                break
            self._take_stock()
        ending = self._ending()
        hunt_late(self.network, self.oracle)
        incidents = self.oracle.conclude()
        self._take_stock()
        if not self.network.valid and not self.monitor.stop_requested:
            raise fruitless(self.network.calls, self.tally, incidents, skipped)
        self.teacher.finish()
        self._take_stock(last=True)
        warning = accepts_everything(self.validator, self.tally, taken)
        if self.checkpoint and not self.monitor.stop_requested:
            self.checkpoint.finish(suspect=bool(warning))
        return Training(
            incidents.findings,
            incidents.exceptions,
            self._ending() if self.oracle.halted else ending,
            self.tally.calls,
            self.tally.valid,
            time.monotonic() - self.began,
            taken,
            tuple(skipped),
            warning,
        )

    def _recall(self) -> None:
        """Earlier verdicts are built on only if the validator still gives them."""
        network, validator = self.network, self.validator
        is_unchanged = validator.steady and network.trained_by == validator.description
        if network.calls and not is_unchanged:
            remedy = "undo the change to the checker, or train a new network"
            if network.owed:
                file = self.checkpoint.working if self.checkpoint else "its checkpoint"
                remedy += f" after deleting {file}"
            self.oracle.recall(network.replay.strings, remedy)
        network.trained_by = validator.description

    def _take(self, examples: Sequence[Sourced]) -> tuple[int, list[Skipped]]:
        network = self.network
        spelled, skipped = spell_examples(examples, network.alphabet, network.space.lengths)
        strings = list(spelled)
        verdicts = self.oracle.ask(strings)
        for row in np.flatnonzero(verdicts != 1).tolist():
            why = UNCHECKED if verdicts[row] == UNKNOWN else REJECTED
            skipped.append(Skipped(spelled[strings[row]], why))
        valid = [strings[row] for row in np.flatnonzero(verdicts == 1).tolist()]
        if self.tally.calls > self.tally.rechecks and not valid:
            self.monitor.notify(
                f"the validator accepts none of the examples; {last_word(self.tally)}"
            )
        network.replay.add_examples(valid)
        network.note_valid(lengths_of(valid))
        hunt_early(network, self.oracle)
        self.teacher.take_examples(valid, self._take_stock)
        self._take_stock()
        return len(valid), skipped

    def _take_stock(self, last: bool = False) -> None:
        network = self.network
        network.calls = self.before[0] + self.tally.calls
        network.valid = self.before[1] + self.tally.valid
        network.seconds = self.before[2] + time.monotonic() - self.began
        calls, valid = network.calls - self.marked[0], network.valid - self.marked[1]
        if calls and (last or calls >= min(self.settings.budget / MOMENTS, network.calls / 5)):
            self.marked = network.calls, network.valid
            means = self.teacher.loss, self.teacher.coverage, self.teacher.rejection
            counts = network.calls, network.trained_on, network.seconds, valid / calls
            network.history.append(Moment(*counts, *(mean.take() for mean in means)))
        if self.checkpoint and (last or (self.checkpoint.due and self.oracle.trusted)):
            self.checkpoint.save(owed=self.settings.budget - self.tally.calls)
        self._report()

    def _report(self) -> None:
        tally = self.tally
        details = {"valid": f"{tally.valid / max(1, tally.calls):.1%}"}
        if self.oracle.log.findings:
            details["findings"] = f"{len(self.oracle.log.findings):,}"
        snapshot = Snapshot(self.network, tuple(self.network.history))
        self.monitor.report(
            Progress("train", tally.calls, self.settings.budget, "calls", details, snapshot)
        )

    def _ending(self) -> Ending:
        if self.oracle.halted:
            return "interrupted" if self.monitor.stop_requested else "timeout"
        if self.oracle.spent:
            return "budget"
        return "converged" if self.teacher.converged else "exhausted"


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Training makes millions of small objects that last, and Python would keep looking at them."""
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0] and max(thresholds[0], 50_000), *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.ones(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise CdlangError(
            f"cannot use the device {quoted(name)}: {shortened(cause, 120)}"
        ) from error
    return device
