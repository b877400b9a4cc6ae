"""The search for rules over lists, from rows of text to the rule's text."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.lists import own_functions, text_jobs
from cdlang.learning.rules.lists.proposals import propose
from cdlang.learning.rules.lists.running import value_or_none
from cdlang.models.model import Case, Model
from cdlang.models.rules.expressions import INPUT, Rule, call
from cdlang.models.rules.notation import expression_text
from cdlang.models.rules.operators.pieces import after

SORTING = {"3 1 2": "1 2 3", "9 5 7 4": "4 5 7 9", "6 0 3": "0 3 6", "5 1 4 2": "1 2 4 5"}


def rules(rows, names=("input",), known=None, **options):
    rows = rows.items() if isinstance(rows, dict) else rows
    rows = [((cells,) if isinstance(cells, str) else cells, answer) for cells, answer in rows]
    return list(propose(names, rows, known or {}, **{"effort": 0.05} | options))


def answer(rule, *cells, names=("input",)):
    return value_or_none(rule, dict(zip(names, cells, strict=True)))


def texts(rows, **options):
    return list(map(expression_text, rules(rows, **options)))


@pytest.mark.parametrize(
    "name",
    [
        "length in third place",  # an edit with a computed argument
        "summary",  # a concatenation
        "less the smallest",  # map
        "halve the even",  # map with a condition
        "those that occur once",  # filter
        "while odd",
        "odd before even",  # sort_by
        "first before each other",  # flat_map
        "sum at even positions",  # a total of a filter
        "totals from the end",  # inverses
        "swap if long enough",  # else
        "sorted if even",  # if
    ],
)
def test_a_rule_from_short_lists_is_right_on_long_ones(name):
    (rule,) = rules(own_functions.rows(name)[0])
    question, wanted = map(own_functions.as_text, own_functions.row(name, Random(0), 60, 100))
    assert answer(rule, question) == wanted


@pytest.mark.parametrize(
    "name",
    [
        "tidy tags",
        "total of prices",
        "range of readings",
        "subtract two columns",
        "share in percent",
        "nights of a stay",
    ],
)
def test_jobs_on_text(name):
    examples, others = text_jobs.rows(name)
    names = ("one", "other")[: len(examples[0][0])]
    (rule,) = rules(examples, names, effort=1)
    assert [answer(rule, *cells, names=names) for cells, _ in others] == [x for _, x in others]


@pytest.mark.parametrize("form", ["{} {} {}", "{}, {}, {}", "{};{};{}", "[{}, {}, {}]"])
def test_answers_are_written_as_the_examples_are(form):
    (rule,) = rules({form.format(3, 1, 2): form.format(1, 2, 3)})
    assert answer(rule, form.format(100, 30, -2)) == form.format(-2, 30, 100)


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ({"3 1 2": "6"}, "input.number_list().sum().text()"),
        ({"3 1 2": "6 2 4"}, 'input.number_list().map(x => x * 2).join(" ")'),
        ({"abcdef": "ace", "123456789": "13579"}, 'input.characters().every(2).join("")'),
        ({"pear fig lime": "fig lime pear"}, 'input.words().sort().join(" ")'),
        (
            {"5 9 2": "5 9 2 0 5 9 2", "7": "7 0 7", "4 1 8 3": "4 1 8 3 0 4 1 8 3"},
            'input.number_list().let(xs => (xs + [0] + xs).join(" "))',
        ),
        (
            {"5 19 2 40": "14 17 38", "70 1 13 11 36": "69 12 2 25", "8 30 3 55": "22 27 52"},
            'input.number_list().differences().map(x => x.abs()).join(" ")',
        ),
    ],
)
def test_rules_read_plainly(rows, text):
    assert texts(rows, effort=1) == [text]


def test_a_choice_between_two_lists_needs_no_lambda():
    (text,) = texts(own_functions.rows("sorted if even")[0])
    assert text.count("=>") == 1
    assert " if xs.length()" in text


def test_a_lambda_hides_no_cell():
    rows = {("1 2 3", "2"): "2 4 6", ("5 1", "3"): "15 3", ("7 0 2 2", "10"): "70 0 20 20"}
    (rule,) = rules(rows, ("xs", "x"), effort=1)
    assert answer(rule, "4 5", "7", names=("xs", "x")) == "28 35"


def test_other_text_gets_no_answer_from_a_rule_over_numbers():
    (rule,) = rules({"3 1 2": "6", "10 20": "30"})
    assert [answer(rule, x) for x in ("", "none", "3 or 4")] == ["0", None, None]


@pytest.mark.parametrize("slip", ["2 8 3", "2 3 8 ", "ask Ida about this one"])
def test_one_slip_does_not_cost_the_rule(slip):
    assert texts({"8 2 3": slip, **SORTING}) == ['input.number_list().sort().join(" ")']


def test_rows_beyond_the_sample_correct_the_rule():
    rows = {f"{n} {n + 5} {n + 9}": str(n + 9) for n in range(10, 25)}
    rows |= {"50 7 9": "50", "3 80 9": "80", "4 41 6 2": "41", "19 2 3": "19"}
    assert texts(rows)[-1] == "input.number_list().max().text()"


@pytest.mark.parametrize(
    "make",
    [
        lambda random, xs: [random.randint(0, 9)],
        lambda random, xs: [random.choice(xs)],
        lambda random, xs: [x for x in xs if random.random() < 0.5],
        lambda random, xs: random.sample(xs, len(xs)),
    ],
)
def test_random_answers_give_no_rule(make):
    random = Random(1)
    questions = [random.choices(range(10), k=random.randint(3, 9)) for _ in range(8)]
    rows = [map(own_functions.as_text, (xs, make(random, xs))) for xs in questions]
    assert rules(rows) == []


def test_a_known_model_is_called_on_each_item():
    known = {"domain": Model((Case(Rule("domain", call(after, INPUT, "@"))),))}
    rows = {"a@x.org, b@c.net": "c.net, x.org", "k@z.io, j@m.de, q@a.fr": "a.fr, m.de, z.io"}
    assert texts(rows, known=known, effort=1) == [
        'input.items(",").map(x => domain(x)).sort().join(", ")'
    ]


def test_nothing_dearer_than_the_bound_is_proposed():
    assert rules(SORTING, bound=15) == []


def test_a_stop_is_passed_on_after_the_best_so_far():
    checks, found = iter(range(20)), []

    def check():
        if next(checks, None) is None:
            raise TimeoutError

    rows = own_functions.rows("halve the even")[0]
    with pytest.raises(TimeoutError):
        found.extend(propose(["input"], rows, {}, check=check))
    assert answer(found[0], "5 30 8") == "5 15 4"


def test_rows_of_plain_text_take_no_work():
    def check():
        raise AssertionError

    assert rules({"Ida Moss": "Moss, I.", "Abe Tarn": "Tarn, A."}, check=check) == []


PIECES = ["1", "23", "0", "-", ".", ",", " ", " ", ";", "[", "]", "a", "B", "9" * 40, "2024-01-05"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
LISTS = st.lists(st.sampled_from(["0", "1", "-3", "2.5", "7", "1" + "0" * 25]), max_size=4)


@settings(max_examples=60)
@given(
    st.dictionaries(st.tuples(TEXTS), TEXTS, max_size=5)
    | st.dictionaries(st.tuples(LISTS.map(" ".join)), LISTS.map(" ".join), max_size=5)
)
def test_whatever_is_proposed_misses_one_row_at_most(rows):
    for rule in rules(rows, effort=0.01):
        assert sum(answer(rule, *cells) != wanted for cells, wanted in rows.items()) <= 1
