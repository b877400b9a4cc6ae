"""Gives a learned model its names: of its CDs and rules, of its columns, and of its shapes."""

from dataclasses import replace

from cdlang.learning import learner
from cdlang.learning.result import Learned
from cdlang.learning.settings import Settings
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.models.renaming import renamed, with_distinct_names
from cdlang.models.resemblance import example_shapes
from cdlang.support.progress import Monitor


def learn_named(
    name: str,
    dataset: Dataset,
    settings: Settings,
    monitor: Monitor,
    known: Model | None,
    known_name: str = "known",
) -> Learned:
    return with_names(
        learner.learn(dataset, settings, monitor, known, known_name), name, dataset, known
    )


def with_names(learned: Learned, name: str, dataset: Dataset, known: Model | None) -> Learned:
    """Names new CDs and rules after their model, so that saved models can stand side by side."""
    new = [each for each in learned.model.programs if not known or each not in known.programs]
    names = {each: f"{name}_{number}" for number, each in enumerate(new, 1)}
    if learned.model.only_rule:
        names = dict.fromkeys(names, name)
    model = with_distinct_names(renamed(learned.model, names))
    cells = len(dataset.train[0].question)
    columns = dataset.columns or (
        () if model.has_rules or cells == 1 else tuple(f"cell{at + 1}" for at in range(cells))
    )
    model = replace(model, columns=columns, answer_column=dataset.answer_column)
    model = replace(model, shapes=example_shapes(model, [x.question for x in dataset.train]))
    return replace(learned, model=model)
