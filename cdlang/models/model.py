"""A model: cases that must agree, and facts that are consulted first."""

from dataclasses import dataclass

from cdlang.models.cd.program import CD, FIXED_NODES
from cdlang.models.words import Split, Words


@dataclass(frozen=True, slots=True)
class Case:
    """Answers as `positive` where every negative is undefined. With negatives, a hybrid CD."""

    positive: CD
    negatives: tuple[CD, ...] = ()

    @property
    def checks(self) -> tuple[tuple[CD, bool], ...]:
        """Each CD, with whether it has to be defined, in the order in which they are run.

        Deep CDs come last, so that a shallow negative can be the base case of a recursion.
        """
        wanted = ((self.positive, True), *((cd, False) for cd in self.negatives))
        return tuple(sorted(wanted, key=lambda check: check[0].is_deep))


@dataclass(frozen=True, slots=True)
class Fact:
    question: Words
    answer: Words

    @property
    def size(self) -> int:
        """The nodes of the CD that would check the question word by word."""
        return FIXED_NODES + 2 * len(self.question)


@dataclass(frozen=True, slots=True)
class Model:
    cases: tuple[Case, ...]
    facts: tuple[Fact, ...] = ()
    split: Split = "words"
    many: bool = False
    """Whether the model is asked again and again, a word a round, until it answers `end`."""

    @property
    def cds(self) -> tuple[CD, ...]:
        """The distinct CDs, in order of first use."""
        used = (cd for case in self.cases for cd in (case.positive, *case.negatives))
        return tuple(dict.fromkeys(used))

    @property
    def size(self) -> int:
        return sum(cd.size for cd in self.cds) + sum(fact.size for fact in self.facts)
