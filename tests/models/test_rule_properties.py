"""Every way of running a rule agrees with the evaluator. CDLANG_FUZZ=N tries N models."""

import ast
import os
import sys
from random import Random

import pytest
from hypothesis import given, settings

from cdlang.display.graph import draw_model
from cdlang.display.trace import render_trace
from cdlang.language.printer import model_source
from cdlang.models.bulk import origin_finder, text_answerer
from cdlang.models.exports.diagrams import to_dot, to_mermaid
from cdlang.models.exports.standalone import to_python
from cdlang.models.interpreter import Interpreter
from cdlang.models.limits import Limits
from cdlang.models.model import Case, Model
from cdlang.models.rules.expressions import Ask, Call, Literal, Rule
from cdlang.models.words import join_words, question_of
from cdlang.support.errors import LimitError
from tests.language.test_printer import read_back
from tests.random_rules import OPERATORS, random_cells, rule_models

TIGHT = Limits(steps=20_000, depth=4, rounds=60)
many = settings(max_examples=int(os.environ.get("CDLANG_FUZZ", "100")))


def answers(model, record=False):
    """For questions within the limits: the cells, the answer and the trace."""
    random, interpreter = Random(0), Interpreter(model, TIGHT)
    for cells in (random_cells(random, len(model.cell_names)) for _ in range(10)):
        try:
            run = interpreter.trace if record else interpreter.ask
            trace = run(question_of(cells, model.split))
        except LimitError:
            continue
        yield cells, None if trace.answer is None else join_words(trace.answer, model.split), trace


@many
@given(rule_models())
def test_bulk_answering_and_the_export_agree_with_the_interpreter(model):
    bulk, find, namespace = text_answerer(model), origin_finder(model), {}
    exec(to_python(model, "m"), namespace)
    for cells, answer, trace in answers(model):
        assert bulk(cells) == namespace["m"](*cells) == answer
        found, origin = find(cells)
        assert (found, origin == "fact") == (answer, trace.source == "fact")


@many
@given(rule_models())
def test_a_printed_model_reads_back_and_answers_alike(model):
    source = model_source(model, "m")
    again = read_back(source)
    assert model_source(again, "m") == source
    assert [each[:2] for each in answers(again)] == [each[:2] for each in answers(model)]
    if not any(isinstance(x, Ask) for rule in model.rules for x in rule.body.walk()):
        assert again == model  # else an asked model may have been given another name


@many
@given(rule_models())
def test_a_trace_gives_the_same_answers_and_can_be_shown(model):
    traced = list(answers(model, record=True))
    assert [each[:2] for each in traced] == [each[:2] for each in answers(model)]
    for *_, trace in traced[:2]:
        assert render_trace(trace, model).plain.replace("\n", "").isprintable()
    assert draw_model(model)
    assert (to_dot(model, "m") + to_mermaid(model, "m")).replace("\n", "").isprintable()


def test_every_operator_exports_with_all_that_it_needs():
    calls = [Call(each, (Literal(1),) * len(each.parameters)) for each in OPERATORS]
    cases = (Case(Rule(f"r{number}", call)) for number, call in enumerate(calls))
    source, namespace = to_python(Model(tuple(cases)), "len_of"), {}
    exec(source, namespace)
    tree = list(ast.walk(ast.parse(source)))
    imported = [x.module for x in tree if isinstance(x, ast.ImportFrom)]
    imported += [each.name for x in tree if isinstance(x, ast.Import) for each in x.names]
    assert {name.partition(".")[0] for name in set(imported)} <= sys.stdlib_module_names
    names = [x for x in tree if isinstance(x, ast.Name)]
    known = {x.id for x in names if isinstance(x.ctx, ast.Store)} | {*namespace["__builtins__"]}
    known |= {x.arg for x in tree if isinstance(x, ast.arg)} | {*namespace}
    known |= {x.name for x in tree if isinstance(x, ast.FunctionDef | ast.ExceptHandler)}
    assert {x.id for x in names} <= known


@pytest.mark.parametrize("name", ["sum", "upper", "re", "sorted", "Undefined", "input"])
def test_an_export_keeps_the_name_of_its_model(name):
    model = read_back('rule m = input.upper().numbers().sort().join("+")')
    exec(to_python(model, name), namespace := {})
    assert namespace[name]("3 1") == "1+3"
