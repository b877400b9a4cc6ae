"""Training a network: examples first, then rounds of its strategy until something ends them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor, Progress
from cdlang.support.text import quoted, shortened
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.checking.checker import Checker
from cdlang.validity.checking.start import start_checker
from cdlang.validity.examples import REJECTED, UNCHECKED, Skipped, range_of_examples, spell_examples
from cdlang.validity.frontier.strategy import Frontier, default_width
from cdlang.validity.history import Moment
from cdlang.validity.ledger import UNKNOWN
from cdlang.validity.lstm import one_thread
from cdlang.validity.network import EXAMPLES_HINT, Network
from cdlang.validity.oracle import Failure, Oracle
from cdlang.validity.paper.model import WIDTH
from cdlang.validity.paper.strategies import Active, Balanced, Vanilla
from cdlang.validity.settings import DEFAULT_SEED, FRUITLESS_CALLS, Strategy, TrainSettings
from cdlang.validity.space import Space, lengths_of
from cdlang.validity.storage import load_network, save_network
from cdlang.validity.strings import Sourced
from cdlang.validity.teacher import Teacher
from cdlang.validity.validators import Validator

Ending = Literal["budget", "exhausted", "timeout", "interrupted"]

TEACHERS: dict[Strategy, type[Teacher[Any]]] = {
    "frontier": Frontier,
    "active": Active,
    "balanced": Balanced,
    "vanilla": Vanilla,
}
IDLE_ROUNDS = 200
"""After this many rounds with no new string to ask about, the space counts as exhausted."""
MOMENTS = 50
"""Points on the learning curve for each budget, beside closer ones at the start."""
CHECKPOINT_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class Training:
    """What one spell of training did."""

    ending: Ending
    calls: int
    valid: int
    timeouts: int
    crashes: int
    seconds: float
    failures: tuple[Failure, ...]
    """The first few."""
    examples: int
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class Snapshot:
    """What progress reports carry. The network may be read, from any thread, as it trains."""

    network: Network
    history: tuple[Moment, ...]


def new_network(
    validator: Validator,
    alphabet: Alphabet,
    lengths: range | None = None,
    examples: Sequence[Sourced] = (),
    *,
    strategy: Strategy = "frontier",
    seed: int = DEFAULT_SEED,
    width: int | None = None,
) -> Network:
    if strategy not in TEACHERS:
        raise CdlangError(f"`strategy` must be one of {', '.join(TEACHERS)}")
    space = Space(alphabet, range_of_examples(examples, alphabet) if lengths is None else lengths)
    width = width or (default_width(len(examples)) if strategy == "frontier" else WIDTH)
    return Network.untrained(space, validator, strategy, seed, width)


def unfinished(checkpoint: Path | None, fresh: Network) -> Network | None:
    """The network that a killed run of the same training left behind, with calls still `owed`."""
    if checkpoint is None or not checkpoint.exists():
        return None
    kept = load_network(checkpoint, fresh.validator)
    if not kept.owed:
        return None
    same = (kept.space, kept.strategy, kept.seed) == (fresh.space, fresh.strategy, fresh.seed)
    if not same or kept.trained_by != fresh.require_validator("train").description:
        raise CdlangError(
            f"{checkpoint} holds other training, which was never finished",
            hint="`load` it, delete it, or choose another checkpoint",
        )
    return kept


def train(
    network: Network,
    settings: TrainSettings,
    examples: Sequence[Sourced] = (),
    monitor: Monitor | None = None,
) -> Training:
    """Trains in place. However it ends, even by an error, the network keeps what it learned."""
    monitor = monitor or Monitor()
    validator = network.require_validator("train")
    if network.trained_by not in ("", validator.description):
        monitor.notify(f"earlier verdicts, from {network.trained_by}, are taken to hold still")
    network.trained_by = validator.description
    with one_thread(), start_checker(validator, monitor, settings.scheduler) as checker:
        return _Spell(network, settings, checker, monitor).run(examples)


class _Spell:
    def __init__(
        self, network: Network, settings: TrainSettings, checker: Checker, monitor: Monitor
    ) -> None:
        self.network = network
        self.settings = settings
        self.monitor = monitor
        self.began = time.monotonic()
        self.before = network.calls, network.valid, network.seconds
        self.marked = network.calls, network.valid
        self.next_checkpoint = self.began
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
        self._checkpoint()  # a path that cannot be written should fail before the work, not after
        taken, skipped = self._take(examples)
        idle = 0
        while not self.oracle.spent and idle < IDLE_ROUNDS:
            calls = self.tally.calls
            if not self.network.valid and self.network.calls >= FRUITLESS_CALLS:
                raise self._fruitless(skipped)
            self.teacher.round()
            idle = 0 if self.tally.calls > calls else idle + 1
            if self.teacher.exhausted:
                break
            self._take_stock()
        if not self.network.valid and self.network.calls >= FRUITLESS_CALLS:
            raise self._fruitless(skipped)
        self.teacher.finish()
        self._take_stock(last=True)
        tally = self.tally
        return Training(
            self._ending(),
            tally.calls,
            tally.valid,
            tally.timeouts,
            tally.crashes,
            time.monotonic() - self.began,
            tuple(tally.failures),
            taken,
            tuple(skipped),
        )

    def _take(self, examples: Sequence[Sourced]) -> tuple[int, list[Skipped]]:
        network = self.network
        spelled, skipped = spell_examples(examples, network.alphabet, network.space.lengths)
        strings = list(spelled)
        verdicts = self.oracle.ask(strings)
        for row in np.flatnonzero(verdicts != 1).tolist():
            why = UNCHECKED if verdicts[row] == UNKNOWN else REJECTED
            skipped.append(Skipped(spelled[strings[row]], why))
        valid = [strings[row] for row in np.flatnonzero(verdicts == 1).tolist()]
        if self.tally.calls and not valid:
            self.monitor.notify(f"the validator accepts none of the examples; {self._last_word()}")
        network.replay.add_examples(valid)
        network.note_valid(lengths_of(valid))
        self.teacher.take_examples(valid)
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
        if last or time.monotonic() >= self.next_checkpoint:
            self._checkpoint(finished=last and not self.monitor.stop_requested)
        self._report()

    def _checkpoint(self, finished: bool = False) -> None:
        if self.settings.checkpoint:
            began = time.monotonic()
            # A run that is killed in its last steps still owes them, though it owes no call.
            owed = 0 if finished else max(1, self.settings.budget - self.tally.calls)
            save_network(self.network, self.settings.checkpoint, owed if self.network.steps else 0)
            pause = max(CHECKPOINT_SECONDS, 30 * (time.monotonic() - began))
            self.next_checkpoint = began + (pause if self.network.steps else 0.2)

    def _report(self) -> None:
        tally = self.tally
        details = {"valid": f"{tally.valid / max(1, tally.calls):.1%}"}
        counts = {"timeouts": tally.timeouts, "crashes": tally.crashes}
        details |= {label: f"{count:,}" for label, count in counts.items() if count}
        snapshot = Snapshot(self.network, tuple(self.network.history))
        self.monitor.report(
            Progress("train", tally.calls, self.settings.budget, "calls", details, snapshot)
        )

    def _ending(self) -> Ending:
        if self.oracle.halted:
            return "interrupted" if self.monitor.stop_requested else "timeout"
        return "budget" if self.oracle.spent else "exhausted"

    def _last_word(self) -> str:
        """A checker that rejects everything may be broken, and its reason would show that."""
        text, reason = self.tally.last
        return f"{quoted(shortened(text))} got: {shortened(reason, 120)}"

    def _fruitless(self, skipped: Sequence[Skipped]) -> CdlangError:
        message = f"no valid string was found in {self.network.calls:,} calls"
        if failed := self.tally.timeouts + self.tally.crashes:
            message += f"; {failed:,} of them failed ({self.tally.failures[0].reason})"
        elif self.tally.calls:
            message += f" ({self._last_word()})"
        if skipped:
            first = skipped[0]
            text = quoted(shortened(first.example.text))
            message += f", and all the examples were skipped, such as {text}: {first.why}"
        return CdlangError(message, hint=EXAMPLES_HINT)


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
