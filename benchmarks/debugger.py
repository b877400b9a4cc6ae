"""How long a key takes in the debugger, from its press to the screen's escape codes being ready.

python -m benchmarks.debugger

The app runs headless, so the terminal's own drawing is not counted.
"""

import asyncio
from statistics import median, quantiles
from time import perf_counter

from textual import events

from cdlang.language.source import Source
from cdlang.models.words import cells_of
from cdlang.runtime.session import Session
from cdlang.tui.app import CdlangApp
from cdlang.tui.debugger.screen import Debugger

SCRIPT = """
cd scan { a = S + 1; while a != "id" { a += 1 }; b = a + 1; answer b }
cd inner {
    a = S + 1; require a == "("; a += 1
    while a is not last { push a; a += 1 }
    r = solve; answer r
}
cd word { a = S + 1; require a is last; answer a }
model peel { inner; word }
rule initials = input.words().map(w => w.first(1).upper()).join("")
"""
SCRIPT += "".join(f'cd c{n} {{ a = S + 1; require a == "{n}"; answer a }}\n' for n in range(1000))
SCRIPT += f"model wide {{ {'; '.join(f'c{n}' for n in range(1000))} }}"
TRACES = [
    ("10 steps", "scan", ("w", "w", "w", "id", "7"), 0.0),
    ("100,000 steps", "scan", (*(f"w{n}" for n in range(50_000)), "id", "7"), 0.9),
    ("1,000 deep", "peel", ("(",) * 1000 + ("x",) + (")",) * 1000, None),
    ("a rule on 5 words", "initials", ("word",) * 5, 0.0),
    ("a rule on 5,000 words", "initials", ("word",) * 5000, 0.5),
    ("1,000 cases, all undefined", "wide", ("x",), 0.5),
]
PRESSES = 100


class TimedApp(CdlangApp):
    def _display(self, screen, renderable):
        if renderable is not None and hasattr(renderable, "render_segments"):
            renderable.render_segments(self.console)  # as a terminal's driver would have it
            self.painted.set()


async def press(app, key):
    await asyncio.sleep(0.03)  # as between the repeats of a key that is held
    app.painted.clear()
    started = perf_counter()
    app.post_message(events.Key(key, key))
    await app.painted.wait()
    return 1000 * (perf_counter() - started)


async def measure(label, model, question, share, size):
    app = TimedApp(lambda: Debugger("m", model, cells_of(question, model.split)))
    app.painted, started = asyncio.Event(), perf_counter()
    async with app.run_test(size=size) as pilot:
        await app.workers.wait_for_complete()
        opening, timeline = perf_counter() - started, app.home.timeline
        start = timeline.frames[-1].first - 50 if share is None else int(share * timeline.length)
        app.home.go_to(start)
        await pilot.pause()
        steps = min(PRESSES, timeline.length - 1 - start)
        cells = [label, f"{size[0]}x{size[1]}", f"{timeline.length:,}", f"{opening:.2f} s"]
        for key in "sb":
            times = [await press(app, key) for _ in range(steps)]
            cells.append(
                f"{median(times):.1f}, {quantiles(times, n=20, method='inclusive')[-1]:.1f}"
            )
        assert app.home.position == start
    print(f"| {' | '.join(cells)} |")


def main():
    session = Session()
    list(session.run(Source(SCRIPT)))
    print("| trace | terminal | steps | opens in | `s` ms: median, 95% | `b` ms: median, 95% |")
    print("|---|---|---|---|---|---|")
    for label, name, question, share in TRACES:
        for size in ((80, 24), (200, 50)):
            asyncio.run(measure(label, session.scope.model(name), question, share, size))


if __name__ == "__main__":
    main()
