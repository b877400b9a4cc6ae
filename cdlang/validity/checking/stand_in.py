"""Workers as stand-ins for a caller's function, which is asked whether it agrees with them.

A worker imports the function's module afresh, so it lacks whatever the module was told at run time.
"""

import io
import time
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout

from cdlang.support.errors import CdlangError
from cdlang.support.text import quoted, shortened
from cdlang.validity.checking.checker import Checker, Stop, Stream
from cdlang.validity.verdict import TIMEOUT, VALID, Answer

FREE_SECONDS = 1.0
SHARE_OF_TIME = 0.1
"""The caller's function vouches for results for that long, and then for this share of the run."""


class StandIn(Checker):
    calls_per_recheck = 2

    def __init__(self, workers: Checker) -> None:
        self.workers = workers
        self.validator = workers.validator
        self.judge = self.validator.open()
        self.began = time.monotonic()
        self.spent = 0.0

    def stream(self, texts: Sequence[str]) -> Stream:
        return self.workers.stream(texts)

    def close(self) -> None:
        self.workers.close()

    def recheck(self, texts: Sequence[str], stop: Stop) -> list[Answer]:
        answers = self.workers.check(texts, stop)
        for text, answer in zip(texts, answers, strict=False):
            if answer.verdict < TIMEOUT:
                self._compare(text, answer.verdict == VALID)
        return answers

    def vouch_for(self, texts: Sequence[str]) -> None:
        for text in texts:
            if self.spent < FREE_SECONDS + SHARE_OF_TIME * (time.monotonic() - self.began):
                self._compare(text, True)

    def _compare(self, text: str, valid: bool) -> None:
        began = time.monotonic()
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            agrees = (self.judge(text).verdict == VALID) == valid
        self.spent += time.monotonic() - began
        if not agrees:
            here, there = ("rejects", "accepts") if valid else ("accepts", "rejects")
            raise CdlangError(
                f"your function {here} {quoted(shortened(text))}, but its copy in a worker process "
                f"{there} it; a worker imports the module afresh, without what was set since",
                hint="bind the settings with `functools.partial`, or pass `in_process=True`",
            )
