"""The grid's screen. A typed answer becomes an example, and the model is learned again at once."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events, on, work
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
from cdlang.runtime.correcting import Changes, Column, Version
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.support.text import counted, printable
from cdlang.tui.background import in_background
from cdlang.tui.debugger.screen import Debugger
from cdlang.tui.dialogs import Keys
from cdlang.tui.grid.answers import AnswerRows
from cdlang.tui.grid.keeping import save_model, write_file
from cdlang.tui.inputs import Line
from cdlang.tui.key_bar import KeyBar
from cdlang.tui.rows import Rows

ADVICE = "Type the right answer for a row. Enter edits the one that it has."
MOST_RULE_LINES = 3


class Grid(Screen[None]):
    """Letters are typed into the cell, as in a spreadsheet, so the commands are other keys."""

    AUTO_FOCUS = "#answers"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "edit", "edit", tooltip="edit the answer; twice says that it is right"),
        Binding("ctrl+z", "undo", "undo", tooltip="take back the last correction"),
        Binding("ctrl+d", "debug", "debug", tooltip="debug the row"),
        Binding("ctrl+s", "write", "write", tooltip="write a copy of the file, with the answers"),
        Binding("escape", "escape", "back", priority=True, tooltip="drop the edit, or go back"),
        Binding("right", "unfold", "unfold", tooltip="show all rows of the group; ← folds it"),
        Binding("f1", "keys", "keys"),
        Binding("tab", "group(1)", "next group", tooltip="next group; shift+tab goes back"),
        Binding("shift+tab", "group(-1)", show=False),
        Binding("ctrl+r", "save", "save rule", tooltip="save the model, for `cdlang apply`"),
        Binding("ctrl+c", "stop", show=False, priority=True, tooltip="stop a slow search"),
    ]

    def __init__(self, column: Column, others: Sequence[Column] = ()) -> None:
        """`others` are columns of the same file, which are written with this one."""
        super().__init__()
        self.column, self.others = column, others
        self.rows, self.line = AnswerRows(column), Line(id="answer")
        self.rule, self.status = Static(id="rule"), Static(id="said")
        self.editor = Horizontal(Static("answer"), self.line, id="editor")
        self._learning: Monitor | None = None
        self._grouping = Monitor()
        self._edited_row: int | None = None

    def compose(self) -> ComposeResult:
        yield from (self.rule, self.rows, self.status, self.editor, KeyBar(self.BINDINGS))

    def on_mount(self) -> None:
        self._close_editor()
        self._show_version(Text(ADVICE, "dim"))

    def on_unmount(self) -> None:
        self._grouping.stop_requested = True
        self.action_stop()

    def say(self, text: Text) -> None:
        self.status.update(text, layout=False)

    def on_key(self, event: events.Key) -> None:
        """Keys that were typed before the editor had the focus arrive here too."""
        if event.is_printable and event.character:
            event.stop()
            self._type(event.character)

    def on_paste(self, event: events.Paste) -> None:
        self._type(event.text.rstrip("\r\n"))

    def _type(self, text: str) -> None:
        self._edit(self.line.text + text if self._edited_row is not None else text)

    @on(Rows.Chosen)
    def action_edit(self) -> None:
        if self._edited_row is not None:
            self._submitted()
        elif self.rows.row is not None:
            answer = self.column.answer(self.rows.row)
            self._edit(EMPTY_ANSWER if answer == "" else answer or "")

    def _edit(self, text: str) -> None:
        if self.rows.row is not None:
            self._edited_row = self.rows.row if self._edited_row is None else self._edited_row
            self.line.text = text
            self.editor.display, self.status.display = True, False
            self.set_focus(self.line)

    def _close_editor(self) -> None:
        self._edited_row, self.editor.display, self.status.display = None, False, True
        self.set_focus(self.rows)

    @on(Input.Submitted)
    def _submitted(self) -> None:
        row, answer = self._edited_row, as_answer(self.line.text)
        if self._learning:
            self.notify("The last correction is still being learned; ctrl+c stops that.")
            return
        self._close_editor()
        if row is not None and answer is not None:
            self._learning = Monitor()
            self._correct(row, answer, self._learning)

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
        if self._edited_row is None:
            self.rows.next_group(by)

    def action_unfold(self) -> None:
        self.rows.action_unfold(True)

    def action_stop(self) -> None:
        if self._learning:
            self._learning.stop_requested = True

    def action_keys(self) -> None:
        self.app.push_screen(Keys(self.BINDINGS))

    def action_escape(self) -> None:
        if self._edited_row is None:
            self.action_leave()
        else:
            self._close_editor()

    def action_leave(self) -> None:
        if self._learning:
            self.action_stop()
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


def _changes_text(changes: Changes, column: Column) -> Text:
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
