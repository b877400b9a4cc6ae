"""A validator at work on batches of strings."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import Self

from cdlang.validity.validators import Validator
from cdlang.validity.verdict import Answer

Stream = Generator[tuple[int, list[Answer]]]
"""Runs of answers in any order, each with the index of its first text. An empty run is a
heartbeat, which lets the caller report progress, or stop by closing the stream."""

Stop = Callable[[], bool]

HEARTBEAT = 0.05


class Checker(ABC):
    validator: Validator
    """What it runs; `start_checker` sets it."""
    calls_per_recheck = 1

    @abstractmethod
    def stream(self, texts: Sequence[str]) -> Stream: ...

    def close(self) -> None:  # noqa: B027 (some have nothing to release)
        """Ends every process that was started."""

    def check(self, texts: Sequence[str], stop: Stop = lambda: False) -> list[Answer]:
        """An answer for each text, in order; or none at all, if told to stop."""
        runs = []
        with closing(self.stream(texts)) as stream:
            for run in stream:
                if stop():
                    return []
                runs.append(run)
        return [answer for _, answers in sorted(runs) for answer in answers]

    def recheck(self, texts: Sequence[str], stop: Stop) -> list[Answer]:
        """Like `check`, for texts that are known to neither hang nor crash."""
        return self.check(texts, stop)

    def vouch_for(self, texts: Sequence[str]) -> None:  # noqa: B027 (most are the last word)
        """Raises if texts that it found valid, and that the user is about to get, are not."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class InProcess(Checker):
    """With no guard against hangs and crashes."""

    def __init__(self, validator: Validator) -> None:
        self.validator = validator
        self.judge = validator.open()
        self.pace = Pace(HEARTBEAT)

    def stream(self, texts: Sequence[str]) -> Stream:
        start = 0
        while start < len(texts):
            began = time.monotonic()
            answers = list(map(self.judge, texts[start : start + self.pace.size]))
            self.pace.record(len(answers), time.monotonic() - began)
            yield start, answers
            start += len(answers)


class Pace:
    """How many strings to hand over at once, so that each chunk takes about the same time."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.size = 1

    def record(self, count: int, seconds: float) -> None:
        fitting = int(count * self.seconds / max(seconds, 1e-6))
        self.size = max(1, min(fitting, 4 * self.size, 4096))
