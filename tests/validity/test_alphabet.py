import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdlang.support.errors import CdlangError, LimitError
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.ledger import UNKNOWN, Ledger, keys_of
from cdlang.validity.space import Space

ATOMS = Alphabet(["C", "Cl", "l", "Br", "=", "\n", "語"])


def test_the_longest_symbol_matches_first():
    assert ATOMS.split("CCl=Br?B") == ["C", "Cl", "=", "Br", "?", "B"]
    assert ATOMS.encode("CB") is None


@given(st.lists(st.sampled_from(ATOMS.symbols)).map("".join))
def test_text_survives_coding(text):
    assert ATOMS.decode(ATOMS.encode(text)) == text


def test_a_text_has_one_spelling_and_so_one_length():
    c_then_l = ATOMS.encode("C") + ATOMS.encode("l")
    assert Space(ATOMS, range(1, 3)).admit(c_then_l) == ATOMS.encode("Cl")
    assert Space(ATOMS, range(2, 3)).admit(c_then_l) is None


def test_extra_symbols_take_their_characters_out_of_the_examples():
    assert Alphabet.of_texts(["CCl", "CO"], ["Cl", "c"]).symbols == ("C", "Cl", "O", "c")


@pytest.mark.parametrize("symbols", ["", ["a", ""], "\ud800"])
def test_unusable_alphabets_are_refused(symbols):
    with pytest.raises(CdlangError):
        Alphabet(symbols)


def test_limits_are_stated():
    with pytest.raises(LimitError, match="1,000"):
        Alphabet(map(chr, range(1_001)))
    with pytest.raises(LimitError, match="10,000"):
        Space(ATOMS, range(1, 10**12))


@given(st.lists(st.dictionaries(st.text(max_size=3), st.booleans())))
def test_a_ledger_is_a_dictionary(batches):
    ledger, expected = Ledger(), {}
    for batch in batches:
        texts = list(batch)
        new = [texts[row] for row in ledger.unseen(keys_of(texts + texts))]
        assert new == [text for text in texts if text not in expected]
        ledger.add(keys_of(new), [batch[text] for text in new])
        expected = batch | expected
    found = Ledger(ledger.entries()).find(keys_of([*expected, "never asked"]))
    assert found.tolist() == [*expected.values(), UNKNOWN]
