"""A worker process: it keeps watch over a child, the runner, which alone runs the user's code.

A hang is ended together with all that the runner started.
The worker never blocks on anything but its connection, so it also cleans up after a parent that
was killed outright.
"""

import contextlib
import faulthandler
import marshal
import os
import pickle
import re
import signal
import sys
import tempfile
import time
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any, NoReturn

from cdlang.support.errors import CdlangError
from cdlang.support.functions import describe_exception
from cdlang.validity.checking import orphans
from cdlang.validity.validators import Validator, describe_exit, describe_place
from cdlang.validity.verdict import CRASH, TIMEOUT, Answer

GLANCE = 0.02
"""Seconds between looks at how far the runner is."""
LONGEST_REASON = 4_000
INNERMOST_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')
"""As `faulthandler` writes it."""

Plain = tuple[Any, ...]
"""An `Answer` as a plain tuple, which is quicker to send."""


def main(descriptor: int) -> None:
    parent = Connection(descriptor)
    os.set_inheritable(descriptor, False)
    orphans.adopt()
    with tempfile.TemporaryDirectory(prefix="cdlang-") as scratch:
        os.environ["CDLANG_SCRATCH"] = scratch
        with contextlib.suppress(EOFError, ConnectionError):
            Worker(parent, Path(scratch)).serve()


class Worker:
    def __init__(self, parent: Connection, scratch: Path) -> None:
        self.parent = parent
        self.pickled, self.timeout, listening = parent.recv()
        # Answers go to a file, where they outlive a crash and wake nobody.
        self.answers = (scratch / "answers").open("ab+", buffering=0)
        self.output = (scratch / "output" if listening else Path(os.devnull)).open("ab+", 0)
        self.last_words = scratch / "last-words"
        self.runner: tuple[int, Connection] | None = None

    def serve(self) -> None:
        try:
            while True:
                texts = self.parent.recv()
                answers: list[Plain] = []
                while len(answers) < len(texts):
                    answers += self._run(texts[len(answers) :])
                self.parent.send((answers, self._take_output()))
                orphans.bury(but=self.runner[0] if self.runner else None)
        except CdlangError as error:
            self.parent.send(CdlangError(error.message, hint=error.hint))
            self.parent.recv()
        finally:
            self._end_runner()

    def _run(self, texts: list[str]) -> list[Plain]:
        """Answers for all the texts, or for those up to one that hangs or crashes."""
        pid, runner = self.runner or self._start_runner()
        self.answers.truncate(0)
        with contextlib.suppress(ConnectionError):
            runner.send(texts)
        written, since = 0, time.monotonic()
        while not self._hears(runner, GLANCE) and not _has_exited(pid):
            if (size := os.fstat(self.answers.fileno()).st_size) != written:
                written, since = size, time.monotonic()
            elif time.monotonic() - since > self.timeout:
                self._end_runner()
                failure = Answer(TIMEOUT, f"no answer within {self.timeout:g} s")
                return [*self._read_answers(), failure][: len(texts)]
        if _is_ready(runner):
            return self._read_answers()
        reason = f"the checker crashed: {describe_exit(self._end_runner())}"
        frame = INNERMOST_FRAME.search(self.last_words.read_text(errors="replace"))
        failure = Answer(CRASH, reason, place=describe_place(*frame.groups()) if frame else "")
        return [*self._read_answers(), failure][: len(texts)]

    def _hears(self, runner: Connection, seconds: float | None) -> bool:
        ready = wait([runner, self.parent], seconds)
        if self.parent in ready:  # it says nothing while it waits, so it has gone
            raise EOFError
        return bool(ready)

    def _read_answers(self) -> list[Plain]:
        answers = []
        with Path(self.answers.name).open("rb") as file, contextlib.suppress(EOFError):
            while True:
                answers.append(marshal.load(file))
        return answers

    def _start_runner(self) -> tuple[int, Connection]:
        ours, theirs = Pipe()
        pid = os.fork()
        if pid == 0:
            os.setpgid(0, 0)
            ours.close()
            self.parent.close()
            self._be_runner(theirs)
        with contextlib.suppress(OSError):
            os.setpgid(pid, pid)  # on both sides, since either may get there first
        theirs.close()
        self.runner = pid, ours
        self._hears(ours, None)
        if not _is_ready(ours):
            ending = describe_exit(self._end_runner())
            raise CdlangError(f"the checker crashed while it was being loaded: {ending}")
        self._take_output()  # what importing printed is no string's reason
        return self.runner

    def _take_output(self) -> bytes:
        self.output.seek(0)
        printed = self.output.read(LONGEST_REASON)
        with contextlib.suppress(OSError):  # the null device cannot be emptied
            self.output.truncate(0)
        return printed

    def _end_runner(self) -> int:
        if self.runner is None:
            return 0
        (pid, connection), self.runner = self.runner, None
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        connection.close()
        status = os.waitpid(pid, 0)[1]
        orphans.end_all()
        return os.waitstatus_to_exitcode(status)

    def _be_runner(self, worker: Connection) -> NoReturn:
        status = 1
        try:
            faulthandler.enable(self.last_words.open("w"), all_threads=False)
            for stream in (1, 2):
                os.dup2(self.output.fileno(), stream)
            judge = self._unpickle().open()
            while True:
                sys.stdout.flush()
                worker.send(None)
                for text in worker.recv():
                    self.answers.write(marshal.dumps(tuple(Answer(*judge(text)))))
        except CdlangError as error:
            worker.send(CdlangError(error.message, hint=error.hint))
        except SystemExit as leaving:
            status = leaving.code if isinstance(leaving.code, int) else 1
        finally:
            os._exit(status)

    def _unpickle(self) -> Validator:
        try:
            validator: Validator = pickle.loads(self.pickled)
        except Exception as error:
            raise CdlangError(
                f"a worker process cannot load the checker: {describe_exception(error)}"
            ) from error
        return validator


def _is_ready(runner: Connection) -> bool:
    """Takes the runner's message: False if it died instead, and an error if it is broken."""
    try:
        if not runner.poll():
            return False
        error = runner.recv()
    except EOFError, ConnectionError:
        return False
    if error:
        raise error
    return True


def _has_exited(pid: int) -> bool:
    """A child of the runner may hold its connection open, so silence does not prove life."""
    if not hasattr(os, "waitid"):
        return False
    return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
