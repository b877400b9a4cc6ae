"""Proposes deep CDs: those that answer with the help of subproblems.

What a subproblem answers depends on the final model, so these are only hopes. The search measures
the best of them in whole models.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from cdlang.learning.budget import Budget
from cdlang.learning.cds.bank import items as k
from cdlang.learning.cds.bank.bank import Bank
from cdlang.learning.cds.bank.items import NOTHING
from cdlang.learning.cds.compiled import Array
from cdlang.learning.cds.masks import masks_of, rows_of
from cdlang.learning.cds.recursion.oracle import Oracle
from cdlang.learning.cds.recursion.spans import spans_of, words_of
from cdlang.learning.cds.recursion.subproblems import Pieces, Solved, subproblems
from cdlang.learning.cds.recursion.writer import DeepWriter, Plan, Value, ever_longer
from cdlang.models.cd.program import (
    CD,
    Constant,
)

PIECE_LEVEL, GUARD_LEVEL = 50, 40
"""A deep CD has many parts, so each has to be a simple one."""
WORDS, STOPS = 50, 16
"""How many words of the bank may be pushed, and how many may end a span."""
REUSED = 30
"""How many first answers may feed a second subproblem, or be compared."""
PLAIN_WORDS = 10
"""How many words of the question a solved word may be compared with, or give way to."""
WRITTEN_PLANS, PLANS_AN_OUTCOME = 60, 8
WORTH = np.array([20, 60, -40])
"""Against a plan's level: each row that it gets right, each wanted one, and each wrong one."""


class Prospect(NamedTuple):
    right: int
    """The rows on which it should be right, if it leaves its own subproblems to others."""
    variants: Iterator[CD]
    """The CD, then the same for ever longer questions only, which is one way to leave them."""


def prospects(bank: Bank, oracle: Oracle, wanted: int, budget: Budget) -> Iterator[Prospect]:
    """Deep CDs, the most promising first. Being right on `wanted` rows counts most."""
    # A plan's level is a guess, so a few with each outcome are written out and costed.
    cheapest: dict[tuple[int, int], tuple[int, Plan]] = {}
    for plan in islice(_plans(bank, _solve(bank, oracle, budget), wanted), WRITTEN_PLANS):
        costed = bank.grammar.levels.of_cd(DeepWriter(bank, plan, NOTHING).cd), plan
        outcome = plan.right, plan.wrong
        cheapest[outcome] = min(cheapest.get(outcome, costed), costed, key=lambda each: each[0])
    for _, plan in sorted(
        cheapest.values(), key=lambda each: each[0] - _worth(each[1].right, each[1].wrong, wanted)
    ):
        shortest = min(len(bank.tapes.questions[row]) for row in rows_of(plan.right))
        # Where it seems wrong, that may be for want of its own help with the subproblem.
        for guard in dict.fromkeys((_guard(bank, plan), NOTHING)):
            yield Prospect(plan.right, ever_longer(DeepWriter(bank, plan, guard).cd, shortest))


def _solve(bank: Bank, oracle: Oracle, budget: Budget) -> list[Solved]:
    grammar, tapes = bank.grammar, bank.tapes
    words = words_of(bank, PIECE_LEVEL)
    starts = bank.of_sort(k.POINTER, PIECE_LEVEL if grammar.capacities.cycles else 0)
    starts = starts[bank.vectors[starts].max(axis=1) < tapes.first_memory_position]
    headings = []
    for step in grammar.capacities.steps:
        at = bank.vectors[starts]
        pairs = oracle.adjacent(tapes.text[at], tapes.text[at + step], step) & (at > 0)
        headings.append((starts[pairs.sum(axis=1) >= grammar.support][: oracle.starts], step))
    spans = spans_of(bank, headings, words[:STOPS], to_end=not grammar.counts_nodes)
    pieces = Pieces.of(bank, words[:WORDS], spans)
    first = subproblems(bank, pieces, oracle, budget)
    if not first or grammar.capacities.solves < 2:
        return first
    pieces = pieces.with_solved(first[:REUSED], grammar.levels.push)
    return first + subproblems(bank, pieces, oracle, budget)


def _plans(bank: Bank, solved: Sequence[Solved], wanted: int) -> Iterator[Plan]:
    if not solved:
        return
    tapes, levels = bank.tapes, bank.grammar.levels
    examples = len(tapes.examples)
    expected = tapes.answers
    replies = np.array([each.words[:examples] for each in solved])
    reply_levels = np.array(
        [each.level + levels.solve * each.depth + _inner_level(each) for each in solved]
    )

    plain = words_of(bank, PIECE_LEVEL, constants=False)[:PLAIN_WORDS]
    constants = list(dict.fromkeys(tapes.answers.tolist()))
    given: list[Value] = [*plain.tolist(), *(Constant(tapes.words[word]) for word in constants)]
    given_words = np.vstack([bank.vectors[plain, :examples], np.outer(constants, [1] * examples)])
    given_levels = np.append(bank.levels(plain) // 2, [levels.constant_answer] * len(constants))

    # A test is that a subproblem has an answer, or that its answer equals something.
    tested = min(len(solved), 2 * REUSED)
    partners = [index for index in range(tested) if solved[index].depth == 1]
    partners = partners if bank.grammar.capacities.solves > 1 else []
    others: list[Value | None] = [None, *given, *(solved[index] for index in partners)]
    other_words = np.vstack([given_words, replies[partners]])
    other_levels = np.concatenate(
        [[0], given_levels + 2 * levels.test, reply_levels[partners] + levels.test]
    )
    has_reply = masks_of(replies != 0)
    equal = masks_of(replies[:tested, None] == other_words) & has_reply[:tested, None]
    equal[[each.depth > 1 for each in solved[:tested]], len(given) :] = 0
    passes = np.column_stack([has_reply[:tested], equal]).ravel()
    test_levels = (reply_levels[:tested, None] + other_levels).ravel()

    defined = np.append(has_reply, passes[:, None] & masks_of(given_words != 0))
    right = np.append(
        masks_of(replies == expected), passes[:, None] & masks_of(given_words == expected)
    )
    level = np.append(reply_levels, test_levels[:, None] + given_levels)
    wrong = defined & ~right
    hopeful = np.flatnonzero(
        (np.bitwise_count(right & wanted) >= bank.grammar.support)
        & (2 * np.bitwise_count(right) >= np.bitwise_count(wrong))
    )
    gain = _worth(right[hopeful], wrong[hopeful], wanted) - level[hopeful]
    seen: Counter[tuple[int, int]] = Counter()
    for index in hopeful[np.argsort(-gain, kind="stable")].tolist():
        outcome = int(right[index]), int(wrong[index])
        seen[outcome] += 1
        if seen[outcome] > PLANS_AN_OUTCOME:
            continue
        if index < len(solved):
            yield Plan(solved[index], None, solved[index], *outcome)
        else:
            which, other, answer = np.unravel_index(
                index - len(solved), (tested, len(others), len(given))
            )
            yield Plan(solved[which], others[other], given[answer], *outcome)


def _worth(right: Array | int, wrong: Array | int, wanted: int) -> Any:
    return WORTH @ np.bitwise_count(np.array([right, right & wanted, wrong]))


def _inner_level(solved: Solved) -> int:
    return sum(each.level * 2 // 3 for each in set(solved.queue) if isinstance(each, Solved))


def _guard(bank: Bank, plan: Plan) -> int:
    """The cheap filter that spares a plan the most wrong rows, and none of its right ones."""
    filters = bank.of_sort(k.FILTER, GUARD_LEVEL)
    defined: Array = bank.items["defined"][filters]
    spared = np.bitwise_count(plan.wrong & ~defined) * (plan.right & ~defined == 0)
    return int(filters[spared.argmax()]) if spared.any() else NOTHING
