"""Learning: the searches propose, and one cover picks the cheapest model of their proposals."""

from cdlang.learning.budget import Clock
from cdlang.learning.cds.proposer import CDProposal, propose_cds
from cdlang.learning.result import Learned, Rival
from cdlang.learning.settings import LONGEST_TEXT, Settings
from cdlang.learning.triage import MANY_ROWS, has_one_word_answers, is_word_puzzle, may_need_cds
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.models.words import cells_of
from cdlang.support.errors import CdlangError, LimitError
from cdlang.support.progress import Monitor
lazy from cdlang.learning.rules.search import RuleSearch

ROWS_PER_SLIP = 15
"""Where CDs explain more rows than this for each that they do not, no rule will do better."""


def learn(
    dataset: Dataset,
    settings: Settings,
    monitor: Monitor,
    known: Model | None = None,
    known_name: str = "known",
) -> Learned:
    _check(dataset)
    clock = Clock(monitor, settings.timeout)

    def search_cds(bound: int | None = None) -> CDProposal:
        return propose_cds(dataset.in_words(), settings, clock, known, bound)

    if not settings.rules or (settings.criterion == "nodes" and has_one_word_answers(dataset)):
        _check_for_cds(dataset, known)
        return _learned_cds(search_cds(), settings, clock)

    cds = search_cds() if is_word_puzzle(dataset, known) else None
    if cds and _is_beyond_doubt(cds, dataset):
        return _learned_cds(cds, settings, clock)

    search = RuleSearch(dataset, settings, clock, {known_name: known} if known else {})
    if cds:
        search.judge.add_cds(cds)
    ending = search.run()
    if (
        not cds
        and ending == "exhausted"
        and search.is_unconvincing
        and may_need_cds(dataset, known)
    ):
        search.judge.add_cds(cds := search_cds(search.best.cost))
    if cds and search.chose_cds:
        return _learned_cds(cds, settings, clock)
    return search.learned(cds.ending if cds and ending == "exhausted" else ending)


def _is_beyond_doubt(cds: CDProposal, dataset: Dataset) -> bool:
    """With no mark to go by, several cases that pick a word of a few rows may be an accident."""
    rows = dataset.train
    if dataset.unlabelled or ROWS_PER_SLIP * len(cds.unexplained) >= len(rows):
        return False
    if len(cds.model.cases) == 1 or len(rows) >= MANY_ROWS:
        return True
    words = [set(row.question[0].split()) for row in rows]
    is_picking = all(row.answer in each for row, each in zip(rows, words, strict=True))
    return not is_picking or bool(set.intersection(*words))


def _learned_cds(proposal: CDProposal, settings: Settings, clock: Clock) -> Learned:
    split, proof = proposal.model.split, proposal.proof()
    rivals = tuple(Rival(x.model, cells_of(x.question, split)) for x in proposal.rivals())
    return Learned(
        proposal.model,
        settings,
        "proved" if proof else proposal.ending,
        clock.seconds,
        tuple(row.as_text(split) for row in proposal.unexplained),
        rivals,
        proof,
        proposal.figures(),
        proposal.size_reached,
    )


def _check(dataset: Dataset) -> None:
    if not dataset.train:
        raise CdlangError(
            "the dataset has no examples to learn from", hint='add rows such as "a b" -> "b"'
        )
    for example in dataset.train:
        if (length := sum(map(len, example.question)) + len(example.answer)) > LONGEST_TEXT:
            raise LimitError(
                f"this example has {length:,} characters; `learn` takes at most {LONGEST_TEXT:,}",
                example.place,
                hint="learn on shorter ones; the model answers longer ones",
            )


def _check_for_cds(dataset: Dataset, known: Model | None) -> None:
    if known and known.split != dataset.split:
        message = f'the known model has split = "{known.split}", and the dataset "{dataset.split}"'
        raise CdlangError(message, hint="give the dataset the same `split`")
    if known and (known.many or known.has_rules):
        raise CdlangError(
            "CDs can only be learned on top of other CDs that answer with one word",
            hint='leave out `using`, or else `rules = false` and `criterion = "nodes"`',
        )
