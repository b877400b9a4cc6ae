"""What rules learn. In each job the rows before the `|` are examples, and the rest are asked."""

import subprocess
import sys

import pytest

import cdlang

JOBS = {
    "after a mark": "ana@fern.example>fern.example | j.k@mail.oak.example>mail.oak.example",
    "between marks": "lamp (x-40) new>x-40 | big desk (77)>77",
    "a word beside a mark": "a=1 id=k9 z>k9; id=77b y=2>77b | q=5 r=6 id=0 s>0",
    "a line": "Ida\n4 Elm Way\nLeeds>4 Elm Way | Bo Li\n19 High St\nYork>19 High St",
    "by kind": "room 12b>12; hall seat 407 east>407 | gate 9>9",
    "by position": "KX20931>209; AB77105>771 | ZZ00412>004",
    "inside a word": "Marta Olsen>molsen | Yusuf Adeyemi>yadeyemi",
    "vowel signs": "राहुल शर्मा>राहुल | முருகன் ராஜா>முருகன்; สมชาย ใจดี>สมชาย",
    "title case": "o'hara mc-lean>O'Hara Mc-Lean | ÉLISE d'or>Élise D'Or",
    "camel case": "dueDate>due_date; netUnitCost>net_unit_cost | total>total; aLongId>a_long_id",
    "to camel case": "due_date>dueDate; net_unit_cost>netUnitCost | a_long_id>aLongId",
    "replacing": "a/b/c>a.b.c; x/y>x.y | p>p; q/r/s/t>q.r.s.t",
    "whole words": "Tom and Jo>Tom & Jo; up and down>up & down | Sandy and Andy>Sandy & Andy",
    "several replacements": "2 Elm Road>2 Elm Rd; 9 Oak Lane>9 Oak Ln; 5 Ash Road>5 Ash Rd"
    " | 14 Fir Lane>14 Fir Ln",
    "tags": "<b>hot</b> tea>hot tea; a <i>b</i> <u>c</u>>a b c | x <s>y</s>>x y",
    "accents": "Zoë Ångström>Zoe Angstrom | José>Jose",
    "padding": "ab>****ab; wxyz>**wxyz | k>*****k",
    "a mask": "(404) 555 0199>404-555-0199; 2125550100>212-555-0100 | 303.555.0142>303-555-0142",
    "initials": "Ann Bell Cho>A.B.C.; Di Eng>D.E. | Fay Gil Ho Ito>F.G.H.I.",
    "all but the last": "Ada King Lowe>Lowe, A. K.; Al Tow>Tow, A. | Jo Ron Rey Tal>Tal, J. R. R.",
    "each item anew": "a=1,b=2>1:a,2:b; x=9,yy=8,z=7>9:x,8:yy,7:z | k=0>0:k",
    "thousands": "1234567.891>1,234,567.89; 12>12.00 | 999.999>1,000.00",
    "a decimal comma": "2.500,75 kr>2500.75; 3,10 kr>3.10 | 1.000.000,00 kr>1000000.00",
    "rounding": "7.13>7.15; 2.91>2.90; 0.48>0.50 | 11.02>11.00",
    "rounding to 99": "412>499; 1730>1799; 58>99 | 2301>2399",
    "scaling": "0.256>25.6%; 0.5>50% | 0.031>3.1%",
    "reading K and M": "3.2K>3200; 1.5M>1500000 | 40K>40000; 0.25M>250000",
    "writing K and M": "1250000>1.3M; 4500>4.5K | 78900000>78.9M",
    "ranges of numbers": "47>40-49; 112>110-119 | 3>0-9; 90>90-99",
    "date styles": "4 Jul 2019>2019-07-04; 12/25/2020>2020-12-25 | 1/2/2021>2021-01-02",
    "day first": "28/02/1999>February 1999 | 03/04/2010>April 2010",
    "weekdays": "2024-03-15>Friday | 2000-01-01>Saturday",
    "the half of the day": "18:05>6:05 PM | 00:30>12:30 AM; 12:00>12:00 PM",
    "rounding times": "9:47>9:45; 14:08>14:15; 6:31>6:30 | 23:02>23:00",
    "ranges of times": "9:47>9:30-10:00; 14:08>14:00-14:30 | 6:30>6:30-7:00",
    "a window": "9:47>9:32-10:02; 14:08>13:53-14:23 | 6:30>6:15-6:45",
    "the end of a month": "2021-03-15>2021-03-31; 2020-02-03>2020-02-29 | 2023-02-14>2023-02-28",
    "months in German": "3. März 2021>2021-03-03 | 14. Oktober 2020>2020-10-14",
    "Unix time": "1600000000>2020-09-13 12:26 | 1234567890>2009-02-13 23:31",
    "groups": "AB12CD34EF>AB12 CD34 EF; XY9876543210Z>XY98 7654 3210 Z | QRSTU>QRST U",
    "an address in a sentence": "write to al@oak.example.>al@oak.example | (bo@a.bc) ok>bo@a.bc",
    "untidy rows": "Moss, Ida>Ida Moss; Ng, Bo Yi>Bo Yi Ng | Wu,  Kim>Kim Wu",
    "a table in the examples": "red 1>K1; blue 2>W2; red 7>K7; teal 3>V3; blue 9>W9 | teal 8>V8",
    "rows with nothing to copy": "(212) 555-0182>212-555-0182; n/a>none; unknown>none;"
    " 404.555.0111>404-555-0111; +1 303 555 0199>303-555-0199 | 617 555 0106>617-555-0106",
    "a condition": "pear>thing; a@b.c>mail; x@y.org>mail; plum>thing | fig>thing; q@r.s>mail",
    "two kinds of row": "#12>12; #7>7; ann lee>Ann Lee; bo>Bo; #300>300 | cy day>Cy Day; #1>1",
}


def rows(text):
    return [tuple(row.rsplit(">", 1)) for row in text.split("; ")]


@pytest.mark.parametrize("job", JOBS)
def test_it_learns(job):
    examples, asked = map(rows, JOBS[job].split(" | "))
    model = cdlang.learn(examples, unlabelled=[question for question, _ in asked])
    assert [(question, model.ask(question)) for question, _ in asked] == asked, model.source
    assert not model.unexplained


def test_a_rule_is_one_line():
    model = cdlang.learn([("ana@fern.example", "fern.example")], name="domain")
    assert model.source == 'rule domain = input.after("@")'


def test_several_columns():
    model = cdlang.learn([(("Ida", "Moss", "7"), "imoss07"), (("Bo", "Ng", "12"), "bng12")])
    assert model.ask(("Émile", "Roux", "3")) == "éroux03"


def test_empty_cells_leave_no_separator():
    model = cdlang.learn(
        [
            (("1 Elm", "Flat 2", "York"), "1 Elm, Flat 2, York"),
            (("9 Ash", "", "Hull"), "9 Ash, Hull"),
        ]
    )
    assert model.ask(("", "Unit B", "Bath")) == "Unit B, Bath"


def test_unlabelled_rows_show_the_order_of_day_and_month():
    example = [("03/04/2010", "2010")]
    assert cdlang.learn(example).ask("25/12/2011") == "2011"
    weekday = cdlang.learn([("05/05/2010", "Wednesday")], unlabelled=["25/12/2011", "13/01/2012"])
    assert weekday.ask("01/02/2012") == "Wednesday"


def test_unlabelled_rows_bring_their_own_styles_of_date():
    model = cdlang.learn([("4 Jul 2019", "2019-07-04")], unlabelled=["March 3, 2020"])
    assert model.ask("May 31, 1999") == "1999-05-31"


def test_memories_are_tables():
    memory = ["one two three four", "eins zwei drei vier"]
    model = cdlang.learn(
        [("one two", "eins zwei"), ("three one two", "drei eins zwei")], memory=memory
    )
    assert model.ask("four four one") == "vier vier eins"
    assert model.ask("five") is None


def test_a_known_model_becomes_an_operator():
    code = cdlang.learn([("Leeds", "LBA"), ("Oslo", "OSL"), ("Rome", "FCO")], name="code")
    model = cdlang.learn([("to Leeds", "Fly to LBA!"), ("to Rome", "Fly to FCO!")], using=code)
    assert model.ask("to Oslo") == "Fly to OSL!"


def test_a_long_answer():
    texts = [[f"w{(at * 7919 + row) % 1000}x" for at in range(2000 + row)] for row in range(3)]
    model = cdlang.learn([("id: " + " ".join(x), "-".join(x).upper()) for x in texts])
    assert model.ask("id: w1x w2x") == "W1X-W2X"


def test_the_order_of_the_rows_does_not_matter():
    examples = rows(JOBS["two kinds of row"].split(" | ")[0])
    assert cdlang.learn(examples).source == cdlang.learn(examples[::-1]).source


def test_a_text_job_does_not_load_numba():
    code = (
        "import cdlang, sys; cdlang.learn([('Ida Moss', 'Moss'), ('Bo N', 'N'), ('Al K', 'K')]);"
        "print({'numba', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
