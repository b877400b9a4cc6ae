"""The statements that read or write a table."""

from cdlang.language import syntax
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.table_results import Applied, DatasetRead
from cdlang.tables import datasets
from cdlang.tables.apply import apply_model


def read_dataset(statement: syntax.ReadDataset, context: Context) -> DatasetRead:
    options = {**statement.options.given, "question": (statement.options["question"] or [None])[0]}
    with blaming(statement.file.place):
        dataset = datasets.read_dataset(statement.file.path, **options)
    context.define(statement, "dataset", dataset)
    return DatasetRead(statement.name.text, dataset)


def apply(statement: syntax.Apply, context: Context) -> Applied:
    model, source, target = context.scope.model(statement.models[0]), statement.file, statement.into
    context.spare_scripts(target.path)
    options = {key: x[0] for key, x in statement.options.only("question", "column").items()}
    options["usual_question"] = next(iter(model.columns), None)
    applied = apply_model(model, source.path, target.path, monitor=context.host, **options)
    return Applied(target.path, applied)
