"""Shows what was read from a table, and written to one."""

from rich.console import RenderableType
from rich.text import Text

from cdlang.display.models import dataset_summary
from cdlang.display.render import render
from cdlang.display.text import lines, plain
from cdlang.runtime.table_results import Applied, DatasetRead
from cdlang.support.text import counted, quoted


@render.register
def _dataset_read(result: DatasetRead) -> RenderableType:
    return plain(f"{result.name}: {dataset_summary(result.dataset)}", "dim")


@render.register
def _applied(result: Applied) -> RenderableType:
    counts = result.counts
    column = quoted(counts.question_column)
    parts = [plain(f"wrote {counted(counts.rows, 'row')} to {result.path}, answering {column}")]
    if counts.undefined:
        first = counts.first_undefined
        where = f", the first at {first.file}:{first.line}" if first else ""
        parts.append(plain(f"  {counted(counts.undefined, 'row')} had no answer{where}", "yellow"))
    if counts.past_limit:
        parts.append(Text(f"  on {counts.past_limit:,} of them the model passed a limit", "yellow"))
    if counts.guarded:
        guarded = counted(counts.guarded, "answer")
        parts.append(Text(f"  {guarded} got a leading ', lest a spreadsheet run a formula", "dim"))
    return lines(parts)
