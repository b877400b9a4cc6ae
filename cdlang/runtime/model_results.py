"""The results of the statements about datasets and models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from cdlang.models.dataset import Example
from cdlang.models.model import Model
from cdlang.models.rules.notation import expression_text, value_text
from cdlang.models.trace import ProgramRun, RuleRun, Trace
from cdlang.models.words import join_words
from cdlang.runtime.results import Result
from cdlang.runtime.scope import Provenance
from cdlang.support.errors import Place


@dataclass(frozen=True)
class Answered(Result):
    model: Model
    trace: Trace

    @property
    def answer(self) -> str | None:
        words = self.trace.answer
        return None if words is None else join_words(words, self.model.split)

    def fields(self) -> Mapping[str, object]:
        return {"answer": self.answer, "outcome": self.trace.outcome}


@dataclass(frozen=True)
class Traced(Answered):
    def fields(self) -> Mapping[str, object]:
        split = self.model.split
        levels: list[list[object]] = [[]]  # without recursion, as they nest 10,000 deep
        for depth, trace in islice(self.trace.walk(), 1, None):
            levels[depth:] = [[]]
            levels[depth - 1].append(
                {
                    "question": join_words(trace.question, split),
                    "answer": None if trace.answer is None else join_words(trace.answer, split),
                    "subproblems": levels[depth],
                }
            )
        steps = [
            step for round_ in self.trace.rounds[:1] for x in round_.runs for step in _steps(x)
        ]
        ruled = {"steps": steps} if self.model.has_rules else {}
        return {**super().fields(), **ruled, "subproblems": levels[0]}


def _steps(run: ProgramRun) -> Iterator[Mapping[str, object]]:
    """Those of a rule. Text is given as it is, and any other value as a rule would write it."""
    if isinstance(run, RuleRun) and (recording := run.recording):
        texts = [expression_text(each.expression) for each in recording.outline.operations]
        for line, value, _, spans, _ in recording.steps:
            shown = value if value is None or isinstance(value, str) else value_text(value)
            yield {
                "rule": run.program.name,
                "expression": texts[line],
                "value": shown,
                "spans": spans,
            }


@dataclass(frozen=True)
class Expected(Answered):
    wanted: str | None
    place: Place

    @property
    def failed(self) -> bool:
        if self.wanted is None:
            return self.answer is not None
        return not self.model.is_right(self.answer, self.wanted)

    def fields(self) -> Mapping[str, object]:
        return {"ok": not self.failed, "answer": self.answer, "expected": self.wanted}


@dataclass(frozen=True)
class Miss:
    row: Example
    found: str | None


@dataclass(frozen=True)
class Scored(Result):
    rows: int
    misses: tuple[Miss, ...]
    held_out: bool
    """Whether these were `test` rows, and not the rows that are there to be learned."""

    @property
    def right(self) -> int:
        return self.rows - len(self.misses)

    @property
    def undefined(self) -> int:
        return sum(miss.found is None for miss in self.misses)

    @property
    def wrong(self) -> int:
        return len(self.misses) - self.undefined

    def fields(self) -> Mapping[str, object]:
        counts = {"right": self.right, "wrong": self.wrong, "undefined": self.undefined}
        return counts | {"held_out": self.held_out}


@dataclass(frozen=True)
class ModelLearned(Result):
    name: str
    provenance: Provenance

    def fields(self) -> Mapping[str, object]:
        learned = self.provenance.learned
        return {
            "nodes": learned.model.size,
            "cases": len(learned.model.cases),
            "facts": len(learned.model.facts),
            **learned.figures._asdict(),
            "minimal": learned.minimal,
            "seconds": learned.seconds,
            "ending": learned.ending,
            "rules": len(learned.model.rules),
            "rivals": len(learned.rivals),
            "unexplained": [row.place.line for row in learned.unexplained if row.place],
        }
