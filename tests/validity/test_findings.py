import json
import os
import sqlite3
import time

import pytest

import cdlang
from cdlang.api.networks import CheckerWarning
from cdlang.support.errors import CdlangError
from cdlang.validity.checking.start import check
from cdlang.validity.functions import Parses, Predicate
from cdlang.validity.shrinking import shrink
from cdlang.validity.verdict import Verdict

PARSER = """
import sqlite3
class ParseError(Exception): pass

def parse(text):
    if not text or set(text) - set("01/") or "" in text.split("/"):
        raise ParseError(text)
    for part in text.split("/")[1:]:
        1 / int(part)

def query(text):
    sqlite3.connect(":memory:").execute(text)
"""


@pytest.fixture
def parser(tmp_path, monkeypatch):
    (tmp_path / "ratio.py").write_text(PARSER)
    monkeypatch.chdir(tmp_path)


def ran(options):
    return cdlang.run(
        f'alphabet a = "01/x"; validator v = parses "ratio.py:parse" {options}\n'
        'train net on v over a with length = 6, budget = 400, failures = "bugs"\n'
        'sample net with count = 1, prefix = "x"'
    ).results


def test_exceptions_are_tallied_even_where_they_all_mean_invalid(parser, hasty):
    trained, sampled = ran("")
    assert set(trained["exceptions"]) == {"ParseError", "ZeroDivisionError"}
    assert "/0" in trained["exceptions"]["ZeroDivisionError"]["example"]
    assert trained["findings"] == []
    assert sampled["exceptions"]["ParseError"]["count"] > 0


def test_any_other_exception_is_one_finding_shrunk_and_kept(parser, hasty, tmp_path):
    trained, _ = ran('with raises = ["ParseError"]')
    [finding] = trained["findings"]
    assert (finding["type"], finding["place"]) == ("ZeroDivisionError", "ratio.py:9 in parse")
    assert finding["example"] in ("0/0", "1/0")
    assert trained["exceptions"]["ZeroDivisionError"] == {
        "count": finding["count"],
        "example": finding["example"],
    }
    assert finding["example"] in [path.read_text() for path in (tmp_path / "bugs").iterdir()]


@pytest.mark.parametrize(
    ("function", "name"),
    [
        ("parse", "ParseError"),
        ("parse", "ratio.ParseError"),
        ("parse", "ratio.py:ParseError"),
        ("parse", "Exception"),
        ("query", "sqlite3.Error"),
        ("query", "sqlite3.dbapi2:Error"),
        ("query", sqlite3.OperationalError),
    ],
)
def test_raises_names_a_type_as_the_checker_would(function, name, parser):
    validator = Parses(f"ratio.py:{function}", raises=(name,))
    assert check(validator, "x").verdict is Verdict.INVALID
    assert check(Parses(f"ratio.py:{function}", raises=()), "x").verdict is Verdict.EXCEPTION


def test_a_name_that_is_no_exception_is_refused(parser):
    with pytest.raises(CdlangError, match="`ParseEror`, which is not a type of exception"):
        check(Parses("ratio.py:parse", raises=("ParseEror",)), "x")


def test_a_predicate_that_raises_on_a_rare_string_goes_on(hasty):
    with pytest.warns(CheckerWarning, match='"aaa": ZeroDivisionError'):
        network = cdlang.train(
            lambda text: 1 / ("aaa" not in text) and "b" in text, "abc", length=6, budget=300
        )
    assert network.training.calls == 300


@pytest.mark.parametrize("budget", [5, 5_000])
def test_a_predicate_that_is_simply_broken_is_an_error(budget, trained):
    with pytest.raises(CdlangError, match=r"NameError.*`parses`"):
        trained(Predicate(lambda text: typo), "abc", range(9, 10), budget)  # noqa: F821


def test_hangs_and_crashes_are_grouped_and_shrunk(trained, hasty):
    def fragile(text):
        if text == "bbbb" or text == "bb":
            time.sleep(600)
        if "aa" in text:
            os.abort()
        return text < "b"

    _, spell = trained(Predicate(fragile, timeout=0.5), "ab", range(4, 5), 99)
    found = {finding.verdict: finding for finding in spell.findings}
    assert (found[Verdict.TIMEOUT].text, found[Verdict.CRASH].text) == ("bb", "aa")
    assert found[Verdict.CRASH].place.endswith("in fragile")
    assert (len(spell.findings), spell.timeouts, spell.crashes) == (2, 1, 8)


def test_shrinking_keeps_what_must_go_together():
    def fails(text):
        try:
            return "[{}]" in json.dumps(json.loads(text))
        except ValueError:
            return False

    long = json.dumps({"name": "x" * 40, "rows": [[1, 2, {"deep": [[{}], 3.5]}]] * 9})
    assert shrink(long, lambda texts: next(filter(fails, texts), None)) == "[{}]"
