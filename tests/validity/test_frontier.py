"""How `frontier` finds the strings that it asks about."""

import numpy as np
import pytest

from cdlang.validity.alphabet import Alphabet
from cdlang.validity.frontier.mutation import Mutator
from cdlang.validity.frontier.outline import kinds_of, outline, shape_of
from cdlang.validity.frontier.replay import Replay
from cdlang.validity.reader import Reader
from cdlang.validity.space import Space

ASCII = Alphabet(map(chr, range(32, 127)))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("f(1.5, [')'])", ["f", "1.5", "')'", "[')']", "(1.5, [')'])"]),
        ("(a<b)>c", ["a", "b", "(a<b)", "c"]),
        (")(+", [")(+"]),
        ("", [""]),
    ],
)
def test_parts_are_words_quotations_and_brackets(text, parts):
    spans = outline(ASCII.encode(text), kinds_of(ASCII)).parts
    assert [text[start:stop] for start, stop in spans] == parts


def test_a_shape_ignores_what_fills_it():
    shapes = [
        shape_of(ASCII.encode(t), kinds_of(ASCII)) for t in ("a=[1]", "bc = ['{']", "a=[[1]]")
    ]
    assert shapes[0] == shapes[1] != shapes[2]


@pytest.mark.parametrize("lengths", [range(6), range(1, 2), range(7, 8), range(3, 30)])
def test_every_edit_keeps_to_the_allowed_lengths(lengths):
    space, rng = Space(Alphabet("a1(\"')<> ,"), lengths), np.random.default_rng(0)
    strings = space.uniform(space.random_lengths(60, rng), rng)
    mutator = Mutator(space, rng)
    mutator.learn_from(strings)
    for edit in range(len(mutator.edits)):
        mutants = [mutator.mutate(string, edit, len(string) // 2) for string in strings]
        assert all(space.admit(mutant) == mutant for mutant in mutants)


def test_a_rare_shape_is_not_crowded_out():
    replay = Replay()
    replay.add(["common"] * 5_000, valid=True, shape=1)
    replay.add(["rare"], valid=True, shape=2)
    assert replay.pick(replay.parents(1_000, np.random.default_rng(0))).count("rare") > 50


def test_parts_of_different_examples_are_accepted_together(trained):
    value = "(yes|never|[0-9]+)"
    network, _ = trained(
        rf"{value}|\[{value}(,{value})*]",
        "[],0123456789enrsvy",
        range(1, 15),
        4_000,
        ["never", "[yes]", "[12,3]"],
    )
    reader = Reader(network)
    assert all(reader.read(text).accepted for text in ["[never,40]", "[7,yes,never]"])
    assert reader.read("[never]]").dead_at == 7
