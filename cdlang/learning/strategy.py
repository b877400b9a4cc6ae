"""Where a search spends its work: on larger CDs, on subproblems, or on the rows that resist."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from cdlang.cd.bulk import answerer
from cdlang.cd.dataset import Example
from cdlang.cd.model import Case
from cdlang.cd.words import Words
from cdlang.learning import search as S
from cdlang.learning.branching import TemplateSearch
from cdlang.learning.budget import Clock
from cdlang.learning.costs import bits
from cdlang.learning.deep import propose
from cdlang.learning.judging import forgiving
from cdlang.learning.measuring import measure, on_top_of
from cdlang.learning.queues import Oracle, RuleOracle
from cdlang.learning.search import Search
from cdlang.learning.table import Table
from cdlang.learning.task import Task

# The work that `effort = 1` allows: before subproblems are tried, for a model that is convincing,
# for one that is not, and for a search on the rows that resist.
FIRST_WORK, USUAL_WORK, MOST_WORK, RESIDUE_WORK = 3e6, 10e6, 40e6, 6e6

SIMPLE = 135
"""A model this cheap leaves no room for a deep CD and the cases that it would rest on."""
DEAR_ROW = 24
"""A case that costs more than this for each row that it explains may well be chance."""
DEEP_TRIALS = 4


AnySearch = Search | TemplateSearch


def new_search(
    task: Task,
    examples: Sequence[Example],
    clock: Clock,
    probes: Sequence[Words] = (),
    slack: int = 0,
) -> AnySearch:
    kind = TemplateSearch if task.many else Search
    return kind(task, Table(examples, task.memories, probes), task.grammar(slack), clock)


def run(search: AnySearch) -> None:
    if isinstance(search, TemplateSearch):
        search.run()
        return
    task, effort = search.task, search.task.settings.effort
    for cd in task.known.cds:
        if not cd.is_deep and (measured := measure(search.judge, cd, ())):
            search.written.append(measured.vector)
    search.consider(task.known.cases)

    search.grow(FIRST_WORK * min(1, effort))
    _ask_examples(search)
    if task.known.cases:
        _ask_rules(search)
    search.grow(USUAL_WORK * effort)
    if _doubtful_rows(search):
        _study_residue(search)
    if _doubtful_rows(search):
        _ask_rules(search)
    if _doubtful_rows(search):
        before = search.best
        search.grow(MOST_WORK * effort)
        if search.best is not before and _doubtful_rows(search):
            _study_residue(search)
            _ask_rules(search)


def _doubtful_rows(search: Search) -> list[int]:
    """The rows that are unexplained, or explained at a high price. A single one is just an error."""
    best, task = search.best, search.task
    doubtful = {example.question for example in best.unexplained}
    for case, questions in zip(best.model.cases, best.explained, strict=True):
        if task.cost_of(case.positive) > DEAR_ROW * len(questions) and best.cost > SIMPLE:
            doubtful |= questions
    rows = [row for row, each in enumerate(search.table.examples) if each.question in doubtful]
    return rows if len(rows) > 1 else []


def _study_residue(search: Search) -> None:
    """Searches the doubtful rows alone. If they are a task of their own, its marks are common."""
    task, rows = search.task, _doubtful_rows(search)
    if not 3 <= len(rows) <= 0.7 * len(search.table.examples):
        return
    examples = [search.table.examples[row] for row in rows]
    prices = replace(bits(examples, task.declared, task.split), memories=task.prices.memories)
    grammar = replace(search.bank.grammar, prices=prices)
    residue = Search(task, Table(examples, task.memories), grammar, search.budget.clock)
    residue.grow(RESIDUE_WORK * task.settings.effort)
    for cd in residue.best.model.cds:
        if measured := measure(search.judge, cd, ()):
            search.written.append(measured.vector)
    search.cover(search.best.looked_up)


def _ask_examples(search: Search) -> None:
    if _may_go_deep(search):
        _try_deep(search, Oracle(search.task.answers, search.table.questions), ())


def _ask_rules(search: Search) -> None:
    """Lets the cases found so far, or the known ones, answer subproblems that are no example."""
    task, base = search.task, _base(search)
    if base and _may_go_deep(search):
        ask = forgiving(answerer(task.model(base, search.best.facts), search.judge.limits))
        _try_deep(search, RuleOracle(task.answers, search.table.questions, ask), base)


def _may_go_deep(search: Search) -> bool:
    task = search.task
    worthwhile = search.best.cost > SIMPLE or (
        task.known.cases and search.best.cost > 2 * task.costs.cd
    )
    return bool(task.capacities.solves and task.capacities.pushes and worthwhile)


def _base(search: Search) -> tuple[Case, ...]:
    known, best = search.task.known, search.best.model
    return best.cases if set(known.cds) <= set(best.cds) else known.cases


def _try_deep(search: Search, oracle: Oracle, base: Sequence[Case]) -> None:
    task, rules = search.task, _base(search)
    wanted = sum(1 << row for row in _doubtful_rows(search))
    proposals = propose(search.bank, oracle, wanted, search.budget)
    for cd in islice(
        filter(task.capacities.admit, islice(proposals, 4 * DEEP_TRIALS)), DEEP_TRIALS
    ):
        measured = measure(search.judge, cd, base) if task.cost_of(cd) < search.best.cost else None
        if S.DEBUG:
            from cdlang.language.printer import model_source

            print(
                model_source(task.model([Case(cd)]), "d"),
                measured and (bin(measured.vector.right), bin(measured.vector.wrong)),
            )
        if measured and measured.vector.right.bit_count() >= search.bank.grammar.support:
            search.written.append(measured.vector)
            search.cover(measured.looked_up | search.best.looked_up)
            search.consider((*on_top_of(rules, [cd]), Case(cd)))
