"""What there is to say about a column of answers. It needs no Rich, so a filter starts quickly."""

from collections.abc import Iterator

from cdlang.support.text import counted, quoted
from cdlang.tables.apply import ApplyReport, ColumnReport, Count


def warnings_of(applied: ApplyReport, noun: str = "row") -> Iterator[str]:
    for column in applied.columns:
        which = f"{quoted(column.name)}: " * (len(applied.columns) > 1)
        yield from (which + warning for warning in _warnings(column, noun))
    if applied.guarded:
        guarded = counted(applied.guarded, "cell")
        yield f"{guarded} got a ', so that no spreadsheet runs the text as a formula"


def _warnings(column: ColumnReport, noun: str) -> Iterator[str]:
    if column.undefined.rows:
        yield f"{counted(column.undefined.rows, noun)} had no answer{_where(column.undefined)}"
    if column.past_limit:
        yield f"on {column.past_limit:,} of them the model passed a limit"
    if unlike := column.unlike.rows:
        resemble = "resembles" if unlike == 1 else "resemble"
        yield f"{counted(unlike, noun)} {resemble} no example{_where(column.unlike)}"
    if other := column.disagreeing.rows:
        cells = counted(other, "filled cell")
        yield f"the rule does not explain {cells}{_where(column.disagreeing)}"


def _where(count: Count) -> str:
    first = "the first " * (count.rows > 1)
    return f", {first}at {count.first.file}:{count.first.line}" if count.first else ""
