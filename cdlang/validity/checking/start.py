"""Choosing where a validator runs."""

import contextlib
import time
from dataclasses import dataclass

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


class Listener:
    """Checks single texts. What the checker printed is part of the reason.

    Checks in quick succession share a worker; after a pause the user may have edited the checker.
    """

    def __init__(self) -> None:
        self._kept: tuple[Validator, Checker] | None = None
        self._stale_at = 0.0

    def check(self, validator: Validator, text: str, monitor: Monitor) -> Checked:
        if not self._kept or self._kept[0] is not validator or time.monotonic() > self._stale_at:
            self.close()
            self._kept = validator, start_checker(validator, monitor, listening=True)
        checker = self._kept[1]
        answers = checker.check([text], lambda: monitor.stop_requested)
        if not answers:
            raise KeyboardInterrupt
        self._stale_at = time.monotonic() + FRESH_SECONDS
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

    def close(self) -> None:
        if self._kept:
            self._kept[1].close()
        self._kept = None


def check(validator: Validator, text: str, monitor: Monitor | None = None) -> Checked:
    with contextlib.closing(Listener()) as listener:
        return listener.check(validator, text, monitor or Monitor())


def _pickle(validator: Validator) -> bytes | None:
    import cloudpickle  # type: ignore[import-untyped]

    with contextlib.suppress(Exception):  # each kind of object refuses in its own way
        return bytes(cloudpickle.dumps(validator))
    return None
