"""Drives a screen with Textual's pilot, and reads it as a user would."""

import asyncio
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

from textual import events

from cdlang.language.source import Source
from cdlang.runtime.session import Session
from cdlang.tui.app import CdlangApp

DEEP = Path(__file__).with_name("deep.cd")
PATIENCE = 120
"""Seconds. Only a failing test waits this long, or one that has to compile the learner."""


@cache
def learned(dataset):
    session = Session()
    list(session.run(Source(f"{DEEP.read_text()}learn m from {dataset}")))
    return session.scope.model("m")


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.screen = pilot, pilot.app, pilot.app.home

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def text_of(self, widget):
        return "\n".join(widget.render_line(y).text for y in range(widget.size.height))

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def enter(self, text):
        """Pastes it, which is one event however long it is."""
        self.app.post_message(events.Paste(text))
        await self.pilot.pause()
        await self.press("enter")

    async def wait(self, wanted):
        """Until the screen shows a text, or a function gives true."""
        holds = wanted if callable(wanted) else lambda: wanted in self.text
        deadline = asyncio.get_running_loop().time() + PATIENCE
        while not holds():
            assert asyncio.get_running_loop().time() < deadline, f"no {wanted!r} in:\n{self.text}"
            await asyncio.sleep(0.02)


@asynccontextmanager
async def driving(make_screen, size=(80, 24)):
    async with CdlangApp(make_screen).run_test(size=size) as pilot:
        yield Driver(pilot)
