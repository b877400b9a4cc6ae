"""The workbench's two single lines: its tabs, and what is running or last happened."""

from pathlib import Path

from rich.text import Text
from textual import events

from cdlang.display.progress import SPINNER
from cdlang.support.progress import Progress
from cdlang.support.text import printable
from cdlang.tui.rows import Lines

TABS = ("learn", "validity", "output")
TAB_WIDTH = 14
BADGE = " cdlang "
BAR_CELLS = 12


class TabBar(Lines):
    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self.file = printable(path.name) if path else ""
        self.current = TABS[0]

    def text_at(self, y: int) -> Text:
        text = Text.assemble((BADGE, "bold black on blue"))
        for number, tab in enumerate(TABS, 1):
            label = Text.assemble((f"{number} ", "bold yellow"), tab.capitalize())
            label.stylize("bold underline" if tab == self.current else "dim", 2)
            label.align("center", TAB_WIDTH)
            text.append_text(label)
        file = Text(f"{self.file} ", "dim")
        file.align("right", max(0, self.size.width - text.cell_len))
        return text.append_text(file)

    async def on_click(self, event: events.Click) -> None:
        if 0 <= (index := (event.x - len(BADGE)) // TAB_WIDTH) < len(TABS):
            await self.screen.run_action(f"show({TABS[index]!r})")


class Status(Lines):
    def __init__(self) -> None:
        super().__init__()
        self.said, self.progress = Text(), Text()
        self._turns = 0

    def say(self, text: Text) -> None:
        self.said = text
        self.refresh()

    def clear_progress(self) -> None:
        self.progress = Text()
        self.refresh()

    def show_progress(self, title: str, progress: Progress | None) -> None:
        self._turns += 1
        text = Text.assemble((f"{SPINNER[self._turns % len(SPINNER)]} {title} ", "cyan"))
        if progress:
            if progress.total:
                filled = min(BAR_CELLS, BAR_CELLS * progress.done // progress.total)
                text.append("━" * filled, "cyan").append("━" * (BAR_CELLS - filled), "bright_black")
            details = "".join(f", {label} {figure}" for label, figure in progress.details.items())
            text.append(f" {progress.done:,} {progress.unit}{printable(details)}")
        self.progress = text
        self.refresh()

    def text_at(self, y: int) -> Text:
        return Text.assemble(" ", self.progress or self.said)
