"""The statement `teach`: the user, or an oracle, answers the learner's questions."""

from collections.abc import Callable
from dataclasses import replace

from cdlang.language import syntax
from cdlang.language.checker import not_learned
from cdlang.learning import teaching
from cdlang.models.words import Words, join_words, question_of, split_text
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.host import Host
from cdlang.runtime.lessons import named
from cdlang.runtime.model_results import ModelTaught
from cdlang.runtime.scope import Lesson
from cdlang.runtime.tables import table_file
from cdlang.support.errors import CdlangError
from cdlang.support.functions import describe_exception, load_function
from cdlang.support.text import quoted
from cdlang.tables.apply import wanted_by
from cdlang.tables.rows import read_rows

MOST_GUESSES = 5

Teacher = Callable[[str, tuple[str | None, ...]], str | None]
"""Takes a question and the guesses, as `Host.ask` does."""


def teach(statement: syntax.Teach, context: Context) -> ModelTaught:
    name, options = statement.model.text, statement.options
    lesson = context.scope[name].lesson
    if lesson is None:
        raise not_learned(statement.model)
    split = lesson.dataset.split
    teacher = _oracle(statement, context.host) if options["oracle"] else context.host.ask
    questions: tuple[Words, ...] = ()
    if statement.file:
        with blaming(statement.file.place):
            wanted = wanted_by(lesson.learned.model, options["question"] or ())
            rows = read_rows(table_file(statement.file.path, options, split), wanted, 100_000)
            questions = tuple(question_of(cells, split) for cells in rows.cells if any(cells))
    failures: list[CdlangError] = []

    def ask(query: teaching.Query) -> Words | None:
        texts = dict.fromkeys(None if x is None else join_words(x, split) for x in query.guesses)
        try:
            answer = teacher(join_words(query.question, split), tuple(texts)[:MOST_GUESSES])
        except CdlangError as error:  # raised once the answers so far are kept
            failures.append(error)
            raise teaching.Enough from None
        except EOFError:
            raise teaching.Enough from None
        return None if answer is None else split_text(answer, split)

    settings, known = lesson.learned.settings, lesson.known
    taught = teaching.teach(
        lesson.dataset.in_words(),
        settings,
        context.host,
        ask,
        questions,
        known,
        most=options["limit"],
    )
    new = (row.as_text(split) for row in taught.dataset.train[len(lesson.dataset.train) :])
    left = set(taught.dataset.unlabelled)
    dataset = replace(
        lesson.dataset,
        train=(*lesson.dataset.train, *new),
        unlabelled=tuple(x for x in lesson.dataset.unlabelled if question_of(x, split) in left),
    )
    after = replace(lesson, dataset=dataset, learned=named(taught.learned, name, dataset, known))
    added = len(after.dataset.train) - len(lesson.dataset.train)
    if added:
        _keep(name, lesson, after, context)
    if failures:
        raise failures[0]
    return ModelTaught(name, after if added else lesson, taught.asked, added, taught.settled)


def _keep(name: str, before: Lesson, after: Lesson, context: Context) -> None:
    """The answers join the dataset, unless its name has since been given to something else."""
    scope = context.scope
    scope[name] = replace(scope[name], value=after.learned.model, lesson=after, unsaved=True)
    rows = scope[before.dataset_name]
    if rows.value is before.dataset:
        scope[before.dataset_name] = replace(rows, value=after.dataset, unsaved=True)


def _oracle(statement: syntax.Teach, host: Host) -> Teacher:
    reference, place = statement.options["oracle"], statement.options.places["oracle"]
    with blaming(place), host.running_users_code():
        function = load_function(reference, statement.folder)

    def ask(question: str, _guesses: object) -> str | None:
        try:
            with host.running_users_code():
                answer = function(question)
        except KeyboardInterrupt:
            host.stop_requested = True
            raise EOFError from None
        except (Exception, SystemExit) as error:
            cause = f"`{reference}` raised {describe_exception(error)} on {quoted(question)}"
            raise CdlangError(cause, place, hint="return None to skip a question") from error
        if type(answer) is int or isinstance(answer, str):
            return str(answer)
        if answer is not None:
            raise CdlangError(f"`{reference}` must return a string or None, not {answer!r}", place)
        return None

    return ask
