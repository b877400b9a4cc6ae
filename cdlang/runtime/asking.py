"""The statements that put questions to a model."""

from cdlang.language import syntax
from cdlang.models.bulk import answerer
from cdlang.models.cd.interpreter import Interpreter
from cdlang.models.model import Model
from cdlang.models.trace import Trace
from cdlang.models.words import join_words, split_text
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.host import Stopped
from cdlang.runtime.model_results import Answered, Applied, Expected, Miss, Scored, Traced
from cdlang.support.progress import Progress

REPORT_EVERY = 256


def ask(statement: syntax.Question, context: Context) -> Answered:
    return Answered(*_put(statement, context))


def expect(statement: syntax.Expect, context: Context) -> Expected:
    (model, answered), wanted = _put(statement, context), None
    if statement.answer:
        wanted = join_words(split_text(statement.answer.value, model.split), model.split)
    return Expected(model, answered, wanted, statement.place)


def trace(statement: syntax.Question, context: Context) -> Traced:
    return Traced(*_put(statement, context, steps=True))


def debug(statement: syntax.Question, context: Context) -> Traced | None:
    model = context.scope.model(statement.model)
    with blaming(statement.question.place):
        if context.host.open_debugger(statement.model.text, model, statement.question.value):
            return None
    return trace(statement, context)


def test(statement: syntax.Score, context: Context) -> Scored:
    model, dataset = context.scope.model(statement.model), context.scope.dataset(statement.dataset)
    rows = dataset.test or dataset.train
    answer, misses = answerer(model), []
    for done, row in enumerate(rows):
        if context.host.stop_requested:
            raise Stopped
        if done % REPORT_EVERY == REPORT_EVERY - 1:
            context.host.report(Progress("test", done, len(rows), "rows"))
        cut = dataset.cut_as(model.split, row)
        with blaming(row.place):
            words = answer(cut.question)
        found = None if words is None else join_words(words, model.split)
        if found != join_words(cut.answer, model.split):  # the text counts, not its pieces
            misses.append(Miss(row, found))
    return Scored(dataset.split, len(rows), tuple(misses), held_out=bool(dataset.test))


def apply(statement: syntax.Apply, context: Context) -> Applied:
    from cdlang.tables.apply import apply_model

    model, source, target = context.scope.model(statement.model), statement.file, statement.into
    lesson = context.scope[statement.model.text].lesson
    options = {
        "usual_question": lesson and lesson.dataset.question_column,
        **statement.options.given,
    }
    applied = apply_model(model, source.path, target.path, monitor=context.host, **options)
    return Applied(target.path, applied)


def _put(statement: syntax.Question, context: Context, steps: bool = False) -> tuple[Model, Trace]:
    model = context.scope.model(statement.model)
    interpreter, question = Interpreter(model), split_text(statement.question.value, model.split)
    with blaming(statement.question.place):
        return model, interpreter.trace(question) if steps else interpreter.ask(question)
