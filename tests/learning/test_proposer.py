"""The way into the search for CDs: slips, the bound, and what it loads."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.learning.families import FAMILIES
from cdlang.learning.budget import Clock
from cdlang.learning.cds.proposer import propose_cds
from cdlang.learning.settings import LONGEST_EXAMPLE, Settings
from cdlang.support.progress import Monitor
from tests.learning.rows import ask, dataset, fits

OPPOSITES = {"hot": "cold", "cold": "hot", "wet": "dry", "dry": "wet", "up": "down", "down": "up"}
DEPTHS = {"hot": 5, "cold": 3, "wet": 1, "dry": 4, "up": 5, "down": 3}
NEGATIONS = dataset(
    *(
        f"{'not ' * depth}{word} > {OPPOSITES[word] if depth % 2 else word}"
        for word, deepest in DEPTHS.items()
        for depth in range(1, deepest + 1)
    )
)
NOTE = ("see", "the", "note", "that", "was", "sent", "on", "Monday")


def proposed(data, **options):
    return propose_cds(data, Settings(), Clock(Monitor()), **options)


def spoiled(data, question, answer):
    rows = (
        replace(row, answer=answer) if row.question == tuple(question.split()) else row
        for row in data.train
    )
    return replace(data, train=tuple(rows))


def test_base_cases_are_no_slips():
    proposal = proposed(NEGATIONS)
    assert proposal.facts
    assert proposal.unexplained == ()


@pytest.mark.parametrize("answer", [NOTE, (), ("warm",)], ids=["note", "empty", "wrong word"])
@pytest.mark.parametrize(
    "question", ["not not not hot", "not not not not not up", "not not not dry"]
)
def test_a_slip_costs_no_recursion_and_no_other_row_is_blamed(question, answer):
    data = spoiled(NEGATIONS, question, answer)
    proposal = proposed(data)
    assert [" ".join(row.question) for row in proposal.unexplained] == [question]
    assert fits(proposal.model, data.train)
    assert ask(proposal.model, "not " * 9 + "down") == "up"


def test_a_note_in_a_base_case_is_the_only_slip():
    proposal = proposed(spoiled(NEGATIONS, "not hot", NOTE))
    assert [row.question for row in proposal.unexplained] == [("not", "hot")]
    assert ask(proposal.model, "not " * 9 + "down") == "up"


def test_a_row_too_long_to_search_is_still_answered_by_the_cases():
    data = dataset("a b > a", "c > c", "d e f > d", "g " * LONGEST_EXAMPLE + "h > g")
    proposal = proposed(data)
    assert proposal.facts == proposal.unexplained == ()
    assert fits(proposal.model, data.train)


@pytest.mark.parametrize("name", ["equal_lists", "nested_brackets"])
def test_a_bound_ends_the_search_early_and_hides_no_cheaper_model(name):
    data = next(family for family in FAMILIES if family.name == name).make(0)
    free, bounded = proposed(data), proposed(data, bound=60)
    assert proposed(data, bound=free.cost + 1).cost == free.cost
    assert bounded.ending == "exhausted"
    assert bounded.figures().pcds < free.figures().pcds
    assert fits(bounded.model, data.train)


def test_answers_of_many_words_load_neither_numba_nor_numpy():
    program = (
        "import sys; from tests.learning.rows import *\n"
        "data = dataset('a b > b a', 'c d > d c')\n"
        "assert fits(learned(data).model, data.train)\n"
        "assert not {'numba', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], check=True)
