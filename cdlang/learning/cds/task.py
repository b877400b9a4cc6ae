"""What is to be learned: the examples, and all that follows from them and from the settings."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

from cdlang.learning.cds.lexicon import Lexicon
from cdlang.learning.costs import NODES, bits
from cdlang.learning.settings import LONGEST_EXAMPLE, Settings
from cdlang.models.cd.program import CD
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.model import Case, Fact, Model, Program
from cdlang.models.words import KINDS, Kind, Words
lazy from cdlang.learning.cds.ordering import canonical_order

EXAMPLES_AS_MEMORY = 16
"""How many examples, the likeliest tables first, a search may use as memory."""


class Task:
    def __init__(
        self,
        dataset: WordDataset,
        settings: Settings,
        known: Model | None = None,
        bound: int | None = None,
    ) -> None:
        self.dataset, self.settings = dataset, settings
        self.capacities = settings.capacities
        self.split = dataset.split
        self.lexicon = Lexicon()
        self.known = known if known and not (known.many or known.has_rules) else Model(())
        self.known_cds = frozenset(self.known.cds)
        remembered = (memory.words for cd in self.known.cds for memory in cd.memories)
        self.declared = list(dict.fromkeys((*dataset.memories, *remembered)))
        self.rows = dataset.distinct_examples()
        self.set_aside = [row for row in self.rows if not _can_search(row)]
        self.counts_nodes = settings.criterion == "nodes"
        self.bits = bits(self.rows, self.declared, self.split)
        self.costs = NODES if self.counts_nodes else self.bits
        # What holds for a single example says nothing about others, unless there are hardly any.
        self.support = 1 if self.counts_nodes or len(self.rows) - len(self.set_aside) <= 3 else 2
        self.bound = sys.maxsize if bound is None else bound - self.costs.of_facts(self.set_aside)
        """What a model of `examples` has to beat."""
        self._fits: dict[Program, bool] = dict.fromkeys(self.known_cds, True)
        self._costs: dict[Program, int] = dict.fromkeys(self.known_cds, 0)

    @property
    def is_worth_a_search(self) -> bool:
        least = 0 if self.known_cds else self.costs.cd
        return len(self.set_aside) < len(self.rows) and self.bound > least

    @cached_property
    def examples(self) -> list[WordExample]:
        """The rows that are searched, in an order that does not depend on how they were given."""
        return canonical_order(list(filter(_can_search, self.rows)), self.declared)

    def by_bits(self, effort: float) -> Task:
        """The same examples under the other criterion."""
        settings = replace(self.settings, criterion="bits", effort=effort)
        task = Task(self.dataset, settings, self.known)
        task.lexicon = self.lexicon
        return task

    @cached_property
    def memories(self) -> list[Words]:
        if not self.capacities.memories:
            return []
        costs = self.bits.memories
        rows = (row for each in self.examples if (row := each.question + each.answer) in costs)
        return [*self.declared, *sorted(rows, key=costs.__getitem__)[:EXAMPLES_AS_MEMORY]]

    @cached_property
    def known_facts(self) -> tuple[Fact, ...]:
        """An example overrules a fact of the known model."""
        asked = {row.question for row in self.rows}
        return tuple(fact for fact in self.known.facts if fact.question not in asked)

    @cached_property
    def kinds(self) -> list[Kind]:
        """Those that a CD may test for.

        Between spaces, a kind has to part two open classes, since constants name a few words.
        """
        if self.counts_nodes:
            return []
        return self.kinds_that_part(min(3, len(self.examples)) if self.split == "words" else 1)

    def kinds_that_part(self, least: int) -> list[Kind]:
        """The kinds that at least so many of the questions' words are, and so many are not."""
        words = {word for example in self.examples for word in example.question}
        return [
            kind
            for kind, has in KINDS.items()
            if least <= sum(map(has, words)) <= len(words) - least
        ]

    def in_order(self, examples: Iterable[WordExample]) -> tuple[WordExample, ...]:
        """The same examples, in the dataset's order."""
        questions = {example.question for example in examples}
        return tuple(row for row in self.rows if row.question in questions)

    def cost_of(self, cd: Program) -> int:
        if cd not in self._costs:
            self._costs[cd] = self.costs.of_cd(cast(CD, cd))
        return self._costs[cd]

    def admits(self, cases: Sequence[Case]) -> bool:
        """Whether they are within the capacities, which do not bind the known model."""
        for case in cases:
            for cd in case.programs:
                if cd not in self._fits:
                    self._fits[cd] = self.capacities.admit(cast(CD, cd))
                if not self._fits[cd]:
                    return False
        most = self.capacities.negatives
        return all(len(x.negatives) <= most or x.positive in self.known_cds for x in cases)

    def model(self, cases: Sequence[Case], facts: Sequence[WordExample] = ()) -> Model:
        used = (cd for case in cases for cd in case.programs)
        relies = self.known_facts and any(cd.is_deep or cd in self.known_cds for cd in used)
        own = tuple([Fact(example.question, example.answer) for example in facts])
        return Model(tuple(cases), (self.known_facts if relies else ()) + own, self.split)


def _can_search(row: WordExample) -> bool:
    return len(row.answer) == 1 and len(row.question) < LONGEST_EXAMPLE
