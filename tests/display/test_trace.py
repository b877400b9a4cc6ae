import pytest

from cdlang.display.trace import render_trace, why_no_answer
from cdlang.models.interpreter import Interpreter
from cdlang.models.words import split_text
from tests.models.samples import model_of, nested


def shown(show, name, question, source=""):
    model = model_of(name, source)
    return show(Interpreter(model).trace(split_text(question, model.split)), model)


@pytest.mark.parametrize(
    ("name", "question", "reason"),
    [
        ("after_id", "a b", "after_id: ran off the end at `a += 1`"),
        ("add", "1 2 [/b]", 'add: failed `require c == "="`: c is "[/b]"'),
        ("torn", "x", 'first: answers "x", conflicts with `other`'),
        ("peel", "( a b )", 'inner: the subproblem "a b" is undefined'),
        ("m", "x", "other unless first: blocked by `first`"),
    ],
)
def test_reasons(name, question, reason):
    assert reason in shown(why_no_answer, name, question, "model m { other unless first }")


def test_a_trace_has_steps_and_the_tree_of_subproblems():
    text = shown(render_trace, "sum", "1 2 3 =").plain
    assert 'r = solve   asks "1 2 =": r is "3"' in text
    assert text.endswith('0 "1 2 3 =" → "6"  three\n  1 "1 2 =" → "3"  add\n  1 "3 3 =" → "6"  add')


def test_each_round_is_shown_and_words_stay_text():
    text = shown(render_trace, "reverse", "a\x1b").plain
    assert 'round 3  so far "\\u001ba"' in text
    assert "\x1b" not in text


def test_a_long_trace_is_cut_and_says_so():
    text = shown(render_trace, "peel", nested(250)).plain
    assert text.count("\n") < 1300
    assert text.endswith("and 51 more, down to depth 250")
