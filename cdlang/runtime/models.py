"""The statements that define datasets, CDs, rules and models."""

from dataclasses import replace

from cdlang.language import syntax
from cdlang.language.written_cd import WrittenCD
from cdlang.models.model import Case, Model, Program
from cdlang.models.rules.expressions import INPUT, MAX_DEPTH, Ask, Expression, Rule
from cdlang.models.words import Split, cells_of
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.scope import Scope
from cdlang.support.errors import CdlangError, LimitError
from cdlang.support.text import counted

DEFINITIONS = ("define_dataset", "define_cd", "define_rule", "define_model")
"""The statements here. They run no code and touch no file, so `load` takes them."""

MAX_NODES = 100_000
"""Of a rule, with an asked rule counted once for each time that it is named."""
DEPTH_OF_ASKING = 4
"""Asking a model takes as much of Python's stack as so many levels of an expression."""


def define_dataset(statement: syntax.DefineDataset, context: Context) -> None:
    context.define(statement, "dataset", statement.dataset)


def define_cd(statement: syntax.DefineCD, context: Context) -> None:
    context.define(statement, "cd", statement.written_cd)


def define_rule(statement: syntax.DefineRule, context: Context) -> None:
    asked = {use.text: context.scope.model(use) for use in statement.asked}
    for use in statement.asked:
        with blaming(use.place):
            asked[use.text].check_cells(("",) * use.cells)

    def bound(expression: Expression) -> Expression:
        expression = expression.with_children(*map(bound, expression.children))
        if isinstance(expression, Ask):
            return replace(expression, model=asked[expression.name])
        return expression

    rule = replace(statement.definition, body=bound(statement.definition.body))
    _check_extent(rule)
    context.define(statement, "model", _with_columns(Model((Case(rule),)), statement))


def define_model(statement: syntax.DefineModel, context: Context) -> None:
    split, many = statement.options["split"], statement.options["answers"] == "many"
    uses = [use for names in statement.cases for use in names]
    programs = {use.text: _program(use, split, context.scope) for use in uses}
    cases = (
        Case(programs[positive.text], tuple(programs[use.text] for use in negatives))
        for positive, *negatives in statement.cases
    )
    model = _with_columns(Model(tuple(cases), statement.facts, split, many), statement)
    wanted = len(model.cell_names)
    for use in uses:
        if isinstance(rule := programs[use.text], Rule) and len(rule.parameters) != wanted:
            cells = counted(len(rule.parameters), "cell")
            message = f"`{use.text}` reads {cells}, but a question of this model has {wanted}"
            raise CdlangError(message, use.place)
    for fact in model.facts[:1]:  # the others have as many cells
        model.check_cells(cells_of(fact.question, split))
    context.define(statement, "model", model)


def _program(use: syntax.Reference, split: Split, scope: Scope) -> Program:
    if isinstance(written_cd := scope.value(use, object), WrittenCD):
        return written_cd.build(split)
    if rule := scope.model(use).only_rule:
        return replace(rule, name=use.text)
    hint = f"make a rule that asks it: `rule by_{use.text} = {use.text}(input)`"
    raise CdlangError(
        f"`{use.text}` is a whole model, and not a CD or a rule", use.place, hint=hint
    )


def _with_columns(model: Model, statement: syntax.Statement) -> Model:
    """Unless the options say otherwise, a rule's parameters name the columns that it reads."""
    options = statement.options
    named = () if model.cell_names == (INPUT.name,) else model.cell_names
    return replace(
        model,
        columns=options["question"] or named,
        answer_column=options["answer"],
        shapes=options["shapes"] or (),
    )


def _check_extent(rule: Rule) -> None:
    """Rules that ask rules can double in size with each line."""
    pending, nodes = [(rule.body, 1)], 0
    while pending:
        expression, depth = pending.pop()
        nodes += 1
        if depth > MAX_DEPTH + 1:  # a number is written as text one level up
            raise LimitError(f"with the rules that it asks, this nests more than {MAX_DEPTH} deep")
        if nodes > MAX_NODES:
            raise LimitError(f"with the rules that it asks, this has over {MAX_NODES:,} parts")
        pending += ((child, depth + 1) for child in expression.children)
        if isinstance(expression, Ask):
            pending += ((each.body, depth + DEPTH_OF_ASKING) for each in expression.model.rules)
