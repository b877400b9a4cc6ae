"""The statement `learn`."""

from cdlang.language import syntax
from cdlang.language.model_statements import CAPACITIES, SEARCH
from cdlang.language.options import Options
from cdlang.learning.naming import learn_named
from cdlang.learning.result import Learned
from cdlang.learning.settings import Capacities, Settings
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.model_results import ModelLearned
from cdlang.runtime.scope import Provenance
from cdlang.support.progress import Monitor


def learn(statement: syntax.Learn, context: Context) -> ModelLearned:
    name, dataset = statement.name.text, context.scope.dataset(statement.dataset)
    known = context.scope.model(statement.known) if statement.known else None
    known_name = statement.known.text if statement.known else ""
    with blaming(statement.dataset.place):
        learned = learn_model(name, dataset, statement.options, context.host, known, known_name)
    provenance = Provenance(statement.dataset.text, dataset, known, learned)
    context.define(statement, "model", learned.model, unsaved=True, provenance=provenance)
    return ModelLearned(name, provenance)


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
    return learn_named(name, dataset, settings, monitor, known, known_name)
