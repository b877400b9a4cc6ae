"""What is to be learned: the examples, and all that follows from them and from the settings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cdlang.learning.bank import Grammar
from cdlang.learning.canonical import canonical_order
from cdlang.learning.costs import NODES, bits
from cdlang.learning.settings import Settings
from cdlang.models.cd.program import CD
from cdlang.models.dataset import WordDataset, WordExample
from cdlang.models.model import Case, Fact, Model
from cdlang.models.words import KINDS, Kind, Words
from cdlang.support.errors import CdlangError, LimitError

LONGEST_EXAMPLE = 2_000
PLAIN_TABLE = 22
"""The price as memory of an example that is likelier to be a table than all others together."""
EXAMPLES_AS_MEMORY = 16
"""How many examples, the likeliest tables first, a search may use as memory."""


class Task:
    def __init__(self, dataset: WordDataset, settings: Settings, known: Model | None) -> None:
        self.dataset, self.settings = dataset, settings
        self.capacities = settings.capacities
        self.split = dataset.split
        self.known = known or Model(())
        self.known_cds = frozenset(self.known.cds)
        remembered = (memory.words for cd in self.known.cds for memory in cd.memories)
        self.declared = list(dict.fromkeys((*dataset.memories, *remembered)))
        self._given = {example.question: example for example in dataset.distinct_examples()}
        _check(dataset, known)
        examples = list(self._given.values())
        if self.split == "tokens":
            examples = _part_joined_tokens(examples)
        self.many = any(len(example.answer) != 1 for example in examples)
        self.examples = canonical_order(examples, self.declared)
        self.counts_nodes = settings.criterion == "nodes"
        self.prices = bits(self.examples, self.declared, self.split)
        self.costs = NODES if self.counts_nodes else self.prices
        # What holds for a single example says nothing about others, unless there are hardly any.
        self.support = 1 if self.counts_nodes or len(self.examples) <= 3 else 2

    @cached_property
    def memories(self) -> list[Words]:
        if not self.capacities.memories:
            return []
        if self.many:  # such an example is no table, and would only lend words by chance
            return self.declared
        prices = self.prices.memories
        return [*self.declared, *sorted(prices, key=prices.__getitem__)[:EXAMPLES_AS_MEMORY]]

    @cached_property
    def tables(self) -> frozenset[Words]:
        """The question of an example that is plainly there to be looked things up in."""
        prices = {} if self.many else self.prices.memories
        return frozenset(row[:-1] for row, price in prices.items() if price <= PLAIN_TABLE)

    @cached_property
    def answers(self) -> dict[Words, Words]:
        """Every answer that needs no rule. An example overrules a fact of the known model."""
        known = {fact.question: fact.answer for fact in self.known.facts}
        return known | {each.question: each.answer for each in self.examples}

    @cached_property
    def known_facts(self) -> tuple[Fact, ...]:
        asked = {example.question for example in self.examples}
        return tuple(fact for fact in self.known.facts if fact.question not in asked)

    def grammar(self, slack: int = 0) -> Grammar:
        support = self.support
        kinds = () if self.counts_nodes else self._telling_kinds
        return Grammar(
            self.costs,
            self.prices,
            self.capacities,
            support,
            kinds,
            self.counts_nodes,
            support > 1 and not slack,
            slack,
            counts_places=self.many and not self.counts_nodes,
        )

    @cached_property
    def _telling_kinds(self) -> list[Kind]:
        """Between spaces, a kind has to part two open classes: constants name a few words."""
        words = {word for example in self.examples for word in example.question}
        least = min(3, len(self.examples)) if self.split == "words" else 1
        return [
            kind
            for kind, has in KINDS.items()
            if least <= sum(map(has, words)) <= len(words) - least
        ]

    def as_given(self, examples: Sequence[WordExample]) -> tuple[WordExample, ...]:
        """The same examples, as the dataset has them and in its order."""
        questions = {example.question for example in examples}
        return tuple(each for question, each in self._given.items() if question in questions)

    def cost_of(self, cd: CD) -> int:
        return 0 if cd in self.known_cds else self.costs.of_cd(cd)

    def model(self, cases: Sequence[Case], facts: Sequence[WordExample] = ()) -> Model:
        model = Model(tuple(cases), split=self.split, many=self.many)
        relies_on_known = any(cd.is_deep or cd in self.known_cds for cd in model.cds)
        own = tuple(Fact(example.question, example.answer) for example in facts)
        return replace(model, facts=(self.known_facts if relies_on_known else ()) + own)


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
    if known and known.many != dataset.many:
        raise CdlangError(
            "a model with one-word answers and one with many cannot be joined",
            hint="leave out `using`",
        )


def _part_joined_tokens(examples: list[WordExample]) -> list[WordExample]:
    """Tokens of a question may touch in its answer, as when "12,345" gives "12345"."""
    in_answers = Counter(word for example in examples for word in set(example.answer))

    def part(word: str, tokens: list[str]) -> list[str] | None:
        parts = []
        while word and (token := next(filter(word.startswith, tokens), None)):
            parts.append(token)
            word = word[len(token) :]
        return None if word else parts

    parted = []
    for example in examples:
        tokens = sorted(set(example.question), key=len, reverse=True)
        rare = (
            None if 2 * in_answers[word] > len(examples) > 1 else part(word, tokens)
            for word in example.answer
        )
        answer = (
            each
            for word, parts in zip(example.answer, rare, strict=True)
            for each in parts or [word]
        )
        parted.append(replace(example, answer=tuple(answer)))
    changed = sum(new != old for new, old in zip(parted, examples, strict=True))
    return parted if 2 * changed >= len(examples) else examples
