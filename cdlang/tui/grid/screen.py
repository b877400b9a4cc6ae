"""The grid's screen. A typed answer becomes an example, and the model is learned again at once."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Input, Static

from cdlang.display.doubts import review_summary
from cdlang.display.models import model_summary
from cdlang.display.teaching import EMPTY_ANSWER, as_answer
from cdlang.display.text import plain, source_text
from cdlang.models.model import Model
from cdlang.models.rules.notation import expression_text
from cdlang.runtime.correcting import Changes, ReviewedColumn, Version
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.support.text import counted, printable
from cdlang.tui.background import in_background
from cdlang.tui.debugger.screen import Debugger
from cdlang.tui.dialogs import Keys
from cdlang.tui.grid.answers import AnswerRows
from cdlang.tui.grid.editor import Editor
from cdlang.tui.grid.keeping import save_model, write_file
from cdlang.tui.key_bar import KeyBar
from cdlang.tui.rows import Rows

ADVICE = "Each answer that you type is an example, and the rule is learned again."
MOST_RULE_LINES = 3
KEYS = (
    Binding("enter", "enter", "edit", tooltip="edit the row's answer; again says that it is right"),
    Binding("ctrl+z", "undo", "undo", tooltip="take back the last correction"),
    Binding("ctrl+d", "debug", "debug", tooltip="debug the row"),
    Binding("ctrl+s", "write", "write", tooltip="write a copy of the file, with the answers"),
    Binding("right", "unfold(True)", "unfold", tooltip="show all rows of the group"),
    Binding("escape", "escape", "back", tooltip="drop what is typed, or go back"),
    Binding("f1", "keys", "keys"),
    Binding("left", "unfold(False)", "fold", tooltip="show only the first rows of the group"),
    Binding("tab", "group(1)", "next group", tooltip="go to the next group"),
    Binding("shift+tab", "group(-1)", show=False, tooltip="go to the group before"),
    Binding("ctrl+r", "save", "save rule", tooltip="save the model, for `cdlang apply`"),
)
ACTIONS = {binding.key: binding.action for binding in KEYS} | {
    **{"up": "move(-1)", "down": "move(1)", "pageup": "page(-1)", "pagedown": "page(1)"},
    **{"home": "move(-1_000_000_000)", "end": "move(1_000_000_000)"},
}


class Grid(Screen[None]):
    """Letters are typed into the cell, as in a spreadsheet, so the commands are other keys."""

    AUTO_FOCUS = "#answer"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(self, column: ReviewedColumn, others: Sequence[ReviewedColumn] = ()) -> None:
        """`others` are columns of the same file, which are written with this one."""
        super().__init__()
        self.column, self.others = column, others
        self.rows, self.line = AnswerRows(column), Editor(self._takes)
        self.rule, self.status = Static(id="rule"), Static(id="said")
        self._learning: Monitor | None = None
        self._grouping = Monitor()
        self._edited_row: int | None = None

    def compose(self) -> ComposeResult:
        yield from (self.rule, self.rows, self.status)
        yield Horizontal(Static("answer"), self.line, id="editor")
        yield KeyBar(KEYS, while_typing=KEYS)

    def on_mount(self) -> None:
        self._show_version(Text(ADVICE, "dim"))

    def on_unmount(self) -> None:
        self._grouping.stop_requested = True
        self._stop_learning()

    def say(self, text: Text) -> None:
        self.status.update(text, layout=False)

    async def _takes(self, key: str) -> bool:
        """Acts on a key, unless it is one for editing the text."""
        if key in ("enter", "escape") or (key in ACTIONS and not self.line.text):
            await self.run_action(ACTIONS[key])
            return True
        return key in ("up", "down", "tab", "shift+tab")

    @on(Input.Changed)
    def _typed(self) -> None:
        """An answer is for the row on which it was begun, whatever the groups do meanwhile."""
        if not self.line.text:
            self._edited_row = None
        elif self._edited_row is None:
            self._edited_row = self.rows.row

    @on(Rows.Chosen)
    def action_enter(self) -> None:
        row, answer = self._edited_row, as_answer(self.line.text)
        if (row := self.rows.row if row is None else row) is None:
            return
        if answer is None:
            present = self.column.answer(row)
            self.line.text = EMPTY_ANSWER if present == "" else present or ""
        elif self._learning:
            self.notify("The last correction is still being learned; ctrl+c stops that.")
        else:
            self.line.text, self._edited_row, self._learning = "", None, Monitor()
            self._correct(row, answer, self._learning)

    def action_move(self, by: int) -> None:
        self.rows.action_move(by)

    def action_page(self, by: int) -> None:
        self.rows.action_page(by)

    @work
    async def _correct(self, row: int, answer: str, monitor: Monitor) -> None:
        self._grouping.stop_requested = True
        self.say(Text("learning…", "cyan"))
        try:
            version = await in_background(partial(self.column.corrected, row, answer, monitor))
        except CdlangError as error:
            self._show_version(plain(error.message, "red"), row)
        except Exception as error:  # even a bug must not cost the corrections so far
            self._show_version(plain(f"a bug: {error!r}", "red"), row)
        else:
            self.column.version = version
            self._show_version(None)
        finally:
            self._learning = None

    def _show_version(self, remark: Text | None, keeping: int | None = None) -> None:
        """The rows in view are answered at once, and all the others behind the screen."""
        self.rule.update(_model_text(self.column.version.model))
        self.rows.refresh()
        self.say(Text("answering the other rows…", "cyan"))
        self._grouping.stop_requested, self._grouping = True, Monitor()
        self.call_after_refresh(self._regroup, self.column.version, self._grouping, remark, keeping)

    @work
    async def _regroup(
        self, version: Version, monitor: Monitor, remark: Text | None, keeping: int | None
    ) -> None:
        def work_out() -> Text | None:
            try:
                self.column.work_out(version, monitor)
            except KeyboardInterrupt:
                return None
            return remark or _changes_text(self.column.changes(version), self.column)

        start = self.rows.row
        if (said := await in_background(work_out)) and version is self.column.version:
            is_busy = self.rows.row != start or self._edited_row is not None
            self.rows.regroup(self.rows.row if is_busy else keeping)
            assert version.review
            file = printable(self.column.rows.file.path.name)
            self.rows.retitle(f"{file}, {review_summary(version.review)}")
            self.say(said)

    def action_undo(self) -> None:
        undone = self.column.version
        if undone.before and not self._learning:
            self.column.version = undone.before
            self._show_version(Text("The last correction is taken back."), undone.corrected_row)
        else:
            self.say(Text("There is no correction to take back.", "yellow"))

    def action_debug(self) -> None:
        if self.rows.row is not None:
            question = self.column.questions[self.rows.row]
            self.app.push_screen(Debugger(self.column.name, self.column.version.model, question))

    @work(exclusive=True, group="keeping")
    async def action_write(self) -> None:
        columns = [x for x in self.others if x is self.column or x.version.examples]
        await write_file(self.app, columns or [self.column], self.say)

    @work(exclusive=True, group="keeping")
    async def action_save(self) -> None:
        await save_model(self.app, self.column, self.say)

    def action_group(self, by: int) -> None:
        self.rows.next_group(by)

    def action_unfold(self, unfolded: bool) -> None:
        self.rows.unfold(unfolded)

    def action_interrupt(self) -> None:
        if self._learning:
            self._stop_learning()
        else:
            self.action_escape()

    def _stop_learning(self) -> None:
        if self._learning:
            self._learning.stop_requested = True

    def action_keys(self) -> None:
        self.app.push_screen(Keys(KEYS))

    def action_escape(self) -> None:
        if self.line.text:
            self.line.text = ""
        else:
            self.action_leave()

    def action_leave(self) -> None:
        if self._learning:
            self._stop_learning()
            self.set_timer(0.05, self.action_leave)  # the correction is kept, with the best so far
        elif self.is_active:
            self.dismiss()


def _model_text(model: Model) -> Text:
    if not model.cases:
        return Text("no rule yet", "dim")
    if model.cds or len(model.rules) > MOST_RULE_LINES:
        return Text(model_summary(model))
    numbers = {case.positive: f"{at} " for at, case in enumerate(model.cases, 1)}
    return Text("\n").join(
        Text.assemble(
            (numbers.get(rule, "  ") if len(model.rules) > 1 else "= ", "cyan"),
            source_text(expression_text(rule.body)),
        )
        for rule in model.rules
    )


def _changes_text(changes: Changes, column: ReviewedColumn) -> Text:
    if column.dataset is None:
        return Text("This model has no examples to learn from, so only that row changed.", "yellow")
    parts = [
        (changes.lost, "lost an answer", "bold red"),
        (changes.changed, "changed", "bold yellow"),
        (changes.gained, "got an answer", "green"),
    ]
    said = [Text(f"{counted(rows, 'row')} {what}", style) for rows, what, style in parts if rows]
    if not said:
        return Text("No other row changed.")
    return Text.assemble(("● ", "magenta"), Text(", ").join(said), ("; ctrl+z undoes it", "dim"))
