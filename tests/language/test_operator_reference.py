"""The tables of docs/rules.md come from the operators. CDLANG_ACCEPT=1 rewrites them."""

import pytest

from cdlang.models.rules import catalogue
from cdlang.models.rules.marks import KINDS
from tests.language.generated import assert_current, markdown


def marks():
    yield markdown(["name", "stands for"], [(f"`{{{name}}}`", KINDS[name][1]) for name in KINDS])


def styles():
    rows = [(f"`{field}`", meaning, f"`{x}`") for field, meaning, x in catalogue.date_fields()]
    yield markdown(["field", "means", "at 17:06:09.25 on 4 March 2021"], rows)


def operators():
    for title, group in catalogue.GROUPS.items():
        rows = [
            (f"`{catalogue.usage(x)}`", f"`{catalogue.types_text(x)}`", " ".join(x.help.split()))
            for x in group
        ]
        yield f"### {title}\n\n" + markdown(["operator", "types", "gives"], rows)


@pytest.mark.parametrize("tables", [marks, styles, operators])
def test_the_tables_are_current(tables):
    assert_current("rules.md", tables)


def test_every_operator_is_in_a_group_and_can_be_told_from_its_namesakes():
    named = [operator for each in catalogue.BY_NAME.values() for operator in each]
    assert set(named) == {operator for group in catalogue.GROUPS.values() for operator in group}
    assert len({(operator.name, operator.parameters) for operator in named}) == len(named)
