"""Declares the statements that read or write a table."""

from cdlang.language.declaration import Declaration, Form
from cdlang.language.options import (
    BOOLEAN,
    ENCODING,
    FUNCTION,
    SPLITS,
    STRING,
    STRINGS,
    Option,
    number,
    whole,
)

_READING = (
    ENCODING,
    Option("sheet", STRING, "which sheet of an `.xlsx`; else the first"),
    Option("quotes", BOOLEAN, "whether quotation marks enclose cells, where that is in doubt"),
)

FILE_OPTIONS = (
    Option("split", SPLITS, 'how CDs cut text; "tokens" for a table, and "words" for JSON'),
    Option("question", STRINGS, "the column that holds the questions, or a list of columns"),
    Option("answer", STRING, "the column that holds the answers"),
    Option(
        "holdout",
        number("a share from 0 up to, but not including, 1", lambda share: 0 <= share < 1),
        "the share of the rows that become `test` rows",
        0.0,
    ),
    Option("index", whole(0), "which dataset of a `.dat` file"),
    *_READING,
)

_ASKED_COLUMN = Option("question", STRINGS, "the columns to ask; else those that it learned from")

_ROWS = """\
dataset tags { "x id 41" -> "41"; "id 7" -> "7" }
save tags to "tags.csv"
cd last { a = E - 1; answer a }"""

TABLE_STATEMENTS = (
    Declaration(
        "teach",
        "asks about the rows that it is least sure of, and learns again",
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
        ("asked", "unseen", "nodes"),
        keeps_best=True,
    ),
    Declaration(
        "apply",
        "copies a table, adding a column of answers for each model",
        (
            Form(
                "apply",
                'apply MODEL, ... to "in.csv" into "out.csv"',
                (
                    _ASKED_COLUMN,
                    *_READING,
                    Option(
                        "column",
                        STRINGS,
                        'a name for each new column; else "answer", or the models\' names',
                    ),
                ),
            ),
        ),
        f'{_ROWS}\napply last to "tags.csv" into "out.csv" with column = "last"',
        ("rows", "undefined", "unseen"),
    ),
    Declaration(
        "review",
        "shows the doubtful rows of a file first; in a terminal you can correct them",
        (Form("review", 'review MODEL on "rows.csv"', (_ASKED_COLUMN, *_READING)),),
        f'{_ROWS}\nreview last on "tags.csv"',
        ("groups",),
    ),
)
