"""The operators on text, numbers and dates give the right value, or none."""

from itertools import product

import pytest

import cdlang
from cdlang.models.rules import marks

CASES = [
    ('input.after("{digits}", -1)', "a1b22c", "c"),
    ('input.find("{4 digits}")', "12345 6789", "6789"),
    ('input.find("{word}@{word}")', "to a.b@c.d now", "a.b@c.d"),
    ('input.find("{letters}")', "1 राहुल 2", "राहुल"),
    ('input.find_all("{hump}").join("|")', "parseHTMLText2", "parse|HTML|Text2"),
    ('input.before("@")', "no mark", None),
    ('input.part("@", 1)', "no mark", "no mark"),
    ("input.chars(2, 9)", "short", None),
    ("input.line(-1)", "a\r\nb\r\n", "b"),
    ('input.layout("##%-#")', "123", "12%-3"),
    ('input.layout("##-#")', "1234", None),
    ('input.trim_start("0")', "00100", "100"),
    ('"y" if input.like("Aa ##") else "n"', "Éa 12", "y"),
    ("input.number()", "-$1,234.50", "-1234.5"),
    ("input.number()", "($4.50)", "-4.5"),
    ("input.number()", "(4.50)", None),
    ("input.number()", "4.50-", None),
    ("input.number()", "1.234,50", None),
    ("input.number()", "3 or 4", None),
    ('input.number(",")', "1 234,50 €", "1234.5"),
    ('input.numbers().join(" ")', "S01E04 1.5e3 2e-1", "1 4 1500 0.2"),
    ("input.url_decoded()", "caf%C3%A9%20x", "café x"),
    ("input.url_decoded()", "%FF", None),
    ('input.date("d/M/yyyy").plus("1 month").format("d/M")', "31/1/2024", "29/2"),
    ('input.date("yyyy-M-d").format("YYYY ww")', "2021-01-01", "2020 53"),
    ('input.date("yyyyMMdd").format("d")', "dump20181109.sql", "9"),
    ('input.number().spreadsheet_date().format("yyyy-MM-dd H")', "44197.5", "2021-01-01 12"),
    ("input.long_number()", "2.5bn", "2500000000"),
    ("input.long_number()", "2.5kg", None),
    ('input.number().format("#,##0.00")', "-999.995", "-1,000.00"),
    ('input.number().format("0.0")', "-0.04", "0.0"),
    ('input.number().format("#.##0,0#")', "1234.5", "1.234,5"),
    ("input.number().round(0.05)", "2.625", "2.65"),
    ("input.number().significant(2)", "4725", "4700"),
    ('input.number().abbreviate("0.#")', "999999", "1M"),
    ("input.number().ordinal()", "112", "112th"),
    ('input.date("d/M/yyyy").format("dddd do MMMM")', "on 22/2/2024.", "Thursday 22nd February"),
    ('input.date("d/M/yyyy").format("yyyy")', "29/2/2023", None),
    ('input.date("d/M").format("M")', "1/2/2003", None),
    ('input.date("d/M/yyyy", "M/d/yyyy").format("M")', "1/2/2003", None),
    ('input.date("d/M/yyyy", "M/d/yyyy").format("M")', "13/2/2003", "2"),
    ('input.date("H:mm").format("H")', "6:25 pm", None),
    ('input.date("h:mm AM").format("HH:mm")', "12:05 a.m.", "00:05"),
    ('input.date("ddd d MMM yy").format("yyyy")', "Fri 15 Mar 24", "2024"),
    ('input.date("ddd d MMM yy").format("yyyy")', "Sat 15 Mar 24", None),
    ('input.date("H:mm").round("15 minutes").format("H:mm")', "23:53", "0:00"),
    (
        'input.date("H:mm").range("2 hours", "1 hour").map(t => t.format("H")).join("-")',
        "8:10",
        "7-9",
    ),
]


@pytest.mark.parametrize(("rule", "question", "answer"), CASES)
def test_value(rule, question, answer):
    assert cdlang.run(f"rule r = {rule}").model("r").ask(question) == answer


@pytest.mark.parametrize("mark", ["a", "aa", "b ", "é"])
def test_a_literal_mark_is_found_where_its_pattern_would_be(mark):
    for text in map("".join, product("ab é", repeat=5)):
        found = marks.occurrences(text, mark)
        assert [text[start:end] for start, end in marks.gaps(text, mark)] == text.split(mark)
        if found:
            assert [marks.locate(text, mark, n) for n in (1, -1)] == [found[0], found[-1]]
