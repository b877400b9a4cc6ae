"""Shows answers, scores and traces."""

from rich.console import RenderableType
from rich.text import Text

from cdlang.display.render import render
from cdlang.display.text import answer_text, first_few, lines, plain
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.models.words import cells_of
from cdlang.runtime.model_results import (
    Answered,
    Expected,
    Miss,
    Scored,
    Traced,
)
from cdlang.support.text import counted, printable, quoted, quoted_cells
lazy from cdlang.display.trace import render_trace, why_no_answer

MOST_MISSES = 20
MOST_REASONS = 8
LONGEST_QUESTION = 200


def dataset_summary(dataset: Dataset) -> str:
    parts = [counted(len(dataset.train), "row")]
    if dataset.test:
        parts.append(counted(len(dataset.test), "test row"))
    if dataset.memories:
        parts.append(counted(len(dataset.memories), "memory", "memories"))
    if dataset.unlabelled:
        parts.append(f"{counted(len(dataset.unlabelled), 'unlabelled row')} (no answer given)")
    if len(dataset.columns) > 1:
        parts.append(f"{len(dataset.columns)} cells to a question")
    return ", ".join(parts)


def model_summary(model: Model) -> str:
    if model.only_rule:
        return f"one rule of {counted(model.size, 'node')}"
    facts = f", {counted(len(model.facts), 'fact')}" if model.facts else ""
    return f"{counted(model.size, 'node')}, {counted(len(model.cases), 'case')}{facts}"


@render.register
def _answered(result: Answered) -> RenderableType:
    return lines([_exchange(result), *_reasons(result)])


@render.register
def _expected(result: Expected) -> RenderableType:
    if not result.failed:
        return Text.assemble(("ok  ", "green"), _exchange(result))
    headline = Text.assemble(("FAILED  ", "bold red"), _exchange(result))
    wanted = Text.assemble(
        "  expected ", answer_text(result.wanted), " at ", plain(str(result.place))
    )
    return lines([headline, wanted, *_reasons(result)])


@render.register
def _traced(result: Traced) -> RenderableType:
    return render_trace(result.trace, result.model)


@render.register
def _scored(result: Scored) -> RenderableType:
    rows = counted(result.rows, "test row" if result.held_out else "row")
    headline = Text(f"{result.right:,} of {rows} right", "yellow" if result.misses else "green")
    if result.misses:
        headline.append(f", {result.wrong:,} wrong, {result.undefined:,} undefined")
    if not result.held_out:
        headline.append(" (the dataset has no test rows, so all its rows were scored)", "dim")
    shown = [_miss(miss) for miss in result.misses[:MOST_MISSES]]
    return lines([headline, *first_few(shown, len(result.misses))])


def _exchange(result: Answered) -> Text:
    question = quoted_cells(cells_of(result.trace.question, result.model.split), LONGEST_QUESTION)
    return Text.assemble(question, " -> ", answer_text(result.answer, result.trace.outcome))


def _reasons(result: Answered) -> list[Text]:
    if result.answer is not None:
        return []
    reasons = why_no_answer(result.trace, result.model)
    return first_few([plain(f"  {x}", "dim") for x in reasons[:MOST_REASONS]], len(reasons))


def _miss(miss: Miss) -> Text:
    row = miss.row
    where = printable(f"{row.place.file}:{row.place.line}: ") if row.place else ""
    question = quoted_cells(row.question, LONGEST_QUESTION)
    found = ("undefined", "yellow") if miss.found is None else (quoted(miss.found), "red")
    wanted = f", expected {quoted(row.answer)}"
    return Text.assemble((f"  {where}", "dim"), question, " -> ", found, wanted)
