"""Drawing strings from a grammar, with each filler about as common as in the examples."""

import math
import random
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from cdlang.validity.structure.grammar import ROOT, members, run_together
from cdlang.validity.structure.parser import ACCEPT, Column
from cdlang.validity.structure.recognizer import Recognizer, State
from cdlang.validity.structure.tokens import Token

BORROWED = 0.2
"""How much a slot draws on what the examples put in other slots, beside what they put in it."""
UNSEEN, UNSEEN_KIND = 0.06, 0.02
"""The weight of a filler that no example has; one that occurs once has 1. Kinds of name overlap."""
FINISHING = 0.02
"""Scales the weight of the fillers that make a string grow, once it is long enough."""
SPELLED_AS_SEEN, SPELLED_AS_BEFORE = 0.5, 0.2
"""The share of names, numbers and texts taken from the examples, and from the same string."""
GOING_ON = 0.7
"""The chance that a made-up name or text gets one more character."""


class Drawn(NamedTuple):
    text: str
    surprisal: float
    shape: tuple[int, ...]
    """Its keywords and marks."""


class Choices(NamedTuple):
    fillers: list[int]
    bounds: list[float]

    @property
    def weight(self) -> float:
        return self.bounds[-1] if self.bounds else 0.0


class Node:
    __slots__ = ("children", "filler", "slot", "text")

    def __init__(self, slot: int, text: str = "") -> None:
        self.slot, self.text = slot, text
        self.filler = -1
        self.children: list[Node] = []


class Generator:
    """A higher temperature evens out the fillers, and makes strings grow."""

    def __init__(self, recognizer: Recognizer, rng: random.Random, temperature: float) -> None:
        self.recognizer = recognizer
        self.grammar = grammar = recognizer.grammar
        self.rng = rng
        self.temperature = temperature
        counts: Counter[int] = Counter()
        for (_, filler), count in grammar.usage.items():
            counts[filler] += count
        self.fame = [
            counts[n] ** 0.5 or (UNSEEN_KIND if n not in grammar.homes else UNSEEN)
            for n in range(len(grammar.fillers))
        ]
        self.sizes = self._least_sizes()
        self._choices: dict[int, tuple[Choices, Choices]] = {}
        self._surprisal = 0.0

    def draw(self, length: int, growth: float = 1.0, after: State | None = None) -> Drawn:
        """A string, or the rest of one. It stops growing once it has about `length` characters."""
        self._surprisal = 0.0
        start, nodes = self._way_out(after) if after and after.last else ("", [Node(ROOT)])
        pending = [node for node in nodes if not node.text]
        size = 0
        while pending:
            # In any order, or all the growth would go to the left.
            at = int(self.rng.random() * len(pending))
            node, pending[at] = pending[at], pending[-1]
            pending.pop()
            node.filler = self._choose(node.slot, growth if size < length else FINISHING)
            size += self.sizes[node.filler] - self._least(node.slot) * (node.slot != ROOT)
            if phrase := self.grammar.phrases.get(node.filler):
                node.children = [Node(slot) for slot in phrase.slots]
                pending += node.children
        return self._written(nodes, start, after.last if after else "")

    def _choose(self, slot: int, growth: float) -> int:
        if slot not in self._choices:
            self._choices[slot] = self._weigh(slot)
        small, large = self._choices[slot]
        total = small.weight + growth * large.weight
        scale, choices = (
            (1.0, small) if self.rng.random() * total <= small.weight else (growth, large)
        )
        at = min(
            bisect(choices.bounds, self.rng.random() * choices.weight), len(choices.bounds) - 1
        )
        weight = choices.bounds[at] - (choices.bounds[at - 1] if at else 0.0)
        self._surprisal -= math.log(max(scale * weight / total, 1e-300))
        return choices.fillers[at]

    def _weigh(self, slot: int) -> tuple[Choices, Choices]:
        """The fillers that end the growth of a string, and the others."""
        row, tokens = self.grammar.slots[slot].fillers, self.grammar.tokens
        fillers = [
            filler
            for filler in members(row)
            if filler not in tokens
            or not tokens[filler].is_literal
            or not self.grammar.matching(tokens[filler].name) & row & ~(1 << filler)
            or (slot, filler) in self.grammar.usage  # else it is here only as one of the names
        ]
        seen = [self.grammar.usage.get((slot, filler), 0) for filler in fillers]
        borrowed = (1 + BORROWED * sum(seen)) / sum(self.fame[filler] for filler in fillers)
        weights = [n + borrowed * self.fame[f] for f, n in zip(fillers, seen, strict=True)]
        power = 1 / max(self.temperature, 0.2)
        small, large = dict[int, float](), dict[int, float]()
        for filler, weight in zip(fillers, weights, strict=True):
            grows = filler in self.grammar.phrases and self.sizes[filler] > self._least(slot)
            (large if grows else small)[filler] = (weight / max(weights)) ** power + 1e-12
        return (
            Choices(list(small), list(accumulate(small.values()))),
            Choices(list(large), list(accumulate(large.values()))),
        )

    def _least_sizes(self) -> list[int]:
        """For each filler, about how long its shortest text is."""
        grammar = self.grammar
        space = bool(grammar.blanks)
        self.sizes = [
            len(f.specimen) + space if isinstance(f, Token) else 10**6 for f in grammar.fillers
        ]
        before = None
        while self.sizes != before:
            before, self._leasts = list(self.sizes), dict[int, int]()
            for number, phrase in grammar.phrases.items():
                self.sizes[number] = sum(map(self._least, phrase.slots))
        return self.sizes

    def _least(self, slot: int) -> int:
        if slot not in self._leasts:
            fillers = members(self.grammar.slots[slot].fillers)
            self._leasts[slot] = min(self.sizes[filler] for filler in fillers)
        return self._leasts[slot]

    def _written(self, nodes: list[Node], text: str, last: str) -> Drawn:
        grammar = self.grammar
        shape, names = [], list[str]()
        spaced: bool | None = None
        unwritten: list[tuple[Node, Sequence[Node]]] = [(node, nodes) for node in reversed(nodes)]
        while unwritten:
            node, siblings = unwritten.pop()
            slot = grammar.slots[node.slot]
            if spaced is None:  # the outermost slot that begins here decides
                spaced = node.slot != ROOT and slot.home.inside[0].spaced
            if node.children:
                unwritten += [(child, node.children) for child in reversed(node.children)]
                continue
            echoed = (s.text for s in siblings if s.slot == slot.echoes)
            node.text = node.text or next(echoed, "") or self._spelling(node, names)
            if node.filler >= 0 and grammar.tokens[node.filler].is_literal:
                shape.append(node.filler)
            before = text or last.strip()
            if grammar.blanks and (spaced or (before and run_together(before, node.text))):
                text += " " * bool(before)
            text, spaced = text + node.text, None
        return Drawn(text, self._surprisal, tuple(shape))

    def _spelling(self, node: Node, names: list[str]) -> str:
        grammar, rng = self.grammar, self.rng
        token = grammar.tokens[node.filler]
        if token.is_literal:
            return token.name
        dice = rng.random() * max(1.0, self.temperature)
        known = names if dice < SPELLED_AS_BEFORE and names else grammar.spellings.get(node.slot)
        if known and dice < SPELLED_AS_SEEN + SPELLED_AS_BEFORE:
            text = rng.choice(known)
            self._surprisal += math.log(len(known))
            if not grammar.matching(text) & grammar.slots[node.slot].fillers:
                text = self._made_up(token)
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
                self._surprisal += sum(math.log(len(step)) for step in option)
        return text

    def _way_out(self, state: State) -> tuple[str, list[Node]]:
        """The rest of the token under way, and slots that will close every open phrase."""
        if not (finished := self.recognizer.finish_token(state, self.rng)):
            return "", []
        text, column = finished
        nodes: list[Node] = []
        options = [(o, n) for o, slots in column.items.items() for n in members(slots)]
        while True:
            origin, slot = self._likely(options)
            if 1 << slot == ACCEPT:
                return text, nodes
            phrase = self.grammar.slots[slot - 1].phrase
            for number in range(slot, self.grammar.phrases[phrase].slots.stop):
                echoes = self.grammar.slots[number].echoes
                nodes.append(Node(number, origin.name if echoes and echoes < slot else ""))
            holders = self.grammar.holders[phrase]
            waiting = [*origin.items.items(), (origin, origin.predicted)]
            options = [(o, n + 1) for o, slots in waiting for n in members(slots & holders)]

    def _likely(self, options: list[tuple[Column, int]]) -> tuple[Column, int]:
        """Closing what is open is at least as likely as beginning a further phrase."""
        slots, phrases = self.grammar.slots, self.grammar.phrases
        weights = []
        for _, slot in options:
            phrase = slots[slot - 1].phrase
            begins = phrase >= 0 and slot - 1 == phrases[phrase].slots.start
            weights.append(self.fame[phrase] ** 2 if begins else -1.0)
        closing = 1 + sum(weight for weight in weights if weight > 0)
        return self.rng.choices(options, [closing if w < 0 else w for w in weights])[0]
