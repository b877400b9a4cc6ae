"""What is to be learned: the examples, and all that follows from them and from the settings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cdlang.cd.dataset import Dataset, Example
from cdlang.cd.model import Case, Fact, Model
from cdlang.cd.program import CD
from cdlang.cd.words import Words
from cdlang.learning.bank import Grammar
from cdlang.learning.canonical import canonical_order
from cdlang.learning.costs import NODES, bits
from cdlang.learning.settings import Settings

EXAMPLES_AS_MEMORY = 16
"""How many examples, the likeliest tables first, a search may use as memory."""


class Task:
    def __init__(self, dataset: Dataset, settings: Settings, known: Model | None) -> None:
        self.settings = settings
        self.capacities = settings.capacities
        self.split = dataset.split
        self.many = dataset.many
        self.known = known or Model(())
        self.known_cds = frozenset(self.known.cds)
        remembered = (memory.words for cd in self.known.cds for memory in cd.memories)
        self.declared = list(dict.fromkeys((*dataset.memories, *remembered)))
        self.examples = canonical_order(dataset.distinct_examples(), self.declared)
        self.counts_nodes = settings.criterion == "nodes"
        self.prices = bits(self.examples, self.declared, self.split)
        self.costs = NODES if self.counts_nodes else self.prices

    @cached_property
    def memories(self) -> list[Words]:
        if not self.capacities.memories:
            return []
        prices = self.prices.memories
        return [*self.declared, *sorted(prices, key=prices.__getitem__)[:EXAMPLES_AS_MEMORY]]

    @cached_property
    def answers(self) -> dict[Words, Words]:
        """Every answer that needs no rule. An example overrules a fact of the known model."""
        return {each.question: each.answer for each in (*self.known.facts, *self.examples)}

    @cached_property
    def known_facts(self) -> tuple[Fact, ...]:
        asked = {example.question for example in self.examples}
        return tuple(fact for fact in self.known.facts if fact.question not in asked)

    def grammar(self, slack: int = 0) -> Grammar:
        # What holds for a single example says nothing about others, unless there are hardly any.
        support = 1 if self.counts_nodes or len(self.examples) <= 3 else 2
        kinds = not self.counts_nodes
        return Grammar(self.costs, self.prices, self.capacities, support, kinds, slack)

    def cost_of(self, cd: CD) -> int:
        return 0 if cd in self.known_cds else self.costs.of_cd(cd)

    def model(self, cases: Sequence[Case], facts: Sequence[Example] = ()) -> Model:
        model = Model(tuple(cases), split=self.split, many=self.many)
        relies_on_known = any(cd.is_deep or cd in self.known_cds for cd in model.cds)
        own = tuple(Fact(example.question, example.answer) for example in facts)
        return replace(model, facts=(self.known_facts if relies_on_known else ()) + own)
