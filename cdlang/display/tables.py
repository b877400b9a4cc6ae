"""Shows what was read from a table, found in one, and written to one."""

from rich.console import RenderableType
from rich.text import Text

from cdlang.display.models import dataset_summary
from cdlang.display.render import render
from cdlang.display.text import answer_text, lines, plain
from cdlang.language.printer import row_source
from cdlang.runtime.table_results import Applied, Corrected, DatasetRead, ModelTaught, Reviewed
from cdlang.support.text import counted, listed, quoted, quoted_cells, shortened
lazy from cdlang.display.applied import warnings_of
lazy from cdlang.display.doubts import group_heading, review_summary

MOST_GROUPS = 20
LONGEST_CELL = 60


@render.register
def _dataset_read(result: DatasetRead) -> RenderableType:
    return plain(f"{result.name}: {dataset_summary(result.dataset)}", "dim")


@render.register
def _applied(result: Applied) -> RenderableType:
    counts = result.counts
    asked = dict.fromkeys(quoted(name) for column in counts.columns for name in column.questions)
    wrote = f"wrote {counted(counts.rows, 'row')} to {result.path}"
    headline = plain(f"{wrote}, answering {listed(asked, 'and')}")
    return lines([headline, *(plain(f"  {each}", "yellow") for each in warnings_of(counts))])


@render.register
def _reviewed(result: Reviewed) -> RenderableType:
    rows, groups = result.rows, result.review.groups
    parts = [plain(f"{result.name} on {rows.file.path}, {review_summary(result.review)}", "bold")]
    for group, shown in zip(groups[:MOST_GROUPS], result.review.first_rows(), strict=False):
        parts.append(Text("  ") + group_heading(group, result.model))
        parts += [_row(row, result) for row in shown]
    if rest := groups[MOST_GROUPS:]:
        left = counted(sum(len(group.rows) for group in rest), "row")
        parts.append(Text(f"  and {left} in {counted(len(rest), 'more group')}", "dim"))
    return lines(parts)


def _row(row: int, result: Reviewed) -> Text:
    answer = result.review.answers[row]
    return Text.assemble(
        (f"    line {result.rows.lines[row]}: ", "dim"),
        f"{quoted_cells(result.rows.cells[row], LONGEST_CELL)} -> ",
        answer_text(answer and shortened(answer, LONGEST_CELL), "no answer"),
    )


@render.register
def _corrected(result: Corrected) -> RenderableType:
    parts = [f"wrote {path}" for path in result.written]
    if result.corrections:
        name = result.provenance.dataset_name if result.provenance else result.name
        parts.append(_joined(counted(len(result.corrections), "correction"), name))
        parts += [f"    {row_source(example)}" for example in result.corrections]
    return plain("\n".join(parts) or f"{result.name} is as it was", "dim")


@render.register
def _taught(result: ModelTaught) -> RenderableType:
    asked = f"asked {counted(result.asked, 'question')}"
    if result.settled:
        asked += ", and found no rival model that answers differently"
    parts = [Text(asked, "bold")]
    if result.unseen:
        rows = f"{counted(result.unseen, 'row')} still resemble{'s' * (result.unseen == 1)}"
        parts.append(Text(f"{rows} no example, and may be wrong; `review` shows them", "yellow"))
    elif result.unseen == 0 and result.provenance.learned.model.shapes:
        parts.append(Text("every row resembles an example"))
    if result.added:
        parts.append(
            plain(_joined(counted(result.added, "row"), result.provenance.dataset_name), "dim")
        )
    report = render(result.learned)
    assert isinstance(report, Text)
    return lines([report, "", *parts])


def _joined(rows: str, name: str) -> str:
    return f'{rows} joined `{name}`; keep them with `save {name} to "{name}.cd"`'
