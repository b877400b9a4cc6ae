"""The record of how a question was answered: rounds, cases, runs and subproblems."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from cdlang.models.cd.instructions import AssembledCD, Word
from cdlang.models.cd.program import CD, Answer, Node
from cdlang.models.cd.recording import Recording
from cdlang.models.model import Case
from cdlang.models.rules.expressions import Expression, Rule
from cdlang.models.words import Words

if TYPE_CHECKING:
    from cdlang.models.rules.recording import RuleRecording

Outcome = Literal["answered", "undefined", "conflict"]
Source = Literal["cases", "fact", "earlier", "circular"]
"""`earlier`: a subproblem solved before. `circular`: one that is being solved further up."""
Failure = Literal["off start", "off end", "no position", "unset", "no word", "unmet", "unsolved"]


@dataclass(slots=True, eq=False)
class CDRun:
    """One CD, run once."""

    code: AssembledCD = field(repr=False)
    word: Word | None
    """Its answer, or None where it is undefined."""
    failure: Failure | None
    last: int
    """The vertex at which it ended."""
    held: list[Word | None]
    """The word that each variable held then, in the order of `code.variables`."""
    steps: int
    """Nodes passed, the answer included and subproblems not."""
    subproblems: list[Trace] = field(repr=False)
    recording: Recording | None = field(repr=False)

    @property
    def program(self) -> CD:
        return self.code.cd

    @property
    def last_node(self) -> Node | Answer:
        return self.code.graph[self.last].node

    def tapes(self, question: Words, written: Words) -> tuple[Words, ...]:
        """The tapes that it ran on, by number."""
        return (question, written, (), *self.code.memories)


@dataclass(slots=True, eq=False)
class RuleRun:
    """One rule, evaluated once."""

    program: Rule = field(repr=False)
    word: Word | None
    """Its answer or, in a model that writes many words, the next word of it."""
    answer: str | None
    failed: Expression | None
    """The innermost expression that has no value, where the rule has no answer."""
    reason: str
    recording: RuleRecording | None = field(default=None, repr=False)
    subproblems: list[Trace] = field(default_factory=list, repr=False)
    """A rule asks none."""

    @property
    def steps(self) -> int:
        return len(self.recording.steps) if self.recording else 1


ProgramRun = CDRun | RuleRun


@dataclass(slots=True, eq=False)
class Verdict:
    """What one case said in one round."""

    case: Case
    word: Word | None
    decider: ProgramRun
    """The run of the positive, or of the negative one that blocked it."""

    @property
    def blocked(self) -> bool:
        return self.word is None and self.decider.word is not None


@dataclass(slots=True, eq=False)
class Round:
    """Every case consulted once, for one word."""

    verdicts: list[Verdict]
    """One for each case of the model, in its order."""
    runs: list[ProgramRun]
    """In the order in which they ran. Nothing runs twice in a round, or unless it is needed."""
    outcome: Outcome
    word: Word | None


@dataclass(slots=True, eq=False)
class Trace:
    question: Words
    answer: Words | None
    outcome: Outcome
    source: Source
    rounds: list[Round] = field(default_factory=list, repr=False)
    """Empty unless the source is `cases`."""
    earlier: Trace | None = field(default=None, repr=False)

    @property
    def subproblems(self) -> list[Trace]:
        """Those that this question asked itself, in order."""
        return [sub for round_ in self.rounds for run in round_.runs for sub in run.subproblems]

    def written(self, rounds: int | None = None) -> Words:
        """The answer so far, after that many rounds."""
        return tuple(each.word for each in self.rounds[:rounds] if isinstance(each.word, str))

    def walk(self) -> Iterator[tuple[int, Trace]]:
        """This question and all its subproblems, in the order asked, each with its depth."""
        pending = [(0, self)]
        while pending:
            depth, trace = pending.pop()
            yield depth, trace
            pending += ((depth + 1, sub) for sub in reversed(trace.subproblems))
