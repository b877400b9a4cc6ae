import json
from pathlib import Path

import pytest

import cdlang
from cdlang.models.dataset import Example
from cdlang.models.resemblance import text_shapes
from cdlang.models.rules.shapes import shape
from cdlang.tables.review import Correction, Doubt, review


def model(source):
    return cdlang.run(source).scope.model("m")


def doubts(source, questions, example, **more):
    cells = [(question,) for question in questions]
    reviewed = review(model(source), cells, [Example(cells[0], example)], **more)
    assert sorted(row for group in reviewed.groups for row in group.rows) == [*range(len(cells))]
    return [(questions[group.rows[0]], group.doubts) for group in reviewed.groups]


def test_the_most_doubtful_group_comes_first():
    questions = ["Ida Moss", "Abe Tarn", "Eve Lark", "Jo van Dam", "Al Ray Fox", "", "Cher"]
    assert doubts("rule m = input.word(2)", questions, "Moss") == [
        ("Cher", Doubt.NO_ANSWER | Doubt.UNSEEN),
        ("Jo van Dam", Doubt.ODD_ANSWER | Doubt.UNSEEN),
        ("Al Ray Fox", Doubt.UNSEEN),
        ("Abe Tarn", Doubt(0)),
        ("", Doubt(0)),
    ]


def test_a_row_that_a_rival_answers_differently_is_set_apart():
    rival = model('rule m = input.number().format("0")')
    found = doubts('rule m = input.before(".")', ["1.2", "3.4", "5.9"], "1", rivals=[rival])
    assert found == [("5.9", Doubt.DISPUTED), ("3.4", Doubt(0))]


def test_in_a_large_file_the_rivals_dispute_a_whole_shape():
    questions = ["a b", *(f"x {n} z" for n in range(1000, 4000))]
    found = doubts(
        "rule m = input.word(-1)", questions, "b", rivals=[model("rule m = input.word(2)")]
    )
    assert [doubt for _, doubt in found] == [Doubt.DISPUTED | Doubt.UNSEEN, Doubt(0)]


def test_a_report_of_one_group_shows_three_rows():
    reviewed = review(model("rule m = input"), [(letter,) for letter in "abcde"])
    assert reviewed.first_rows() == [[0, 1, 2]]


def test_a_surname_with_a_mark_in_it_is_no_odd_answer():
    found = doubts("rule m = input.word(2)", ["Ida Moss", "Al Ray", "Jo O'Neill"], "Moss")
    assert found[0] == ("Jo O'Neill", Doubt.UNSEEN)


def test_a_change_to_rows_of_another_shape_comes_before_all_else():
    after = Correction(0, ["x", "x", "x", None])
    found = doubts("rule m = input.word(2)", ["a b", "c d", "E f", "g"], "b", after=after)
    assert found[0] == ("E f", Doubt.CHANGED | Doubt.UNSEEN)


@pytest.mark.parametrize("texts", [[], ["Ab 12", "", "é#\t語"], ["a\0b", "1"]])
def test_shapes_in_bulk_are_the_shapes(texts):
    assert text_shapes(texts) == list(map(shape, texts))


def test_review_teach_and_apply_count_the_same_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("mail,host\na@x.org,x.org\nb@y.org,\nc.d@z.org,\ne.f@z.org,\n7,\n")
    Path("skip.py").write_text("def ask(question): ...")
    _, reviewed, taught, applied = cdlang.run(
        'dataset d from "a.csv" with answer = "host"; learn m from d; review m on "a.csv"\n'
        'teach m with oracle = "skip.py:ask"; save m to "m.cd"; load again from "m.cd"\n'
        'apply again to "a.csv" into "b.csv"'
    ).results
    groups = json.loads(json.dumps(reviewed["groups"]))
    assert [(x["shape"], x["rows"], x["example"], x["answer"], x["seen"]) for x in groups] == [
        ("9", 1, "7", None, False),
        ("a.a@a.a", 2, "c.d@z.org", "z.org", False),
        ("a@a.a", 2, "b@y.org", "y.org", True),
    ]
    assert taught["unseen"] == applied["unseen"] == 3
