"""Choosing where a validator runs."""

import contextlib
import pickle
from dataclasses import dataclass

from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.validity.checking.checker import Checker, InProcess
from cdlang.validity.checking.cluster import Cluster
from cdlang.validity.checking.pool import Pool
from cdlang.validity.validators import PythonExpression, Validator
from cdlang.validity.verdict import Verdict


@dataclass(frozen=True, slots=True)
class Checked:
    verdict: Verdict
    reason: str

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
    pickled = _pickle(validator)
    if pickled is None:
        if scheduler:
            raise CdlangError("the checker cannot be pickled, so it cannot go to a cluster")
        monitor.notify("the checker cannot be pickled, so it runs in this process, unguarded")
        return InProcess(validator)
    if scheduler:
        return Cluster(pickled, validator.timeout, scheduler, monitor)
    return Pool(pickled, validator.timeout, listening=listening)


def check(validator: Validator, text: str, monitor: Monitor | None = None) -> Checked:
    """The verdict on one text. What the checker printed is part of the reason."""
    monitor = monitor or Monitor()
    with start_checker(validator, monitor, listening=True) as checker:
        answers = checker.check([text], lambda: monitor.stop_requested)
        if not answers:
            raise KeyboardInterrupt
        [(verdict, reason)] = answers
        printed = checker.output.strip() if isinstance(checker, Pool) else ""
    return Checked(Verdict(verdict), "\n".join(filter(None, [printed, reason])))


def _pickle(validator: Validator) -> bytes | None:
    import cloudpickle  # type: ignore[import-untyped]

    with contextlib.suppress(pickle.PicklingError, TypeError, AttributeError, ValueError):
        return bytes(cloudpickle.dumps(validator))
    return None
