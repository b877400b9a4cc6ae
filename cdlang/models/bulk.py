"""Answering many questions quickly, by running the Python export.

The export counts no steps. Each of its rounds is charged the most steps that it could take, and a
question that might be near a limit goes to the interpreter, which has the last word on limits.
Only an answer that is written word by word may go on for longer, up to `Limits.turns`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import chain, repeat
from typing import Any, Literal

from cdlang.models.cd.program import CD, Loop, Statement, loops
from cdlang.models.cd.stand_ins import through_stand_ins
from cdlang.models.exports.linking import Linker, PythonNames
from cdlang.models.exports.python import OWN_NAMES, ModelWriter, reads_words
from cdlang.models.exports.python_cd import BUILTINS_USED
from cdlang.models.interpreter import Interpreter
from cdlang.models.limits import LIMITS, Limits
from cdlang.models.model import Model
from cdlang.models.rules.evaluation import steps_to_make, steps_to_read
from cdlang.models.rules.expressions import Ask, Lambda
from cdlang.models.words import Cells, Words, composed, join_words, question_of, split_text
from cdlang.support.errors import LimitError

Answerer = Callable[[Words], Words | None]
TextAnswerer = Callable[[Cells], str | None]
Origin = int | Literal["fact"] | None
"""What answered: the index of a case, a fact, or nothing."""
Answered = tuple[str | None, Origin]


def text_answerer(model: Model, limits: Limits = LIMITS) -> TextAnswerer:
    """A function that answers, and fails, as the interpreter does. It is for one thread."""
    if not reads_words(model):
        return _Compiled(model, limits).in_text()
    answer_words, split = answerer(model, limits, patient=True), model.split
    exact, has_rules = model.fact_tables[1], model.has_rules
    is_plain = len(model.cell_names) == 1 and not (exact or has_rules)
    join = (" " if split == "words" else "").join

    def answer(cells: Cells) -> str | None:
        if is_plain and len(cells) == 1:
            words = answer_words(split_text(cells[0], split))
        else:
            model.check_cells(cells)
            question = question_of(cells, split)
            words = exact.get(tuple(map(composed, cells)))
            if words is None:
                words = answer_words(question if has_rules else tuple(question))
        return None if words is None else join(words)

    return answer


def origin_finder(model: Model) -> Callable[[Cells], Answered]:
    """As `text_answerer`, with what answered. Of cases that agree, that is the first."""
    answer, interpreter = text_answerer(model), Interpreter(model)
    alone = not (model.many or model.is_deep)
    cases = [text_answerer(replace(model, cases=(x,), facts=())) for x in model.cases if alone]

    def find(cells: Cells) -> Answered:
        if (text := answer(cells)) is None:
            return None, None
        if model.facts and interpreter.fact(question_of(cells, model.split)) is not None:
            return text, "fact"
        if len(model.cases) == 1:
            return text, 0
        if alone:
            return text, next(at for at, case in enumerate(cases) if case(cells) is not None)
        verdicts = interpreter.round(question_of(cells, model.split)).verdicts
        return text, next(at for at, verdict in enumerate(verdicts) if verdict.word is not None)

    return find


def forgiving_finder(model: Model) -> Callable[[Cells], Answered]:
    """A question that takes the model past a limit has no answer."""
    find = origin_finder(model)

    def forgiving(question: Cells) -> Answered:
        try:
            return find(question)
        except LimitError:
            return None, None

    return forgiving


def answerer(model: Model, limits: Limits = LIMITS, patient: bool = False) -> Answerer:
    """As `text_answerer`, from words to words. Only if `patient` does it give long answers."""
    ends = all(loop.advances for cd in model.cds for loop in loops(cd.body))
    answer = _Compiled(model, limits, counts_turns=patient and model.many and ends).in_words()
    takes_rounds = model.many or model.is_deep
    return through_stand_ins(answer, model) if takes_rounds and not model.has_rules else answer


class _Compiled:
    def __init__(self, model: Model, limits: Limits, counts_turns: bool = False) -> None:
        self.model, self.limits, self.counts_turns = model, limits, counts_turns
        self.interpreter = Interpreter(model, limits)
        self.steps_left = 0
        self.lambdas = [
            x for rule in model.rules for x in rule.body.walk() if isinstance(x, Lambda)
        ]

    def in_text(self) -> TextAnswerer:
        model, most_steps = self.model, self.limits.steps
        if (exported := self._export()) is None:
            return self._interpret
        entry = exported["answer"]

        def answer(cells: Cells) -> str | None:
            self.steps_left = most_steps
            try:
                text: str | None = entry(*cells)
            except RuntimeError, TypeError:  # past a limit, or another number of cells
                model.check_cells(cells)
                return self._interpret(cells)
            return text

        return answer

    def in_words(self) -> Answerer:
        interpreter = self.interpreter
        if not reads_words(self.model) or (exported := self._export()) is None:
            return lambda question: interpreter.ask(question).answer
        decide = exported["decide"]
        answer_words: Answerer = exported["answer_words"]
        round_cost = _round_cost(() if self.counts_turns else self.model.cds, self.limits)
        most_steps, most_words = self.limits.steps, self.limits.words

        def metered_decide(words: Words, out: Words, solve: object = None) -> object:
            self.steps_left -= round_cost(len(words) if len(words) > len(out) else len(out))
            if self.steps_left < 0:
                raise RuntimeError("perhaps past a limit")
            return decide(words, out, solve) if solve else decide(words, out)

        def answer(question: Words) -> Words | None:
            if len(question) <= most_words:
                self.steps_left = most_steps
                if self.counts_turns:
                    exported["count_turn"] = repeat(None, self.limits.turns).__next__
                try:
                    return answer_words(question)
                except RuntimeError, StopIteration:  # Python's own RecursionError is one too
                    pass
            return interpreter.ask(question).answer

        exported["decide"] = metered_decide
        return answer

    def _export(self) -> dict[str, Any] | None:
        """Its names, unless only the interpreter can run this model or keep it to the limits."""
        if any(isinstance(each, Ask) for outer in self.lambdas for each in outer.walk()):
            return None
        linker = Linker(PythonNames([*OWN_NAMES, *BUILTINS_USED, "answer"]))

        def asker(_name: str, other: Model) -> str:
            ask = text_answerer(other, self.limits)
            return linker.link(lambda *cells: ask(cells))

        try:
            blocks = ModelWriter(
                self.model, "answer", self.limits, linker, asker, True, self.counts_turns
            ).blocks()
            code = compile("\n".join(chain(*blocks)), "<exported model>", "exec")
        except LimitError, SyntaxError:  # it nests too deeply for Python
            return None
        exported = linker.namespace | {
            "count_made": self._meter(steps_to_make),
            "count_read": self._meter(steps_to_read),
        }
        exec(code, exported)
        return exported

    def _meter(self, steps: Callable[[object], int]) -> Callable[[object], object]:
        def count(value: object) -> object:
            self.steps_left -= steps(value)
            if self.steps_left < 0:
                raise RuntimeError("perhaps past a limit")
            return value

        return count

    def _interpret(self, cells: Cells) -> str | None:
        self.model.check_cells(cells)
        words = self.interpreter.ask(question_of(cells, self.model.split)).answer
        return None if words is None else join_words(words, self.model.split)


def _round_cost(cds: tuple[CD, ...], limits: Limits) -> Callable[[int], int]:
    """The most steps that one round takes, given the length of its longer tape."""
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
