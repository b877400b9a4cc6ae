"""Mutation fuzzing that spends its calls on ideas that are new, and likely to be valid."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from random import Random

from cdlang.validity.alphabet import Coded
from cdlang.validity.hunting.specimen import TOKEN, Specimen
from cdlang.validity.hunting.twists import TWISTS
from cdlang.validity.oracle import Oracle
from cdlang.validity.space import Space

BATCH = 16
DRAWS_FOR_EACH_CALL = 12
"""A batch is the best of this many times as many, so that cheap checkers are not kept waiting."""
MOST_PARENTS = 200
"""Of the strings that it starts from."""
MOST_WORDS = 200
LONGEST_PARENT = 60
"""In tokens. Longer strings are asked about, and not bred from."""
STRANGE_PAIR = 0.3
"""The worth of a string is multiplied by this for each new pair of kinds, which is seldom valid."""
NEW_KEYWORDS = 3
"""And by this if it brings together keywords that no valid string has: features interact."""
BARREN_ROUNDS = 20


class Hunter:
    def __init__(self, space: Space, oracle: Oracle, valid: Sequence[Coded], draw: Random) -> None:
        self.space, self.oracle = space, oracle
        self.draw = draw
        starts = [space.alphabet.decode(coded) for coded in valid[:MOST_PARENTS] if coded]
        self.keywords = self._keywords(starts)
        self.parents = [Specimen(text, self.keywords) for text in starts]
        self.traits = set().union(*(parent.traits for parent in self.parents))
        self.pairs = set().union(*(parent.pairs for parent in self.parents))
        self.tried = Counter[Hashable]()

    def hunt(self, calls: float) -> None:
        """The oracle notes what is found."""
        last, barren = self.oracle.tally.calls + calls, 0
        while self.parents and self.oracle.tally.calls < last and barren < BARREN_ROUNDS:
            if self.oracle.spent:
                return
            before = self.oracle.tally.calls
            chosen = self._most_promising()
            for specimen, valid in zip(chosen, self._ask(s.text for s in chosen), strict=True):
                self._learn(specimen, valid)
            barren = 0 if self.oracle.tally.calls > before else barren + 1

    def _keywords(self, texts: Sequence[str]) -> set[str]:
        """The words that cannot be misspelled."""
        misspelled: dict[str, str] = {}
        for text in texts:
            tokens = TOKEN.findall(text)
            for word in filter(str.isidentifier, tokens):
                if len(misspelled) < MOST_WORDS and word not in misspelled:
                    other = word + word[0] if len(text) < self.space.longest else word[::-1]
                    misspelled[word] = "".join(other if t == word else t for t in tokens)
        verdicts = self._ask(misspelled.values())
        return {word for word, valid in zip(misspelled, verdicts, strict=True) if not valid}

    def _most_promising(self) -> list[Specimen]:
        draw, offers = self.draw, dict[Hashable, str]()
        for _ in range(BATCH * DRAWS_FOR_EACH_CALL):
            twist, (host, donor) = draw.choice(TWISTS), draw.choices(self.parents, k=2)
            if (twisted := twist(host, donor, draw)) and twisted.text != host.text:
                offers[twist, twisted.idea] = twisted.text
        newest = sorted(offers, key=self.tried.__getitem__)[: 4 * BATCH]
        specimens = {idea: Specimen(offers[idea], self.keywords) for idea in newest}

        def worth(idea: Hashable) -> float:
            strange = specimens[idea].pairs - self.pairs
            doubt = STRANGE_PAIR ** sum(1 + self.tried[pair] / 2 for pair in strange)
            novelty = 1 if specimens[idea].marks in self.traits else NEW_KEYWORDS
            return float(draw.random() * doubt * novelty / (1 + self.tried[idea]) ** 2)

        best = sorted(newest, key=worth, reverse=True)[:BATCH]
        self.tried.update(best)
        return [specimens[idea] for idea in best]

    def _learn(self, specimen: Specimen, valid: bool) -> None:
        if not valid:
            self.tried.update(specimen.pairs - self.pairs)
            return
        self.pairs |= specimen.pairs
        if 0 < len(specimen.tokens) <= LONGEST_PARENT and not specimen.traits <= self.traits:
            self.traits |= specimen.traits
            self.parents.append(specimen)

    def _ask(self, texts: Iterable[str]) -> list[bool]:
        """What is outside the network's alphabet or lengths is not asked, and counts as invalid."""
        coded = [self.space.alphabet.encode(text) for text in texts]
        fitting = [each for each in coded if each is not None and len(each) in self.space.lengths]
        verdicts = dict(zip(fitting, self.oracle.ask(fitting).tolist(), strict=True))
        return [each is not None and verdicts.get(each) == 1 for each in coded]
