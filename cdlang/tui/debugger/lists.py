"""The debugger's lists: the cases, the rounds, the tree of subproblems, the latest steps."""

from functools import lru_cache

from rich.text import Text

from cdlang.display.reasons import (
    answer_text,
    answered_by,
    brief,
    how_it_went,
    step_effect,
    verdict_line,
    word_text,
)
from cdlang.display.rules import step_result
from cdlang.display.text import source_text
from cdlang.models.cd.notation import node_text
from cdlang.models.trace import Round, RuleRun
from cdlang.models.words import Split
from cdlang.support.text import counted, shortened
from cdlang.tui.debugger.timeline import Frame, Moment, Timeline
from cdlang.tui.rows import Lines, Rows

MOST_INDENT = 8
MOST_WRAPPED = 30
"""More cases get a line each, which is made only when it is in view."""


class Cases(Rows):
    """Its entries are the cases of the model."""

    def __init__(self, split: Split, many: bool) -> None:
        super().__init__("cases", "cases")
        self.split, self.many = split, many
        self._most_lines = 2
        self._viewed: object = None

    def get_content_height(self, *_: object) -> int:
        """It never shrinks, so that the pane below does not jump about between steps."""
        return self._most_lines

    def view(self, moment: Moment, folded: bool) -> None:
        round_, trace = moment.round, moment.frame.trace
        rounds = f" in round {moment.round_number + 1} of {len(trace.rounds)}"
        self.retitle(f"cases{rounds * bool(self.many and round_)}{'' if folded else ', unfolded'}")
        viewed = (trace, round_, moment.run, self.room)
        if not self.size.width or self._viewed == viewed:
            return
        self._viewed = viewed
        if round_ is None:
            self.show_lines([Text(" none is consulted", "dim")])
            return
        running = [n for n, verdict in enumerate(round_.verdicts) if verdict.decider is moment.run]
        own = [n for n in running if not round_.verdicts[n].blocked]
        current, count = next(iter(own or running), None), len(round_.verdicts)
        if count > MOST_WRAPPED:
            self.show(count, lambda n: Text(" ") + self._line(round_, n), range(count), current)
        else:
            self.show_lines(*self._wrapped(round_), current)
        if self.count > self._most_lines:
            self._most_lines = self.count
            self.refresh(layout=True)

    def _line(self, round_: Round, case: int) -> Text:
        return verdict_line(round_.verdicts[case], round_, self.split, self.room // 2)

    def _wrapped(self, round_: Round) -> tuple[list[Text], list[int]]:
        lines: list[Text] = []
        starts = []
        for case in range(len(round_.verdicts)):
            starts.append(len(lines))
            line = self._line(round_, case)
            first, *rest = line.wrap(self.app.console, self.room - 1)
            lines.append(Text(" ") + first)
            if rest:
                indented = Text(" ").join(_stripped(x) for x in rest)
                lines += (Text("   ") + x for x in indented.wrap(self.app.console, self.room - 3))
        return lines, starts


def _stripped(line: Text) -> Text:
    line.rstrip()
    return line


class Subproblems(Rows):
    """Its entries are the frames of the timeline."""

    def __init__(self, split: Split) -> None:
        super().__init__("subproblems", "subproblems")
        self.split = split
        self._viewed: object = None

    def view(self, timeline: Timeline, current: Frame) -> None:
        if self._viewed == (viewed := (current, self.room)):
            return
        self._viewed = viewed
        frames = timeline.frames
        asked = f"{counted(len(frames) - 1, 'subproblem')}, {timeline.depth:,} deep"
        self.retitle(asked if timeline.depth else "no subproblems")
        self.show(
            len(frames), lambda row: self._line(frames, row), range(len(frames)), current.number
        )

    def _line(self, frames: list[Frame], row: int) -> Text:
        frame, in_view = frames[row], frames[self.top : self.top + self.size.height]
        shallowest = min((each.depth for each in in_view), default=0)
        indent = min(frame.depth - shallowest, MOST_INDENT, self.room // 10)
        start = Text.assemble(" ", "  " * indent, (f"{frame.depth} ", "cyan"))
        end = Text.assemble(
            (" → ", "dim"),
            answer_text(frame.trace, self.split, self.room // 4),
        )
        how = f"  {how_it_went(frame.trace, self.split)}".rstrip()
        room = max(8, self.room - start.cell_len - end.cell_len - min(len(how), self.room // 3))
        question = Text(brief(frame.trace.question, self.split, room))
        question.truncate(room, overflow="ellipsis")
        return Text.assemble(start, question, end, (how, "dim"))


class Rounds(Rows):
    """Its entries are the rounds of the current question, in a model that writes many words."""

    def __init__(self) -> None:
        super().__init__("rounds", "rounds")
        self._viewed: object = None

    def view(self, moment: Moment) -> None:
        rounds = moment.frame.trace.rounds
        if self._viewed != (viewed := (moment.frame, moment.round_number)):
            self._viewed = viewed
            self.retitle(counted(len(rounds), "round"))
            self.show(
                len(rounds), lambda row: self._line(rounds, row), range(len(rounds)), viewed[1]
            )

    def _line(self, rounds: list[Round], row: int) -> Text:
        round_, number = rounds[row], f" {row + 1:>{len(str(len(rounds)))}} "
        if round_.word is None:
            return Text.assemble((number, "cyan"), (round_.outcome, "red"))
        said = (each.case.positive.name for each in round_.verdicts if each.word is not None)
        word = word_text(round_.word)
        return Text.assemble((number, "cyan"), (word, "green"), (f"  {', '.join(said)}", "dim"))


class Steps(Lines):
    """What the steps up to the current one did. With one line, that is the current one alone."""

    def __init__(self, split: Split, id: str, title: str = "") -> None:
        super().__init__(id=id, classes="pane" if title else "")
        self.split = split
        self.border_title = title
        self.lines: list[Text] = []
        self._line_at = lru_cache(200)(lambda timeline, at, now: self._line(timeline[at], now))

    def view(self, timeline: Timeline, position: int) -> None:
        positions = range(max(0, position + 1 - self.size.height), position + 1)
        self.lines = [self._line_at(timeline, each, each == position) for each in positions]
        self.refresh()

    def text_at(self, y: int) -> Text:
        return self.lines[y] if y < len(self.lines) else Text()

    def _line(self, moment: Moment, current: bool) -> Text:
        trace, marker = moment.frame.trace, (" ▶ " if current else "   ", "bold yellow")
        if not moment.run:
            question, why = brief(trace.question, self.split, 30), f"  {answered_by(trace)}"
            return Text.assemble(
                marker, question, " → ", answer_text(trace, self.split), (why, "dim")
            )
        if isinstance(moment.run, RuleRun):
            recording = moment.rule_recording
            label = _label(shortened(recording.outline.operations[moment.vertex].label, 30))
            effect = step_result(recording.steps[moment.step], moment.run.program.parameters)
            effect.style = effect.style or ("" if current else "dim")
            return Text.assemble(marker, label, " " * max(2, 18 - label.cell_len), effect)
        if moment.phase == "asking":
            effect = Text(f"asks {brief(moment.recording.queue(moment.step), self.split)}")
        else:
            effect = step_effect(moment.run, moment.step, moment.tapes, self.split)
        effect.style = effect.style or ("" if current else "dim")
        label = _label(shortened(node_text(moment.run.code.graph[moment.vertex].node), 30))
        return Text.assemble(marker, label, " " * max(2, 18 - label.cell_len), effect)


_label = lru_cache(maxsize=1024)(source_text)
