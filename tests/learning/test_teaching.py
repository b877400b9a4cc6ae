from dataclasses import replace

import pytest

from benchmarks.customers import customers
from benchmarks.learning.families import Draw, draw_rows
from benchmarks.learning.shallow_families import after_last_marker, value_or_default
from cdlang.learning.committee import answers_of
from cdlang.learning.settings import Settings
from cdlang.learning.teaching import Enough, teach
from cdlang.models.dataset import Dataset, Example
from cdlang.models.rules.shapes import shape
from cdlang.support.progress import Monitor
from tests.learning.rows import ask, fits

CDS = Settings(rules=False)
AMBIGUOUS = Dataset((Example(("a , b",), "b"), Example(("c , d",), "d")))


def after_comma(query):
    return next(iter(query.question[0].partition(",")[2].split()), None)


def taught_among(answers, settings, given=1, **options):
    dataset = Dataset(tuple(Example(*pair) for pair in list(answers.items())[:given]))
    oracle = options.pop("oracle", lambda query: answers[query.question])
    return teach(dataset, settings, Monitor(), oracle, list(answers), **options)


@pytest.mark.parametrize("row", [after_last_marker, value_or_default])
def test_among_given_questions(row):
    rows = [each.as_text("words") for each in draw_rows(row, Draw(0, False), 80)]
    taught = taught_among({each.question: each.answer for each in rows}, CDS, given=2)
    assert taught.settled
    assert len(taught.dataset.train) == 2 + taught.asked < 20
    assert fits(taught.learned.model, draw_rows(row, Draw(0, True), 30))


@pytest.mark.parametrize("column", ["Phone", "Signed up"])
def test_every_shape_of_an_export_is_asked_about(column):
    answers = {(each.cells[column],): each.clean[column] for each in customers(120, seed=3)}
    taught = taught_among(answers, Settings())
    asked = {shape(example.question[0]) for example in taught.dataset.train}
    assert asked == {shape(question) for (question,) in answers} and taught.asked < 12
    assert answers_of(taught.learned.model, list(answers)) == tuple(answers.values())


def test_a_shape_that_is_skipped_twice_is_left_alone():
    answers = {("ida@moss",): "moss", **{(f"{n}",): None for n in range(10, 40)}}
    taught = taught_among(answers, Settings())
    assert (taught.asked, taught.settled) == (2, False)


def test_by_varying_the_examples():
    taught = teach(AMBIGUOUS, CDS, Monitor(), after_comma)
    assert ask(taught.learned.model, "p q r , s t u v") == "s"


def test_a_skipped_question_is_not_asked_again():
    asked = []
    taught = teach(AMBIGUOUS, CDS, Monitor(), asked.append, most=5)
    assert len({query.question for query in asked}) == taught.asked == 5
    assert (taught.dataset, taught.settled) == (AMBIGUOUS, False)


def test_ending_early_keeps_the_answers():
    answered = []

    def answer_once(query):
        if answered:
            raise Enough
        answered.append(query.question)
        return query.question[0].split()[0]

    taught = teach(AMBIGUOUS, CDS, Monitor(), answer_once)
    assert [each.question for each in taught.dataset.train[2:]] == answered
    assert fits(taught.learned.model, taught.dataset.in_words().train)


def test_test_rows_are_never_asked():
    held_out = Example(("p q , r s",), "r")
    data = replace(AMBIGUOUS, test=(held_out,))
    assert teach(data, CDS, Monitor(), after_comma, [held_out.question]).asked == 0
