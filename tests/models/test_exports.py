import re
import sys
from random import Random

import pytest
from hypothesis import given, settings

from cdlang.models.bulk import answerer
from cdlang.models.cd.program import CD, Constant, Memory
from cdlang.models.exports.diagrams import to_dot, to_mermaid
from cdlang.models.exports.standalone import to_python
from cdlang.models.interpreter import Interpreter
from cdlang.models.limits import Limits
from cdlang.models.model import Case, Fact, Model
from cdlang.models.words import join_words
from cdlang.support.errors import LimitError
from tests.models.samples import model_of, nested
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


def test_cases_may_agree_on_one_question_and_not_on_another_of_its_shape():
    source = """cd last { a = E - 1; answer a }; cd stop { o = out.S + 1; answer end }
        model m with answers = "many" { first unless stop; last unless stop; stop }"""
    answer = answerer(model_of("m", source))
    questions = [("a", "b"), ("c", "c"), ("d", "e"), ("f",), ("g",)]
    assert list(map(answer, questions)) == [None, ("c",), None, ("f",), ("g",)]


def test_the_export_recurses_a_thousand_deep_and_leaves_the_limit_as_it_was():
    limit = sys.getrecursionlimit()
    assert exported(model_of("peel"))(nested(1000)) == "x"
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize("word", ['"""', "'", "\\", "{arguments}", "\n", "\ud800", "\0"])
def test_words_stay_text_in_python(word):
    cd = CD("class", (), Constant(word), (Memory("len", (word,)),))
    model = Model((Case(cd),), (Fact((word, word), (word,)),))
    assert exported(model, "sum")("anything") == word


AWKWARD = Model((Case(CD("c", (), Constant('"]; <b>`x`&lt;\\\x1b'))),))


def test_dot_has_the_edges_of_a_cycle_and_keeps_words_as_text():
    dot = to_dot(model_of("after_id"), "m")
    assert 'cd0_1 [label="a == \\"id\\"", shape=diamond];' in dot
    assert {'cd0_1 -> cd0_3 [label="yes"];', "cd0_2 -> cd0_1;"} <= set(
        map(str.strip, dot.split("\n"))
    )
    label = r'"answer \"\\\"]; <b>`x`&amp;lt;\\\\\\u001b\""'
    assert f"[label={label}, shape=oval]" in to_dot(AWKWARD, "m")


def test_mermaid_has_the_edges_of_a_cycle_and_keeps_words_as_text():
    lines = to_mermaid(model_of("peel"), "m").split("\n")
    assert {"cd0_1 -->|no| cd0_sink", "cd0_5 --> cd0_3"} <= set(map(str.strip, lines))
    (line,) = (line for line in to_mermaid(AWKWARD, "m").split("\n") if "answer" in line)
    assert re.fullmatch(r' *cd0_0\(\["[\w #;]+"\]\)', line)
