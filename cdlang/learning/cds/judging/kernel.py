"""A compiled twin of the interpreter, for models with one-word answers. It is tested against it.

A search tries thousands of models, and needs of each only its answers and the questions that it
met on the way. Tapes lie in one array, with two zeros between them, so that a step from a word or
from a boundary finds a zero where it leaves its tape.
"""

from typing import Annotated, Any

import numpy as np

from cdlang.learning.cds.compiled import Array, IntRows, Ints, Longs, helper, kernel, record, widen
from cdlang.learning.cds.masks import find_slot, mix

# Operations. An operand is a variable's number, or a word's number negated.
PLACE, MOVE, COMPARE, CLASSIFY, AT_EDGE, PUSH, SOLVE, ANSWER = range(8)
INSTRUCTION = record("operation", "left", "right", "step", "next", "if_true")
"""`right` is an origin, an operand or a kind. `next` and `if_true` are relative to the CD."""
FAIL = -1
"""Where an unmet requirement leads."""
QUESTION_START, QUESTION_END = -1, -2
UNSET, NOWHERE, FIRST_FREE = 0, 1, 3
"""The position of a variable with no value, that of a solved word, and where tapes begin."""

CHECK = record("case", "cd", "entry", "wanted", "positive", "next_case")
"""One CD of a case, and whether it has to be defined."""
ROW = record("digest", "answer", "is_fact")
VISIT = record("digest", "row", "cases", "answer")
"""A question that was met: its row if it has one, and a bit for each case that answered it."""
FRAME = record("start", "end", "visit", "check", "here", "queue", "word", "circles")
CALL = record(
    *("steps", "depth", "rounds", "words"),  # the limits
    *("top", "checks", "mode"),  # the first free position; the checks of a first question
    *("done", "visits", "steps_left"),
)

# What stands in place of a word.
UNDEFINED, NOT_ONE_WORD, RUNAWAY, PENDING, ASK_AGAIN, CONFLICT = 0, -1, -2, -3, -4, -5
AS_GIVEN, WITHOUT_OWN_FACT, IN_TURN = range(3)
"""How questions are asked. `IN_TURN`, a row gets its fact back only if it was missed."""
SLICE = 1 << 22
"""Steps between two looks at the clock."""

Rows = Annotated[Array, ROW]


@helper
def digest_of(words: Array, start: int, end: int) -> int:
    digest = 1 << 40
    for at in range(start, end):
        digest = mix(digest, words[at])
    return mix(digest, 0)


@kernel
def index_rows(words: Ints, bounds: Longs, rows: Rows, slots: Ints) -> None:
    for row in range(1, len(rows)):
        rows[row].digest = digest_of(words, bounds[row - 1], bounds[row])
        slots[find_slot(rows, slots, rows[row].digest)] = row


@helper
def run(code: Array, text: Array, kinds: Array, frame: Any, held: Array, call: Any) -> int:
    """Runs a CD on from `frame.here`, to its word, or to a `solve`, which gives `PENDING`."""
    positions, words = held[0], held[1]
    while frame.here != FAIL:
        call.steps_left -= 1
        if call.steps_left < 0 or frame.queue + FIRST_FREE >= len(text):
            return RUNAWAY
        node = code[frame.here]
        operation, left, right, holds = node.operation, node.left, node.right, False
        if operation == SOLVE:
            return PENDING
        if operation <= MOVE:
            if operation == MOVE:
                at = widen(positions[right])
            else:
                at = right if right > 0 else frame.end if right == QUESTION_END else frame.start - 1
            if node.step and (at <= NOWHERE or text[at + node.step] == 0):
                return UNDEFINED
            positions[left], words[left] = at + node.step, text[at + node.step]
        elif operation == AT_EDGE:
            if positions[left] == UNSET:
                return UNDEFINED
            holds = text[positions[left] + node.step] == 0
        else:
            word = widen(words[left]) if left >= 0 else -left
            other = widen(words[right]) if operation == COMPARE and right >= 0 else -right
            if word == 0 or operation == ANSWER or (operation == COMPARE and other == 0):
                return int(word) if operation == ANSWER else UNDEFINED
            if operation == PUSH:
                text[frame.queue] = word
                frame.queue += 1
            else:
                holds = word == other if operation == COMPARE else kinds[word] == right
        frame.here = node.if_true if holds else node.next
    return UNDEFINED


@helper
def visit(
    text: Array, start: int, end: int, rows: Array, slots: Array, log: Array, met: int
) -> int:
    """The place of a question among the `met` of `log`, or else the next, which is filled in."""
    digest = digest_of(text, start, end)
    for index in range(met):
        if log[index].digest == digest:
            return index
    new, row = log[met], slots[find_slot(rows, slots, digest)]
    new.digest, new.row, new.cases = digest, row, 0
    new.answer = rows[row].answer if rows[row].is_fact else ASK_AGAIN
    return met


@helper
def answer(
    model: tuple[Array, Array],
    facts: tuple[Array, Array],
    stack: tuple[Array, Array, Array],
    text: Array,
    kinds: Array,
    log: Array,
    call: Any,
    end: int,
) -> int:
    """The model's word for the question from `call.top` to `end`. It logs what it meets."""
    (code, checks), (rows, slots), (frames, variables, results) = model, facts, stack
    depth, met, circles, rounds, start = -1, 0, 0, 0, call.top
    while True:
        text[end] = text[end + 1] = 0
        index = visit(text, start, end, rows, slots, log, met)
        if index == met:
            met, call.visits = met + 1, call.visits + 1
        reply = log[index].answer
        if reply == PENDING:
            circles, reply = circles + 1, UNDEFINED
        elif reply == ASK_AGAIN:
            rounds += 1
            if depth >= call.depth or rounds > call.rounds:
                return RUNAWAY
            if depth >= 0 and end - start > call.words:
                return RUNAWAY
            depth, log[index].answer = depth + 1, PENDING
            frame = frames[depth]
            frame.start, frame.end, frame.visit, frame.circles = start, end, index, circles
            frame.check, frame.here, frame.word = 0, FAIL, UNDEFINED
            for cd in range(results.shape[1]):
                results[depth, cd] = PENDING

        while depth >= 0:
            frame, held = frames[depth], variables[depth]
            if frame.check == (len(checks) if depth else call.checks):
                reply = max(frame.word, UNDEFINED)
                # After a circle, the answer depends on who is asking.
                log[frame.visit].answer = reply if circles == frame.circles else ASK_AGAIN
                depth -= 1
                continue
            check = checks[frame.check]
            if results[depth, check.cd] == PENDING:
                own = code[check.entry :]
                if frame.here == FAIL:
                    frame.here = 0
                    for variable in range(held.shape[1]):
                        held[0, variable] = held[1, variable] = UNSET
                else:  # back at a `solve`, with the reply
                    solve = own[frame.here]
                    held[0, solve.left], held[1, solve.left] = NOWHERE, reply
                    frame.here = solve.next if reply > 0 else FAIL
                frame.queue = frame.end + 2
                word = run(own, text, kinds, frame, held, call)
                if word == RUNAWAY or met == len(log):
                    return RUNAWAY
                if word == PENDING:
                    start, end = frame.end + 2, frame.queue
                    break
                results[depth, check.cd], frame.here = word, FAIL
            if (results[depth, check.cd] != UNDEFINED) != check.wanted:
                frame.check = check.next_case
                continue
            frame.check += 1
            if frame.check == check.next_case:
                word = widen(results[depth, check.positive])
                frame.word = CONFLICT if frame.word and frame.word != word else word
                log[frame.visit].cases |= 1 << min(check.case, 62)
        if depth < 0:
            return int(reply)


@kernel
def answer_all(
    code: Annotated[Array, INSTRUCTION],
    checks: Annotated[Array, CHECK],
    rows: Rows,
    slots: Ints,
    frames: Annotated[Array, FRAME],
    variables: Annotated[Array, np.int32, 3],
    results: IntRows,
    text: Ints,
    kinds: Ints,
    log: Annotated[Array, VISIT],
    calls: Annotated[Array, CALL],
    words: Ints,
    bounds: Longs,
    asked: Longs,
    out: Annotated[Array, np.int64, 2],
) -> None:
    """Answers questions from `call.done` on, until a slice of work is done or `log` is half full.

    Question `n` is `words[bounds[n - 1] : bounds[n]]`, and `out` gets its word and where its
    visits end. Unless it is asked `AS_GIVEN`, it is that of row `n`.
    """
    call, work = calls[0], 0
    call.visits = 0
    while call.done < len(asked) and work < SLICE and 2 * call.visits <= len(log):
        number = asked[call.done]
        length = bounds[number] - bounds[number - 1]
        row = rows[0 if call.mode == AS_GIVEN else number]
        row.is_fact, word, call.steps_left = 0, RUNAWAY, call.steps
        if call.top + length + FIRST_FREE < len(text):
            for at in range(length):
                text[call.top + at] = words[bounds[number - 1] + at]
            word = answer(
                (code, checks),
                (rows, slots),
                (frames, variables, results),
                text,
                kinds,
                log[call.visits : call.visits + len(log) // 2],
                call,
                call.top + length,
            )
        row.is_fact = call.mode == WITHOUT_OWN_FACT or (call.mode == IN_TURN and word != row.answer)
        out[call.done, 0], out[call.done, 1] = word, call.visits
        call.done += 1
        work += call.steps - call.steps_left + length
