"""No answer is better than a made-up one, and a slip costs nothing but its own row."""

from random import Random

import pytest
from click.testing import CliRunner

import cdlang
from cdlang.commands import cdlang as command

NAMES = ["Ida Moss", "Abe Tarn", "Noor Quill", "Yusuf Adeyemi", "Marta Olsen", "Bo Lindqvist"]
FILED = [(name, "{1}, {0}".format(*name.split())) for name in NAMES]


def test_a_rows_own_text_is_no_constant_for_others():
    model = cdlang.learn(
        [("555.0111", "555-0111"), ("303.0154", "303-0154"), ("8200111", "820-0111")]
    )
    assert model.ask("") is model.ask("unknown") is None
    assert model.ask("212.0100") == "212-0100"


def test_nor_is_it_once_its_signs_and_accents_are_gone():
    rows = [
        (("Al", "Lee"), "al.lee"),
        (("Bo", "Núñez"), "bo.nunez"),
        (("Jo", "O'Neil"), "jo.oneil"),
    ]
    assert cdlang.learn(rows).ask(("Eve", "D'Arcy")) in (None, "eve.darcy")


@pytest.mark.parametrize("example", [("17", "4093"), ("sf", "San Francisco"), ("cat", "Katze")])
def test_one_row_that_nothing_explains_is_a_fact(example):
    model = cdlang.learn([example])
    assert model.unexplained == [example[0]]
    assert [model.ask(question) for question in ("12", "ny", "dog")] == [None] * 3


@pytest.mark.parametrize("question", ["31/02/2021", "13/13/2013", "soon", "", "1/2/3/2004"])
def test_an_impossible_date_has_no_answer(question):
    model = cdlang.learn([("28/02/1999", "1999-02-28"), ("01/11/2005", "2005-11-01")])
    assert model.ask(question) is None


def test_a_row_that_would_lose_a_word_is_left_open():
    model = cdlang.learn(FILED[:3], unlabelled=["Ada King Lowe", "Tess O'Neill", "Jo Ng"])
    assert model.ask("Ada King Lowe") is None
    assert model.ask("Tess O'Neill") == "O'Neill, Tess"


def test_an_answer_that_breaks_the_pattern_is_withheld():
    examples = [("404.555.0199", "404-555-0199"), ("(212) 555 0100", "212-555-0100")]
    model = cdlang.learn(examples, unlabelled=["+1 303 555 0142", "617 555 0106"])
    assert model.ask("+1 303 555 0142") in (None, "303-555-0142")
    assert model.ask("617 555 0106") == "617-555-0106"


def test_a_blank_gets_no_constant():
    model = cdlang.learn([("Ida", "Dr Ida"), ("Bo", "Dr Bo")], unlabelled=["", "Al"])
    assert (model.ask(""), model.ask("Al")) == (None, "Dr Al")


def test_roundings_that_the_examples_do_not_tell_apart_give_no_answer_where_they_differ():
    model = cdlang.learn([("112", "110"), ("431", "430"), ("74", "70")], unlabelled=["58", "21"])
    assert (model.ask("58"), model.ask("21")) == (None, "20")


def test_what_is_withheld_stays_so_when_saved(tmp_path):
    cdlang.learn(FILED[:3], unlabelled=["Ada King Lowe"]).save(tmp_path / "m.cd")
    again = cdlang.load(tmp_path / "m.cd")
    assert (again.ask("Eva May Holt"), again.ask("Eva Holt")) == (None, "Holt, Eva")


@pytest.mark.parametrize("row", range(len(FILED)))
@pytest.mark.parametrize(
    "spoil",
    [
        lambda answer: answer + " ",
        lambda answer: answer[:1] + answer[2:],
        lambda _: "ask at the desk, she may have married since",
        lambda _: "slip",
        lambda _: "",
    ],
)
def test_one_slip_is_named_and_costs_nothing(row, spoil):
    examples = [(x, spoil(y) if at == row else y) for at, (x, y) in enumerate(FILED)]
    model = cdlang.learn(examples)
    assert model.unexplained == [NAMES[row]], model.source
    assert model.ask("Eva Holt") == "Holt, Eva"


def test_a_slip_does_not_become_the_answer_to_rows_like_it():
    examples = [(f"w x{n} id v{n} y", f"v{n}") for n in range(12)]
    model = cdlang.learn([*examples, ("a id b c", "slip")], split="tokens")
    assert model.unexplained == ["a id b c"], model.source
    assert model.ask("p id q r") in ("q", None)


@pytest.mark.parametrize("seed", range(6))
def test_random_answers_stay_facts(seed):
    random = Random(seed)

    def word():
        return "".join(random.choices("abcdefghiklmnoprstu", k=random.randint(3, 8)))

    answers = [word, lambda: str(random.randrange(1000))][seed % 2]
    model = cdlang.learn(
        [(f"{word()}-{word()} {random.randrange(99)}", answers()) for _ in range(8)]
    )
    assert len(model.unexplained) == 8, model.source


@pytest.mark.parametrize("seed", ["an item 0", "an item 1", "an item 3", "a digit 4"])
def test_random_answers_to_lists_stay_facts(seed):
    random = Random(seed)
    lists = [random.choices("0123456789", k=random.randint(4, 9)) for _ in range(40)][:8]
    rows = {" ".join(x): random.choice(x if "item" in seed else "0123456789") for x in lists}
    model = cdlang.learn(rows, effort=0.1)
    assert len(model.unexplained) == 8, model.source


def test_the_report_counts_the_unlabelled_rows_that_are_answered():
    script = """
    dataset d { "a@x.org" -> "x.org"; "b@y.net" -> "y.net"; unlabelled "c@z.io"; unlabelled "?" }
    learn m from d
    """
    output = CliRunner().invoke(command, ["run", "-c", script]).output
    assert 'rule m = input.after("@")\n' in output
    assert "it answers 1 of 2 unlabelled rows" in output
    assert 'no answer for "?"' in output
    assert "minimal" not in output
