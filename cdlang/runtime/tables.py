"""The statements that read or write a table."""

from pathlib import Path

from cdlang.language import syntax
from cdlang.language.options import Options
from cdlang.models.model import Model
from cdlang.models.words import Split
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.table_results import Applied, DatasetRead
from cdlang.support.errors import CdlangError
from cdlang.support.files import descriptor_of
from cdlang.support.text import counted
from cdlang.tables import datasets
from cdlang.tables.apply import Job, apply_models
from cdlang.tables.columns import as_names
from cdlang.tables.formats import open_table
from cdlang.tables.table import TableFile


def read_dataset(statement: syntax.ReadDataset, context: Context) -> DatasetRead:
    with blaming(statement.file.place):
        dataset = datasets.read_dataset(statement.file.path, **statement.options.given)
    context.define(statement, "dataset", dataset)
    return DatasetRead(statement.name.text, dataset)


def apply(statement: syntax.Apply, context: Context) -> Applied:
    jobs, target = _jobs(statement, context), statement.into.path
    with blaming(statement.into.place):
        context.spare_scripts(target)
    file = table_file(statement.file.path, statement.options, jobs[0].model.split)
    with open_table(file, jobs[0].wanted) as table:
        applied = apply_models(jobs, table, target, context.host)
    return Applied(target, applied, took_the_output=descriptor_of(target) == 1)


def table_file(path: Path, options: Options, split: Split) -> TableFile:
    return TableFile(path, split=split, **options.only("encoding", "sheet", "quotes"))


def _jobs(statement: syntax.Apply, context: Context) -> list[Job]:
    models, options = [context.scope.model(name) for name in statement.models], statement.options
    own_names = [name.text for name in statement.models] if len(models) > 1 else ["answer"]
    columns = as_names(options["column"] or own_names)
    if len(columns) != len(models):
        raise CdlangError(
            f"`column` has {counted(len(columns), 'name')} for {counted(len(models), 'model')}",
            options.places["column"],
            hint='give each model one: column = ["Name", "Phone"]',
        )
    with blaming(options.places.get("question")):
        questions = _shared_out(as_names(options["question"]), models)
    return list(map(Job, models, columns, questions))


def _shared_out(names: tuple[str, ...], models: list[Model]) -> list[tuple[str, ...]]:
    """The columns that each model asks: the same for all, or as many as it reads, in turn."""
    widths = [len(model.cell_names) for model in models]
    if not names or set(widths) == {len(names)}:
        return [names] * len(models)
    if len(names) != sum(widths):
        who = "the model reads" if len(models) == 1 else "the models read"
        wanted = counted(sum(widths), "column")
        raise CdlangError(f"{who} {wanted}, and `question` names {len(names)}")
    return [names[sum(widths[:at]) :][:width] for at, width in enumerate(widths)]
