"""Runs proposed cases on the examples, adds the facts that they need, and says what that costs."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from cdlang.learning.budget import Clock
from cdlang.learning.cds.judging.kernel import IN_TURN, RUNAWAY
from cdlang.learning.cds.judging.machine import Machine, Visit
from cdlang.learning.cds.task import Task
from cdlang.models.dataset import WordExample
from cdlang.models.limits import Limits
from cdlang.models.model import Case, Model
from cdlang.models.words import Words


@dataclass(frozen=True, slots=True)
class Judged:
    model: Model
    cost: int
    facts: tuple[WordExample, ...]
    unexplained: tuple[WordExample, ...]
    looked_up: Set[Words] = frozenset()
    """The facts that subproblems ask for."""
    explained: Sequence[Set[Words | int]] = ()
    """For each case, the questions that it answers. A subproblem that is no example is a hash."""
    knowledge: int = 0
    """The cost of the facts that are memory or are looked up, which no case is likely to save."""
    overruling: Set[Words] = frozenset()
    """The facts that hide a wrong answer."""
    asked: Mapping[Words, Set[Words | int]] = field(default_factory=dict)
    """For each fact, the subproblems that the cases asked in vain."""

    @classmethod
    def facts_only(cls, task: Task, examples: Sequence[WordExample]) -> Judged:
        facts = tuple(examples)
        return cls(task.model((), facts), task.costs.of_facts(facts), facts, facts)


class Judge:
    """Judges on some examples. Subproblems may take the other rows of the machine as facts."""

    def __init__(
        self, task: Task, machine: Machine, examples: Sequence[WordExample], clock: Clock
    ) -> None:
        self.task, self.machine, self.examples, self.clock = task, machine, examples, clock
        self.rows = [machine.row_of[example.question] for example in examples]
        self._judged: dict[tuple[Case, ...], Judged | None] = {}

    @classmethod
    def of(cls, task: Task, examples: Sequence[WordExample], clock: Clock) -> Judge:
        """One for which `examples` are all that there are."""
        longest = max(len(example.question) + 1 for example in examples)
        # A runaway candidate has to fail fast, and no useful one comes near these.
        limits = Limits(
            steps=2_000 + 40 * longest**2,
            depth=4 + longest,
            rounds=40 + 4 * longest,
            words=8 + longest,
        )
        answers = {example.question: example.answer for example in examples}
        answers |= {fact.question: fact.answer for fact in task.known_facts}
        return cls(task, Machine(answers, task.lexicon, limits), examples, clock)

    def on(self, sample: Sequence[WordExample]) -> Judge:
        same = len(sample) == len(self.examples)
        return self if same else Judge(self.task, self.machine, sample, self.clock)

    def judge(self, cases: tuple[Case, ...]) -> Judged | None:
        """None if the cases are past the capacities, or run away on an example."""
        if cases not in self._judged:
            self._judged[cases] = self._settle(cases) if self.task.admits(cases) else None
        return self._judged[cases]

    def trim(self, judged: Judged) -> Judged:
        """Drops cases and negatives for as long as that costs nothing."""
        for cases in self._trimmings(judged.model.cases):
            trimmed = self.judge(cases)
            if trimmed and trimmed.cost <= judged.cost:
                return self.trim(trimmed)
        return judged

    def _name(self, visit: Visit) -> Words | int:
        digest, row, _, _ = visit
        return self.questions[row] if row else digest

    @cached_property
    def questions(self) -> list[Words]:
        return [(), *self.machine.row_of]

    @cached_property
    def _longest_first(self) -> list[int]:
        return sorted(self.rows, key=lambda row: -len(self.questions[row]))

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

    def _settle(self, cases: tuple[Case, ...]) -> Judged | None:
        """Takes facts away one at a time, so that no two examples explain each other."""
        machine, questions = self.machine, self.questions
        machine.load(cases)
        deep = any(cd.is_deep for case in cases for cd in case.programs)
        wanted = machine.rows["answer"].tolist()
        asked: dict[Words, Set[Words | int]] = {}
        overruling: set[Words] = set()
        rows, settled = self._longest_first, False
        while not settled:
            right, met = [], []
            for row, (word, visits) in zip(
                rows, machine.ask_rows(rows, IN_TURN, self.clock), strict=True
            ):
                if word == wanted[row]:
                    right.append(row)
                    met += visits
                elif word == RUNAWAY:
                    return None
                else:
                    asked[questions[row]] = set(map(self._name, visits))
                    if word:
                        overruling.add(questions[row])
            # An answer that leaned on a fact has to hold up once that fact is gone.
            settled = not deep or (len(right) == len(rows) and rows is not self._longest_first)
            rows = right
        return self._weigh(cases, set(met), asked, overruling)

    def _weigh(
        self,
        cases: tuple[Case, ...],
        met: Set[Visit],
        asked: Mapping[Words, Set[Words | int]],
        overruling: Set[Words],
    ) -> Judged:
        task, costs = self.task, self.task.costs
        named = [(self._name(visit), visit[2]) for visit in met]
        explained = [{x for x, by in named if by >> index & 1} for index in range(len(cases))]
        looked_up = asked.keys() & {question for question, _ in named}
        facts = tuple(example for example in self.examples if example.question in asked)
        model = task.model(cases, facts)
        remembered = {memory.words for cd in model.cds for memory in cd.memories}
        consulted = looked_up | (task.bits.tables & {words[:-1] for words in remembered})
        answered = [len(questions) for questions in explained]
        cost = costs.of_model(cases, answered, facts, len(overruling), consulted, task.known_cds)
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
