"""What happened in a trace, in words."""

from collections.abc import Sequence

from rich.text import Text

from cdlang.models.cd.instructions import NO_TAPE, Word
from cdlang.models.cd.notation import node_text
from cdlang.models.cd.program import Answer, Assign, Move, Push, Require, Solve, Until, words_read
from cdlang.models.rules.notation import expression_text
from cdlang.models.trace import CDRun, ProgramRun, Round, RuleRun, Trace, Verdict
from cdlang.models.words import Question, Split, Words, cells_of
from cdlang.support.text import listed, printable, quoted, quoted_cells, shortened

BRIEF = 60
GOOD, BAD, QUIET = "green", "red", "dim"

FAILURES = {
    "off start": "ran off the start at `{node}`",
    "off end": "ran off the end at `{node}`",
    "no position": "a solved word has no position, at `{node}`",
    "unset": "a variable is not set yet at `{node}`",
    "no word": "S and E have no word, at `{node}`",
    "unmet": "failed `{node}`",
}


def brief(words: Words, split: Split, most: int = BRIEF) -> str:
    """The words as a string that is safe to show, cut short if they are many."""
    return quoted_cells(
        cells_of(words if isinstance(words, Question) else words[: most + 1], split), most
    )


def word_text(word: Word | None) -> str:
    return quoted(shortened(word, BRIEF)) if isinstance(word, str) else "end"


def answer_text(trace: Trace, split: Split, most: int = BRIEF) -> Text:
    if trace.answer is None:
        return Text(trace.outcome, BAD)
    return Text(brief(trace.answer, split, most), GOOD)


def answered_by(trace: Trace) -> str:
    """The cases that gave the answer, or what stood in for them."""
    if trace.source != "cases":
        return {"fact": "a fact", "earlier": "as before", "circular": "asked further up"}[
            trace.source
        ]
    said = (each for round_ in trace.rounds for each in round_.verdicts if each.word is not None)
    return ", ".join(dict.fromkeys(verdict.case.positive.name for verdict in said))


def how_it_went(trace: Trace, split: Split) -> str:
    """What gave the answer or, if it was lost in this very question, how the longest run ended."""
    if trace.outcome != "undefined" or not trace.rounds or not trace.rounds[-1].verdicts:
        return answered_by(trace)
    round_ = trace.rounds[-1]
    furthest = max(round_.verdicts, key=lambda x: (bool(x.decider.subproblems), x.decider.steps))
    run = furthest.decider
    handed_up = (
        isinstance(run, CDRun) and run.failure == "unsolved" and not run.subproblems[-1].answer
    )
    return "" if handed_up else verdict_reason(furthest, round_, split)


def why_undefined(run: ProgramRun, split: Split) -> str:
    if isinstance(run, RuleRun):
        if run.answer is not None:
            return f"its answer {word_text(run.answer)} does not go on from what is written"
        where = f", in `{shortened(expression_text(run.failed), BRIEF)}`" if run.failed else ""
        return f"{printable(shortened(run.reason, 2 * BRIEF))}{where}"
    if run.failure == "unsolved":
        return _why_unsolved(run.subproblems[-1], split)
    assert run.failure is not None
    reason = FAILURES[run.failure].format(node=shortened(node_text(run.last_node), BRIEF))
    if run.failure != "unmet":
        return reason
    held = dict(zip(run.code.variables, run.held, strict=False))
    values = [f"{each.name} is {word_text(held[each.name])}" for each in words_read(run.last_node)]
    return f"{reason}: {listed(values, 'and')}" if values else reason


def _why_unsolved(sub: Trace, split: Split) -> str:
    asked = f"the subproblem {brief(sub.question, split, 40)}"
    if sub.source == "circular":
        return f"{asked} is already being solved"
    if sub.answer is not None:
        return f"{asked} is answered {brief(sub.answer, split, 40)}, which is not one word"
    return f"{asked} {'has conflicting answers' if sub.outcome == 'conflict' else 'is undefined'}"


def verdict_reason(verdict: Verdict, round_: Round, split: Split) -> str:
    if verdict.blocked:
        return f"blocked by `{verdict.decider.program.name}`"
    if verdict.word is None:
        return why_undefined(verdict.decider, split)
    rivals = [
        f"`{other.case.positive.name}`"
        for other in round_.verdicts
        if other.word not in (None, verdict.word)
    ]
    conflict = f", conflicts with {listed(rivals, 'and')}" if rivals else ""
    return f"answers {word_text(verdict.word)}{conflict}"


def verdict_line(verdict: Verdict, round_: Round, split: Split, most: int = 200) -> Text:
    """A mark, the case and its reason. The case is cut to `most` characters."""
    if verdict.word is None:
        mark, style = "⊘" if verdict.blocked else "·", QUIET if round_.word is not None else BAD
    else:
        mark, style = ("≠", BAD) if round_.outcome == "conflict" else ("✓", GOOD)
    name = verdict.case.source
    name = name if len(name) <= most else verdict.case.positive.name
    reason = verdict_reason(verdict, round_, split)
    return Text.assemble((f"{mark} ", style), (name, "bold"), "  ", (reason, style))


def step_effect(run: CDRun, step: int, tapes: Sequence[Words], split: Split) -> Text:
    """What one step of a recorded run did. `tapes` are the run's, by number."""
    recording = run.recording
    assert recording is not None
    vertex = run.code.graph[recording.path[step]]
    if run.failure and step == run.steps - 1:
        return Text(why_undefined(run, split), BAD)
    match vertex.node:
        case Assign(target) | Move(target) | Solve(target):
            return Text(f"{target.name} is {_value(run, target.name, step, tapes)}")
        case Require():
            return Text("holds")
        case Until():
            leaves = recording.path[step + 1] == vertex.exit
            return Text("holds: leaves the cycle" if leaves else "not yet")
        case Push():
            return Text(f"queues {word_text(recording.queue(step)[-1])}")
        case Answer():
            return Text(f"answers {word_text(run.word)}", GOOD)


def _value(run: CDRun, name: str, step: int, tapes: Sequence[Words]) -> str:
    assert run.recording is not None
    pointer = run.recording.pointer(run.code.variables.index(name), step)
    assert pointer is not None
    if pointer.tape == NO_TAPE:
        return word_text((run.subproblems[pointer.position].answer or ("",))[0])
    words = tapes[pointer.tape]
    if not 0 <= pointer.position < len(words):
        return "at S" if pointer.position < 0 else "at E"
    return f"{word_text(words[pointer.position])}, word {pointer.position + 1:,}"
