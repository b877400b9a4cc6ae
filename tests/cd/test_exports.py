from random import Random

from hypothesis import given, settings

from cdlang.cd.bulk import answerer
from cdlang.cd.exports.python import to_python
from cdlang.cd.interpreter import Interpreter
from cdlang.cd.limits import Limits
from cdlang.cd.words import join_words
from cdlang.support.errors import LimitError
from tests.strategies import models, random_words

TIGHT = Limits(steps=600, depth=4, rounds=25, words=6)


def exported(model, name="m"):
    namespace = {}
    exec(to_python(model, name), namespace)
    return namespace[name]


def outcome(answer, question):
    try:
        return answer(question)
    except LimitError as error:
        return error.message


def some_questions(model):
    random = Random(0)
    return [random_words(random, model.split, 7) for _ in range(25)]


@settings(max_examples=400)
@given(models(wild=True))
def test_the_python_export_answers_as_the_interpreter_does(model):
    function, interpreter = exported(model), Interpreter(model, TIGHT)
    for question in some_questions(model):
        trace = outcome(interpreter.ask, question)
        if not isinstance(trace, str):
            expected = None if trace.answer is None else join_words(trace.answer, model.split)
            assert function(join_words(question, model.split)) == expected


@settings(max_examples=400)
@given(models(wild=True))
def test_bulk_answering_has_the_results_and_limits_of_the_interpreter(model):
    bulk, interpreter = answerer(model, TIGHT), Interpreter(model, TIGHT)
    for question in some_questions(model):
        assert outcome(bulk, question) == outcome(lambda q: interpreter.ask(q).answer, question)
