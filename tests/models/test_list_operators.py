"""The operators on lists, numbers and truth."""

import decimal
from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cdlang
from cdlang.models.rules.declaration import DECLARED
from cdlang.models.rules.operators import arithmetic, lists, logic, loops, summaries
from cdlang.models.rules.types import DATE, NUMBER, TEXT, TRUTH
from cdlang.models.rules.values import Undefined

MODULES = {each.__name__ for each in (arithmetic, lists, logic, loops, summaries)}
OURS = [each for each in DECLARED.values() if each.function.__module__ in MODULES]
NUMBERS = st.one_of(
    st.integers(-4, 8),
    st.sampled_from([10**6, -(10**30), 10**999, Decimal("2.0"), Decimal("-0.5"), Decimal("9e999")]),
)

MEANINGS = {
    "xs.item(-2)": "5",
    "xs.item(6)": None,
    "xs.item(0)": None,
    "xs.item(1.5)": None,
    "xs.take(9)": "3 1 4 5 1",
    "xs.take(-1)": None,
    "xs.drop_last(9)": "",
    "xs.take_last(0)": "",
    "xs.slice(2, -2)": "1 4 5",
    "xs.slice(4, 6)": None,
    "xs.remove_slice(2, 4)": "3 1",
    "xs.every(2)": "3 4 1",
    "xs.insert(-1, 7)": "3 1 4 5 1 7",
    "xs.insert(7, 7)": None,
    "xs.replace_at(2, 0).replace(1, 9)": "3 0 4 5 9",
    "xs.without_first(1) + xs.without(1)": "3 4 5 1 3 4 5",
    "xs.swap(1, -2).rotate(-1)": "1 5 1 4 3",
    "xs.take(2).interleave(xs.drop(2))": "3 4 1 5 1",
    "xs.repeat(1000000)": None,
    "3.to(1)": "",
    "3.steps_to(1)": "3 2 1",
    "xs.distinct().interleave(xs.counts())": "3 1 1 2 4 1 5 1",
    "xs.most_common()": "1",
    "xs.mean()": "2.8",
    "xs.drop(9).product()": "1",
    "xs.drop(9).max()": None,
    "xs.running_sum().differences()": "1 4 5 1",
    "xs.positions(1)": "2 5",
    "xs.position(2)": None,
    "xs.split(1).map(x => x.length())": "1 2 0",
    "xs.chunks(2).flat_map(x => x.reverse())": "1 3 5 4 1",
    "xs.group_by(x => x % 2).flatten()": "3 1 5 1 4",
    "xs.filter((x, i) => x > i).sort_by(x => -x)": "5 4 3",
    "xs.take_while(x => x.is_odd()) + xs.drop_while(x => x < 5)": "3 1 5 1",
    "xs.running((a, b) => a.max(b))": "3 3 4 5 5",
    "xs.neighbours((a, b) => a * b)": "3 4 20 5",
    "xs.zip(xs.drop(1), (a, b) => a)": None,
    "xs.not_in([1, 4]) + xs.also_in([1])": "3 5 1 1",
    "xs.from_digits().digits()": "3 1 4 5 1",
    "[-7 // 2, -7 % 2, -7.5 // 2, -7.5 % 2, 7 / 2, 0.1 + 0.2]": "-4 1 -4 0.5 3.5 0.3",
    "1 / 0": None,
}


@pytest.mark.parametrize(("expression", "answer"), MEANINGS.items())
def test_meaning(expression, answer, tmp_path):
    is_number = expression.startswith(("xs.item", "xs.position(", "1 /")) or expression.endswith(
        ("common()", "mean()", "product()", "max()")
    )
    written = ".text()" if is_number else '.join(" ")'
    script = tmp_path / "rule.cd"
    script.write_text(f"rule r = input.number_list().let(xs => ({expression}){written})")
    assert cdlang.load(script).ask("3 1 4 5 1") == answer


@pytest.mark.parametrize("text", ["3 100 -2", "3,100,-2", "3; 100; -2;", "[3, 100, -2]"])
def test_lists_of_numbers_are_read_however_they_are_parted(text):
    assert summaries.number_list(text) == (3, 100, -2)


@pytest.mark.parametrize("text", ["3 x 2", "1-2", "1,200; 3,400", "1.2.3", "007 8", "1,,2"])
def test_other_text_is_no_list_of_numbers(text):
    with pytest.raises(Undefined):
        summaries.number_list(text)


def test_counts_in_long_lists_belong_to_the_list_that_was_given():
    for wanted in range(20):
        items = (7,) * wanted + (0,) * 50
        assert summaries.count_item(items, 7) == wanted
        assert summaries.contains_item(items, 7) == bool(wanted)
        assert summaries.position_of_item(items, 0) == wanted + 1


def test_arithmetic_ignores_the_decimal_context_of_its_host():
    with decimal.localcontext(prec=2):
        assert summaries.sum_items((Decimal("100.25"), 1)) == Decimal("101.25")
        assert arithmetic.multiply(Decimal("1.25"), 101) == Decimal("126.25")


def values_of(kind):
    if kind.name == "list":
        return st.lists(values_of(kind.of[0]), max_size=4).map(tuple)
    if kind.name == "function":
        return values_of(kind.of[-1]).map(lambda result: lambda *_: result)
    plain = {TEXT: st.text("ab ,1", max_size=4), TRUTH: st.booleans(), NUMBER: NUMBERS}
    plain[DATE] = st.sampled_from([datetime.min, datetime(2024, 2, 29, 13), datetime.max])
    return plain.get(kind, NUMBERS)


@settings(max_examples=1000)
@given(st.data())
def test_an_operator_gives_a_value_or_a_reason(data):
    operator = data.draw(st.sampled_from(OURS))
    arguments = [data.draw(values_of(kind)) for kind in operator.parameters]
    try:
        assert operator.function(*arguments) is not None
    except Undefined as reason:
        assert str(reason)
