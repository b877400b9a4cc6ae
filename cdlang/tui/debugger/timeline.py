"""A trace laid out as a line of numbered moments, and the ways of moving along it."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cdlang.models.cd.graph import NO_EDGE
from cdlang.models.cd.recording import Recording
from cdlang.models.model import Program
from cdlang.models.rules.recording import RuleRecording
from cdlang.models.trace import CDRun, ProgramRun, Round, RuleRun, Trace
from cdlang.models.words import Words

Phase = Literal["done", "asking", "returned"]
"""A `solve` has two moments, one on each side of its subproblem."""


@dataclass(eq=False)
class Frame:
    """A question, with the moments that belong to it and to its subproblems."""

    asked: Trace
    trace: Trace
    """The same, unless it was solved earlier in a case that is folded."""
    depth: int
    number: int
    first: int
    last: int = 0
    round_starts: list[int] = field(default_factory=list)


class Stretch(NamedTuple):
    """Steps of one run with no subproblem between them. A fact has one moment and no run."""

    frame: Frame
    round_number: int = 0
    run: ProgramRun | None = None
    steps: range = range(1)
    resumes: bool = False
    asks: bool = False


class Moment(NamedTuple):
    frame: Frame
    round_number: int
    run: ProgramRun | None
    step: int
    phase: Phase

    @property
    def round(self) -> Round | None:
        return self.frame.trace.rounds[self.round_number] if self.run else None

    @property
    def cd_run(self) -> CDRun | None:
        return self.run if isinstance(self.run, CDRun) else None

    @property
    def rule_run(self) -> RuleRun | None:
        return self.run if isinstance(self.run, RuleRun) else None

    @property
    def recording(self) -> Recording:
        assert self.cd_run and self.cd_run.recording
        return self.cd_run.recording

    @property
    def rule_recording(self) -> RuleRecording:
        assert self.rule_run and self.rule_run.recording
        return self.rule_run.recording

    @property
    def vertex(self) -> int:
        """Of a CD's graph, or the line of a rule's outline."""
        assert self.run and self.run.recording
        return self.run.recording.path[self.step]

    @property
    def going_to(self) -> int | None:
        """The end of the edge taken: `NO_EDGE` for the sink, None if there is none."""
        if not (run := self.cd_run) or self.phase == "asking":
            return None
        if self.step + 1 < run.steps:
            return self.recording.path[self.step + 1]
        return NO_EDGE if run.failure else None

    @property
    def tapes(self) -> tuple[Words, ...]:
        trace = self.frame.trace
        if not self.cd_run:
            return (trace.question, trace.written(self.round_number))
        return self.cd_run.tapes(trace.question, trace.written(self.round_number))


@dataclass
class Breakpoints:
    nodes: dict[Program, set[int]] = field(default_factory=dict)
    every_solve: bool = False

    def toggle(self, program: Program, vertex: int) -> None:
        self.nodes[program] = self.nodes.get(program, set()) ^ {vertex}


class Timeline:
    """Runs that end undefined are folded away, unless `unfolded`, `opened` or nothing answers."""

    def __init__(
        self, trace: Trace, unfolded: bool = False, opened: Collection[ProgramRun] = ()
    ) -> None:
        self.trace, self.unfolded, self.opened = trace, unfolded, opened
        self.frames: list[Frame] = []
        self.length = 0
        self._stretches: list[Stretch] = []
        self._starts: list[int] = []
        self._laid_out: set[Trace] = set()
        stack = [self._lay_out(trace, 0)]
        while stack:
            if sub := next(stack[-1], None):
                stack.append(self._lay_out(sub, len(stack)))
            else:
                stack.pop()
        self.depth = max(frame.depth for frame in self.frames)

    def __getitem__(self, position: int) -> Moment:
        index = bisect_right(self._starts, position) - 1
        stretch, offset = self._stretches[index], position - self._starts[index]
        phase: Phase = "returned" if stretch.resumes and not offset else "done"
        if stretch.asks and offset == len(stretch.steps) - 1:
            phase = "asking"
        return Moment(
            stretch.frame, stretch.round_number, stretch.run, stretch.steps[offset], phase
        )

    def over(self, position: int) -> int:
        return (
            self[position + 1].frame.last + 1 if self[position].phase == "asking" else position + 1
        )

    def out(self, position: int) -> int:
        return self[position].frame.last + 1

    def cause(self) -> int:
        """The last moment of the innermost question whose lack of an answer is to blame."""
        blamed = self.frames[0]
        for frame in self.frames:
            inside = frame.depth == blamed.depth + 1 and frame.first <= blamed.last
            if inside and blamed.trace.answer is None and frame.trace.answer is None:
                last_round = blamed.round_starts[-1]
                blamed = frame if frame.first >= last_round and frame.trace.rounds else blamed
        return blamed.last

    def find(self, run: ProgramRun | None, step: int, phase: Phase = "returned") -> int | None:
        """The position of a step, unless its run is folded."""
        found = [
            start + step - stretch.steps.start
            for start, stretch in zip(self._starts, self._stretches, strict=True)
            if run and stretch.run is run and step in stretch.steps
        ]
        return found[0 if phase == "asking" else -1] if found else None

    def next_stop(self, position: int, breakpoints: Breakpoints, forwards: bool = True) -> int:
        """The nearest breakpoint in that direction, or else that end of the line."""
        index = bisect_right(self._starts, position) - 1
        for each in range(index, len(self._stretches)) if forwards else range(index, -1, -1):
            stretch, start = self._stretches[each], self._starts[each]
            offsets = range(stretch.resumes, len(stretch.steps))
            if forwards:
                offsets = range(max(offsets.start, position + 1 - start), offsets.stop)
            else:
                offsets = range(offsets.start, min(offsets.stop, position - start))
            if stops := list(_stops(stretch, offsets, breakpoints, forwards)):
                return start + (min(stops) if forwards else max(stops))
        return self.length - 1 if forwards else 0

    def _lay_out(self, asked: Trace, depth: int) -> Iterator[Trace]:
        """Adds the moments of a question, pausing at each subproblem for the caller to add its."""
        trace = asked.earlier if asked.earlier and asked.earlier not in self._laid_out else asked
        self._laid_out.add(trace)
        frame = Frame(asked, trace, depth, len(self.frames), self.length)
        self.frames.append(frame)
        for number, round_ in enumerate(trace.rounds):
            frame.round_starts.append(self.length)
            for run in self._shown(round_):
                assert run.recording is not None
                start, resumes = 0, False
                for solve, sub in zip(run.recording.solves, run.subproblems, strict=True):
                    self._add(Stretch(frame, number, run, range(start, solve + 1), resumes, True))
                    yield sub
                    start, resumes = solve, True
                self._add(Stretch(frame, number, run, range(start, run.steps), resumes))
        if frame.first == self.length:
            self._add(Stretch(frame))
        frame.last = self.length - 1

    def _shown(self, round_: Round) -> list[ProgramRun]:
        telling = {
            verdict.decider
            for verdict in round_.verdicts
            if verdict.word is not None or round_.outcome == "undefined"
        }
        runs = [run for run in round_.runs if run.recording]
        return [run for run in runs if self.unfolded or run in telling or run in self.opened]

    def _add(self, stretch: Stretch) -> None:
        self._stretches.append(stretch)
        self._starts.append(self.length)
        self.length += len(stretch.steps)


def _stops(stretch: Stretch, offsets: range, breaks: Breakpoints, forwards: bool) -> Iterator[int]:
    """For each kind of breakpoint, the first or last of `offsets` at which it is met."""
    if breaks.every_solve and stretch.asks and len(stretch.steps) - 1 in offsets:
        yield len(stretch.steps) - 1
    run = stretch.run
    if not (offsets and run and run.recording and breaks.nodes.get(run.program)):
        return
    first = stretch.steps.start
    path = run.recording.path[first + offsets.start : first + offsets.stop]
    if not forwards:
        path.reverse()
    for vertex in breaks.nodes[run.program]:
        if vertex in path:
            yield offsets[path.index(vertex) if forwards else -1 - path.index(vertex)]
