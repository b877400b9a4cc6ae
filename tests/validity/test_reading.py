"""What a trained network says, held against exact enumeration of its small language."""

import copy
import itertools
import random
from collections import Counter

import numpy as np
import pytest
import torch

from cdlang.display.levels import Level, levels
from cdlang.validity.cursor import Cursor
from cdlang.validity.mask import Mask
from cdlang.validity.reader import Reader
from cdlang.validity.student import Student

SYMBOLS, LONGEST = "12+()", 9


@pytest.fixture(scope="module")
def language(is_sum):
    shapes = (
        "".join(s) for n in range(1, LONGEST + 1, 2) for s in itertools.product("1+()", repeat=n)
    )
    return [
        "".join(text)
        for shape in filter(is_sum, shapes)
        for text in itertools.product(*("12" if symbol == "1" else symbol for symbol in shape))
    ]


@pytest.fixture(scope="module")
def exact_chance(language):
    """For every viable prefix."""
    chance = Counter()
    for text in language:
        for size in range(1, len(text) + 1):
            chance[text[:size]] += len(SYMBOLS) ** (size - len(text)) / (LONGEST - size + 1)
    return chance


@pytest.fixture
def reader(sums):
    return Reader(sums)


def test_nothing_valid_is_painted_red(reader, language):
    assert [text for text in language if not reader.read(text).accepted] == []


def test_chance_is_near_the_exact_figure(reader, exact_chance):
    ratios = np.array([reader.read(text).chance / exact for text, exact in exact_chance.items()])
    assert np.median(abs(np.log(ratios))) < 0.15
    assert np.mean(abs(np.log(ratios)) < np.log(2)) > 0.95


def test_blame_falls_on_the_symbol_that_kills(reader, exact_chance):
    killed = [p + s for p in exact_chance for s in SYMBOLS if p + s not in exact_chance]
    right = [reader.read(text + "1").dead_at == len(text) - 1 for text in killed]
    assert np.mean(right) > 0.95


def test_a_prefix_is_dead_when_no_allowed_length_can_save_it(reader):
    assert reader.read("((((1").dead_at is None
    assert reader.read("(((((1").dead_at == 4
    too_long = reader.read("1+1+1+1+1+1")
    assert (too_long.dead_at, too_long.complete, too_long.chance) == (9, 0, 0)


def test_next_symbols_are_ranked(reader):
    ranked = reader.read("(1").next
    assert {step.symbol for step in ranked[:2]} == {"+", ")"}
    assert [step.viable > 0.5 for step in ranked] == [True, True, False, False, False]
    assert ranked[0].chance == pytest.approx(reader.read("(1" + ranked[0].symbol).chance)


def test_an_unknown_symbol_is_not_dead(reader):
    reading = reader.read("1+x1")
    assert (reading.unknown, reading.dead_at, reading.complete) == ((2,), None, None)
    assert [level for _, level in levels(reading)][1:] == [Level.SAFE, Level.UNKNOWN, Level.UNREAD]


def test_levels_mark_the_first_dead_symbol_and_differ_without_colour(reader):
    found = [level for _, level in levels(reader.read("1++1"))]
    assert found == [Level.SAFE, Level.SAFE, Level.FIRST_DEAD, Level.DEAD]
    assert len({level.emphasis for level in Level}) == len(Level) == 6


def test_a_suggested_ending_is_valid(reader, is_sum):
    for text in ["", "(", "((1+", "1+(2"]:
        assert is_sum(text + reader.ending(text))
    assert (reader.ending("1+2"), reader.ending("1++"), reader.ending("x")) == ("", None, None)


def test_editing_gives_what_a_fresh_reading_gives(sums, reader):
    draw, text = random.Random(0), ""
    for _ in range(60):
        at = draw.randint(0, len(text))
        text = text[:at] + draw.choice([*SYMBOLS, "", "x"]) + text[at + draw.randint(0, 1) :]
        edited, fresh = reader.read(text), Reader(sums).read(text)
        assert (edited.dead_at, edited.accepted) == (fresh.dead_at, fresh.accepted)
        assert edited.viable == pytest.approx(fresh.viable, abs=1e-4)
        assert len(reader.chances(text)) == len(reader.read(text).viable)


def test_a_keystroke_takes_one_step(reader, monkeypatch):
    reader.read("(1+2)")
    steps, advance = [], Cursor.advance
    monkeypatch.setattr(Cursor, "advance", lambda *given: steps.append(1) or advance(*given))
    for text in ["(1+2)+", "(1+2)", "(1+2"]:
        reader.read(text)
    assert len(steps) == 1


def test_a_reader_follows_further_training(sums):
    network = copy.deepcopy(sums)
    reader = Reader(network)
    before = reader.read("1+")
    network.model.weights = {name: w / 2 for name, w in network.model.weights.items()}
    network.version += 1
    assert before != reader.read("1+") == Reader(network).read("1+")


def test_single_steps_agree_with_the_fused_lstm(sums):
    coded = sums.alphabet.encode("(1+2))+1")
    student = Student(sums.model, torch.device("cpu"))
    fused = student.model.viable_logits(student.read([coded])[1])[1:, 0].detach()
    stepped = sums.model.viable_logits(Cursor.join(Cursor.start(sums.model).trail(coded)).memory)
    assert np.allclose(fused, stepped, atol=1e-3)


def test_the_mask_steers_a_decoder_that_knows_nothing(sums, is_sum):
    mask, texts = Mask.start(sums, 300), [""] * 300
    generator = torch.Generator().manual_seed(0)
    for _ in range(LONGEST + 2):
        steps = torch.multinomial(mask.allowed.float(), 1, generator=generator)[:, 0]
        texts = [t + (*mask.symbols, "")[s] for t, s in zip(texts, steps, strict=True)]
        mask = mask.advance(steps)
    assert mask.ended.all()
    assert np.mean([is_sum(text) for text in texts]) > 0.95
    assert len(set(texts)) > 50


def test_the_mask_leaves_room_to_finish(sums):
    mask = Mask.start(sums)
    for symbol in "((1+(":
        mask = mask.advance(torch.tensor([SYMBOLS.index(symbol)]))
    assert mask.allowed[0].tolist() == [True, True, False, False, False, False]


def test_mask_rows_can_be_reordered(sums):
    mask = Mask.start(sums, 2).advance(torch.tensor([0, 3])).select(torch.tensor([1, 0, 0]))
    after_one = [False, False, True, False, False, True]
    assert mask.allowed.tolist() == [[True, True, False, True, False, False], after_one, after_one]
