"""A trace as text: each question with its cases and their steps, then the tree of subproblems."""

from collections.abc import Iterator
from itertools import islice

from rich.console import RenderableType
from rich.text import Text

from cdlang.display.reasons import (
    QUIET,
    answer_text,
    brief,
    how_it_went,
    step_effect,
    verdict_line,
    verdict_reason,
)
from cdlang.display.rules import label_of, step_result
from cdlang.models.cd.notation import node_text
from cdlang.models.cd.program import Solve
from cdlang.models.model import Model
from cdlang.models.trace import CDRun, RuleRun, Trace
from cdlang.models.words import Split, Words
from cdlang.support.text import counted, shortened

MOST_STEPS = 40
"""Of one run. The middle of a longer one is left out."""
MOST_LINES = 1_000
MOST_SUBPROBLEMS = 200
MOST_INDENT = 12


def render_trace(trace: Trace, model: Model) -> RenderableType:
    sections = (
        line
        for depth, each in trace.walk()
        if each.source == "cases" or not depth
        for line in _question_lines(each, depth, model)
    )
    lines = list(islice(sections, MOST_LINES))
    if next(sections, None) is not None:
        lines.append(Text("… and so on; `debug` has every step", QUIET))
    if trace.subproblems:
        lines += [Text(), Text("Subproblems", "bold"), *_tree_lines(trace, model.split)]
    return Text("\n").join(lines)


def why_no_answer(trace: Trace, model: Model) -> list[str]:
    """A line for each case, in the round that gave no word."""
    if not trace.rounds:
        return [] if model.cases else ["the model has no case"]
    round_, written = trace.rounds[-1], trace.written()
    lines = [f"after writing {brief(written, model.split)}:"] if written else []
    return lines + [
        f"{verdict.case.source}: {verdict_reason(verdict, round_, model.split)}"
        for verdict in round_.verdicts
    ]


def subproblem_line(trace: Trace, depth: int, split: Split, indent: int, most: int = 60) -> Text:
    """One row of the tree: depth, question, answer, and the case that gave it."""
    return Text.assemble(
        "  " * indent,
        (f"{depth} ", "cyan"),
        brief(trace.question, split, most),
        (" → ", QUIET),
        answer_text(trace, split, most),
        (f"  {how_it_went(trace, split)}".rstrip(), QUIET),
    )


def _tree_lines(trace: Trace, split: Split) -> Iterator[Text]:
    rows = trace.walk()
    for depth, each in islice(rows, MOST_SUBPROBLEMS):
        yield subproblem_line(each, depth, split, min(depth, MOST_INDENT))
    if rest := [depth for depth, _ in rows]:
        yield Text(f"… and {len(rest):,} more, down to depth {max(rest):,}", QUIET)


def _question_lines(trace: Trace, depth: int, model: Model) -> Iterator[Text]:
    split = model.split
    if depth:
        yield Text()
    yield Text.assemble(
        (f"depth {depth}  " if depth else "", "cyan"),
        (brief(trace.question, split), "bold"),
        (" → ", QUIET),
        answer_text(trace, split),
        ("  a fact" if trace.source == "fact" else "", QUIET),
    )
    for number, round_ in enumerate(trace.rounds):
        if model.many:
            written = brief(trace.written(number), split)
            yield Text.assemble((f"  round {number + 1}", "cyan"), (f"  so far {written}", QUIET))
        for verdict in round_.verdicts:
            if verdict.word is None and round_.word is not None and model.many:
                continue
            yield Text("  ") + verdict_line(verdict, round_, split)
            if verdict.word is not None or (round_.outcome == "undefined" and not verdict.blocked):
                run = verdict.decider
                if isinstance(run, CDRun):
                    tapes = run.tapes(trace.question, trace.written(number))
                    yield from _step_lines(run, tapes, split)
                elif not number:  # it is worked out once, however many rounds there are
                    yield from _rule_lines(run)


def _shown_steps(steps: int) -> Iterator[int | Text]:
    """The first and the last steps, with a line in place of those between."""
    left_out = range(MOST_STEPS // 2, max(MOST_STEPS // 2, steps - MOST_STEPS // 2))
    yield from range(min(left_out.start, steps))
    if left_out:
        yield Text(f"      … {counted(len(left_out), 'step')}", QUIET)
    yield from range(left_out.stop, steps)


def _rule_lines(run: RuleRun) -> Iterator[Text]:
    if run.recording is None:
        return
    labels = [label_of(operation) for operation in run.recording.outline.operations]
    width = max(Text(label).cell_len for label in labels)
    for shown in _shown_steps(run.steps):
        if isinstance(shown, Text):
            yield shown
            continue
        step = run.recording.steps[shown]
        label = Text(labels[step.line])
        label.align("left", width)
        yield Text.assemble("      ", label, "   ", step_result(step, run.program.parameters))


def _step_lines(run: CDRun, tapes: tuple[Words, ...], split: Split) -> Iterator[Text]:
    assert run.recording is not None
    labels = [shortened(node_text(vertex.node), 40) for vertex in run.code.graph]
    width = max(Text(label).cell_len for label in labels)
    for step in _shown_steps(run.steps):
        if isinstance(step, Text):
            yield step
            continue
        index = run.recording.path[step]
        label, effect = Text(labels[index]), step_effect(run, step, tapes, split)
        label.align("left", width)
        if isinstance(run.code.graph[index].node, Solve) and not effect.style:
            effect = Text(f"asks {brief(run.recording.queue(step), split, 40)}: ") + effect
        effect.style = effect.style or QUIET
        yield Text.assemble("      ", label, "   ", effect)
