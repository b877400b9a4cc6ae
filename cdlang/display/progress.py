"""Progress on standard error: a moving line in a terminal, and a line now and then elsewhere."""

from time import monotonic

from rich.console import Console
from rich.live import Live
from rich.text import Text

from cdlang.support.progress import Progress
from cdlang.support.text import printable

QUIET_SECONDS = 0.2
"""Work that is over by then shows nothing."""
LOG_SECONDS = 2.0
SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
BAR_CELLS = 16


class ProgressLine:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.live: Live | None = None
        self.title = ""
        self.latest: Progress | None = None
        self.started = self.reported = self.logged = monotonic()
        self.first = (self.started, 0)
        """When the present task first reported, and how far it was: its rate counts from there."""

    def start(self, title: str) -> None:
        """Shows that work has begun, before it has anything to report."""
        self.title = title
        if self.console.is_interactive and not self.live:
            self.live = Live(
                console=self.console,
                get_renderable=self._text,
                transient=True,
                refresh_per_second=10,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self.live.start()

    def report(self, progress: Progress) -> None:
        now = monotonic()
        if not self.latest or self.latest.task != progress.task or progress.done < self.latest.done:
            self.first = (now, progress.done)
        self.latest, self.reported = progress, now
        if self.console.is_interactive:
            self.start(progress.task)
        elif now - self.logged >= max(LOG_SECONDS, (now - self.started) / 5):
            self.logged = now
            self.console.print(Text(f"{progress.task}: {self._figures(progress)}"), soft_wrap=True)

    def clear(self) -> None:
        if self.live:
            self.live.stop()
        self.live = self.latest = None
        self.started = self.logged = monotonic()

    def _text(self) -> Text:
        elapsed, progress = monotonic() - self.started, self.latest
        text = Text(no_wrap=True, overflow="ellipsis")
        if elapsed < QUIET_SECONDS:
            return text
        text.append(f"{SPINNER[int(elapsed * 10) % len(SPINNER)]} {printable(self.title)} ", "cyan")
        if progress and progress.total:
            filled = min(BAR_CELLS, BAR_CELLS * progress.done // progress.total)
            text.append("━" * filled, "cyan").append("─" * (BAR_CELLS - filled) + " ", "dim")
        if progress:
            text.append(self._figures(progress, "\n  "))
        return text

    def _figures(self, progress: Progress, before_details: str = "; ") -> str:
        total = f" of {_short(progress.total)}" if progress.total else ""
        parts = [f"{_short(progress.done)}{total} {progress.unit}"]
        since, done_then = self.first
        if self.reported > since and progress.done > done_then:
            rate = (progress.done - done_then) / (self.reported - since)
            parts.append(f"{_short(round(rate))}/s" if rate >= 10 else f"{rate:.1f}/s")
            if progress.total:
                parts.append(f"{_duration(max(0, progress.total - progress.done) / rate)} left")
        details = ", ".join(f"{label} {figure}" for label, figure in progress.details.items())
        return ", ".join(parts) + (before_details + printable(details) if details else "")


def _short(number: int) -> str:
    if number < 10**6:
        return f"{number:,}"
    return f"{number / 10**6:.1f}M" if number < 10**9 else f"{number / 10**9:,.1f}G"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
