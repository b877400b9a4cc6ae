"""The statements that put questions to a model."""

from cdlang.language import syntax
from cdlang.models.bulk import text_answerer
from cdlang.models.interpreter import Interpreter
from cdlang.models.model import Model
from cdlang.models.trace import Trace
from cdlang.models.words import question_of
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.host import Stopped
from cdlang.runtime.model_results import Answered, Expected, Miss, Scored, Traced
from cdlang.support.progress import Progress

REPORT_EVERY = 256


def ask(statement: syntax.Question, context: Context) -> Answered:
    return Answered(*_put(statement, context))


def expect(statement: syntax.Expect, context: Context) -> Expected:
    (model, answered), wanted = (
        _put(statement, context),
        statement.answer,
    )
    return Expected(model, answered, wanted.value if wanted else None, statement.place)


def trace(statement: syntax.Question, context: Context) -> Traced:
    return Traced(*_put(statement, context, steps=True))


def debug(statement: syntax.Question, context: Context) -> Traced | None:
    model = context.scope.model(statement.model)
    with blaming(statement.question.place):
        model.check_cells(statement.question.cells)
        if context.host.open_debugger(statement.model.text, model, statement.question.cells):
            return None
    return trace(statement, context)


def test(statement: syntax.Score, context: Context) -> Scored:
    model, dataset = context.scope.model(statement.model), context.scope.dataset(statement.dataset)
    rows = dataset.test or dataset.train
    answer, misses = text_answerer(model), []
    for done, row in enumerate(rows):
        if context.host.stop_requested:
            raise Stopped
        if done % REPORT_EVERY == REPORT_EVERY - 1:
            context.host.report(Progress("test", done, len(rows), "rows"))
        with blaming(row.place):
            found = answer(row.question)
        if not model.is_right(found, row.answer):
            misses.append(Miss(row, found))
    return Scored(len(rows), tuple(misses), held_out=bool(dataset.test))


def _put(statement: syntax.Question, context: Context, steps: bool = False) -> tuple[Model, Trace]:
    model = context.scope.model(statement.model)
    interpreter, question = Interpreter(model), question_of(statement.question.cells, model.split)
    with blaming(statement.question.place):
        model.check_cells(statement.question.cells)
        if model.many and not steps:  # the interpreter is slow on a long answer
            text = text_answerer(model)(statement.question.cells)
            if text is not None:
                return model, Trace(question, (text,), "answered", "cases")
        return model, interpreter.trace(question) if steps else interpreter.ask(question)
