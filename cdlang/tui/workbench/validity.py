"""The Validity tab: the learning curve, a line that is coloured as one types, and samples."""

from collections.abc import Sequence
from typing import cast

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Static

from cdlang.display.curve import SERIES, learning_curve
from cdlang.language import syntax
from cdlang.runtime.scope import Scope
from cdlang.runtime.validity_results import Sampled
from cdlang.support.text import counted, printable, quoted
from cdlang.tui.rows import Lines, Rows, lines_of
from cdlang.tui.workbench.requests import DraftWanted, RunWanted
from cdlang.tui.workbench.typing_in import TypingIn
from cdlang.validity.history import Moment
lazy from cdlang.validity.network import Network

TEMPERATURES = (0.2, 0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0)
SAMPLES = 40
DEAD_PREFIX = ("no valid string starts with this text;", "press r to repair it, or delete it")
NO_NETWORK = """\
There is no network yet. Define a validator on the command line, then press t:

validator document = parses "json:loads"

Training also needs a file of valid examples, or else an alphabet."""


class Plot(Lines):
    def __init__(self) -> None:
        super().__init__(id="plot", classes="pane")
        self.border_title = "learning"
        self.history: Sequence[Moment] = ()
        self.instead = NO_NETWORK
        self.lines: list[Text] = []

    def view(self, history: Sequence[Moment], instead: str) -> None:
        self.history, self.instead = history, instead
        shares = (
            (label, getattr(each, field)) for each in history[-1:] for field, label, *_ in SERIES
        )
        figures = ", ".join(f"{label} {share:.0%}" for label, share in shares if share is not None)
        self.border_title = figures or "learning"
        self.on_resize()

    def on_resize(self) -> None:
        width, height = max(self.size.width - 2, 20), self.size.height
        drawn = self.history and height
        picture = (
            learning_curve(self.history, width, height) if drawn else Text(self.instead, "dim")
        )
        self.lines = lines_of(picture, width)
        self.refresh()

    def text_at(self, y: int) -> Text:
        return Text(" ") + self.lines[y] if y < len(self.lines) else Text()


class Validity(Vertical):
    def __init__(self, scope: Scope) -> None:
        super().__init__(id="validity")
        self.scope = scope
        self.network: Network | None = None
        self.picked = {"network": "", "validator": "", "alphabet": ""}
        self.temperature, self.seed = 1.0, 0
        self.strings: Sequence[str] = ()
        self.samples = Rows("samples", "samples")
        self.plot = Plot()
        self.typing_in = TypingIn(self.samples, lambda: self.query_one("#train").disabled)

    def compose(self) -> ComposeResult:
        with Horizontal(classes="buttons"):
            yield Button("Train", id="train", compact=True, classes="when-idle")
            yield Button("Stop", action="screen.stop", compact=True, classes="when-busy")
            yield Button("Sample", id="sample", compact=True, classes="when-idle")
            yield Button("Repair", id="repair", compact=True, classes="when-idle")
            yield Button("-", action="screen.temperature(-1)", compact=True)
            yield Button("+", action="screen.temperature(1)", compact=True)
            yield Static(classes="subject")
        yield from (self.plot, self.typing_in)

    def pick(self, name: str) -> None:
        """A validator or an alphabet is for a new network, so it puts the present one away."""
        kind = self.scope[name].kind
        self.picked |= {"network": ""} | {kind: name}
        self.update()

    def follow(self, statement: syntax.Train | syntax.UseNetwork) -> None:
        name = statement.name if isinstance(statement, syntax.Train) else statement.network
        self.picked["network"] = name.text
        self.update()
        if not self.network:
            self.plot.view((), "Training is starting.")

    def update(self) -> None:
        held = self.scope.get(self.picked["network"])
        network = cast("Network", held.value) if held and held.kind == "network" else None
        self.show_network(network, tuple(network.history) if network else ())

    def show_network(self, network: Network | None, history: Sequence[Moment]) -> None:
        if network is not self.network:
            self.network, self.strings = network, ()
            self.samples.show_lines([Text(" press s to draw some", "dim")] if network else [])
        elif history and history == self.plot.history:
            return
        ready = self.scope.names("validator")
        self.plot.view(history, "Press t to train a network." if ready else NO_NETWORK)
        self.typing_in.read_with(network)
        self._title_samples()
        subject = Text()
        if network:
            subject = Text.assemble(
                self.picked["network"], (f" {counted(network.calls, 'call')}", "dim")
            )
        self.query_one(".subject", Static).update(subject)
        self.query_one("#train", Button).refresh(layout=True).label = (
            "Train more" if network else "Train"
        )

    def show_samples(self, result: Sampled) -> None:
        self.strings = strings = result.strings
        self.samples.cursor = 0
        self.samples.show(
            len(strings), lambda row: Text(f" {printable(strings[row])}"), range(len(strings))
        )
        if not strings:
            self.samples.show_lines([Text(" none was found", "dim")])

    @on(Button.Pressed, "#train")
    def train(self) -> None:
        if self.network:
            self.post_message(RunWanted(f"train {self.picked['network']}"))
            return
        validator, alphabet = (self._chosen(kind) for kind in ("validator", "alphabet"))
        if validator and alphabet:
            draft = f"train {validator}_net on {validator} over {alphabet} with length = 1..20"
            self.post_message(DraftWanted(draft))
        elif validator:
            draft = f'train {validator}_net on {validator} with examples = "examples.txt"'
            self.post_message(DraftWanted(draft))
        else:
            self.notify("Define a validator first.")

    @on(Button.Pressed, "#repair")
    def repair(self) -> None:
        if self.network and self.typing_in.reader:
            self.typing_in.repair(self.network)
        else:
            self.notify("Train a network first, or pick one.")

    @on(Button.Pressed, "#sample")
    def sample(self) -> None:
        if not self.network:
            self.notify("Train a network first, or pick one.")
            return
        # A sample that was picked for a closer look is no prefix.
        prefix = "" if self.typing_in.line.text in self.strings else self.typing_in.line.text
        reading = self.typing_in.reading
        if prefix and reading and (reading.dead_at is not None or reading.unknown):
            self.strings = ()
            self.samples.show_lines([Text(f" {line}", "yellow") for line in DEAD_PREFIX])
            return
        self.seed += 1
        options = [f"count = {SAMPLES}", f"temperature = {self.temperature}", f"seed = {self.seed}"]
        options += ["timeout = 5s"] + ["verify = false"] * (self.network.validator is None)
        if prefix:
            options.append(f"prefix = {quoted(prefix)}")
        self.post_message(RunWanted(f"sample {self.picked['network']} with {', '.join(options)}"))

    def change_temperature(self, by: int, resample: bool) -> None:
        index = TEMPERATURES.index(self.temperature) + by
        self.temperature = TEMPERATURES[max(0, min(index, len(TEMPERATURES) - 1))]
        self._title_samples()
        if resample and self.network:
            self.sample()

    @on(Rows.Chosen, "#samples")
    def _try_sample(self, event: Rows.Chosen) -> None:
        self.typing_in.line.text = self.strings[event.entry]
        self.typing_in.line.focus()

    def _title_samples(self) -> None:
        self.samples.retitle(f"samples at temperature {self.temperature:g}")

    def _chosen(self, kind: syntax.Kind) -> str | None:
        names = self.scope.names(kind)
        return self.picked[kind] if self.picked[kind] in names else names[-1] if names else None
