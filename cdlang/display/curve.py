"""The learning curve of a network, as terminal text of any size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text
lazy import plotext  # type: ignore[import-untyped]

from cdlang.validity.history import Moment

SERIES = (
    ("valid_share", "valid", "blue", "·"),
    ("rejection", "rejection", "magenta", "x"),
    ("coverage", "coverage", "green", "•"),
)
"""The field of a moment, its label, its colour, and a mark that does without colour."""
FRAMED_HEIGHT = 12


@dataclass(frozen=True)
class Curve:
    """Takes the width that it is given, up to `width`."""

    history: Sequence[Moment]
    width: int = 76
    height: int = 12

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield learning_curve(self.history, min(self.width, options.max_width), self.height)


def learning_curve(history: Sequence[Moment], width: int, height: int) -> Text:
    """Per cent of newly asked strings, against calls. The last of the `height` lines is a key."""
    figure = plotext.figure
    figure.clear()
    plotext.terminal.limit(False, False)
    figure.plot_size(max(width, 20), max(height - 1, 5))
    figure.axes(height >= FRAMED_HEIGHT)
    key = Text("% of new strings: ", "dim")
    for field, label, _, mark in SERIES:
        points = [
            (m.calls, _nines(share)) for m in history if (share := getattr(m, field)) is not None
        ]
        if points:
            figure.draw(figure.signal(*zip(*points, strict=True), marker=mark).lines())
            key.append(f"{mark} {label}  ")
    last = history[-1].calls if history else 1
    calls = [0, last // 2, last]
    figure.ruler("x").lim(0, last).ticks(calls, ["0", f"{last // 2:,}", f"{last:,} calls"])
    figure.ruler("y").lim(0, 3).ticks([0, 1, 2, 3], ["0", "90", "99", "99.9"])
    rows = plotext.uncolorize(figure.build().string()).rstrip().split("\n")
    text = Text("\n", no_wrap=True).join([*(Text(row.rstrip()) for row in rows[:-1])])
    for _, _, colour, mark in SERIES:
        text.highlight_words([mark], colour)
        key.highlight_words([f"{mark} "], f"not dim {colour}")
    key.rstrip()
    return text.append(f"\n{rows[-1].rstrip()}\n").append(key)


def _nines(share: float) -> float:
    """Spreads out the shares near 1, where the curves spend most of their time."""
    return -math.log10(max(1 - share, 1e-3))
