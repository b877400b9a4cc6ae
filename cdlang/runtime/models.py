"""The statements that define datasets, CDs and models."""

from cdlang.language import syntax
from cdlang.language.template import CDTemplate
from cdlang.models.model import Case, Model
from cdlang.runtime.context import Context


def define_dataset(statement: syntax.DefineDataset, context: Context) -> None:
    context.define(statement, "dataset", statement.dataset)


def define_cd(statement: syntax.DefineCD, context: Context) -> None:
    context.define(statement, "cd", statement.template)


def define_model(statement: syntax.DefineModel, context: Context) -> None:
    split, many = statement.options["split"], statement.options["answers"] == "many"
    cases = []
    for names in statement.cases:
        positive, *negatives = (context.scope.value(x, CDTemplate).build(split) for x in names)
        cases.append(Case(positive, tuple(negatives)))
    options = statement.options
    origin = options["question"] or (), options["answer"], options["shapes"] or ()
    context.define(statement, "model", Model(tuple(cases), statement.facts, split, many, *origin))
