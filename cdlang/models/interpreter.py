"""What a model means. The search kernel and the Python export are tested against this.

A run that needs a subproblem yields it and is sent its trace, so the depth of recursion is the
length of a list and not of Python's stack.
"""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any

from cdlang.models.cd.graph import NO_EDGE, Vertex
from cdlang.models.cd.instructions import (
    CLASSIFY,
    COMPARE,
    LOCATE,
    MOVE,
    NO_TAPE,
    PARK,
    PUSH,
    SOLVE,
    AssembledCD,
    assemble,
)
from cdlang.models.cd.notation import node_text
from cdlang.models.cd.program import End
from cdlang.models.cd.recording import Recording
from cdlang.models.limits import LIMITS, Limits, most_grown
from cdlang.models.model import Model
from cdlang.models.rules.expressions import Rule
from cdlang.models.rules.rounds import next_word
from cdlang.models.rules.running import run_rule
from cdlang.models.trace import CDRun, Failure, ProgramRun, Round, RuleRun, Trace, Verdict
from cdlang.models.words import Cells, Words, cells_of
from cdlang.support.errors import LimitError

type Asking[T] = Generator[Words, Trace, T]

BASE_CASE_HINT = "a recursion needs a case that answers without `solve`, and must get nearer to it"


class Interpreter:
    """Answers questions with one model. It is cheap to make and keeps nothing between them."""

    def __init__(self, model: Model, limits: Limits = LIMITS) -> None:
        self.model = model
        self.limits = limits
        self.facts, self.exact_facts = model.fact_tables
        codes = {x: x if isinstance(x, Rule) else assemble(x) for x in model.programs}
        self.cases = [
            (case, codes[case.positive], [(codes[each], wanted) for each, wanted in case.checks])
            for case in model.cases
        ]

    def ask(self, question: Words) -> Trace:
        """The answer, with its rounds, verdicts and subproblems but not their single steps."""
        return Inquiry(self).ask(question)

    def trace(self, question: Words) -> Trace:
        """As `ask`, and every run has the recording of its steps."""
        return Inquiry(self, record=True).ask(question)

    def fact(self, question: Words) -> Words | None:
        answer = self.facts.get(question)
        if self.exact_facts:
            return self.exact_facts.get(cells_of(question, self.model.split), answer)
        return answer

    def round(self, question: Words, written: Words = ()) -> Round:
        """What the cases say once `written` is the answer so far, whatever fact there is."""
        inquiry = Inquiry(self)
        return inquiry.drive(question, inquiry.consult(question, written))


class Inquiry:
    """The work on one question and its subproblems."""

    def __init__(
        self, interpreter: Interpreter, record: bool = False, steps: int | None = None
    ) -> None:
        self.interpreter = interpreter
        self.limits = interpreter.limits
        self.record = record
        self.steps_left = self.limits.steps if steps is None else steps
        self.rounds_left = self.limits.rounds
        self.depth = self.question_words = 0
        self.evaluated: dict[tuple[int, Cells], RuleRun] = {}

    def ask(self, question: Words) -> Trace:
        return self.drive(question, self.answer(question))

    def drive[T](self, question: Words, work: Asking[T]) -> T:
        """Finishes `work`, answering the subproblems that it and they ask."""
        if len(question) > self.limits.words and self.interpreter.model.cds:
            raise LimitError(
                f"the question has {len(question):,} words, and the limit is {self.limits.words:,}"
            )
        self.question_words = len(question)
        longest = min(self.limits.words, most_grown(len(question)))
        stack: list[tuple[Words, Asking[Any], int]] = [(question, work, 0)]
        in_progress = {question}
        solved: dict[Words, Trace] = {}
        circles = 0
        reply: Any = None
        while True:
            question, current, circles_before = stack[-1]
            self.depth = len(stack) - 1
            try:
                sub = current.send(reply)
            except StopIteration as finished:
                reply = finished.value
                stack.pop()
                if not stack:
                    result: T = reply
                    return result
                in_progress.remove(question)
                if circles == circles_before:  # or its answer depends on who is asking
                    solved[question] = reply
                continue
            if fact := self._fact(sub):
                reply = fact
            elif sub in in_progress:
                circles += 1
                reply = Trace(sub, None, "undefined", "circular")
            elif earlier := solved.get(sub):
                reply = Trace(sub, earlier.answer, earlier.outcome, "earlier", earlier=earlier)
            else:
                self._check_subproblem(sub, longest)
                stack.append((sub, self.answer(sub), circles))
                in_progress.add(sub)
                reply = None

    def answer(self, question: Words) -> Asking[Trace]:
        if fact := self._fact(question):
            return fact
        rounds = []
        written: list[str] = []
        while True:
            round_ = yield from self.consult(question, written)
            rounds.append(round_)
            if round_.word is None:
                return Trace(question, None, round_.outcome, "cases", rounds)
            if isinstance(round_.word, str):
                written.append(round_.word)
                if len(written) > most_grown(len(question)):
                    raise _endless_answer(len(written), "the limit for a question of this length")
                if self.interpreter.model.many:
                    continue
            return Trace(question, tuple(written), "answered", "cases", rounds)

    def consult(self, question: Words, written: Sequence[str]) -> Asking[Round]:
        self.rounds_left -= 1
        if self.rounds_left < 0:
            raise self._runaway(f"{self.limits.rounds:,} rounds", written)
        runs: dict[int, ProgramRun] = {}
        verdicts = []
        words = set()
        for case, positive, checks in self.interpreter.cases:
            for code, wanted in checks:
                run = runs.get(id(code))
                if run is None:
                    if isinstance(code, Rule):
                        run = self.run_rule(code, question, written)
                    else:
                        run = yield from self.run(code, question, written)
                    runs[id(code)] = run
                if (run.word is not None) != wanted:
                    verdicts.append(Verdict(case, None, run))
                    break
            else:
                run = runs[id(positive)]
                verdicts.append(Verdict(case, run.word, run))
                words.add(run.word)
        if len(words) == 1:
            return Round(verdicts, list(runs.values()), "answered", words.pop())
        return Round(verdicts, list(runs.values()), "conflict" if words else "undefined", None)

    def run_rule(self, rule: Rule, question: Words, written: Sequence[str]) -> RuleRun:
        """A rule is worked out once for a question, however many rounds that takes."""
        model = self.interpreter.model
        cells = cells_of(question, model.split)
        if (run := self.evaluated.get((id(rule), cells))) is None:
            run, self.steps_left = run_rule(rule, cells, self.steps_left, self.record)
            self.evaluated[id(rule), cells] = run
        if not model.many:
            return run
        return replace(run, word=next_word(run.answer, written, model.split, End()))

    def run(self, code: AssembledCD, question: Words, written: Sequence[str]) -> Asking[CDRun]:
        instructions = code.instructions
        tapes = (question, written, (), *code.memories)
        words: list[Any] = list(code.initial_words)
        on_tape = [NO_TAPE] * len(words)
        positions = [0] * len(words)
        queue: list[str] = []
        subproblems: list[Trace] = []
        recording = Recording(len(code.variables)) if self.record else None
        word = None
        failure: Failure | None = None
        steps, allowed = 0, self.steps_left
        landmark, next_landmark = None, 0
        here = 0
        while True:
            steps += 1
            if steps > allowed:
                raise self._out_of_steps(code, here, steps, written)
            operation, slot, source, detail, following, when_met, risky = instructions[here]
            if recording:
                recording.path.append(here)
            if risky:
                vertex = code.graph[here]
                if failure := _unreadable(code, vertex, words, on_tape):
                    break
                if vertex.may_stall:  # Brent's test: a state that comes back does so for ever
                    state = (here, len(subproblems), *positions, *on_tape)
                    if state == landmark:
                        raise _endless_cycle(code, here, "comes back unchanged to")
                    if steps > next_landmark:
                        landmark, next_landmark = state, 2 * steps
            if operation <= MOVE:
                if operation == MOVE:
                    tape, position = on_tape[source], positions[source] + detail
                else:
                    tape, from_end = source
                    position = (len(tapes[tape]) if from_end else -1) + detail
                if recording and tape != NO_TAPE:
                    recording.note_write(slot, tape, position)
                if position < 0 or position >= len(tapes[tape]):
                    failure = _off_tape(tape, position)
                    break
                on_tape[slot], positions[slot], words[slot] = tape, position, tapes[tape][position]
            elif operation <= CLASSIFY:
                held = words[slot]
                if (held == words[source] if operation == COMPARE else source(held)) is not detail:
                    following = when_met
                elif following == NO_EDGE:
                    failure = "unmet"
                    break
            elif operation == PUSH:
                queue.append(words[slot])
                if recording:
                    recording.note_push(words[slot])
            elif operation == LOCATE:
                position = positions[slot]
                at_edge = position >= len(tapes[on_tape[slot]]) - 1 if source else position <= 0
                if at_edge is not detail:
                    following = when_met
                elif following == NO_EDGE:
                    failure = "unmet"
                    break
            elif operation == PARK:
                tape, from_end = source
                position = len(tapes[tape]) if from_end else -1
                on_tape[slot], positions[slot], words[slot] = tape, position, None
                if recording:
                    recording.note_write(slot, tape, position)
            elif operation == SOLVE:
                self.steps_left = allowed - steps
                sub = yield tuple(queue)
                allowed = self.steps_left + steps
                queue.clear()
                subproblems.append(sub)
                if recording:
                    recording.note_solve()
                if sub.answer is None or len(sub.answer) != 1:
                    failure = "unsolved"
                    break
                on_tape[slot], positions[slot], words[slot] = NO_TAPE, 0, sub.answer[0]
                if recording:
                    recording.note_write(slot, NO_TAPE, len(subproblems) - 1)
            else:
                word = words[slot]
                break
            here = following
        self.steps_left = allowed - steps
        return CDRun(code, word, failure, here, words, steps, subproblems, recording)

    def _fact(self, question: Words) -> Trace | None:
        answer = self.interpreter.fact(question)
        return None if answer is None else Trace(question, answer, "answered", "fact")

    def _check_subproblem(self, question: Words, longest: int) -> None:
        if self.depth >= self.limits.depth:
            passed = f"subproblems go past the depth limit of {self.limits.depth:,}"
        elif len(question) > longest:
            passed = f"a subproblem grew past the limit of {longest:,} words"
        else:
            return
        raise LimitError(f"runaway recursion: {passed}", hint=BASE_CASE_HINT)

    def _out_of_steps(
        self, code: AssembledCD, here: int, steps: int, written: Sequence[str]
    ) -> LimitError:
        limit = f"{self.limits.steps:,} steps"
        if code.graph[here].depth and 2 * steps > self.limits.steps:
            return _endless_cycle(code, here, f"reaches the limit of {limit} at")
        return self._runaway(limit, written)

    def _runaway(self, limit: str, written: Sequence[str]) -> LimitError:
        if len(written) > max(self.depth, self.question_words):
            return _endless_answer(len(written), f"the limit of {limit}")
        if self.depth:
            return LimitError(
                f"runaway recursion: at depth {self.depth:,} after the limit of {limit}",
                hint=BASE_CASE_HINT,
            )
        return LimitError(f"the question takes more than the limit of {limit}")


def _endless_cycle(code: AssembledCD, here: int, how: str) -> LimitError:
    return LimitError(
        f"endless cycle: `{code.cd.name}` {how} `{node_text(code.graph[here].node)}`",
        hint="a cycle has to move a variable one way, to its exit or off the words",
    )


def _endless_answer(words: int, limit: str) -> LimitError:
    return LimitError(
        f"endless answer: no `end` after {words:,} words, at {limit}",
        hint="some case has to `answer end` once the answer is whole",
    )


def _unreadable(
    code: AssembledCD, vertex: Vertex, words: list[Any], on_tape: list[int]
) -> Failure | None:
    for variable in (*vertex.maybe_unset, *vertex.maybe_wordless):
        slot = code.variables.index(variable.name)
        if words[slot] is None and on_tape[slot] == NO_TAPE:
            return "unset"
        if words[slot] is None and variable in vertex.maybe_wordless:
            return "no word"
    return None


def _off_tape(tape: int, position: int) -> Failure:
    if tape == NO_TAPE:
        return "no position"
    return "off start" if position < 0 else "off end"
