"""The table of operators. Each module declares those of one kind of value."""

from cdlang.models.rules.operators import (
    arithmetic,
    dates,
    lists,
    logic,
    loops,
    numbers,
    pieces,
    summaries,
    text,
)

GROUPS = {
    "Pieces of text": pieces,
    "Changing and testing text": text,
    "Reading and writing numbers": numbers,
    "Dates and times": dates,
    "Arithmetic": arithmetic,
    "Comparisons and tests": logic,
    "Lists": lists,
    "Order, totals and groups": summaries,
    "A function for each item": loops,
}
