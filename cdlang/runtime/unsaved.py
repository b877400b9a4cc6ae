"""Which work a script would drop, so that a front end can ask first."""

from collections.abc import Sequence

from cdlang.language import syntax
from cdlang.language.checker import CheckedScript
from cdlang.support.text import listed


def names_at_risk(program: CheckedScript) -> list[str]:
    """The names that it defines without having saved them first."""
    saved: set[str] = set()
    defined: dict[str, None] = {}
    for statement in program.statements:
        if isinstance(statement, syntax.Save):
            saved.add(statement.value.text)
        elif isinstance(statement, syntax.Definition) and statement.name.text not in saved:
            defined[statement.name.text] = None
    return list(defined)


def not_saved(names: Sequence[str]) -> str:
    return f"{listed(names, 'and')} {'is' if len(names) == 1 else 'are'} not saved."
