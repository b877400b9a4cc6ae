"""How long work reports where it is, and learns that it should stop."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Progress:
    task: str
    done: int
    total: int | None
    unit: str
    details: Mapping[str, str] = field(default_factory=dict)
    """Short labelled figures for a status line."""
    snapshot: object = None
    """The best result so far, for front ends that draw it live."""


class Monitor:
    """Watches an engine at work. This one shows nothing; front ends subclass it."""

    def __init__(self) -> None:
        self.stop_requested = False
        """Set from a signal handler or another thread; engines poll it and keep their best."""

    def report(self, progress: Progress) -> None:
        """Called often, so it has to be cheap."""

    def notify(self, message: str) -> None:
        """A one-off remark, such as the reason for a wait."""
