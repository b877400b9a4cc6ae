"""The rows that nothing explains, and the likeliest cause."""

from rich.text import Text

from cdlang.display.text import first_few, plain
from cdlang.language.printer import row_source
from cdlang.learning.result import Learned
from cdlang.learning.triage import has_one_word_answers
from cdlang.models.dataset import Dataset
from cdlang.support.text import counted, printable

MOST_FACTS = 20


def unexplained_rows(learned: Learned, dataset: Dataset) -> list[Text]:
    rows = learned.unexplained
    if not rows:
        return []
    kept = "a fact" if len(rows) == 1 else "facts"
    headline = f"no rule explains {counted(len(rows), 'row')}, kept as {kept}"
    advice = _advice(learned, dataset) if 2 * len(rows) > len(dataset.train) else None
    shown = []
    for row in rows[:MOST_FACTS]:
        where = printable(f"{row.place.file}:{row.place.line}: ") if row.place else ""
        shown.append(Text.assemble((f"  {where}", "dim"), row_source(row)))
    return [
        Text(f"{headline}:" if advice else f"{headline}; look for a slip:", "yellow"),
        *first_few(shown, len(rows)),
        *([plain(advice, "yellow")] if advice else []),
    ]


def _advice(learned: Learned, dataset: Dataset) -> str:
    """So many rows are no slips."""
    if learned.ending in ("timeout", "interrupted"):
        return "the search was cut short, so it may find a rule with more time"
    if not learned.settings.rules and not has_one_word_answers(dataset):
        return "a learned CD answers with one word; leave out `rules = false`"
    return "more examples may show a rule; if the answers come from a table, give it as a `memory`"
