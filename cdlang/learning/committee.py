"""Query by committee: the questions on which models that fit the examples disagree."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cdlang.learning.budget import Clock
from cdlang.learning.cds.proposer import propose_cds
from cdlang.learning.result import Learned
from cdlang.models.bulk import text_answerer
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.models.words import Cells, question_of
from cdlang.support.errors import LimitError

SLACK = 40
"""How much dearer than the best a rival may be."""
TEMPERATURE = 14
"""A rival that costs this much more counts for 1/e as much."""
SILENCE = 4
"""A rival that answers no real question counts for e to the minus this as much."""
PROBES = 24
"""The questions that the search for rival CDs tells programs apart on."""

Answers = tuple[str | None, ...]


class Query(NamedTuple):
    question: Cells
    guesses: Answers
    """The rivals' distinct answers, the present model's first."""


def answers_of(model: Model, questions: Sequence[Cells]) -> Answers:
    """A question that takes the model past a limit has no answer."""
    ask, answers = text_answerer(model), list[str | None]()
    for question in questions:
        try:
            answers.append(ask(question))
        except LimitError:
            answers.append(None)
    return tuple(answers)


def disputed(
    learned: Learned,
    dataset: Dataset,
    known: Model | None,
    questions: Sequence[Cells],
    clock: Clock,
    are_real: bool,
) -> list[Query]:
    """The most telling first. Real questions have an answer, and made-up ones may have none."""
    committee: dict[Answers, float] = {}
    for model, extra_cost in _members(learned, dataset, known, questions, clock):
        clock.check()
        answers = answers_of(model, questions)
        silence = SILENCE * answers.count(None) / len(answers) if are_real and answers else 0
        committee.setdefault(answers, math.exp(-extra_cost / TEMPERATURE - silence))
    split, weights = dataset.split, list(committee.values())
    seen = {word for example in dataset.train for word in question_of(example.question, split)}
    doubts = {}
    for question, answers in zip(questions, zip(*committee, strict=True), strict=True):
        if (doubt := _doubt(answers, weights, are_real)) > 0:
            # No rival may be the truth, and chance fails soonest on words that it has not met.
            words = question_of(question, split)
            novelty = len(set(words) - seen) / (1 + len(words))
            doubts[Query(question, tuple(dict.fromkeys(answers)))] = doubt * (1 + novelty)
    return sorted(doubts, key=lambda query: -doubts[query])


def _members(
    learned: Learned,
    dataset: Dataset,
    known: Model | None,
    questions: Sequence[Cells],
    clock: Clock,
) -> list[tuple[Model, int]]:
    """The model and its rivals, each with how much dearer it is."""
    if learned.model.has_rules or not learned.model.cds:
        return [(learned.model, 0), *((rival.model, 0) for rival in learned.rivals)]
    by_length = sorted((question_of(cells, dataset.split) for cells in questions), key=len)
    probes = by_length[:: max(1, len(by_length) // PROBES)]
    proposal = propose_cds(dataset.in_words(), learned.settings, clock, known)
    return [(learned.model, 0), *proposal.near_models(probes, SLACK, clock)]


def _doubt(answers: Answers, weights: Sequence[float], is_real: bool) -> float:
    """The chance that two rivals differ. On a real question, no answer agrees with nothing."""
    shares: dict[str | None, float] = defaultdict(float)
    for answer, weight in zip(answers, weights, strict=True):
        shares[answer] += weight / sum(weights)
    silent = shares.pop(None, 0)
    if is_real and answers[0] is None:
        return 1 + silent
    if len(shares) < 2:
        return 0
    return sum(shares.values()) ** 2 - sum(share**2 for share in shares.values())
