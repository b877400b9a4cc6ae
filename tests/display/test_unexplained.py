import pytest

from cdlang.display.unexplained import unexplained_rows
from tests.learning.rows import dataset


@pytest.mark.parametrize(
    ("rows", "split", "advice"),
    [
        (["a@b.org > b.org", "kim@site.net > site.net"], "words", 'split = "tokens"'),
        (["Ada King > A. King", "Bo Li > B. Li"], "tokens", 'split = "chars"'),
        (["Ada > ADA", "Bo > BO"], "words", "letter case"),
        (["1 2 > 3", "4 4 > 8"], "words", '"3" is not a word of its question; a rule can only'),
        (["b a > a and b", "c e d > c and d e"], "words", "more rows"),
    ],
)
def test_the_cause_is_named_when_most_rows_are_unexplained(rows, split, advice):
    data = dataset(*rows, split=split)
    assert advice in unexplained_rows(data.train, data)[-1].plain


def test_a_lone_row_is_taken_for_a_slip():
    data = dataset("a b > b", "c d > d", "e f > x")
    headline, row = unexplained_rows(data.train[-1:], data)
    assert "look for a slip" in headline.plain
    assert '"e f" -> "x"' in row.plain
