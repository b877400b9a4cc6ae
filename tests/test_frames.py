"""Learning from columns, and mapping over them."""

import subprocess
import sys

import pytest

import cdlang

PEOPLE = {
    "id": [7, 8, 9, 10, 11],
    "first": ["Nora", "Abe", "Ida", None, "Tom"],
    "last": ["Quill", "Tarn", "Moss", "Reed", None],
    "login": ["nquill", "atarn", None, None, None],
}
LOGINS = ["nquill", "atarn", "imoss", None, None]


@pytest.fixture(params=["pandas", "polars"])
def library(request):
    return pytest.importorskip(request.param)


def values(series):
    return [value if isinstance(value, str) else None for value in series.to_list()]


def test_tuples_are_questions_of_several_cells():
    pairs = [(("Nora", "Quill"), "nquill"), (("Abe", "Tarn"), "atarn")]
    model = cdlang.learn(pairs, unlabelled=[("Ida", "Moss")])
    assert model.ask(("Ida", "Moss")) == "imoss"
    assert model.map([("Eve", "Lark"), None]) == ["elark", None]
    with pytest.raises(cdlang.CdlangError, match="reads 2 cells"):
        model.ask("Ida")
    with pytest.raises(cdlang.CdlangError, match="has 1 cell, and the first question has 2"):
        cdlang.learn(pairs, unlabelled=["Ida"])


def test_rules_can_be_left_out():
    pairs = {"a b": "b", "c d e": "e", "f": "f"}
    assert cdlang.learn(pairs, rules=False).source.startswith("cd ")


@pytest.mark.parametrize(
    "learn",
    [
        lambda frame: cdlang.learn(frame),
        lambda frame: cdlang.learn(frame, question=["first", "last"], answer="login"),
        lambda frame: cdlang.learn(frame[["first", "last"]], frame["login"]),
    ],
)
def test_a_frame_in_and_a_series_out(library, learn):
    frame = library.DataFrame(PEOPLE)
    logins = learn(frame)(frame)
    assert isinstance(logins, library.Series) and logins.name == "login"
    assert values(logins) == LOGINS


def test_a_missing_value_stays_missing(library):
    frame = library.DataFrame({"mail": ["a@x.org", None, "b@y.net"], "host": ["x.org", None, None]})
    for model in (
        cdlang.learn(frame["mail"], frame["host"]),
        cdlang.learn(zip(*(frame[x] for x in frame.columns), strict=True)),
    ):
        assert values(model.map(frame["mail"])) == ["x.org", None, "y.net"]


def test_pandas_keeps_its_index_and_its_own_map_works():
    pandas = pytest.importorskip("pandas")
    mails = pandas.Series(["a@x.org", pandas.NA, float("nan")], index=[5, 3, 9])
    model = cdlang.learn({"b@y.net": "y.net"})
    assert list(model.map(mails).index) == [5, 3, 9]
    assert values(mails.map(model)) == ["x.org", None, None]
    with pytest.raises(cdlang.CdlangError, match="different indexes"):
        cdlang.learn(mails, mails.sort_index())


def test_a_number_with_several_spellings_is_not_guessed_at(library):
    with pytest.raises(cdlang.CdlangError, match=r"holds 1\.5, which is not text"):
        cdlang.learn(library.Series([1.5]), ["1.50"])


def test_neither_library_is_imported():
    check = "import cdlang, sys; cdlang.learn({'a@b': 'b'}).map(['c@d']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check], text=True).split()
    assert not {"pandas", "polars", "openpyxl"}.intersection(loaded)
