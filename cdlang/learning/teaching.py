"""Active learning of models: ask the question on which the rival models disagree most."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from cdlang.learning.budget import Clock, Stopped
from cdlang.learning.cds.judge import forgiving
from cdlang.learning.cds.proposer import CDProposal, propose_cds
from cdlang.learning.learner import report
from cdlang.learning.probes import vary
from cdlang.learning.result import Learned
from cdlang.learning.settings import Settings
from cdlang.models.bulk import answerer
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.model import Model
from cdlang.models.words import Words
from cdlang.support.progress import Monitor

SLACK = 40
"""How much dearer than the best a rival may be."""
TEMPERATURE = 14
"""A rival that costs this much more counts for 1/e as much."""
SPOT_CHECKS = 4
CANDIDATES, VARIED, PROBES = 1000, 100, 24

Answer = Words | None


class Enough(Exception):
    """Raised by whoever answers, to end the teaching and keep what was answered."""


@dataclass(frozen=True, slots=True)
class Query:
    question: Words
    guesses: tuple[Answer, ...]
    """The rivals' distinct answers, the present model's first."""
    rivals: int


@dataclass(frozen=True, slots=True)
class Taught:
    dataset: WordDataset
    learned: Learned
    asked: int
    settled: bool
    """Whether it ended because the rivals agree."""


def teach(
    dataset: WordDataset,
    settings: Settings,
    monitor: Monitor,
    ask: Callable[[Query], Answer],
    questions: Sequence[Words] = (),
    known: Model | None = None,
    most: int = 50,
) -> Taught:
    """Asks among `questions`, or the unlabelled ones, or else variations of the examples.

    `ask` returns None to skip a question.
    """
    held_out = {example.question for example in dataset.test}
    offered = sorted(set(questions or dataset.unlabelled))
    Random(0).shuffle(offered)
    asked: set[Words] = set()
    checks = 0
    while True:
        clock = Clock(monitor, settings.timeout)
        proposal = propose_cds(dataset, settings, clock, known)
        learned = report(proposal, settings, clock)
        try:
            fresh = _fresh(dataset, offered, asked | held_out)
            clock = Clock(monitor, settings.timeout)
            queries = _disputed(proposal, dataset, fresh, clock, real=bool(offered))
            if not queries and offered and checks < SPOT_CHECKS:
                queries, checks = _spot_checks(proposal, dataset, fresh), checks + 1
            for query in queries:
                if len(asked) == most:
                    raise Enough
                answer = ask(query)
                asked.add(query.question)
                if answer is not None:
                    dataset = _with_example(dataset, WordExample(query.question, answer))
                    break
            else:
                return Taught(dataset, learned, len(asked), settled=not queries)
        except (Enough, Stopped):
            return Taught(dataset, learned, len(asked), settled=False)


def _with_example(dataset: WordDataset, example: WordExample) -> WordDataset:
    unlabelled = tuple(each for each in dataset.unlabelled if each != example.question)
    return replace(dataset, train=(*dataset.train, example), unlabelled=unlabelled)


def _fresh(dataset: WordDataset, offered: Sequence[Words], barred: set[Words]) -> list[Words]:
    given = sorted({example.question for example in dataset.train})
    barred = barred.union(given)
    return [each for each in offered or vary(given, dataset.split, VARIED) if each not in barred]


def _spot_checks(proposal: CDProposal, dataset: WordDataset, fresh: Sequence[Words]) -> list[Query]:
    """Rivals agree for want of evidence where one row stands alone, or all have one answer.

    The cure is a question like that row, or unlike them all.
    """
    examples, lone = dataset.train, proposal.unexplained
    if not lone and len({example.answer for example in examples}) > 1:
        return []
    usual = {word for example in examples if example not in lone for word in example.question}
    telling = {word for example in lone for word in example.question} - usual
    question = max(
        fresh[:CANDIDATES],
        key=lambda words: (len(telling.intersection(words)), -len(usual.intersection(words))),
        default=None,
    )
    present = forgiving(answerer(proposal.model))
    return [] if question is None else [Query(question, (present(question),), 1)]


def _disputed(
    proposal: CDProposal, dataset: WordDataset, fresh: list[Words], clock: Clock, real: bool
) -> list[Query]:
    """The questions on which rivals part, the most telling first. `real` ones have an answer."""
    clock.check()
    present = forgiving(answerer(proposal.model))
    unanswered = [question for question in fresh[CANDIDATES:] if present(question) is None]
    candidates = fresh[:CANDIDATES] + unanswered[:PROBES]

    near = proposal.near_models(_spread(candidates), SLACK, clock)
    committee: dict[tuple[Answer, ...], float] = {}
    for rival, extra in ((proposal.model, 0), *near):
        clock.check()
        ask = forgiving(answerer(rival))
        committee.setdefault(tuple(map(ask, candidates)), math.exp(-extra / TEMPERATURE))

    # A real question has an answer, so a rival that leaves some without one is the less likely.
    weights = [
        weight * (math.exp(-4 * answers.count(None) / len(answers)) if real and answers else 1)
        for answers, weight in committee.items()
    ]
    doubts, seen = {}, {word for example in dataset.train for word in example.question}
    for question, answers in zip(candidates, zip(*committee, strict=True), strict=True):
        doubt = _doubt(answers, weights, real)
        if doubt > 0:
            # No rival may be the truth, and chance fails soonest on words that it has not met.
            novelty = len(set(question) - seen) / (1 + len(question))
            query = Query(question, tuple(dict.fromkeys(answers)), len(committee))
            doubts[query] = doubt * (1 + novelty)
    return sorted(doubts, key=lambda query: -doubts[query])


def _spread(questions: Sequence[Words]) -> list[Words]:
    """A few questions of all lengths."""
    by_length = sorted(questions, key=len)
    return by_length[:: max(1, len(by_length) // PROBES)]


def _doubt(answers: Sequence[Answer], weights: Sequence[float], real: bool) -> float:
    """The chance that two rivals differ. On a real question, no answer agrees with nothing."""
    shares: dict[Answer, float] = defaultdict(float)
    for answer, weight in zip(answers, weights, strict=True):
        shares[answer] += weight / sum(weights)
    silent = shares.pop(None, 0)
    if real and answers[0] is None:
        return 1 + silent
    if len(shares) < 2:
        return 0
    return sum(shares.values()) ** 2 - sum(share**2 for share in shares.values())
