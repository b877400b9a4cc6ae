"""The manual's reference tables come from the code. CDLANG_ACCEPT=1 rewrites them."""

import csv

import pytest

from cdlang.language import checker, parser, source
from cdlang.language.statements import GROUPS, STATEMENTS
from cdlang.learning.settings import LONGEST_EXAMPLE, LONGEST_TEXT
from cdlang.models import limits
from cdlang.models.rules import expressions
from cdlang.models.rules.operators import arithmetic, lists
from cdlang.tables import datasets, text_table
from cdlang.tables import rows as reviewed
from cdlang.validity import settings, strings
from tests.language.generated import assert_current, markdown


def statements():
    for title, group in GROUPS.items():
        rows = [
            (
                "<br>".join(f"`{form.usage}`" for form in declared.forms),
                declared.summary,
                ", ".join(f"`{field}`" for field in declared.fields),
            )
            for declared in group
        ]
        yield f"### {title}\n\n" + markdown(["statement", "does", "`--json` fields"], rows)


def options():
    for keyword, declared in STATEMENTS.items():
        rows = [
            (f"`{x.key}`", x.type.description, x.default_source and f"`{x.default_source}`", x.help)
            for x in declared.options
        ]
        if rows:
            yield f"### `{keyword}`\n\n" + markdown(["option", "takes", "default", "meaning"], rows)


def stated_limits():
    question = limits.LIMITS
    rows = [
        ("a script, or a saved model", f"{source.MAX_SCRIPT_BYTES >> 20} MiB"),
        ("blocks within blocks", f"{parser.MAX_NESTING}"),
        ("imports within imports", f"{checker.MAX_IMPORT_DEPTH}"),
        ("errors reported at once", f"{parser.MAX_ERRORS}"),
        ("a dataset's file", f"{datasets.MAX_BYTES >> 20} MiB, {datasets.MAX_ROWS:,} rows"),
        (
            "the file of `apply`",
            f"any size, with rows of {text_table.MAX_ROW_CHARACTERS:,} characters",
        ),
        ("a cell of a CSV or TSV file", f"{csv.field_size_limit():,} characters"),
        (
            "an example to learn from",
            f"{LONGEST_TEXT:,} characters; for CDs, {LONGEST_EXAMPLE:,} words",
        ),
        ("the rows of `review` and the grid", f"{reviewed.MOST_ROWS:,}"),
        ("the nesting of a rule, where each dot or sign counts", f"{expressions.MAX_DEPTH}"),
        ("the items of a list in a rule", f"{lists.MOST_ITEMS:,}"),
        ("the figures of a number in a rule's arithmetic", f"{arithmetic.MOST_FIGURES:,}"),
        ("a question or a subproblem", f"{question.words:,} words"),
        (
            "an answer, or a subproblem that grows",
            f"{limits.GROWN_WORDS:,} words, and {limits.GROWTH} for each of the question",
        ),
        ("steps for one question", f"{question.steps:,}"),
        ("subproblems within subproblems", f"{question.depth:,}"),
        ("subproblems and words written, for one question", f"{question.rounds:,}"),
        ("an alphabet", f"{settings.MAX_SYMBOLS:,} symbols"),
        ("a string of a network", f"{settings.MAX_LENGTH:,} symbols"),
        ("a file of example strings", f"{strings.MAX_FILE_BYTES // 10**6} MB"),
    ]
    yield markdown(["what", "at most"], rows)


@pytest.mark.parametrize(
    ("name", "tables"),
    [("language.md", statements), ("language.md", options), ("limits.md", stated_limits)],
)
def test_the_tables_are_current(name, tables):
    assert_current(name, tables)
