"""A line that a network colours as it is typed, with bars for the symbols that may come next."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Static

from cdlang.display.levels import Level, level_of, levels, status
from cdlang.display.live import LEARNED, is_mistake, nearest_text, verdict_text
from cdlang.display.repair import in_one_line, outcome
from cdlang.display.text import plain
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.support.text import printable, shortened
from cdlang.tui.background import in_background
from cdlang.tui.inputs import NEWLINE, Line
from cdlang.tui.rows import Rows
from cdlang.tui.workbench.requests import Corrected
from cdlang.validity.reading import Next, Reading
from cdlang.validity.repair.difference import AT_A_GLANCE, RepairSettings
lazy from cdlang.validity.checking.start import check
lazy from cdlang.validity.correction import learn_verdict
lazy from cdlang.validity.network import Network
lazy from cdlang.validity.reader import Reader
lazy from cdlang.validity.repair.search import repair_once

PLACEHOLDER = "i: type a string here; enter asks the validator"


class _Ending(Suggester):
    def __init__(self, pane: TypingIn) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.pane = pane

    async def get_suggestion(self, value: str) -> str | None:
        reader = self.pane.reader
        if not reader or value != self.pane.line.value:
            return None
        ending = await in_background(partial(reader.ending, self.pane.line.text))
        ending = (ending or "").replace("\n", NEWLINE)
        return value + ending if ending and ending.isprintable() else None


class TypingIn(Vertical):
    def __init__(self, beside: Widget, is_busy: Callable[[], bool]) -> None:
        super().__init__(id="typing")
        self.beside, self.is_busy = beside, is_busy
        self.reader: Reader | None = None
        self.reading: Reading | None = None
        self.line = Line(
            id="text", placeholder=PLACEHOLDER, colour=self._colour, suggester=_Ending(self)
        )
        self.remark, self.next = Static(id="reading"), Rows("next: viable, chance", "next")

    def compose(self) -> ComposeResult:
        yield from (self.line, self.remark, Horizontal(self.next, self.beside))

    def read_with(self, network: Network | None) -> None:
        if not self.reader or self.reader.network is not network:
            self.reader = None
            if network and network.valid:
                with suppress(CdlangError):
                    self.reader = Reader(network)
        self._read()

    @on(Input.Changed)
    def _read(self) -> None:
        self.reading = reading = self.reader.read(self.line.text) if self.reader else None
        self.remark.update(Text(status(reading) if reading else "", "dim"), layout=False)
        self.line.refresh()
        self._show_next()

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_next)

    def _show_next(self) -> None:
        steps = self.reading.next if self.reading else ()
        width = max((cell_len(_symbol(step)) for step in steps), default=1)
        best = max((step.chance for step in steps), default=0) or 1
        self.next.cursor = 0
        self.next.show(
            len(steps), lambda row: self._bar(steps[row], width, best), range(len(steps))
        )

    def _bar(self, step: Next, width: int, best: float) -> Text:
        """Its length is the chance, beside the best one, and its colour is the level."""
        level, figures = level_of(step.health), f" {step.health:4.2f} {step.chance:7.2g}"
        cells = max(4, self.next.room - width - len(figures) - 2)
        bar = "·" if level is Level.DEAD else "▇" * max(1, round(cells * step.chance / best))
        symbol = Text(f" {_symbol(step)}", f"bold {level.colour}")
        symbol.align("left", width + 2)
        return Text.assemble(symbol, (bar.ljust(cells), level.colour), (figures, "dim"))

    def _colour(self, text: Text) -> None:
        if self.reading and self.reading.text == text.plain.replace(NEWLINE, "\n"):
            start = 0
            for symbol, level in levels(self.reading):
                text.stylize(level.style, start, start := start + len(symbol))

    @on(Rows.Chosen, "#next")
    def _append(self, event: Rows.Chosen) -> None:
        event.stop()
        if self.reading:
            self.line.text += self.reading.next[event.entry].symbol

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self.reader and self.reading:
            self._check(self.reader.network, self.reading)

    @work(exclusive=True)
    async def _check(self, network: Network, reading: Reading) -> None:
        def say(*parts: Text) -> None:
            if reading.text == self.line.text:
                self.remark.update(Text("").join(parts))

        say(Text("asking the validator…", "dim"))
        try:
            validator = network.require_validator("check a text")
            checked = await in_background(partial(check, validator, reading.text, Monitor()))
            verdict, *because = verdict_text(checked.valid, checked.reason, reading).split()
            say(verdict, *because[:1])
            may_learn = is_mistake(checked.valid, reading) and not self.is_busy()
            if may_learn:
                self.post_message(Corrected(network))
            if may_learn and await in_background(
                lambda: learn_verdict(network, reading.text, checked.valid)  # imports torch
            ):
                self._read()
                verdict = Text("; ").join([verdict, LEARNED])
                say(verdict, *because[:1])
            if not checked.valid:
                repair = await in_background(
                    partial(repair_once, network, reading.text, AT_A_GLANCE)
                )
                say(verdict, *[nearest_text(repair)] * bool(repair.edits), *because[:1])
        except CdlangError as error:
            say(plain(error.message, "red"))

    @work(exclusive=True)
    async def repair(self, network: Network) -> None:
        """Puts the nearest valid string in the place of the text."""
        text = self.line.text
        self.remark.update(Text("repairing…", "dim"))
        try:
            repair = await in_background(partial(repair_once, network, text, RepairSettings()))
        except CdlangError as error:
            self.remark.update(plain(error.message, "red"))
            return
        if text == self.line.text:
            with self.line.prevent(Input.Changed):
                self.line.text = text if repair.repaired is None else repair.repaired
            self._read()
            difference = [in_one_line(repair)] * bool(repair.edits)
            self.remark.update(Text("  ").join([*difference, outcome(repair)]))


def _symbol(step: Next) -> str:
    return printable(shortened(step.symbol, 10)).replace(" ", "␣")
