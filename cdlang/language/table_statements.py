"""Declares the statements that read or write a table."""

from cdlang.language.declaration import Declaration, Form
from cdlang.language.options import (
    ENCODING,
    FUNCTION,
    SPLITS,
    STRING,
    STRINGS,
    Option,
    number,
    whole,
)

_READING = (ENCODING, Option("sheet", STRING, "which sheet of an `.xlsx`; else the first"))

FILE_OPTIONS = (
    Option("split", SPLITS, 'for a file: "tokens" for CSV and TSV, and else "words"'),
    Option("question", STRINGS, "the column or key that holds the questions"),
    Option("answer", STRING, "the column or key that holds the answers"),
    Option(
        "holdout",
        number("a share from 0 up to, but not including, 1", lambda share: 0 <= share < 1),
        "the share of the rows that become `test` rows",
        0.0,
    ),
    Option("index", whole(0), "which dataset of a `.dat` file"),
    *_READING,
)

_ASKED_COLUMN = Option("question", STRINGS, "the column to ask; else the one that it learned from")

_ROWS = """\
dataset tags { "x id 41" -> "41"; "id 7" -> "7" }
save tags to "tags.csv"
cd last { a = E - 1; answer a }"""

TABLE_STATEMENTS = (
    Declaration(
        "teach",
        "asks what rival models disagree on most, and learns again",
        (
            Form(
                "teach",
                'teach MODEL [on "rows.csv"]',
                (
                    Option("oracle", FUNCTION, "answers in your place; None skips a question"),
                    _ASKED_COLUMN,
                    *_READING,
                    Option("limit", whole(1), "the most questions to ask", 50),
                ),
            ),
        ),
        'dataset d with split = "tokens" { "src/main" -> "main"; "doc/api" -> "api" }\n'
        'learn m from d\nteach m with oracle = "posixpath:basename", limit = 2',
        ("asked", "nodes"),
        keeps_best=True,
    ),
    Declaration(
        "apply",
        "copies a file, adding a column of answers",
        (
            Form(
                "apply",
                'apply MODEL, ... to "in.csv" into "out.csv"',
                (
                    _ASKED_COLUMN,
                    *_READING,
                    Option("column", STRINGS, 'the name of the new column; else "answer"'),
                ),
            ),
        ),
        f'{_ROWS}\napply last to "tags.csv" into "out.csv" with column = "last"',
        ("rows", "undefined"),
    ),
    Declaration(
        "review",
        "groups the rows of a file by their shape and by what answered them",
        (Form("review", 'review MODEL on "rows.csv"', (_ASKED_COLUMN, *_READING)),),
        f'{_ROWS}\nreview last on "tags.csv"',
        ("groups",),
    ),
)
