"""The statement `learn`."""

from dataclasses import replace

from cdlang.language import syntax
from cdlang.language.model_statements import CAPACITIES, SEARCH
from cdlang.language.options import Options
from cdlang.language.printer import renamed, with_distinct_names
from cdlang.learning import learner
from cdlang.learning.result import Learned
from cdlang.learning.settings import Capacities, Settings
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.models.resemblance import example_shapes
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.model_results import ModelLearned
from cdlang.runtime.scope import Lesson
from cdlang.support.progress import Monitor


def learn(statement: syntax.Learn, context: Context) -> ModelLearned:
    name, dataset = statement.name.text, context.scope.dataset(statement.dataset)
    known = context.scope.model(statement.known) if statement.known else None
    known_name = statement.known.text if statement.known else ""
    with blaming(statement.dataset.place):
        learned = learn_model(name, dataset, statement.options, context.host, known, known_name)
    lesson = Lesson(statement.dataset.text, dataset, known, learned)
    context.define(statement, "model", learned.model, unsaved=True, lesson=lesson)
    return ModelLearned(name, lesson)


def learn_model(
    name: str,
    dataset: Dataset,
    options: Options,
    monitor: Monitor,
    known: Model | None,
    known_name: str = "known",
) -> Learned:
    capacities = Capacities(**options.only(*(option.key for option in CAPACITIES)))
    chosen = options.only("rules", *(option.key for option in SEARCH))
    settings = Settings(capacities=capacities, **chosen)
    return learn_again(name, dataset, settings, monitor, known, known_name)


def learn_again(
    name: str,
    dataset: Dataset,
    settings: Settings,
    monitor: Monitor,
    known: Model | None,
    known_name: str = "known",
) -> Learned:
    return named(learner.learn(dataset, settings, monitor, known, known_name), name, dataset, known)


def named(learned: Learned, name: str, dataset: Dataset, known: Model | None) -> Learned:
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
