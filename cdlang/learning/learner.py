"""Learning, from a dataset to the report."""

from cdlang.learning.budget import Clock
from cdlang.learning.cds.proposer import CDProposal, propose_cds
from cdlang.learning.result import Learned
from cdlang.learning.settings import LONGEST_EXAMPLE, Settings
from cdlang.models.dataset import WordDataset
from cdlang.models.model import Model
from cdlang.support.errors import CdlangError, LimitError
from cdlang.support.progress import Monitor


def learn(
    dataset: WordDataset, settings: Settings, monitor: Monitor, known: Model | None = None
) -> Learned:
    _check(dataset, known)
    clock = Clock(monitor, settings.timeout)
    return report(propose_cds(dataset, settings, clock, known), settings, clock)


def report(proposal: CDProposal, settings: Settings, clock: Clock) -> Learned:
    proof, rivals = proposal.proof(), proposal.rivals()
    pcds, vcds, gamma = proposal.figures()
    return Learned(
        proposal.model,
        settings,
        "proved" if proof else proposal.ending,
        proposal.size_reached,
        pcds,
        vcds,
        gamma,
        clock.seconds,
        proof,
        proposal.unexplained,
        rivals,
    )


def _check(dataset: WordDataset, known: Model | None) -> None:
    if not dataset.train:
        raise CdlangError(
            "the dataset has no examples to learn from", hint='add rows such as "a b" -> "b"'
        )
    for example in dataset.train:
        if (words := len(example.question) + len(example.answer)) > LONGEST_EXAMPLE:
            message = (
                f"this example has {words:,} words, and `learn` takes at most {LONGEST_EXAMPLE:,}"
            )
            raise LimitError(
                message, example.place, hint="learn on shorter ones; the model answers longer ones"
            )
    if known and known.split != dataset.split:
        message = f'the known model has split = "{known.split}", and the dataset "{dataset.split}"'
        raise CdlangError(message, hint="give the dataset the same `split`")
    if known and known.many:
        raise CdlangError(
            "CDs cannot be learned on top of a model that answers word by word",
            hint="leave out `using`",
        )
