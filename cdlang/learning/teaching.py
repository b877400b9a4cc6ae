"""Active learning of models: ask the question on which the rival models disagree most."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from cdlang.learning.budget import Clock, Stopped
from cdlang.learning.judging import forgiving
from cdlang.learning.learner import Learner
from cdlang.learning.probes import vary
from cdlang.learning.result import Learned
from cdlang.learning.rivals import near_models
from cdlang.learning.settings import Settings
from cdlang.learning.task import Task
from cdlang.learning.warming import warm_up
from cdlang.models.bulk import answerer
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.model import Model
from cdlang.models.words import Words
from cdlang.support.progress import Monitor

SLACK = 40
"""How much dearer than the best a rival may be."""
TEMPERATURE = 14
"""A rival that costs this much more counts for 1/e as much."""
WORK = 4e6
ATTEMPTS = 8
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
    warm_up(monitor)
    held_out = {example.question for example in dataset.test}
    offered = sorted(set(questions or dataset.unlabelled))
    Random(0).shuffle(offered)
    asked: set[Words] = set()
    checks = 0
    while True:
        learner = Learner(Task(dataset, settings, known), monitor, time.perf_counter())
        learned = learner.learn()
        try:
            fresh = _fresh(learner.task, offered, asked | held_out)
            queries = _disputed(learner, fresh, real=bool(offered))
            if not queries and offered and checks < SPOT_CHECKS:
                queries, checks = _spot_checks(learner, fresh), checks + 1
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


def _fresh(task: Task, offered: Sequence[Words], barred: set[Words]) -> list[Words]:
    questions = offered or vary(task, VARIED)
    return [each for each in questions if each not in barred and each not in task.answers]


def _spot_checks(learner: Learner, fresh: Sequence[Words]) -> list[Query]:
    """Rivals agree for want of evidence where one row stands alone, or all have one answer.

    The cure is a question like that row, or unlike them all.
    """
    examples, lone = learner.task.examples, learner.best.unexplained
    if not lone and len({example.answer for example in examples}) > 1:
        return []
    usual = {word for example in examples if example not in lone for word in example.question}
    telling = {word for example in lone for word in example.question} - usual
    question = max(
        fresh[:CANDIDATES],
        key=lambda words: (len(telling.intersection(words)), -len(usual.intersection(words))),
        default=None,
    )
    present = forgiving(answerer(learner.best.model))
    return [] if question is None else [Query(question, (present(question),), 1)]


def _disputed(learner: Learner, fresh: list[Words], real: bool) -> list[Query]:
    """The questions on which rivals part, the most telling first. `real` ones have an answer."""
    task, best, search = learner.task, learner.best, learner.search
    clock = Clock(learner.monitor, task.settings.timeout)
    clock.check()
    if search is None:
        raise Enough
    search.budget.clock = search.judge.clock = clock
    present = forgiving(answerer(best.model))
    unanswered = [question for question in fresh[CANDIDATES:] if present(question) is None]
    candidates = fresh[:CANDIDATES] + unanswered[:PROBES]

    near = near_models(search, _spread(candidates), SLACK, WORK * task.settings.effort, ATTEMPTS)
    committee: dict[tuple[Answer, ...], float] = {}
    for rival in (best, *near):
        clock.check()
        ask = forgiving(answerer(rival.model))
        extra = 0 if rival is best else rival.cost - search.best.cost
        committee.setdefault(tuple(map(ask, candidates)), math.exp(-extra / TEMPERATURE))

    # A real question has an answer, so a rival that leaves some without one is the less likely.
    weights = [
        weight * (math.exp(-4 * answers.count(None) / len(answers)) if real and answers else 1)
        for answers, weight in committee.items()
    ]
    doubts, seen = {}, {word for example in task.examples for word in example.question}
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
