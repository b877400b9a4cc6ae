"""The statements that define datasets, CDs and models."""

from cdlang.language import syntax
from cdlang.language.template import CDTemplate
from cdlang.models.model import Case, Model
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.model_results import DatasetRead


def define_dataset(statement: syntax.DefineDataset, context: Context) -> None:
    context.define(statement, "dataset", statement.dataset)


def read_dataset(statement: syntax.ReadDataset, context: Context) -> DatasetRead:
    from cdlang.tables import datasets

    with blaming(statement.file.place):
        dataset = datasets.read_dataset(statement.file.path, **statement.options.given)
    context.define(statement, "dataset", dataset)
    return DatasetRead(statement.name.text, dataset)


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
