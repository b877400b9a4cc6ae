"""The columns that can be begun in a table that was opened without a model."""

from collections.abc import Sequence

from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.runtime.correcting import ReviewedColumn, Version
from cdlang.runtime.filling import learn_column, name_for, partly_filled, wanted_for
from cdlang.tables.rows import TableRows

SETTLING_EXAMPLES = 2
"""With fewer, a correction may yet show that the answers come from another column."""


def column_from(rows: TableRows, sources: Sequence[int], taken: Sequence[str]) -> ReviewedColumn:
    """A new column, with no examples yet."""
    names = tuple(rows.names[at] for at in sources)
    heading = rows.unused_name(f"{names[0]} clean" if len(names) == 1 else "answer", taken)
    dataset = Dataset((), split=rows.file.split, columns=names, answer_column=heading)
    return ReviewedColumn(name_for(heading), rows, sources, heading, _unlearned(dataset), dataset)


def column_to_fill(rows: TableRows, target: int, sources: Sequence[int]) -> ReviewedColumn:
    """A column of the file. With no `sources`, any of the others may be read."""
    heading = rows.names[target]
    dataset = partly_filled(rows.file, wanted_for(heading, (rows.names[at] for at in sources)))
    first = _unlearned(dataset)
    if dataset.train:
        dataset, learned = learn_column(dataset, SETTLING_EXAMPLES)
        first = Version(learned.model, dataset.train, learned)
    sources = [rows.names.index(name) for name in dataset.columns]
    return ReviewedColumn(name_for(heading), rows, sources, target, first, dataset)


def _unlearned(dataset: Dataset) -> Version:
    return Version(Model((), split=dataset.split, columns=dataset.columns), ())
