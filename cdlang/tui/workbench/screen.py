"""The workbench's screen. It runs one script at a time on a thread, and the tabs follow along."""

from pathlib import Path
from typing import ClassVar, cast

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import ContentSwitcher, Input, Static

from cdlang.display.text import plain
from cdlang.language import syntax
from cdlang.models.model import Model
from cdlang.runtime.scope import Scope
from cdlang.runtime.validity_results import Sampled
from cdlang.support.text import printable
from cdlang.tui.dialogs import Keys
from cdlang.tui.key_bar import KeyBar, focusing
from cdlang.tui.rows import Rows
from cdlang.tui.workbench import host
from cdlang.tui.workbench.command_line import CommandLine
from cdlang.tui.workbench.learning import Learning
from cdlang.tui.workbench.names import NameList
from cdlang.tui.workbench.output import Output
from cdlang.tui.workbench.requests import Corrected, DraftWanted, RunWanted
from cdlang.tui.workbench.runner import Printed, Runner, Turned
from cdlang.tui.workbench.status import Status, TabBar
from cdlang.tui.workbench.validity import Validity
lazy from cdlang.validity.training import Snapshot

REFRESH_SECONDS = 0.2
ACTIONS = {
    "learn": ("learn", "teach", "debug", "review"),
    "validity": ("train", "type_in", "sample", "repair", "temperature"),
}


class Workbench(Screen[None]):
    AUTO_FOCUS = "#names"
    BINDINGS: ClassVar[list[BindingType]] = [
        focusing("colon", "command", "command", tooltip="type any statement; esc comes back"),
        Binding("l", "learn", "learn", tooltip="learn a model of the dataset"),
        Binding("e", "teach", "teach", tooltip="teach the model, by answering its questions"),
        Binding("d", "debug", "debug", tooltip="debug the row under the cursor"),
        Binding("g", "review", "grid", tooltip="review the dataset's file in the grid"),
        Binding("t", "train", "train", tooltip="train a new network, or go on with one"),
        focusing("i", "type_in", "try", tooltip="type a string for the network to colour"),
        Binding("s", "sample", "sample", tooltip="draw samples that start with that string"),
        Binding("r", "repair", "repair", tooltip="put the nearest valid string in its place"),
        Binding("x", "stop", "stop", tooltip="stop, keeping the best so far; ctrl+c does too"),
        Binding("q", "leave", "leave", tooltip="leave, asking about work that is not saved"),
        Binding("question_mark,f1", "keys", "keys"),
        Binding("ctrl+s", "save", "save", tooltip="save the name under the cursor"),
        Binding("ctrl+r", "reload", "reload", tooltip="run the file again"),
        Binding(
            "plus,equals_sign",
            "temperature(1)",
            "temperature",
            key_display="+ -",
            tooltip="temperature of the samples",
        ),
        Binding("minus", "temperature(-1)", show=False),
        Binding(
            "1,f2",
            "show('learn')",
            show=False,
            key_display="1 2 3",
            tooltip="the tabs; F2 F3 F4 do too",
        ),
        Binding("2,f3", "show('validity')", show=False),
        Binding("3,f4", "show('output')", show=False),
        Binding("tab", "app.focus_next", show=False, tooltip="next pane; enter picks its row"),
        focusing("escape", "escape"),
        Binding("ctrl+c", "stop", show=False, priority=True),
    ]

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self.path = path
        self.runner = Runner(self, path)
        self.scope = Scope()
        self._newly_defined: list[str] = []
        self.picked = ""
        self.names, self.command_line = NameList(), CommandLine(self.scope)
        self.learning, self.validity, self.output = (
            Learning(self.scope),
            Validity(self.scope),
            Output(),
        )
        self.tabs = ContentSwitcher(self.learning, self.validity, self.output, initial="learn")
        self.tab_bar, self.status, self.key_bar = TabBar(path), Status(), KeyBar(self.BINDINGS)

    def compose(self) -> ComposeResult:
        yield self.tab_bar
        with Horizontal(id="body"):
            yield from (self.names, self.tabs)
        yield self.status
        with Horizontal(id="prompt"):
            yield from (Static("cd>"), self.command_line)
        yield self.key_bar

    def on_mount(self) -> None:
        self._ticker = self.set_interval(REFRESH_SECONDS, self._show_progress, pause=True)
        self.call_after_refresh(self._begin)

    def _begin(self) -> None:
        self.action_show("learn")
        self._update()
        if self.path:
            self.action_reload()
        else:
            self.command_line.focus()

    def on_resize(self) -> None:
        self.call_after_refresh(
            lambda: setattr(self.runner, "width", max(20, self.tabs.size.width - 4))
        )

    def on_unmount(self) -> None:
        self.runner.close()

    def action_show(self, tab: str) -> None:
        if self.tabs.current != tab and self.tabs.has_focus_within:
            self.set_focus(self.names)
        self.tabs.current = self.tab_bar.current = tab
        self.key_bar.passed_over = {x for other in ACTIONS if other != tab for x in ACTIONS[other]}
        self.tab_bar.refresh()
        self.key_bar.refresh()

    def action_command(self) -> None:
        self.set_focus(self.command_line)

    def action_escape(self) -> None:
        self.set_focus(self.names)

    def action_learn(self) -> None:
        self.action_show("learn")
        self.learning.start()

    def action_teach(self) -> None:
        self.action_show("learn")
        self.learning.teach()

    def action_review(self) -> None:
        self.action_show("learn")
        self.learning.review()

    def action_train(self) -> None:
        self.action_show("validity")
        self.validity.train()

    def action_debug(self) -> None:
        self.learning.debug()

    def action_type_in(self) -> None:
        self.action_show("validity")
        self.set_focus(self.validity.typing_in.line)

    def action_sample(self) -> None:
        self.action_show("validity")
        self.validity.sample()

    def action_repair(self) -> None:
        self.action_show("validity")
        self.validity.repair()

    def action_temperature(self, by: int) -> None:
        if self.tabs.current == "validity":
            self.validity.change_temperature(by, resample=not self.runner.busy)

    def action_stop(self) -> None:
        self.runner.host.stop_requested = self.runner.busy

    def action_keys(self) -> None:
        self.app.push_screen(Keys(self.BINDINGS))

    def action_reload(self) -> None:
        if self.path:
            self.run_worker(self.runner.reload())
        else:
            self.notify("The workbench was opened without a file.")

    def action_save(self) -> None:
        if name := self.names.under_cursor:
            self.run_worker(self.runner.save(name))

    @work(exclusive=True, group="leave")
    async def action_leave(self) -> None:
        if await self.runner.may_leave():
            self.app.exit()

    @on(Input.Submitted, "#command")
    def _typed(self) -> None:
        if self.command_line.text.strip() and self.runner.is_free():
            self.run_worker(self.runner.run(self.command_line.take(), typed=True))

    @on(RunWanted)
    def _run_wanted(self, event: RunWanted) -> None:
        self.run_worker(self.runner.run(event.text))

    @on(DraftWanted)
    def _draft_wanted(self, event: DraftWanted) -> None:
        self.command_line.text = event.text
        self.command_line.focus()
        self.status.say(Text("Finish the statement, then press enter.", "yellow"))

    @on(Corrected)
    def _corrected(self, event: Corrected) -> None:
        for binding in self.scope.values():
            binding.unsaved |= binding.value is event.value
        self.names.view(self.scope, self.picked)

    @on(Rows.Chosen, "#names")
    def _name_chosen(self, event: Rows.Chosen) -> None:
        if (name := self.names.names[event.entry]) in self.scope:
            self.action_show(self._pick(name))

    @on(Turned)
    def _turned(self, event: Turned) -> None:
        for button in self.query(".when-idle, .when-busy"):
            button.disabled = button.has_class("when-idle") == event.busy
        self.status.clear_progress()
        if event.busy:
            self.status.say(Text())
            self._ticker.resume()
        else:
            self._ticker.pause()
            self._update()

    @on(host.Began)
    def _began(self, event: host.Began) -> None:
        self._catch_up()
        if isinstance(statement := event.statement, syntax.Learn):
            self.learning.follow(statement)
            self.action_show("learn")
        elif isinstance(statement, syntax.Teach):
            self.action_show(self._pick(statement.model.text))
        elif isinstance(statement, syntax.Train | syntax.UseNetwork):
            self.validity.follow(statement)
            self.action_show("validity")

    @on(host.Defined)
    def _defined(self, event: host.Defined) -> None:
        statement = event.statement
        self._newly_defined.append(statement.name.text)
        if isinstance(statement, syntax.DefineDataset | syntax.ReadDataset | syntax.DefineModel):
            self.action_show("learn")

    @on(Printed)
    def _printed(self, event: Printed) -> None:
        self.output.add(event.lines)
        if isinstance(event.result, Sampled):
            self.validity.show_samples(event.result)
        if event.headline:
            self.status.say(event.headline)
        if event.in_front:
            self.action_show("output")

    @on(host.Remarked)
    def _remarked(self, event: host.Remarked) -> None:
        self.output.add([plain(event.text, "dim")])
        self.notify(printable(event.text), markup=False)

    @on(host.LiveWanted)
    def _live_wanted(self, event: host.LiveWanted) -> None:
        self._catch_up()
        self._pick(event.name)
        self.action_type_in()

    @on(host.ScreenWanted)
    def _screen_wanted(self, event: host.ScreenWanted) -> None:
        self.app.push_screen(event.make(), event.dismissed.set_result)

    def _pick(self, name: str) -> str:
        """Hands a name to the tab that shows its kind, and says which that is."""
        self.picked = name
        self.names.view(self.scope, name)
        if self.scope[name].kind in ("dataset", "model", "cd"):
            self.learning.pick(name)
            return "learn"
        self.validity.pick(name)
        return "validity"

    def _update(self) -> None:
        self._catch_up()
        self.names.view(self.scope, self.picked)
        self.learning.update()
        self.validity.update()

    def _catch_up(self) -> None:
        """Copies the scope, which the worker may be changing, and picks the latest of each kind."""
        self.scope.clear()
        self.scope.update(self.runner.session.scope)
        latest = {self.scope[x].kind: x for x in self._newly_defined if x in self.scope}
        for name in sorted(latest.values(), key=self._newly_defined.index):
            self._pick(name)
        self._newly_defined.clear()

    def _show_progress(self) -> None:
        if self._newly_defined:
            self._catch_up()
        worker = self.runner.host
        progress, title = worker.progress, "stopping" if worker.stop_requested else worker.keyword
        self.status.show_progress(title or "running", progress)
        snapshot = progress.snapshot if progress else None
        if isinstance(snapshot, Model):
            self.learning.show_best(snapshot)
        elif progress and progress.task == "train" and snapshot:
            trained = cast("Snapshot", snapshot)
            self.validity.show_network(trained.network, trained.history)
