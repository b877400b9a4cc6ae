"""Shows values, remarks and the list of what is defined."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from cdlang.display.models import dataset_summary, model_summary
from cdlang.display.render import render
from cdlang.display.text import lines, plain, source_text
from cdlang.language.written_cd import WrittenCD
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.runtime.results import Code, Drawing, Names, Remark
from cdlang.runtime.scope import Binding
from cdlang.support.text import counted, printable, shortened
lazy from cdlang.display.graph import draw_model


@render.register
def _remark(result: Remark) -> RenderableType:
    return Text(printable(result.message), "dim")


@render.register
def _code(result: Code) -> RenderableType:
    return source_text(result.text, result.language)


@render.register
def _drawing(result: Drawing) -> RenderableType:
    return _DrawingOrSource(result)


@dataclass
class _DrawingOrSource:
    drawing: Drawing

    def __rich_console__(self, console: Console, _: ConsoleOptions) -> Iterator[RenderableType]:
        instead = None if console.is_terminal else self.drawing.unless_piped
        yield render(instead) if instead else draw_model(self.drawing.model)


@render.register
def _names(result: Names) -> RenderableType:
    if not result.bindings:
        return Text("nothing is defined yet", "dim")
    width = max(map(cell_len, result.bindings))
    return lines(
        Text.assemble(
            (f"{binding.kind:<10}", "magenta"),
            (name + " " * (width - cell_len(name) + 2), "bold"),
            plain(summary(binding)),
            ("  not saved" if binding.unsaved else "", "yellow"),
        )
        for name, binding in result.bindings.items()
    )


def summary(binding: Binding) -> str:
    """A few words on a value."""
    match binding.value:
        case Dataset() as dataset:
            return dataset_summary(dataset)
        case WrittenCD(bare=cd):
            return counted(cd.size, "node")
        case Model() as model:
            return model_summary(model)
    _keyword, _, rest = binding.statement.source.partition(" ")
    return shortened(" ".join(rest.replace("=", " = ", 1).split()[1:]).removeprefix("= "))
