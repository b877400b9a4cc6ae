"""The statement `teach`: the user, or an oracle, answers the learner's questions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from cdlang.language import syntax
from cdlang.language.checker import not_learned
from cdlang.learning import teaching
from cdlang.learning.committee import Query
from cdlang.learning.naming import with_names
from cdlang.models.resemblance import unlike_examples
from cdlang.models.words import Cells
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.host import Host
from cdlang.runtime.reviewing import keep_relearned
from cdlang.runtime.scope import Provenance
from cdlang.runtime.table_results import ModelTaught
from cdlang.runtime.tables import table_file
from cdlang.support.errors import CdlangError
from cdlang.support.functions import describe_exception, load_function
from cdlang.support.text import quoted_cells
from cdlang.tables.apply import wanted_by
from cdlang.tables.columns import as_names
from cdlang.tables.rows import read_rows

MOST_GUESSES = 5
MOST_ROWS = 100_000
"""How much of a file is read for questions."""

Teacher = Callable[[Cells, tuple[str | None, ...]], str | None]
"""Takes a question and the guesses, as `Host.ask` does."""


def teach(statement: syntax.Teach, context: Context) -> ModelTaught:
    name, host = statement.model.text, context.host
    provenance = context.scope[name].provenance
    if provenance is None:
        raise not_learned(statement.model)
    teacher = _oracle(statement, host) if statement.options["oracle"] else host.ask
    questions = _questions(statement, provenance)
    failures: list[CdlangError] = []

    def ask(query: Query) -> str | None:
        try:
            return teacher(query.question, query.guesses[:MOST_GUESSES])
        except CdlangError as error:  # raised once the answers so far are kept
            failures.append(error)
            raise teaching.Enough from None
        except EOFError:
            raise teaching.Enough from None

    dataset, known, most = provenance.dataset, provenance.known, statement.options["limit"]
    taught = teaching.teach(dataset, provenance.learned.settings, host, ask, questions, known, most)
    if added := len(taught.dataset.train) - len(dataset.train):
        learned = with_names(taught.learned, name, taught.dataset, known)
        provenance = replace(provenance, dataset=taught.dataset, learned=learned)
        keep_relearned(name, provenance, context.scope)
    if failures:
        raise failures[0]
    unseen = len(unlike_examples(provenance.learned.model, questions)) if questions else None
    return ModelTaught(name, provenance, taught.asked, added, taught.settled, unseen)


def _questions(statement: syntax.Teach, provenance: Provenance) -> Sequence[Cells]:
    if not statement.file:
        return provenance.dataset.unlabelled
    with blaming(statement.file.place):
        file = table_file(statement.file.path, statement.options, provenance.dataset.split)
        wanted = wanted_by(provenance.learned.model, as_names(statement.options["question"]))
        return read_rows(file, wanted, MOST_ROWS).cells


def _oracle(statement: syntax.Teach, host: Host) -> Teacher:
    reference, place = statement.options["oracle"], statement.options.places["oracle"]
    with blaming(place), host.running_users_code():
        function: Callable[[Any], object] = load_function(reference, statement.folder)

    def ask(question: Cells, _guesses: object) -> str | None:
        try:
            with host.running_users_code():
                answer = function(question[0] if len(question) == 1 else question)
        except KeyboardInterrupt:
            host.stop_requested = True
            raise EOFError from None
        except (Exception, SystemExit) as error:
            cause = f"`{reference}` raised {describe_exception(error)} on {quoted_cells(question)}"
            raise CdlangError(cause, place, hint="return None to skip a question") from error
        if type(answer) is int or isinstance(answer, str):
            return str(answer)
        if answer is not None:
            raise CdlangError(f"`{reference}` must return a string or None, not {answer!r}", place)
        return None

    return ask
