"""Choosing where a validator runs."""

import contextlib
import io
import math
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import getitem
from types import LazyImportType

lazy import cloudpickle  # type: ignore[import-untyped]

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity.checking.checker import Checker, InProcess
from cdlang.validity.checking.cluster import Cluster
from cdlang.validity.checking.pool import Pool
from cdlang.validity.checking.stand_in import StandIn
from cdlang.validity.functions import FunctionValidator
from cdlang.validity.validators import PythonExpression, Validator
from cdlang.validity.verdict import Verdict

FRESH_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Checked:
    verdict: Verdict
    reason: str
    place: str = ""

    @property
    def valid(self) -> bool:
        return self.verdict is Verdict.VALID


def start_checker(
    validator: Validator,
    monitor: Monitor,
    scheduler: str | None = None,
    *,
    listening: bool = False,
) -> Checker:
    if isinstance(validator, PythonExpression) and not scheduler:
        return InProcess(validator)  # ours, and it neither hangs nor prints
    function = validator if isinstance(validator, FunctionValidator) else None
    if function and function.in_process and not scheduler:
        return InProcess(validator)
    pickled = _pickle(validator)
    if pickled is None:
        if scheduler:
            raise CdlangError("the checker cannot be pickled, so it cannot go to a cluster")
        monitor.notify("the checker cannot be pickled, so it runs in this process, unguarded")
        return InProcess(validator)
    checker: Checker
    if scheduler:
        checker = Cluster(pickled, validator.timeout, scheduler, monitor)
    else:
        checker = Pool(
            pickled,
            validator.timeout,
            size=1 if validator.one_process else None,
            listening=listening,
        )
    checker.validator = validator
    return (
        StandIn(checker) if function and callable(function.function) and not listening else checker
    )


class Standby:
    """Keeps a checker running between calls that come in quick succession.

    After a pause of `patience` seconds it starts afresh, since the user may have edited it.
    """

    listening = False

    def __init__(self, patience: float | None = None) -> None:
        self.patience = patience
        self._kept: list[Checker] = []
        self._stale_at = 0.0
        weakref.finalize(self, _close, self._kept)

    @contextlib.contextmanager
    def using(self, validator: Validator, monitor: Monitor) -> Iterator[Checker]:
        if time.monotonic() > self._stale_at or self._kept[0].validator is not validator:
            self.close()
            self._kept.append(start_checker(validator, monitor, listening=self.listening))
        try:
            yield self._kept[0]
        finally:
            patience = FRESH_SECONDS if self.patience is None else self.patience
            self._stale_at = time.monotonic() + patience

    def close(self) -> None:
        self._stale_at = 0.0
        _close(self._kept)


def confirmer(validator: Validator) -> Callable[[Sequence[str]], list[bool]]:
    """Says which texts are valid. Its checker runs from its first call until it is collected."""
    standby = Standby(math.inf)

    def confirms(texts: Sequence[str]) -> list[bool]:
        with standby.using(validator, Monitor()) as checker:
            verdicts = [answer.verdict == Verdict.VALID for answer in checker.check(texts)]
            checker.vouch_for(list(compress(texts, verdicts)))
        return verdicts

    return confirms


def _close(checkers: list[Checker]) -> None:
    while checkers:
        checkers.pop().close()


class Listener(Standby):
    """Checks single texts. What the checker printed is part of the reason."""

    listening = True

    def check(self, validator: Validator, text: str, monitor: Monitor) -> Checked:
        with self.using(validator, monitor) as checker:
            answers = checker.check([text], lambda: monitor.stop_requested)
        if not answers:
            raise KeyboardInterrupt
        [answer] = answers
        if answer.verdict == Verdict.EXCEPTION and validator.must_return:
            raise CdlangError(
                f"the checker raised {answer.reason} on {text!r}"
                + (f", at {answer.place}" if answer.place else ""),
                hint="if raising means invalid, declare it with `parses`, or list it in `raises`",
            )
        printed = checker.output.strip() if isinstance(checker, Pool) else ""
        reason = "\n".join(filter(None, [printed, answer.reason]))
        return Checked(Verdict(answer.verdict), reason, answer.place)


def check(validator: Validator, text: str, monitor: Monitor | None = None) -> Checked:
    with contextlib.closing(Listener()) as listener:
        return listener.check(validator, text, monitor or Monitor())


def _pickle(validator: Validator) -> bytes | None:
    pickler = cloudpickle.Pickler(pickled := io.BytesIO())
    # A function's globals may hold a `lazy import` that has not run yet. It travels as its value.
    pickler.dispatch_table = pickler.dispatch_table | {
        LazyImportType: lambda name: (getitem, ([name.resolve()], 0))
    }
    with contextlib.suppress(Exception):  # each kind of object refuses in its own way
        pickler.dump(validator)
        return pickled.getvalue()
    return None
