"""The Learn tab: a dataset, the best model of it so far, and how each case does on each row."""

import json
from collections.abc import Sequence

from rich.columns import Columns
from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Button, Static

from cdlang.display.graph import draw_cd
from cdlang.display.learned import ENDINGS
from cdlang.display.models import model_summary
from cdlang.display.text import first_few, source_text
from cdlang.language import syntax
from cdlang.language.printer import fact_source, rule_source
from cdlang.learning.committee import answers_of
from cdlang.models.dataset import Dataset
from cdlang.models.model import Case, Model
from cdlang.models.renaming import with_distinct_names
from cdlang.models.rules.expressions import Rule
from cdlang.runtime.scope import Provenance, Scope
from cdlang.support.text import counted, quoted, shortened
from cdlang.tui.debugger.screen import Debugger
from cdlang.tui.rows import Rows, lines_of
from cdlang.tui.workbench.matrix import Matrix
from cdlang.tui.workbench.requests import DraftWanted, RunWanted

MOST_LISTED, MOST_DRAWN, MOST_TRIED = 100, 20, 1_000
NO_DATASET = """\
There is no dataset yet. Define one on the command line:

dataset d { "a b" -> "b"; "c d e" -> "e" }
dataset d from "rows.csv\""""


class ModelView(Rows):
    def __init__(self) -> None:
        super().__init__("model", "model")
        self.model: Model | None = None
        self.remarks: list[Text] = []

    def view(self, model: Model | None, title: str, remarks: list[Text]) -> None:
        self.retitle(f"{title}: {model_summary(model)}" if model else title)
        if (model, remarks) != (self.model, self.remarks):
            self.model, self.remarks = model, remarks
            self.on_resize()

    def on_resize(self) -> None:
        model, width = self.model or Model(()), self.room - 1
        listed = _numbered(model.cases[:MOST_LISTED])
        unlisted = first_few([], len(model.cases) - MOST_LISTED)
        facts = [
            source_text(shortened(fact_source(fact, model.split), width))
            for fact in model.facts[:MOST_LISTED]
        ]
        above = lines_of(Group(listed, *unlisted), width)
        below = lines_of(Group(*self.remarks, *first_few(facts, len(model.facts))), width)
        for roomy in (True, False):
            drawn = [draw_cd(cd, model, roomy) for cd in model.cds[:MOST_DRAWN]]
            drawings = lines_of(Columns(drawn), width)
            if len(above + drawings) < self.size.height:
                break
        lines = [*above, *drawings, *first_few([], len(model.cds) - len(drawn)), *below]
        self.show_lines([Text(" ") + line for line in lines])


def _numbered(cases: Sequence[Case]) -> Table:
    """A rule is written out where it first comes. A CD is only named, as it is drawn below."""
    table, written = Table.grid(padding=(0, 1)), set[Rule]()
    table.add_column(style="cyan", justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    for number, case in enumerate(cases, 1):
        rules = [x for x in case.programs if isinstance(x, Rule) and x not in written]
        written.update(rules)
        heading = [] if rules and not case.negatives else [case.source]
        table.add_row(str(number), source_text("\n".join([*heading, *map(rule_source, rules)])))
    return table


def _remarks(provenance: Provenance) -> list[Text]:
    learned = provenance.learned
    ending = (
        "proved minimal" if learned.minimal else f"not proved minimal: {ENDINGS[learned.ending]}"
    )
    remarks = [] if learned.model.has_rules else [Text(ending, "dim")]
    if questions := provenance.dataset.unlabelled[:MOST_TRIED]:
        answered = len(questions) - answers_of(learned.model, questions).count(None)
        which = "the first " * (len(questions) < len(provenance.dataset.unlabelled))
        rows = counted(len(questions), "unlabelled row")
        remarks.append(Text(f"answers {answered:,} of {which}{rows}; press g to see them", "dim"))
    if learned.unexplained:
        remarks.append(
            Text(f"no rule explains {counted(len(learned.unexplained), 'row')}", "yellow")
        )
    if learned.rivals:
        remarks.append(Text("a rival model fits equally well; press e to teach", "yellow"))
    return remarks


class Learning(Vertical):
    def __init__(self, scope: Scope) -> None:
        super().__init__(id="learn")
        self.scope = scope
        self.dataset_name = self.model_name = ""
        self.model_view, self.matrix = ModelView(), Matrix()

    def compose(self) -> ComposeResult:
        with Horizontal(classes="buttons"):
            yield Button("Learn", id="start", compact=True, classes="when-idle")
            yield Button("Stop", action="screen.stop", compact=True, classes="when-busy")
            yield Button("Teach", id="teach", compact=True, classes="when-idle")
            yield Button("Review", id="review", compact=True, classes="when-idle")
            yield Button("Debug", id="debug", compact=True)
            yield Static(classes="subject")
        with Container(id="learning"):
            yield from (self.model_view, self.matrix)

    def pick(self, name: str) -> None:
        """A dataset brings the model last learned from it, and a model its dataset."""
        binding = self.scope[name]
        if binding.kind == "dataset":
            learned = (
                x
                for x, held in reversed(self.scope.items())
                if held.provenance and held.provenance.dataset_name == name
            )
            self.dataset_name, self.model_name = name, next(learned, "")
        else:
            self.model_name = name
            self.dataset_name = (
                binding.provenance.dataset_name if binding.provenance else self.dataset_name
            )
        self.update()

    def follow(self, statement: syntax.Learn) -> None:
        self.dataset_name, self.model_name = statement.dataset.text, statement.name.text
        self._view(None, "searching", [Text("Nothing has been found yet.", "dim")])

    def show_best(self, model: Model) -> None:
        if (model := with_distinct_names(model)) != self.model_view.model:
            self._view(model, "best so far", [])

    def update(self) -> None:
        if self.model_name in self.scope.names("model", "cd"):
            provenance = self.scope[self.model_name].provenance
            remarks = _remarks(provenance) if provenance else []
            self._view(self.scope.model(self.model_name), self.model_name, remarks)
        else:
            advice = "Press l to learn a model of these rows." if self._dataset else NO_DATASET
            self._view(None, "model", [Text(advice, "dim")])

    @on(Button.Pressed, "#start")
    def start(self) -> None:
        held = self.scope.get(self.model_name)
        if held and isinstance(held.statement, syntax.Learn):
            self.post_message(RunWanted(held.statement.source))  # with the options that it had
        elif self.dataset_name:
            self.post_message(
                RunWanted(f"learn {self.dataset_name}_model from {self.dataset_name}")
            )
        else:
            self.notify("Pick a dataset first.")

    @on(Button.Pressed, "#teach")
    def teach(self) -> None:
        if self.model_view.model:
            self.post_message(RunWanted(f"teach {self.model_name}"))
        else:
            self.notify("Learn a model first.")

    @on(Button.Pressed, "#review")
    def review(self) -> None:
        read = self.scope[self.dataset_name].statement if self._dataset else None
        if not self.model_view.model:
            self.notify("Learn a model first.")
        elif isinstance(read, syntax.ReadDataset):
            how = read.options.only("encoding", "sheet", "quotes")
            options = ", ".join(f"{key} = {json.dumps(value)}" for key, value in how.items())
            file = quoted(str(read.file.path.absolute()))
            statement = f"review {self.model_name} on {file}{f' with {options}' * bool(how)}"
            self.post_message(RunWanted(statement))
        else:
            self.post_message(DraftWanted(f'review {self.model_name} on "rows.csv"'))

    @on(Button.Pressed, "#debug")
    @on(Rows.Chosen, "#matrix")
    def debug(self) -> None:
        if model := self.model_view.model:
            question = (
                self.matrix.rows[self.matrix.cursor].question
                if self.matrix.rows
                else ("",) * len(model.cell_names)
            )
            self.app.push_screen(Debugger(self.model_name, model, question))
        else:
            self.notify("Learn a model first, or pick one.")

    @property
    def _dataset(self) -> Dataset | None:
        defined = self.dataset_name in self.scope.names("dataset")
        return self.scope.dataset(self.dataset_name) if defined else None

    def _view(self, model: Model | None, title: str, remarks: list[Text]) -> None:
        self.model_view.view(model, title, remarks)
        self.matrix.view(self._dataset, model)
        subject = Text.assemble(("dataset ", "dim"), self.dataset_name) if self._dataset else Text()
        self.query_one(".subject", Static).update(subject)
