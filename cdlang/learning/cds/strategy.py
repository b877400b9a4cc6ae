"""Where a search spends its work: on larger CDs, on subproblems, or on the rows that resist."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import cast

from cdlang.learning.budget import rising
from cdlang.learning.cds.bank.grammar import Grammar
from cdlang.learning.cds.judging.judge import Judge, Judged
from cdlang.learning.cds.polishing import polish
from cdlang.learning.cds.recursion.measuring import Measured, measure, on_top_of
from cdlang.learning.cds.recursion.oracle import ModelOracle, Oracle
from cdlang.learning.cds.recursion.plans import Prospect, prospects
from cdlang.learning.cds.search import Search
from cdlang.learning.costs import bits
from cdlang.learning.settings import uses_kinds
from cdlang.models.cd.program import CD, Constant
from cdlang.models.model import Case
from cdlang.models.words import Words

# The work that `effort = 1` allows: before subproblems are tried, for a model that is convincing,
# and for a search on the rows that resist.
FIRST_WORK, USUAL_WORK, RESIDUE_WORK = 3e6, 10e6, 6e6
MOST_WORK = {"bits": 20e6, "nodes": 40e6}
"""For a model that is in doubt. Counting nodes prunes less, and so needs more to get as far."""

MOST_RESIDUE_EFFORT = 16
"""That search has a bank of its own, which has to stay small beside the first."""

SIMPLE = 135
"""A model this cheap leaves no room for a deep CD and the cases that it would rest on."""
DEAR_ROW = 20
"""A case that costs more than this for each row that it explains may well be chance."""
DEEP_TRIALS = 6
"""How many deep CDs are put to the cover, of three times as many that are measured."""
FEW_PARTS = {"bits": 2, "nodes": 1}
"""With more CDs and facts than this, the narrow search for a cover may have missed the best."""


def run(search: Search) -> None:
    """Cheap CDs first, then recursion, then more work for as long as the model is in doubt."""
    task, efforts = search.task, rising(search.task.settings.effort)
    search.add(task.known.cds)
    search.consider(task.known.cases)
    search.grow(FIRST_WORK * efforts[0])
    lead = _follow_bits(search, efforts[0]) if task.counts_nodes else None
    _ask_examples(search)
    if task.known.cases:
        _ask_cases(search)
    for effort in efforts:
        _work_on(search, effort)
        if search.exhausted or search.bank.full:
            break

    parts = len(search.best.model.cds) + len(search.best.unexplained)
    if parts > FEW_PARTS[task.settings.criterion]:
        search.cover(search.best.looked_up, thorough=True)
    if task.counts_nodes:
        polish(search, search.best)
        polish(search, lead or search.best)
    search.best = search.judge.trim(search.best)


def _work_on(search: Search, effort: float) -> None:
    search.grow(USUAL_WORK * effort)
    _address_doubts(search, effort)
    if _doubtful_rows(search):
        before = search.best
        search.grow(MOST_WORK[search.task.settings.criterion] * effort)
        if search.best is not before:
            _address_doubts(search, effort)


def _address_doubts(search: Search, effort: float) -> None:
    if search.task.bound <= SIMPLE:
        return
    _study_residue(search, effort)
    if _doubtful_rows(search):
        _ask_cases(search)


def _follow_bits(search: Search, effort: float) -> Judged | None:
    """Under `nodes`, so many chance CDs tie that counting bits finds the real model sooner."""
    task, judge = search.task, search.judge
    by_bits = task.by_bits(effort)
    scout = Search(Judge(by_bits, judge.machine, judge.examples, judge.clock), Grammar.of(by_bits))
    run(scout)
    model = scout.best.model
    if uses_kinds(model):
        return None
    search.add(model.cds)
    search.written += (
        replace(each, cost=task.cost_of(each.cd))
        for each in scout.written
        if each.cd.is_deep and each.cd in model.cds
    )
    search.consider(model.cases)
    return search.judge.judge(model.cases)


def _doubtful_rows(search: Search) -> list[int]:
    """The rows that are unexplained, or explained at a high cost. One alone is just a slip."""
    best, task = search.best, search.task
    of_cases, explained = best.cost - best.knowledge, len(search.tapes.examples) - len(best.facts)
    doubtful: set[Words | int] = {example.question for example in best.unexplained}
    for case, questions in zip(best.model.cases, best.explained, strict=True):
        # A constant is right by luck more often than a pointer is.
        dear_row = DEAR_ROW * (1 if isinstance(cast(CD, case.positive).answer, Constant) else 1.5)
        dear = dear_row * len(questions)
        if task.cost_of(case.positive) > dear and of_cases > max(SIMPLE, DEAR_ROW * explained):
            doubtful |= questions
    rows = [row for row, each in enumerate(search.tapes.examples) if each.question in doubtful]
    return rows if len(rows) > 1 else []


def _study_residue(search: Search, effort: float) -> None:
    """Searches the doubtful rows apart. If they are a task of their own, its marks are common."""
    task, rows = search.task, _doubtful_rows(search)
    if not 3 <= len(rows) <= 0.7 * len(search.tapes.examples):
        return
    examples = [search.tapes.examples[row] for row in rows]
    levels = replace(bits(examples, task.declared, task.split), memories=task.bits.memories)
    focus = sum(1 << row for row in rows)
    grammar = replace(
        search.bank.grammar, levels=levels, focus=focus, support=(2 * len(rows) + 2) // 3
    )
    focused = Search(search.judge, grammar)
    focused.best, focused.written = search.best, list(search.written)
    focused.add(search.best.model.cds)
    focused.grow(RESIDUE_WORK * min(effort, MOST_RESIDUE_EFFORT))
    search.add([cd for cd in focused.best.model.cds if cd not in search.best.model.cds])
    search.consider(focused.best.model.cases)
    search.cover(search.best.looked_up)


def _ask_examples(search: Search) -> None:
    if _may_go_deep(search):
        _try_deep(search, Oracle(search.judge), ())


def _ask_cases(search: Search) -> None:
    """Lets the sound cases found so far, or the known ones, answer any subproblem."""
    task, base = search.task, _base(search)
    if not task.known.cases:
        doubtful = {search.tapes.questions[row] for row in _doubtful_rows(search)}
        base = tuple(
            case
            for case, questions in zip(base, search.best.explained, strict=True)
            if not questions & doubtful
        )
    if base and _may_go_deep(search):
        _try_deep(search, ModelOracle(search.judge, base), base)


def _may_go_deep(search: Search) -> bool:
    task = search.task
    worthwhile = search.to_beat > SIMPLE or (
        task.known.cases and search.to_beat > 2 * task.costs.cd
    )
    return bool(task.capacities.solves and task.capacities.pushes and worthwhile)


def _base(search: Search) -> tuple[Case, ...]:
    known, best = search.task.known, search.best.model
    return best.cases if set(known.cds) <= set(best.cds) else known.cases


def _try_deep(search: Search, oracle: Oracle, base: Sequence[Case]) -> None:
    cases = _base(search)
    # Cases answer nearly any queue, so with them only the doubtful rows are evidence.
    doubtful = _doubtful_rows(search) if base else []
    wanted = sum(1 << row for row in doubtful) or search.tapes.all_examples
    hopes = prospects(search.bank, oracle, wanted, search.budget)
    measures = (_best_variant(search, each, base) for each in islice(hopes, 3 * DEEP_TRIALS))
    for measured in islice(filter(None, measures), DEEP_TRIALS):
        if measured.vector.right.bit_count() >= search.bank.grammar.support:
            cd = measured.vector.cd
            search.written.append(measured.vector)
            search.cover(measured.looked_up | search.best.looked_up)
            search.consider((*on_top_of(cases, cd), Case(cd)))


def _best_variant(search: Search, prospect: Prospect, base: Sequence[Case]) -> Measured | None:
    task, best = search.task, None
    for cd in prospect.variants:
        if not task.capacities.admit(cd) or task.cost_of(cd) >= search.to_beat:
            break
        measured = measure(search.judge, cd, base)
        if measured and (not best or measured.score > best.score):
            best = measured
        # Half may be lost to rows that explain each other, which no variant would mend.
        if best and not best.vector.wrong & prospect.right:
            kept = best.vector.right.bit_count() / prospect.right.bit_count()
            if kept >= 0.5:
                break
    return best
