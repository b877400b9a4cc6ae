"""Runs cdlang in a pseudo-terminal, and keeps the screen that a user would see."""

import os
import sys
import time

import pexpect
import pyte

PATIENCE = 90
"""Seconds. Only a test that is failing waits this long, or one that has to compile the learner."""


class Terminal:
    def __init__(self, folder, *arguments, rows=30, columns=100, **environment):
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "LINES", "COLUMNS")
        }
        settings = {"TERM": "xterm-256color", "XDG_STATE_HOME": str(folder), "PYTHONUTF8": "1"}
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "cdlang", *arguments],
            cwd=folder,
            env=inherited | settings | environment,
            dimensions=(rows, columns),
        )
        self.process.delaybeforesend = None
        self.screen = pyte.Screen(columns, rows)
        self.screen.write_process_input = self.process.send
        self.stream = pyte.ByteStream(self.screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def line(self):
        """The one that the cursor is on."""
        return self.lines[self.screen.cursor.y]

    def cell(self, back=1):
        """The character that is so far before the cursor, with its colour and emphasis."""
        return self.screen.buffer[self.screen.cursor.y][self.screen.cursor.x - back]

    def type(self, keys):
        self.process.send(keys)

    def wait(self, wanted):
        """Until the screen shows a text, or a function gives true."""
        holds = wanted if callable(wanted) else lambda: wanted in self.text
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline and self._read(), f"no {wanted!r} in:\n{self.text}"

    def ready(self, prompt="cd>"):
        self.wait(lambda: self.line == prompt and not self.screen.cursor.hidden)

    def clear(self):
        """Drops what is typed, and clears the screen."""
        self.type("\x03\x0c")
        self.wait(lambda: self.screen.cursor.y == 0 and self.line == "cd>")

    def enter(self, line, reply):
        self.type(line + "\r")
        self.wait(reply)
        self.ready()

    def exit_status(self):
        deadline = time.monotonic() + PATIENCE
        while self._read():
            assert time.monotonic() < deadline, self.text
        return self.process.wait()

    def _read(self):
        """False once the program has ended."""
        try:
            self.stream.feed(self.process.read_nonblocking(65536, timeout=0.1))
        except pexpect.TIMEOUT:
            pass
        except pexpect.EOF:
            return False
        return True
