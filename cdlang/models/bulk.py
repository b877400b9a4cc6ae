"""Answering many questions quickly, by running the Python export.

The export counts no steps. Each of its rounds is charged the most steps that it could take, and a
question that might be near a limit goes to the interpreter, which has the last word on limits.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from cdlang.models.cd.interpreter import Interpreter
from cdlang.models.cd.program import Loop, Statement
from cdlang.models.cd.shapes import by_shape
from cdlang.models.exports.python import to_python
from cdlang.models.limits import LIMITS, Limits
from cdlang.models.model import Model
from cdlang.models.words import Words
from cdlang.support.errors import LimitError

Answerer = Callable[[Words], Words | None]


def answerer(model: Model, limits: Limits = LIMITS) -> Answerer:
    """A function that answers, and fails, as the interpreter does. It is for one thread."""
    answer = _exported(model, limits)
    return by_shape(answer, model) if model.many or any(cd.is_deep for cd in model.cds) else answer


def _exported(model: Model, limits: Limits) -> Answerer:
    interpreter = Interpreter(model, limits)
    try:
        source = to_python(model, "model", limits)
    except LimitError:
        return lambda question: interpreter.ask(question).answer
    exported: dict[str, Any] = {}
    exec(compile(source, "<exported model>", "exec"), exported)
    decide = exported["decide"]
    answer_words: Answerer = exported["answer_words"]
    round_cost = _round_cost(model, limits)
    most_steps, most_words = limits.steps, limits.words
    steps_left = 0

    def metered_decide(words: Words, out: Words, solve: object = None) -> object:
        nonlocal steps_left
        steps_left -= round_cost(len(words) if len(words) > len(out) else len(out))
        if steps_left < 0:
            raise RuntimeError("perhaps past a limit")
        return decide(words, out, solve) if solve else decide(words, out)

    def answer(question: Words) -> Words | None:
        nonlocal steps_left
        if len(question) <= most_words:
            steps_left = most_steps
            try:
                return answer_words(question)
            except RuntimeError:  # Python's own RecursionError is one too
                pass
        return interpreter.ask(question).answer

    exported["decide"] = metered_decide
    return answer


def _round_cost(model: Model, limits: Limits) -> Callable[[int], int]:
    """The most steps that one round takes, given the length of its longer tape."""
    cds = model.cds
    memory = max((len(memory.words) for cd in cds for memory in cd.memories), default=0)
    least = limits.steps // limits.rounds + 1  # so that the rounds cannot run out first

    def most_steps(body: tuple[Statement, ...], turns: int) -> int:
        return sum(
            (turns * most_steps(each.body, turns) if each.advances else limits.steps + 1)
            if isinstance(each, Loop)
            else 1
            for each in body
        )

    @cache
    def cost(length: int) -> int:
        turns = max(length, memory) + 2
        return max(least, sum(1 + most_steps(cd.body, turns) for cd in cds))

    return cost
