from dataclasses import replace

import pytest

from benchmarks.learning.families import Draw, draw_rows
from benchmarks.learning.shallow_families import after_last_marker, value_or_default
from cdlang.learning.settings import Settings
from cdlang.learning.teaching import Enough, teach
from cdlang.models.dataset import WordDataset
from cdlang.support.progress import Monitor
from tests.learning.rows import ask, dataset, fits

AMBIGUOUS = dataset("a , b > b", "c , d > d")


def after_comma(query):
    words = query.question
    return words[words.index(",") + 1 :][:1] or None if "," in words else None


@pytest.mark.parametrize("row", [after_last_marker, value_or_default])
def test_among_given_questions(row):
    rows = draw_rows(row, Draw(0, False), 80)
    answers = {each.question: each.answer for each in rows}
    taught = teach(
        WordDataset(rows[:2]), Settings(), Monitor(), lambda q: answers[q.question], list(answers)
    )
    assert taught.settled
    assert len(taught.dataset.train) == 2 + taught.asked < 20
    assert fits(taught.learned.model, draw_rows(row, Draw(0, True), 30))


def test_by_varying_the_examples():
    taught = teach(AMBIGUOUS, Settings(), Monitor(), after_comma)
    assert ask(taught.learned.model, "p q r , s t u v") == "s"


def test_a_skipped_question_is_not_asked_again():
    asked = []
    taught = teach(AMBIGUOUS, Settings(), Monitor(), asked.append, most=5)
    assert len({query.question for query in asked}) == taught.asked == 5
    assert (taught.dataset, taught.settled) == (AMBIGUOUS, False)


def test_ending_early_keeps_the_answers():
    answered = []

    def answer_once(query):
        if answered:
            raise Enough
        answered.append(query.question)
        return query.question[:1]

    taught = teach(AMBIGUOUS, Settings(), Monitor(), answer_once)
    assert [each.question for each in taught.dataset.train[2:]] == answered
    assert fits(taught.learned.model, taught.dataset.train)


def test_test_rows_are_never_asked():
    held_out = dataset("p q , r s > r").train
    data = replace(AMBIGUOUS, test=held_out)
    assert teach(data, Settings(), Monitor(), after_comma, [held_out[0].question]).asked == 0
