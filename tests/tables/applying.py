from dataclasses import replace

from cdlang.tables.apply import Job, apply_models
from cdlang.tables.columns import as_names
from cdlang.tables.formats import open_table
from cdlang.tables.table import TableFile


def apply_model(model, source, target, column="answer", question=None, **options):
    model = replace(model, columns=options.pop("remembered", model.columns))
    job, monitor = Job(model, column, as_names(question)), options.pop("monitor", None)
    with open_table(TableFile(source, **options), job.wanted) as table:
        return apply_models([job], table, target, monitor)
