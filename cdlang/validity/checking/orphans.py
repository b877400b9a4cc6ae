"""Ending all that a checker started, even what left its process group. It takes Linux."""

import contextlib
import ctypes
import os
import signal
import sys

lazy import psutil

PR_SET_CHILD_SUBREAPER = 36


def adopt() -> None:
    """From now on, a descendant whose parent dies becomes a child of this process."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def bury(but: int | None) -> None:
    """Collects the adopted children that have ended, so that they do not pile up as zombies."""
    if sys.platform == "linux":
        with contextlib.suppress(ChildProcessError):
            peek = os.WEXITED | os.WNOHANG | os.WNOWAIT
            while (ended := os.waitid(os.P_ALL, 0, peek)) and ended.si_pid != but:
                os.waitpid(ended.si_pid, 0)


def end_all() -> None:
    """Kills this process's children, and then theirs as it adopts them."""
    with contextlib.suppress(ChildProcessError, PermissionError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            for child in psutil.Process().children():
                os.kill(child.pid, signal.SIGKILL)
                os.waitpid(child.pid, 0)
