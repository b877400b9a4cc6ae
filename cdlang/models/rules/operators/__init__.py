"""The table of operators. Each module declares those of one kind of value."""

from cdlang.models.rules.declaration import DECLARED
from cdlang.models.rules.operators import text

GROUPS = {"Text": text}
OPERATORS = tuple(DECLARED.values())
