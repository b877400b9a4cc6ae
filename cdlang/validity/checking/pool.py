"""Worker processes on this machine's cores."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection, Pipe, wait

from cdlang.support.errors import CdlangError
from cdlang.validity.checking.checker import HEARTBEAT, Checker, Pace, Stream
from cdlang.validity.verdict import Answer

# Not multiprocessing: that would import the user's main script again in every worker.
BOOTSTRAP = (
    "import sys; descriptor, *sys.path = sys.argv[1:];"
    "from cdlang.validity.checking.worker import main; sys.argv[1:] = []; main(int(descriptor))"
)
SOLO_SECONDS = 0.3
"""One worker does this much checking before the others are thought worth starting."""


class Pool(Checker):
    def __init__(
        self, pickled: bytes, timeout: float, *, size: int | None = None, listening: bool = False
    ) -> None:
        self.greeting = pickled, timeout, listening
        self.size = size or usable_cores()
        self.workers: dict[Connection, subprocess.Popen[bytes]] = {}
        self.pace = Pace(2 * HEARTBEAT)
        self.waited = 0.0
        self.output = ""
        """If `listening`, what the checker printed."""

    def stream(self, texts: Sequence[str]) -> Stream:
        busy: dict[Connection, tuple[int, float]] = {}
        given = 0
        try:
            while given < len(texts) or busy:
                wanted = self.size if self.waited > SOLO_SECONDS else 1
                share = -(-len(texts) // wanted)
                while given < len(texts) and len(busy) < wanted:
                    worker = next((w for w in self.workers if w not in busy), None) or self._start()
                    chunk = list(texts[given : given + min(self.pace.size, share)])
                    busy[worker] = given, time.monotonic()
                    worker.send(chunk)
                    given += len(chunk)
                began = time.monotonic()
                ready = wait(list(busy), HEARTBEAT)
                self.waited += time.monotonic() - began
                if not ready:
                    yield 0, []
                for worker in [worker for worker in busy if worker in ready]:
                    answers = self._receive(worker)
                    start, sent = busy.pop(worker)
                    self.pace.record(len(answers), time.monotonic() - sent)
                    yield start, answers
        except (EOFError, ConnectionError) as error:
            raise CdlangError("a worker process was killed from outside") from error
        finally:
            if busy:
                self.close()

    def close(self) -> None:
        """A worker ends its runner and itself when its connection closes."""
        workers, self.workers = self.workers, {}
        for connection in workers:
            connection.close()
        for process in workers.values():
            process.wait()

    def _receive(self, worker: Connection) -> list[Answer]:
        reply = worker.recv()
        if isinstance(reply, CdlangError):
            raise reply
        answers, printed = reply
        self.output = printed.decode(errors="replace")
        return list(map(Answer._make, answers))

    def _start(self) -> Connection:
        ours, theirs = Pipe()
        with theirs:
            self.workers[ours] = subprocess.Popen(
                [sys.executable, "-P", "-c", BOOTSTRAP, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for us to handle, not for the checker
            )
        ours.send(self.greeting)
        return ours


def usable_cores() -> int:
    return os.process_cpu_count() or 1
