"""The table of operators. Each module declares those of one kind of value."""

from cdlang.models.rules.declaration import DECLARED
from cdlang.models.rules.operators import arithmetic, lists, logic, loops, summaries, text

GROUPS = {
    "Text": text,
    "Arithmetic": arithmetic,
    "Comparisons and tests": logic,
    "Lists": lists,
    "Order, totals and groups": summaries,
    "A function for each item": loops,
}
OPERATORS = tuple(DECLARED.values())
