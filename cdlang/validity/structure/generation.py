"""Drawing derivations from a grammar, with each filler about as common as in the examples."""

import math
import random
from bisect import bisect
from collections import Counter, defaultdict
from itertools import accumulate
from typing import NamedTuple

from cdlang.validity.structure.grammar import ROOT, Derivation, Grammar, members
from cdlang.validity.structure.tokens import Token

BORROWED = 0.25
"""How much a slot draws on what the examples put in other slots, beside what they put in it."""
UNSEEN, UNSEEN_KIND = 0.1, 0.02
"""The fame of a filler that no example has; one that occurs once has 1. Kinds of name overlap."""
FINISHING = 0.02
"""Scales the weight of the fillers that make a string grow, once it is long enough."""
SPELLED_AS_SEEN, SPELLED_AS_BEFORE = 0.55, 0.2
"""The share of names, numbers and texts taken from the examples, and from the same string."""
GOING_ON = 0.65
"""The chance that a made-up name or text gets one more character."""
WRAPPING = 0.4
"""The share of variations that keep the old part, inside a new phrase."""
VARIATION_SIZE = 8


class Choices(NamedTuple):
    fillers: list[int]
    bounds: list[float]

    @property
    def weight(self) -> float:
        return self.bounds[-1] if self.bounds else 0.0


class Node:
    __slots__ = ("children", "filler", "slot")

    def __init__(self, slot: int) -> None:
        self.slot, self.filler = slot, -1
        self.children: list[Node] = []


class Generator:
    """A higher temperature evens out the fillers."""

    def __init__(self, grammar: Grammar, rng: random.Random, temperature: float = 1.0) -> None:
        self.grammar = grammar
        self.rng = rng
        self.temperature = temperature
        self.surprisal = 0.0
        """Of all its choices so far."""
        parts = [part for derivation in grammar.derivations for part in derivation]
        self.usage = Counter((slot, filler) for slot, filler, _ in parts)
        self.spellings: dict[int, list[str]] = defaultdict(list)
        for slot, filler, text in parts:
            if text and not grammar.tokens[filler].is_literal:
                self.spellings[slot].append(text)
        counts = Counter(filler for _, filler, _ in parts)
        self.fame = [
            counts[n] ** 0.5 or (UNSEEN if n in grammar.homes else UNSEEN_KIND)
            for n in range(len(grammar.fillers))
        ]
        self._choices: dict[int, tuple[Choices, Choices]] = {}
        self._measure_sizes()

    def draw(
        self, length: int, growth: float = 1.0, slots: tuple[int, ...] = (ROOT,)
    ) -> Derivation:
        """Fills the slots. It stops growing once it has about `length` characters."""
        nodes = list(map(Node, slots))
        pending, size = list(nodes), sum(map(self._least, slots))
        while pending:
            # In any order, or all the growth would go to the left.
            at = int(self.rng.random() * len(pending))
            node, pending[at] = pending[at], pending[-1]
            pending.pop()
            node.filler = self._choose(node.slot, growth if size < length else FINISHING)
            size += self.sizes[node.filler] - self._least(node.slot)
            if phrase := self.grammar.phrases.get(node.filler):
                node.children = list(map(Node, phrase.slots))
                pending += node.children
        parts, names, pending = [], list[str](), nodes[::-1]
        while pending:
            node = pending.pop()
            pending += reversed(node.children)
            parts.append(
                (node.slot, node.filler, "" if node.children else self._spell(node, names))
            )
        return tuple(parts)

    def vary(self, derivation: Derivation, wraps: bool = False) -> Derivation:
        """With one part drawn afresh, or put inside a new phrase."""
        slots = self.grammar.slots
        start = self.rng.choice(
            [n for n, p in enumerate(derivation) if slots[p[0]].fillers.bit_count() > 1] or [0]
        )
        stop = self._end_of(derivation, start)
        slot, filler, text = derivation[start]
        wraps = wraps or self.rng.random() < WRAPPING
        new = self._phrase_in(slot) if wraps else self.draw(VARIATION_SIZE, slots=(slot,))
        hosts = [n for n, part in enumerate(new) if n and slots[part[0]].fillers >> filler & 1]
        if wraps and hosts:
            at = self.rng.choice([hosts[0], self.rng.choice(hosts)])
            kept = ((new[at][0], filler, text), *derivation[start + 1 : stop])
            new = new[:at] + kept + new[self._end_of(new, at) :]
        return derivation[:start] + new + derivation[stop:]

    def _phrase_in(self, slot: int) -> Derivation:
        """Any phrase that the examples have is as likely as any other."""
        phrases = [
            n for n in members(self.grammar.slots[slot].fillers) if n in self.grammar.phrases
        ]
        if not phrases:
            return self.draw(0, slots=(slot,))
        [phrase] = self.rng.choices(phrases, [min(1.0, self.fame[n]) for n in phrases])
        self.surprisal += math.log(len(phrases))
        return ((slot, phrase, ""), *self.draw(0, slots=tuple(self.grammar.phrases[phrase].slots)))

    def _end_of(self, derivation: Derivation, start: int) -> int:
        unfilled = 1
        while unfilled:
            phrase = self.grammar.phrases.get(derivation[start][1])
            start, unfilled = start + 1, unfilled - 1 + (len(phrase.slots) if phrase else 0)
        return start

    def _choose(self, slot: int, growth: float) -> int:
        if slot not in self._choices:
            self._choices[slot] = self._weigh(slot)
        small, large = self._choices[slot]
        if len(small.fillers) == 1 and not large.fillers:
            return small.fillers[0]
        total = small.weight + growth * large.weight
        stays_small = self.rng.random() * total <= small.weight
        scale, (fillers, bounds) = (1.0, small) if stays_small else (growth, large)
        at = bisect(bounds, self.rng.random() * bounds[-1], hi=len(bounds) - 1)
        weight = bounds[at] - (bounds[at - 1] if at else 0.0)
        self.surprisal -= math.log(max(scale * weight / total, 1e-300))
        return fillers[at]

    def _weigh(self, slot: int) -> tuple[Choices, Choices]:
        """The fillers that end the growth of a string, and the others."""
        fillers = [n for n in members(self.grammar.slots[slot].fillers) if self._is_own(slot, n)]
        seen = [self.usage[slot, filler] for filler in fillers]
        borrowed = (1 + BORROWED * sum(seen)) / sum(self.fame[filler] for filler in fillers)
        weights = [n + borrowed * self.fame[f] for f, n in zip(fillers, seen, strict=True)]
        power, most = 1 / max(self.temperature, 0.2), max(weights)
        small, large = dict[int, float](), dict[int, float]()
        for filler, weight in zip(fillers, weights, strict=True):
            grows = filler in self.grammar.phrases and self.sizes[filler] > self._least(slot)
            (large if grows else small)[filler] = (weight / most) ** power + 1e-12
        return (
            Choices(list(small), list(accumulate(small.values()))),
            Choices(list(large), list(accumulate(large.values()))),
        )

    def _is_own(self, slot: int, filler: int) -> bool:
        """False for a keyword that fits only as one of all the names."""
        token = self.grammar.tokens.get(filler)
        if token is None or not token.is_literal or self.usage[slot, filler]:
            return True
        kinds = self.grammar.matching(token.name) & ~self.grammar.family("keyword", "mark")
        return not kinds & self.grammar.slots[slot].fillers

    def _measure_sizes(self) -> None:
        """For each filler, about how long its shortest text is."""
        grammar, space = self.grammar, bool(self.grammar.blanks)
        self.sizes = [
            len(f.specimen) + space if isinstance(f, Token) else 10**6 for f in grammar.fillers
        ]
        before = None
        while self.sizes != before:
            before, self._leasts = list(self.sizes), dict[int, int]()
            for number, phrase in grammar.phrases.items():
                self.sizes[number] = sum(map(self._least, phrase.slots))

    def _least(self, slot: int) -> int:
        if slot not in self._leasts:
            fillers = members(self.grammar.slots[slot].fillers)
            self._leasts[slot] = min((self.sizes[filler] for filler in fillers), default=10**6)
        return self._leasts[slot]

    def _spell(self, node: Node, names: list[str]) -> str:
        grammar, rng = self.grammar, self.rng
        token = grammar.tokens[node.filler]
        if token.is_literal:
            return token.name
        dice = rng.random() * max(1.0, self.temperature)
        known = names if dice < SPELLED_AS_BEFORE and names else self.spellings.get(node.slot)
        text = rng.choice(known) if known and dice < SPELLED_AS_SEEN + SPELLED_AS_BEFORE else ""
        if known and text and grammar.matching(text) & grammar.slots[node.slot].fillers:
            self.surprisal += math.log(len(known))
        else:
            text = self._made_up(token)
        if token.family == "name":
            names.append(text)
        return text

    def _made_up(self, token: Token) -> str:
        rng, text = self.rng, ""
        for run in token.runs:
            count = int(math.log(1 - rng.random()) / math.log(GOING_ON)) if run.repeated else 1
            for _ in range(count):
                # The first option is the plain characters; the others are escapes.
                option = run.options[0] if rng.random() < 0.9 else rng.choice(run.options)
                text += "".join(map(rng.choice, option))
                self.surprisal += sum(math.log(len(step)) for step in option)
        return text
