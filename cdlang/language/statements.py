"""Declares the statements about any value, and gathers all declarations."""

from cdlang.language.declaration import Declaration, Form
from cdlang.language.model_statements import LAST, MODEL_STATEMENTS
from cdlang.language.options import ENCODING, Option, choice
from cdlang.language.table_statements import TABLE_STATEMENTS
from cdlang.language.validity_statements import VALIDITY_STATEMENTS

_FORMAT = Option(
    "format",
    choice("cd", "graph", "dot", "mermaid", "python", "lark"),
    '"lark" is for a network, and the others for a model; else "graph" in a terminal, and "cd" '
    "elsewhere",
)

GENERAL_STATEMENTS = (
    Declaration(
        "show",
        "prints a value",
        (Form("show", "show NAME", (_FORMAT,)),),
        f'{LAST}\nshow last with format = "python"',
    ),
    Declaration(
        "save",
        "writes a value to a file; an old one stays until the new is whole",
        (Form("save", 'save NAME to "file"'),),
        f'{LAST}\nsave last to "last.cd"',
    ),
    Declaration(
        "load",
        "reads a saved value, running no code; `on` names a validator",
        (Form("load", 'load NAME from "file" [on VALIDATOR]', (ENCODING,)),),
        f'{LAST}\nsave last to "last.cd"\nload again from "last.cd"\nask again "a b"',
    ),
    Declaration(
        "import",
        "runs another script, once",
        (Form("import_script", 'import "other.cd"', (ENCODING,)),),
        f'{LAST}\nsave last to "library.cd"\nimport "library.cd"\nask last "a b"',
    ),
    Declaration("names", "lists what is defined", (Form("names", "names"),), f"{LAST}\nnames"),
    Declaration(
        "help",
        "lists the statements, or explains one, or an operator of rules",
        (Form("help", "help [STATEMENT | OPERATOR]"),),
        "help learn",
    ),
)

GROUPS = {
    "Datasets and models": MODEL_STATEMENTS,
    "Tables": TABLE_STATEMENTS,
    "Validity": VALIDITY_STATEMENTS,
    "Any value": GENERAL_STATEMENTS,
}
STATEMENTS = {declared.keyword: declared for group in GROUPS.values() for declared in group}
FORMS = {
    (declared.keyword, form.rule): form
    for declared in STATEMENTS.values()
    for form in declared.forms
}
