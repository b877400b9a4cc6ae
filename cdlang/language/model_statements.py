"""Declares the statements about datasets, CDs and models."""

from cdlang.language.declaration import Declaration, Form
from cdlang.language.options import (
    BOOLEAN,
    DURATION,
    POSITIVE,
    SPLITS,
    STRING,
    STRINGS,
    Option,
    choice,
    whole,
)
from cdlang.language.table_statements import FILE_OPTIONS
from cdlang.learning.settings import Capacities, Settings

_SETTINGS, _MOST = Settings(), Capacities()
_SPLIT = Option("split", SPLITS, "how text is cut into words", "words")

_COLUMNS = (
    Option("question", STRINGS, "what files call the cells of a question"),
    Option("answer", STRING, "what files call the answer"),
)
_ORIGIN = (
    *_COLUMNS,
    Option("shapes", STRINGS, "the shapes of its examples, as `save` writes them"),
)

CAPACITIES = (
    Option("conditions", whole(0, 64), "the most conditionals in one CD", _MOST.conditions),
    Option("assignments", whole(0, 64), "the most assignments in one CD", _MOST.assignments),
    Option("pushes", whole(0, 64), "the most pushes in one CD", _MOST.pushes),
    Option("solves", whole(0, 64), "the most solves in one CD", _MOST.solves),
    Option("cycles", whole(0, 64), "the most cycles in one CD", _MOST.cycles),
    Option("negatives", whole(0, 64), "the most negatives in one case", _MOST.negatives),
    Option("memories", whole(0, 64), "the most memories in one CD", _MOST.memories),
    Option("backward", BOOLEAN, "whether variables may move to the left", _MOST.backward),
)
RULES = Option(
    "rules", BOOLEAN, "whether the model may hold rules; with false it has only CDs", True
)
SEARCH = (
    Option("effort", POSITIVE, "scales the work that the search may do", _SETTINGS.effort),
    Option("timeout", DURATION, "ends the search then, with the best model so far"),
    Option(
        "criterion",
        choice("bits", "nodes"),
        'what makes one model better: fewer bits, or the paper\'s fewer "nodes" (and no `is`)',
        _SETTINGS.criterion,
    ),
)

_TAGS = """\
dataset tags {
    "x y id 41 z" -> "41"
    "id 7 id 8" -> "7"
    "q id k r s" -> "k"
    test "a b c d id 5" -> "5"
}"""
LAST = "cd last { a = E - 1; answer a }"
_BRACKETS = """\
cd inner {
    a = S + 1; require a == "("; a += 1
    while a != "." { push a; a += 1 }
    r = solve; answer r
}
cd last { a = E - 1; answer a }
model peel { inner; last unless inner }"""

MODEL_STATEMENTS = (
    Declaration(
        "dataset",
        "names examples, written inline or read from a table such as a CSV",
        (
            Form(
                "define_dataset", 'dataset NAME { "question" -> "answer" ... }', (_SPLIT, *_COLUMNS)
            ),
            Form("read_dataset", 'dataset NAME from "file"', FILE_OPTIONS),
        ),
        f"{_TAGS}\nshow tags",
    ),
    Declaration(
        "cd",
        "names a common description: a program that points at words",
        (Form("define_cd", "cd NAME { ... answer X }"),),
        'cd after_id {\n    a = S + 1\n    while a != "id" { a += 1 }\n    b = a + 1\n'
        '    answer b\n}\nask after_id "x id 41 z"',
    ),
    Declaration(
        "rule",
        "names an expression that makes an answer from the text of a question",
        (Form("define_rule", "rule NAME[(CELL, ...)] = EXPRESSION", _ORIGIN),),
        'rule domain = input.after("@").lower()\nask domain "Ida@Example.org"\n'
        'rule login(first, last) = (first.first(1) + last).lower()\nask login ("Ida", "Moss")',
    ),
    Declaration(
        "model",
        "names CDs and rules that must agree, and facts that come first",
        (
            Form(
                "define_model",
                'model NAME { CASE [unless CASE, ...]; fact "question" -> "answer" }',
                (
                    _SPLIT,
                    Option(
                        "answers",
                        choice("one", "many"),
                        'with "many" it is asked again and again, until it answers `end`',
                        "one",
                    ),
                    *_ORIGIN,
                ),
            ),
        ),
        'cd second { a = S + 1; b = a + 1; answer b }\ncd other { answer "none" }\n'
        'model m { second; other unless second; fact "hello" -> "hi" }\nask m "alone"',
    ),
    Declaration(
        "learn",
        "learns a model from a dataset, `using` a known one if you name it",
        (Form("learn", "learn NAME from DATASET [using MODEL]", (RULES, *SEARCH, *CAPACITIES)),),
        f'{_TAGS}\nlearn m from tags\nask m "the id 99 is new"',
        ("nodes", "cases", "facts", "pcds", "vcds", "gamma", "minimal", "seconds"),
        keeps_best=True,
    ),
    Declaration(
        "ask",
        "answers a question",
        (Form("ask", 'ask MODEL "question"'),),
        f'{LAST}\nask last "one two three"',
        ("answer", "outcome"),
    ),
    Declaration(
        "expect",
        "asserts an answer; a failure lets the script go on, and exit with 1",
        (Form("expect", 'expect MODEL "question" -> "answer" | undefined'),),
        f'{LAST}\nexpect last "one two" -> "two"\nexpect last "" -> undefined',
        ("ok",),
    ),
    Declaration(
        "test",
        "scores a model on the `test` rows, or else on all, and lists misses",
        (Form("test", "test MODEL on DATASET"),),
        f"{_TAGS}\n{LAST}\ntest last on tags",
        ("right", "wrong", "undefined"),
    ),
    Declaration(
        "trace",
        "prints the steps to an answer, and the tree of subproblems",
        (Form("trace", 'trace MODEL "question"'),),
        f'{_BRACKETS}\ntrace peel "( a b . c"',
        ("answer", "subproblems"),
    ),
    Declaration(
        "debug",
        "opens the stepping debugger; without a terminal it prints the trace",
        (Form("debug", 'debug MODEL "question"'),),
        f'{_BRACKETS}\ndebug peel "( a b . c"',
    ),
)
