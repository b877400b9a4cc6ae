import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from benchmarks.learning.families import FAMILIES, Draw, draw_rows
from benchmarks.learning.shallow_families import after_marker, equal_lists
from benchmarks.learning.trial import disguised
from cdlang.learning.cds.bank import bank
from cdlang.learning.settings import Capacities, uses_kinds
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from tests.learning.rows import ask, dataset, fits, learned, random_dataset

TUNED = {family.name: family for family in FAMILIES if not family.held_out}
AFTER_ID = dataset("x y id 41 z > 41", "id 7 id 8 > 7", "q id k r s > k")
NOISE = random_dataset(Random(0), rows=30, longest=12, words="abcdefgh")


@pytest.mark.parametrize(
    "name",
    [
        "after_last_marker",
        "equal_lists",
        "value_or_default",
        "index_by_tally",
        "predecessor_from_a_row",
        "parallel_tables",
        "add",
        "commutative",
        "grandparent",
        "nested_brackets",
        "fold_three",
        "is_red",
    ],
)
def test_generalises_to_longer_questions_of_new_words(name):
    data = TUNED[name].make(0)
    assert fits(learned(data).model, data.train + data.test)


def test_reports_a_proof_and_the_papers_figures():
    result = learned(dataset("x y id b z > b", "id c id d > c", "q id k r s > k"))
    assert (result.model.size, result.ending, result.minimal) == (7, "proved", True)
    assert result.figures.pcds >= result.figures.vcds > 0
    assert result.figures.gamma >= 7


@pytest.mark.parametrize("criterion", ["bits", "nodes"])
@pytest.mark.parametrize("lengths", [(1,), (0, 1, 3)], ids=["one", "many"])
@pytest.mark.parametrize("seed", range(6))
def test_any_consistent_dataset_gets_a_model(seed, lengths, criterion):
    data = random_dataset(Random(seed), rows=1 + 2 * seed, longest=5, answer_lengths=lengths)
    assert fits(learned(data, criterion=criterion, effort=0.05).model, data.train)


@pytest.mark.parametrize("row", ["> a", "a >", ">", "> a b", "a > a"])
def test_one_row_with_empty_sides(row):
    data = dataset(row)
    assert fits(learned(data).model, data.train)


def test_refusals():
    with pytest.raises(CdlangError, match="no examples"):
        learned(WordDataset(()))
    with pytest.raises(CdlangError, match='"a b" has two answers'):
        learned(dataset("a b > a", "c > c", "a b > b"))


@pytest.mark.parametrize("name", ["equal_lists", "predecessor_from_a_row", "commutative"])
def test_order_and_spelling_do_not_matter(name):
    data = TUNED[name].make(3)

    def outline(data):
        model = learned(data).model
        right = sum(fits(model, [example]) for example in data.test)
        return [cd.size for cd in model.cds], len(model.facts), right

    assert outline(data) == outline(disguised(data, 1)) == outline(disguised(data, 2))


def test_same_model_in_any_process():
    program = (
        "from tests.learning.test_learner import *\n"
        "print(learned(NOISE).model, learned(TUNED['grandparent'].make(1)).model)"
    )
    here = f"{learned(NOISE).model} {learned(TUNED['grandparent'].make(1)).model}\n"
    for seed in "15":
        there = subprocess.run(
            [sys.executable, "-c", program],
            env=os.environ | {"PYTHONHASHSEED": seed},
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
            check=True,
        )
        assert there.stdout == here


@pytest.mark.parametrize("rows", [20, 400])
@pytest.mark.parametrize("row", [after_marker, equal_lists])
def test_one_slip_in_twenty_is_pointed_out(row, rows):
    clean = draw_rows(row, Draw(1, False), rows)
    slips = tuple(replace(each, answer=(f"slip{at}",)) for at, each in enumerate(clean[::20]))
    result = learned(WordDataset(slips + tuple(each for at, each in enumerate(clean) if at % 20)))
    assert result.unexplained == tuple(row.as_text("words") for row in slips)
    assert fits(result.model, slips + draw_rows(row, Draw(1, True), 30))


def test_a_rare_kind_of_row_is_found_among_many():
    usual = draw_rows(after_marker, Draw(0, False), 600)
    rare = tuple(WordExample((f"a{number}", f"b{number}"), ("none",)) for number in range(6))
    result = learned(WordDataset(usual + rare))
    assert (result.model.facts, ask(result.model, "p q r")) == ((), "none")


@pytest.mark.parametrize(
    "capacity",
    [
        {"conditions": 0},
        {"assignments": 1},
        {"cycles": 0},
        {"backward": False},
        {"memories": 0},
        {"pushes": 1},
        {"solves": 1},
        {"negatives": 0},
    ],
    ids=str,
)
@pytest.mark.parametrize("name", ["value_or_default", "predecessor_from_a_row", "grandparent"])
def test_capacities_hold(name, capacity):
    data, most = TUNED[name].make(0), Capacities(**capacity)
    model = learned(data, effort=0.1, **capacity).model
    assert fits(model, data.train)
    assert all(map(most.admit, model.cds))
    assert all(len(case.negatives) <= most.negatives for case in model.cases)


def test_kinds_are_ours_and_not_the_papers():
    numbers = dataset(
        "buy 12 eggs > 12", "7 up > 7", "flat no 30 b c > 30", "a b c 5 > 5", "it is 8 now ok > 8"
    )
    assert ask(learned(numbers).model, "this long line holds 99 and more") == "99"
    assert not uses_kinds(learned(numbers, criterion="nodes").model)


def test_using_builds_on_a_known_model():
    table = " ".join(map(str, range(30)))
    sums = ("2 + 3 > 5", "4 + 0 > 4", "1 + 6 > 7", "5 + 4 > 9", "0 + 2 > 2", "7 + 1 > 8")
    add = learned(dataset(*sums, memories=[table])).model
    three = dataset("1 + 2 + 4 > 7", "5 + 3 + 1 > 9", "2 + 6 + 3 > 11", "4 + 4 + 2 > 10")
    model = learned(three, known=add).model
    assert set(add.cds) < set(model.cds)
    assert (ask(model, "9 + 8 + 7"), ask(model, "9 + 8")) == ("24", "17")
    with pytest.raises(CdlangError, match="split"):
        learned(dataset("ab > a", split="chars"), known=add)


def test_a_rival_comes_with_a_question_that_tells_them_apart():
    result = learned(dataset("a , b k > b", "c l m , d > d", ", f > f", "g h , i j n > i"))
    assert result.rivals
    for rival in result.rivals:
        (question,) = rival.question
        assert ask(rival.model, question) != ask(result.model, question)
    assert not learned(dataset("a b > a", "c > c", "d e f g > d")).rivals


class StopsAtOnce(Monitor):
    def report(self, progress):
        self.stop_requested = True


@pytest.mark.parametrize("data", [NOISE, WordDataset(draw_rows(after_marker, Draw(0, False), 300))])
def test_a_stop_leaves_a_model(data):
    learned(AFTER_ID)
    stopped = learned(data, monitor=StopsAtOnce(), effort=1e6)
    timed_out = learned(data, timeout=0, effort=1e6)
    assert (stopped.ending, timed_out.ending) == ("interrupted", "timeout")
    assert fits(stopped.model, data.train)
    assert fits(timed_out.model, data.train)
    assert not stopped.minimal


def test_the_cap_on_memory_ends_the_search(monkeypatch):
    monkeypatch.setattr(bank, "MEMORY_CAP", 2**22)
    result = learned(NOISE, effort=1e6)
    assert result.ending == "memory"
    assert fits(result.model, NOISE.train)
