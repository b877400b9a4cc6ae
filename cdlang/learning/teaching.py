"""Active learning of models: ask the question on which the rival models disagree most."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from cdlang.cd.bulk import answerer
from cdlang.cd.dataset import Dataset, Example
from cdlang.cd.model import Model
from cdlang.cd.words import Words
from cdlang.learning.budget import Clock, Stopped
from cdlang.learning.judging import forgiving
from cdlang.learning.learner import Learner
from cdlang.learning.probes import vary
from cdlang.learning.result import Learned
from cdlang.learning.rivals import near_models
from cdlang.learning.settings import Settings
from cdlang.learning.task import Task
from cdlang.learning.warming import warm_up
from cdlang.support.progress import Monitor

SLACK = 40
"""How much dearer than the best a rival may be."""
TEMPERATURE = 14
"""A rival that costs this much more counts for 1/e as much."""
WORK = 4e6
ATTEMPTS = 8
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
    dataset: Dataset
    learned: Learned
    asked: int
    settled: bool
    """Whether it ended because the rivals agree."""


def teach(
    dataset: Dataset,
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
    offered = sorted(set(questions or dataset.unlabelled) - held_out)
    Random(0).shuffle(offered)
    asked: set[Words] = set()
    while True:
        learner = Learner(Task(dataset, settings, known), monitor, time.perf_counter())
        learned = learner.learn()
        try:
            queries = _queries(learner, offered, asked | held_out)
            for query in queries:
                if len(asked) == most:
                    raise Enough
                answer = ask(query)
                asked.add(query.question)
                if answer is not None:
                    dataset = _with_example(dataset, Example(query.question, answer))
                    break
            else:
                return Taught(dataset, learned, len(asked), settled=not queries)
        except (Enough, Stopped):
            return Taught(dataset, learned, len(asked), settled=False)


def _with_example(dataset: Dataset, example: Example) -> Dataset:
    unlabelled = tuple(each for each in dataset.unlabelled if each != example.question)
    return replace(dataset, train=(*dataset.train, example), unlabelled=unlabelled)


def _queries(learner: Learner, offered: Sequence[Words], barred: set[Words]) -> list[Query]:
    """The questions worth asking, the most telling first."""
    task, best, search = learner.task, learner.best, learner.search
    clock = Clock(learner.monitor, task.settings.timeout)
    clock.check()
    if search is None:
        raise Enough
    search.budget.clock = search.judge.clock = clock
    fresh = [q for q in offered or vary(task, VARIED) if q not in barred and q not in task.answers]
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
    real = bool(offered)
    weights = [
        weight * (math.exp(-4 * answers.count(None) / len(answers)) if real and answers else 1)
        for answers, weight in committee.items()
    ]
    doubts = {}
    for question, answers in zip(candidates, zip(*committee, strict=True), strict=True):
        doubt = _doubt(answers, weights, real)
        if doubt > 0:
            doubts[Query(question, tuple(dict.fromkeys(answers)), len(committee))] = doubt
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
