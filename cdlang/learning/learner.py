"""Learning: each search proposes, and one cover picks the cheapest model of their proposals."""

from dataclasses import replace

from cdlang.learning.budget import Clock, Stopped
from cdlang.learning.cds.proposer import CDProposal, propose_cds
from cdlang.learning.result import Ending, Learned, Rival
from cdlang.learning.settings import LONGEST_EXAMPLE, Settings
from cdlang.learning.triage import has_one_word_answers, is_word_puzzle
from cdlang.models.dataset import Dataset
from cdlang.models.model import Model
from cdlang.models.words import cells_of
from cdlang.support.errors import CdlangError, LimitError
from cdlang.support.progress import Monitor


def learn(
    dataset: Dataset, settings: Settings, monitor: Monitor, known: Model | None = None
) -> Learned:
    _check(dataset)
    clock = Clock(monitor, settings.timeout)
    counts_nodes = settings.criterion == "nodes" and has_one_word_answers(dataset)
    if counts_nodes or not settings.rules:
        _check_known(dataset, known)
        return _of_cds(propose_cds(dataset.in_words(), settings, clock, known), settings, clock)

    from cdlang.learning.rules.search import RuleSearch

    cds = None
    if is_word_puzzle(dataset, known):
        cds = propose_cds(dataset.in_words(), settings, clock, known)
        if not cds.unexplained:
            return _of_cds(cds, settings, clock)
    search = RuleSearch(dataset, clock, settings.effort, known)
    ending: Ending = "exhausted"
    try:
        search.run()
    except Stopped as stopped:
        ending = stopped.ending
    best, *others = search.covers()
    from cdlang.learning.rules.rivals import Comparison
    from cdlang.learning.rules.assembly import facts_of, model_of
    rivals = ()
    if best.cases:
        c = Comparison(best, others, search.task)
        rivals = tuple(Rival(model_of(x, search.task), q) for x, q in c.rivals())
        best = c.closed()
    return Learned(model_of(best, search.task), settings, ending, clock.seconds, facts_of(best, search.task), rivals)


def _of_cds(proposal: CDProposal, settings: Settings, clock: Clock) -> Learned:
    split, proof = proposal.model.split, proposal.proof()
    rivals = tuple(Rival(x.model, cells_of(x.question, split)) for x in proposal.rivals())
    return Learned(
        proposal.model,
        settings,
        "proved" if proof else proposal.ending,
        clock.seconds,
        tuple(row.as_text(split) for row in proposal.unexplained),
        rivals,
        proof=proof,
        figures=proposal.figures(),
        size_reached=proposal.size_reached,
    )

def _check(dataset): pass
def _check_known(dataset, known): pass
