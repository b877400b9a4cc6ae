"""Learning a column of a table from its filled cells and the other columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cdlang.learning.naming import learn_named
from cdlang.learning.result import Learned
from cdlang.learning.settings import Settings
from cdlang.models.dataset import Dataset, Example
from cdlang.models.model import Model
from cdlang.models.resemblance import cells_read, sample_of
from cdlang.models.rules.expressions import RESERVED
from cdlang.models.words import Cells
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.support.text import quoted
from cdlang.tables.columns import Wanted
from cdlang.tables.formats import open_table
from cdlang.tables.table import TableFile

MOST_HELD = 5_000
"""Of the filled rows, and of the empty ones, so that memory is flat whatever the file's size."""
MOST_SHOWN = 500
"""How many of each the learner is given."""


def wanted_for(column: str, sources: Iterable[str] = ()) -> Wanted:
    return Wanted(tuple(sources), column, every_column=True)


def name_for(column: str) -> str:
    """A name for the model of a column: `Sort name` gives `sort_name`."""
    name = "_".join(re.findall("[a-z0-9]+", column.lower()))
    return name if name.isidentifier() and name not in RESERVED else f"column_{name}".strip("_")


def learn_column(dataset: Dataset, least_examples: int = 1) -> tuple[Dataset, Learned]:
    """Learns from every other column, and again from only those that turned out to matter.

    It keeps all the columns if its rule rests on fewer than `least_examples`.
    """
    name = name_for(dataset.answer_column or "")
    if not dataset.train:
        raise CdlangError(
            f"no cell of {quoted(dataset.answer_column or '')} is filled in, "
            "so there is nothing to learn from",
            hint="fill in two or three, or type them in the grid of `cdlang tui`",
        )
    learned = learn_named(name, dataset, Settings(), Monitor(), None)
    read = cells_read(learned.model)
    is_settled = len(dataset.train) - len(learned.model.facts) >= least_examples
    if is_settled and len(read) < len(dataset.columns) and (narrow := _narrowed(dataset, read)):
        return narrow, learn_named(name, narrow, Settings(), Monitor(), None)
    return dataset, learned


def partly_filled(file: TableFile, wanted: Wanted) -> Dataset:
    examples: list[Example] = []
    unlabelled: list[Cells] = []
    with open_table(file, wanted) as table:
        (sources, target, _), names = table.columns, [name.strip() for name in table.names]
        assert target is not None
        for block in table.blocks():
            answers = table.answers(block, target)
            if len(unlabelled) >= MOST_HELD and answers.count(None) == len(answers):
                continue
            rows = zip(table.questions(block), answers, block.lines, block.raw, strict=True)
            for question, answer, line, raw in rows:
                if answer is not None:
                    examples.append(Example(question, answer, table.place(line, raw)))
                elif len(unlabelled) < MOST_HELD:
                    unlabelled.append(question)
            if len(examples) >= MOST_HELD:
                break
    columns = tuple(names[at] for at in sources)
    any_model = Model((), columns=columns)
    shown = sample_of([each.question for each in examples], any_model, MOST_SHOWN)
    return Dataset(
        tuple(examples[at] for at in shown),
        split=file.split,
        unlabelled=tuple(unlabelled[at] for at in sample_of(unlabelled, any_model, MOST_SHOWN)),
        columns=columns,
        answer_column=names[target],
    )


def _narrowed(dataset: Dataset, kept: Sequence[int]) -> Dataset | None:
    """With only these cells in a question. None if two examples would then contradict."""

    def cut(cells: Cells) -> Cells:
        return tuple(cells[at] for at in kept)

    train = tuple(replace(each, question=cut(each.question)) for each in dataset.train)
    if len(set(train)) > len({each.question for each in train}):
        return None
    unlabelled = tuple(map(cut, dataset.unlabelled))
    return replace(dataset, train=train, unlabelled=unlabelled, columns=cut(dataset.columns))
