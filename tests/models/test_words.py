"""Cutting text that is not English, and answers that are long."""

import pytest

import cdlang
from cdlang.models.words import KINDS, split_text

FIRST_WORD = """cd first { a = S + 1; require a is letters; answer a }
model m with split = "tokens" { first }"""


def both_ways(script):
    model, namespace = cdlang.run(script).model("m"), {}
    exec(model.export(), namespace)
    return model.ask, namespace["m"]


@pytest.mark.parametrize(
    "text", ["राहुल शर्मा", "தமிழ் மொழி", "สวัสดี ครับ", "مُحَمَّد عَلِي", "שָׁלוֹם לָךְ", "می\u200cروم خانه"]
)
def test_a_token_keeps_its_vowel_signs(text):
    first, last = text.split()
    assert split_text(text, "tokens") == (first, " ", last)
    assert KINDS["letters"](first)
    assert [ask(text) for ask in both_ways(FIRST_WORD)] == [first, first]


def test_other_text_is_cut_as_it_always_was():
    cut = ("x²", "_", "12", "語", "❤", "\ufe0f", "’", "é", "1", "\u20e3")  # noqa: RUF001
    assert split_text("".join(cut), "tokens") == cut


@pytest.mark.parametrize("split", ["words", "tokens", "chars"])
@pytest.mark.parametrize(("saved", "asked"), [("e\u0301", "\u00e9"), ("\u00e9", "e\u0301")])
@pytest.mark.parametrize(
    "parts",
    [
        'cd c { a = S + 1; require a == "E"; answer "y" }; model m SPLIT { c }',
        'cd c { memory k = "E"; a = S + 1; b = k.S + 1; require a == b; answer "y" }\n'
        "model m SPLIT { c }",
        'model m SPLIT { fact "E" -> "y" }',
        'rule r = input.lookup({"E": "y"}); model m SPLIT { r }',
        'rule r = "n"; model m SPLIT { r; fact "E" -> "y" }',
    ],
)
def test_an_accent_matches_however_it_is_saved(parts, saved, asked, split):
    script = parts.replace('"E"', f'"{saved}"').replace("SPLIT", f'with split = "{split}"')
    assert [ask(asked) for ask in both_ways(script)] == ["y", "y"]
    assert cdlang.run(f'{script}\nexpect m "{asked}" -> "y"').ok


def test_ask_gives_a_long_answer_that_the_export_gives():
    """Each word is found from the start again, which takes 13 million steps."""
    words = [f"w{number}" for number in range(3000)]
    script = """cd mirror { a = E - 1; o = out.S; while o is not last { o += 1; a -= 1 }; answer a }
        cd done { answer end }
        model m with answers = "many" { mirror; done unless mirror }"""
    (result,) = cdlang.run(f'{script}\nask m "{" ".join(words)}"').results
    assert result["answer"].split() == words[::-1]
