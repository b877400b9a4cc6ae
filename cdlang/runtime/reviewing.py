"""The statement `review`."""

from dataclasses import replace

from cdlang.language import syntax
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.correcting import ReviewedColumn, Version
from cdlang.runtime.scope import Provenance, Scope
from cdlang.runtime.table_results import Corrected, Reviewed
from cdlang.runtime.tables import table_file
from cdlang.tables.apply import wanted_by
from cdlang.tables.columns import as_names
from cdlang.tables.rows import read_rows


def review(statement: syntax.Review, context: Context) -> Reviewed | Corrected:
    name, options, scope = statement.model.text, statement.options, context.scope
    model, provenance = scope.model(statement.model), scope[name].provenance
    with blaming(statement.file.place):
        file = table_file(statement.file.path, options, model.split)
        rows = read_rows(file, wanted_by(model, as_names(options["question"])))
    sources, heading = range(len(rows.names)), rows.unused_name(name)
    if provenance:
        first = Version(model, provenance.dataset.train, provenance.learned)
        column = ReviewedColumn(
            name, rows, sources, heading, first, provenance.dataset, provenance.known
        )
    else:
        column = ReviewedColumn(name, rows, sources, heading, Version(model, ()), None)
    if not (rows.cells and context.host.open_grid(column)):
        return Reviewed(name, rows, model, column.work_out(column.version, context.host))
    if column.version is not column.first:
        if provenance:
            keep_relearned(name, column.provenance(provenance), scope)
        else:
            scope[name] = replace(
                scope[name], kind="model", value=column.version.model, unsaved=True
            )
    return Corrected(name, column.corrections, scope[name].provenance, tuple(column.written_to))


def keep_relearned(name: str, provenance: Provenance, scope: Scope) -> None:
    """New examples join their dataset, unless its name has since been given to something else."""
    before = scope[name].provenance
    scope[name] = replace(
        scope[name], value=provenance.learned.model, provenance=provenance, unsaved=True
    )
    rows = scope.get(provenance.dataset_name)
    if rows and before and rows.value is before.dataset:
        scope[provenance.dataset_name] = replace(rows, value=provenance.dataset, unsaved=True)
