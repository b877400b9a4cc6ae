"""Runs proposed cases through the real interpreter, adds the facts they need, and levels them."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from cdlang.learning.budget import Clock
from cdlang.learning.cds.task import Task
from cdlang.models.bulk import Answerer, answerer
from cdlang.models.cd.interpreter import Interpreter
from cdlang.models.dataset import WordExample
from cdlang.models.limits import Limits
from cdlang.models.model import Case, Model
from cdlang.models.trace import Trace
from cdlang.models.words import Words
from cdlang.support.errors import LimitError

BULK_FROM = 200
"""Examples past these are answered by the compiled model, which then pays."""


@dataclass(frozen=True, slots=True)
class Judged:
    model: Model
    cost: int
    facts: tuple[WordExample, ...]
    unexplained: tuple[WordExample, ...]
    looked_up: Set[Words] = frozenset()
    """The facts that subproblems ask for."""
    explained: Sequence[Set[Words]] = ()
    """For each case, the questions that it answers."""
    knowledge: int = 0
    """The cost of the facts that are memory or are looked up, which no rule is likely to save."""
    overruling: Set[Words] = frozenset()
    """The facts that hide a wrong answer."""
    asked: Mapping[Words, Set[Words]] = field(default_factory=dict)
    """For each fact of a deep model, the subproblems that the cases asked in vain."""


class Judge:
    """Judges on some of a task's examples. Subproblems may take the others as given."""

    def __init__(
        self,
        task: Task,
        examples: Sequence[WordExample],
        clock: Clock,
        answers: Mapping[Words, Words] | None = None,
    ) -> None:
        self.task = task
        self.examples = examples
        self.clock = clock
        self.answers = task.answers if answers is None else answers
        longest = max(len(example.question) + len(example.answer) for example in examples)
        # A runaway candidate has to fail fast, and no useful one comes near these.
        self.limits = Limits(2_000 + 40 * longest**2, 4 + longest, 40 + 4 * longest, 8 + longest)
        self._judged: dict[tuple[Case, ...], Judged | None] = {}

    @staticmethod
    def facts_for(task: Task, examples: Sequence[WordExample]) -> Judged:
        facts = tuple(examples)
        return Judged(task.model((), facts), task.costs.of_facts(facts), facts, facts)

    def facts_only(self) -> Judged:
        return self.facts_for(self.task, self.examples)

    def judge(self, cases: tuple[Case, ...]) -> Judged | None:
        """None if the cases are past the capacities, or run away on an example."""
        if cases not in self._judged:
            try:
                self._judged[cases] = self._settle(cases) if self._admitted(cases) else None
            except LimitError:
                self._judged[cases] = None
        return self._judged[cases]

    def trim(self, judged: Judged) -> Judged:
        """Drops cases and negatives for as long as that costs nothing."""
        for cases in self._trimmings(judged.model.cases):
            trimmed = self.judge(cases)
            if trimmed and trimmed.cost <= judged.cost:
                return self.trim(trimmed)
        return judged

    def interpreter(self, cases: Sequence[Case]) -> Interpreter:
        """One that has every example as a fact, if its cases could ask for them."""
        interpreter = Interpreter(self.task.model(cases), self.limits)
        if any(cd.is_deep for cd in interpreter.model.cds):
            interpreter.facts = dict(self.answers)
        return interpreter

    def _admitted(self, cases: tuple[Case, ...]) -> bool:
        capacities, known = self.task.capacities, self.task.known_cds
        return all(cd in known or capacities.admit(cd) for cd in Model(cases).cds) and all(
            case.positive in known or len(case.negatives) <= capacities.negatives for case in cases
        )

    def _trimmings(self, cases: tuple[Case, ...]) -> Iterator[tuple[Case, ...]]:
        known = self.task.known_cds
        for index, case in enumerate(cases):
            before, after = cases[:index], cases[index + 1 :]
            if case.positive not in known:
                yield before + after
            for negative in case.negatives:
                if negative not in known:
                    others = tuple(cd for cd in case.negatives if cd != negative)
                    yield (*before, replace(case, negatives=others), *after)

    def _settle(self, cases: tuple[Case, ...]) -> Judged:
        interpreter = self.interpreter(cases)
        missed: dict[Words, bool] = {}
        asked: dict[Words, Set[Words]] = {}
        traced, others = self.examples[:BULK_FROM], self.examples[BULK_FROM:]
        if any(cd.is_deep for cd in interpreter.model.cds):
            traced, missed = self.examples, self._missed_in_turn(interpreter, asked)
        elif others:
            missed = self._missed(answerer(interpreter.model, self.limits), others)
        explained: list[set[Words]] = [set() for _ in cases]
        looked_up: set[Words] = set()
        for example in (each for each in traced if each.question not in missed):
            self.clock.check()
            whole = interpreter.ask(example.question)
            if whole.answer != example.answer:
                missed[example.question] = whole.answer is not None
                continue
            for _, trace in whole.walk():
                looked_up.add(trace.question)
                for index in _answering(trace):
                    explained[index].add(trace.question)

        task, costs = self.task, self.task.costs
        facts = tuple(example for example in self.examples if example.question in missed)
        model = task.model(cases, facts)
        remembered = {memory.words for cd in model.cds for memory in cd.memories}
        consulted = looked_up | (task.bits.tables & {words[:-1] for words in remembered})
        overruling = {question for question, wrong in missed.items() if wrong}
        answered = [len(questions) for questions in explained]
        cost = costs.of_model(cases, answered, facts, len(overruling), consulted, task.known_cds)
        looked_up.intersection_update(missed)
        # A fact like those that are looked up is one more entry of their table.
        entries = {len(question) for question in looked_up}
        unexplained = tuple(
            fact
            for fact in facts
            if len(fact.question) not in entries and fact.question + fact.answer not in remembered
        )
        knowledge = costs.of_facts(facts, consulted) - costs.of_facts(unexplained)
        return Judged(
            model, cost, facts, unexplained, looked_up, explained, knowledge, overruling, asked
        )

    def _missed(self, ask: Answerer, examples: Sequence[WordExample]) -> dict[Words, bool]:
        """The questions that are missed, each with whether it is answered wrongly."""
        missed = {}
        for example in examples:
            self.clock.check()
            if (given := ask(example.question)) != example.answer:
                missed[example.question] = given is not None
        return missed

    def _missed_in_turn(
        self, interpreter: Interpreter, asked: dict[Words, Set[Words]]
    ) -> dict[Words, bool]:
        """Takes facts away one at a time, so that no two examples explain each other."""
        facts, missed = interpreter.facts, {}
        for example in sorted(self.examples, key=lambda example: -len(example.question)):
            self.clock.check()
            del facts[example.question]
            whole = interpreter.ask(example.question)
            asked[example.question] = {trace.question for _, trace in whole.walk()}
            if (given := whole.answer) != example.answer:
                facts[example.question], missed[example.question] = (
                    example.answer,
                    given is not None,
                )
        while again := self._missed(asker(interpreter), self.examples):
            missed |= again
            facts.update((question, self.answers[question]) for question in again)
        return missed


def asker(interpreter: Interpreter) -> Answerer:
    return lambda question: interpreter.ask(question).answer


def forgiving(answer: Answerer) -> Answerer:
    """Takes a question that passes a limit as having no answer."""

    def forgive(question: Words) -> Words | None:
        try:
            return answer(question)
        except LimitError:
            return None

    return forgive


def _answering(trace: Trace) -> set[int]:
    """The cases that gave a word."""
    return {
        index
        for round_ in trace.rounds
        for index, verdict in enumerate(round_.verdicts)
        if verdict.word is not None
    }
