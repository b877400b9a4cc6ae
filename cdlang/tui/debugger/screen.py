"""The debugger's screen: it holds the position on the timeline, and the keys that move it."""

from time import monotonic
from typing import ClassVar

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Input, Static

from cdlang.display.errors import render_error
from cdlang.display.reasons import answer_text
from cdlang.models.interpreter import Interpreter
from cdlang.models.model import Model
from cdlang.models.trace import ProgramRun
from cdlang.models.words import Cells, Words, cells_of, question_of
from cdlang.support.errors import CdlangError
from cdlang.tui.background import in_background
from cdlang.tui.debugger.cells import as_typed, cells_typed
from cdlang.tui.debugger.code import CodePane
from cdlang.tui.debugger.lists import Cases, Rounds, Steps, Subproblems
from cdlang.tui.debugger.scrubber import Scrubber
from cdlang.tui.debugger.tapes import Tapes
from cdlang.tui.debugger.timeline import Breakpoints, Moment, Timeline
from cdlang.tui.dialogs import Keys
from cdlang.tui.inputs import Line
from cdlang.tui.key_bar import KeyBar, focusing
from cdlang.tui.rows import Rows

SPEEDS = (1, 2, 4, 8, 16, 32, 100, 300, 1000)
"""Steps a second."""
FRAME_SECONDS = 1 / 30
SCRUB_SHARE = 50


class Debugger(Screen[None]):
    AUTO_FOCUS = "#code"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "step(1)", "in", tooltip="step, into a subproblem if there is one"),
        Binding("n", "over", "over", tooltip="step over a solve"),
        Binding("o", "out", "out", tooltip="step out, to the CD that asked this question"),
        Binding("b", "step(-1)", "back", tooltip="step back"),
        Binding("c", "continue(True)", "continue", tooltip="continue to a breakpoint, or the end"),
        Binding("r", "continue(False)", "reverse", tooltip="continue backwards"),
        Binding("space", "play", "play", tooltip="play or pause"),
        Binding("q", "leave", "leave", tooltip="leave the debugger"),
        Binding("question_mark,f1", "keys", "keys"),
        Binding("x", "breakpoint", "break", tooltip="breakpoint on the node under the cursor"),
        Binding("X", "every_solve", "solves", tooltip="breakpoint on every solve"),
        focusing("slash", "edit", "ask", tooltip="type a new question"),
        Binding("a", "unfold", "all cases", tooltip="step through undefined cases too, or not"),
        Binding("w", "why", "why", tooltip="go down to where the answer was lost"),
        Binding("v", "switch_view", "view", tooltip="graph or source"),
        Binding(
            "plus,equals_sign", "speed(1)", "speed", key_display="+ -", tooltip="speed of play"
        ),
        Binding("minus", "speed(-1)", show=False),
        Binding("right", "scrub(1)", "scrub", key_display="← →", tooltip="scrub the timeline"),
        Binding("left", "scrub(-1)", show=False),
        Binding("home", "scrub(-100)", show=False, key_display="home end", tooltip="go to an end"),
        Binding("end", "scrub(100)", show=False),
        Binding("]", "round(1)", show=False, key_display="[ ]", tooltip="previous or next round"),
        Binding("[", "round(-1)", show=False),
        Binding("tab", "app.focus_next", show=False, tooltip="next pane; enter picks its row"),
        Binding("escape", "escape", show=False),
    ]

    def __init__(self, name: str, model: Model, cells: Cells) -> None:
        super().__init__()
        question = question_of(cells, model.split)
        self.model_name, self.model, self.first_question = name, model, question
        self.timeline: Timeline | None = None
        self.position = 0
        self.breakpoints = Breakpoints()
        self.playing, self.speed = False, 4
        self._played_until = 0.0
        self._sizes: object = None
        split = model.split
        self.question = Line(as_typed(question, split), id="question")
        self.tapes, self.scrubber = Tapes(model), Scrubber()
        self.code, self.source = CodePane("code", split), CodePane("source", split, as_source=True)
        self.cases, self.subproblems = Cases(split, model.many), Subproblems(split)
        self.rounds = Rounds()
        self.latest, self.status = Steps(split, "latest", "steps"), Steps(split, "status")

    @property
    def moment(self) -> Moment:
        assert self.timeline is not None
        return self.timeline[self.position]

    def compose(self) -> ComposeResult:
        with Horizontal(id="heading"):
            yield Static(Text(self.model_name), classes="badge")
            yield self.question
            yield Static(id="answer")
        yield Static(id="problem")
        yield self.tapes
        with Horizontal(id="panes"):
            yield self.code
            with Vertical(id="middle"):
                yield from (self.source, self.latest)
            with Vertical(id="lists"):
                yield from (self.cases, self.rounds, self.subproblems)
        yield from (self.status, self.scrubber, KeyBar(self.BINDINGS))

    def on_mount(self) -> None:
        self._player = self.set_interval(FRAME_SECONDS, self._play_on, pause=True)
        self.set_class(not self.model.cds, "-rules")
        self.rounds.display = self.model.many
        self.subproblems.display = self.model.is_deep
        self.cases.set_class(not (self.rounds.display or self.subproblems.display), "-alone")
        self.screen_layout_refresh_signal.subscribe(self, lambda _: self._fit())
        self.ask(self.first_question)

    @work(exclusive=True)
    async def ask(self, question: Words) -> None:
        self._set_playing(False)
        answer, problem = self.query_one("#answer", Static), self.query_one("#problem", Static)
        answer.update(Text("tracing…", "dim"))
        try:
            timeline = await in_background(
                lambda: Timeline(Interpreter(self.model).trace(question))
            )
        except CdlangError as error:
            self.timeline = None
            self.add_class("-failed")
            answer.update(Text("past a limit", "red"))
            problem.update(render_error(error))
            self.question.focus()
            return
        self.timeline, trace = timeline, timeline.trace
        self.remove_class("-failed")
        self.code.focus()
        answer.update(Text.assemble(("→ ", "dim"), answer_text(trace, self.model.split, 30)))
        starts = timeline.frames[0].round_starts
        self.go_to(starts[-1] if trace.answer is None and starts else 0)  # why, at one look

    def go_to(self, position: int) -> None:
        if not (timeline := self.timeline):
            return
        self.position = max(0, min(position, timeline.length - 1))
        moment = self.moment
        self.tapes.view(moment)
        self._view_code()
        self.cases.view(moment, not timeline.unfolded)
        if self.model.many:
            self.rounds.view(moment)
        self.subproblems.view(timeline, moment.frame)
        self.latest.view(timeline, self.position)
        self.status.view(timeline, self.position)
        self.scrubber.view(timeline, self.position, self.playing, self.speed)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.timeline is not None or action in ("leave", "keys", "edit", "escape")

    def action_step(self, by: int) -> None:
        self._stop_at(self.position + by)

    def action_over(self) -> None:
        assert self.timeline is not None
        self._stop_at(self.timeline.over(self.position))

    def action_out(self) -> None:
        assert self.timeline is not None
        self._stop_at(self.timeline.out(self.position))

    def action_continue(self, forwards: bool) -> None:
        assert self.timeline is not None
        self._stop_at(self.timeline.next_stop(self.position, self.breakpoints, forwards))

    def action_scrub(self, by: int) -> None:
        assert self.timeline is not None
        self._stop_at(self.position + by * max(1, self.timeline.length // SCRUB_SHARE))

    def action_round(self, by: int) -> None:
        starts, wanted = self.moment.frame.round_starts, self.moment.round_number + by
        if 0 <= wanted < len(starts):
            self._stop_at(starts[wanted])

    def action_why(self) -> None:
        assert self.timeline is not None
        self._stop_at(self.timeline.cause())

    def action_play(self) -> None:
        assert self.timeline is not None
        self._set_playing(not self.playing)
        self.go_to(
            0 if self.playing and self.position == self.timeline.length - 1 else self.position
        )

    def action_speed(self, by: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + by, len(SPEEDS) - 1))]
        self._played_until = monotonic()
        self.go_to(self.position)

    def action_breakpoint(self) -> None:
        self._toggle_breakpoint((self.source if self.source.has_focus else self.code).cursor)

    def action_every_solve(self) -> None:
        self.breakpoints.every_solve = not self.breakpoints.every_solve
        self._view_code()

    def action_unfold(self) -> None:
        assert self.timeline is not None
        self._lay_out(not self.timeline.unfolded, set(), self.moment)

    def action_switch_view(self) -> None:
        self.code.as_source, self.source.as_source = self.source.as_source, self.code.as_source
        self._view_code()

    def action_edit(self) -> None:
        self.set_focus(self.question)
        self.question.select_all()

    def action_escape(self) -> None:
        if self.question.has_focus and self.timeline:
            self.question.text = as_typed(self.timeline.trace.question, self.model.split)
            self.code.focus()
        else:
            self.action_leave()

    def action_keys(self) -> None:
        self.app.push_screen(Keys(self.BINDINGS))

    def action_leave(self) -> None:
        self.dismiss()

    @on(Input.Submitted)
    def _new_question(self) -> None:
        count = len(cells_of(self.first_question, self.model.split))
        if cells := cells_typed(self.question.text, count):
            self.ask(question_of(cells, self.model.split))
        else:
            self.notify(f"Write {count} cells, each in double quotes, with commas between them.")

    @on(Scrubber.Moved)
    def _scrubbed(self, event: Scrubber.Moved) -> None:
        self._stop_at(event.position)

    @on(Rows.Chosen)
    def _chosen(self, event: Rows.Chosen) -> None:
        assert self.timeline is not None
        if event.rows is self.subproblems:
            self._stop_at(self.timeline.frames[event.entry].first)
        elif event.rows is self.rounds:
            self._stop_at(self.moment.frame.round_starts[event.entry])
        elif event.rows is not self.cases:
            self._toggle_breakpoint(event.entry)
        elif round_ := self.moment.round:
            run = round_.verdicts[event.entry].decider
            ending = self.moment._replace(run=run, step=run.steps - 1, phase="returned")
            self._lay_out(self.timeline.unfolded, {*self.timeline.opened, run}, ending)

    def _lay_out(self, unfolded: bool, opened: set[ProgramRun], staying_at: Moment) -> None:
        assert self.timeline is not None
        self.timeline = timeline = Timeline(self.timeline.trace, unfolded, opened)
        position = timeline.find(staying_at.run, staying_at.step, staying_at.phase)
        frames = (each.first for each in timeline.frames if each.asked is staying_at.frame.asked)
        self._stop_at(next(frames, 0) if position is None else position)

    def _toggle_breakpoint(self, vertex: int) -> None:
        if run := self.moment.run:
            self.breakpoints.toggle(run.program, vertex)
            self._view_code(vertex)

    def _view_code(self, cursor: int | None = None) -> None:
        self.code.view(self.moment, self.breakpoints, cursor)
        if self.source.size:
            self.source.view(self.moment, self.breakpoints, cursor)

    def _fit(self) -> None:
        """Draws the panes again when their sizes change."""
        sizes = [pane.size for pane in (self.tapes, self.code, self.source, self.cases)]
        if sizes != self._sizes:
            self._sizes = sizes
            self.go_to(self.position)

    def _stop_at(self, position: int) -> None:
        self._set_playing(False)
        self.go_to(position)

    def _set_playing(self, playing: bool) -> None:
        self.playing, self._played_until = playing, monotonic()
        if playing:
            self._player.resume()
        else:
            self._player.pause()

    def _play_on(self) -> None:
        due = int((monotonic() - self._played_until) * self.speed)
        if not (due and self.playing and self.timeline):
            return
        self._played_until += due / self.speed
        stop = self.timeline.next_stop(self.position, self.breakpoints)
        if self.position + due >= stop:
            self._stop_at(stop)
        else:
            self.go_to(self.position + due)
