"""Making sure, with the checker, that the tokens which a model favours leave a way to finish.

A language model strays far from what a network was trained on, as into a column that no table has.
So its likeliest tokens are each tried with a few endings: those of known valid strings that were at
the same place in the grammar, within the same brackets.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from cdlang.validity.alphabet import Coded
from cdlang.validity.endings import Confirms
from cdlang.validity.network import Network
from cdlang.validity.space import Floats, Ints
from cdlang.validity.structure.recognizer import Recognizer, State

EXACT = 0.98
"""A grammar with this precision says all there is to say, and needs no looking ahead."""
ROUNDS = (4, 8, 16, 64)
"""How many more of a row's tokens each round examines."""
ENOUGH = 0.85
"""No more are examined once the confirmed ones have this share of the probability that is left."""
ENDINGS = 8
"""For each place in the grammar."""
SKIPPED = 2
MOST_MODELS = 400
"""Valid strings that they are taken from, besides the examples."""
HOPELESS = 6
"""A place is given up after this many texts, if none of them could be finished."""
MOST_REMEMBERED = 200_000
CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Position(NamedTuple):
    state: State
    closers: str
    """Of the brackets that are open, innermost last."""

    @property
    def key(self) -> tuple[int, str]:
        return self.state.view, self.closers


@dataclass
class Place:
    endings: list[Coded] = field(default_factory=list)
    """The one that worked last comes first."""
    failures: int = 0
    has_worked: bool = False


def lookahead_for(network: Network, confirms: Confirms | None) -> Lookahead | None:
    grammar, recognizer = network.grammar, network.model.recognizer
    if confirms and grammar and recognizer and (grammar.precision or 0) < EXACT:
        return Lookahead(network, recognizer, confirms)
    return None


class Lookahead:
    def __init__(self, network: Network, recognizer: Recognizer, confirms: Confirms) -> None:
        self.space, self.recognizer, self.confirms = network.space, recognizer, confirms
        self.start = Position(recognizer.start, "")
        known = network.known_valid
        suffixes = defaultdict[object, set[Coded]](set)
        for coded in (*network.examples[:MOST_MODELS], *known[:: 1 + len(known) // MOST_MODELS]):
            for at, position in enumerate(accumulate(coded, self._step, initial=self.start)):
                suffixes[position.key].add("" if position.state.lost else coded[at:])
        self.places = defaultdict[object, Place](Place)
        for key, found in suffixes.items():
            self.places[key] = Place(sorted(found, key=lambda s: (len(s), s))[:ENDINGS])
        self.endings: dict[Coded, Coded | None] = {}
        """For each text that was examined, its confirmed ending, or None if none was found."""

    def vetted(
        self,
        texts: Sequence[Coded],
        allowed: Sequence[Ints],
        scores: Floats,
        spelling: dict[int, Coded],
    ) -> list[Ints]:
        """For each row, those of its likeliest tokens that leave a way to finish."""
        if len(self.endings) > MOST_REMEMBERED:
            self.endings = {}
        ballots = [
            _Ballot(text, tokens, row[tokens], spelling)
            for text, tokens, row in zip(texts, allowed, scores, strict=True)
        ]
        for count in ROUNDS:
            undecided = [ballot for ballot in ballots if not ballot.is_decided]
            self._examine([(b.text, more) for b in undecided for more in b.coming(count)])
            for ballot in undecided:
                ballot.verdicts += [
                    self.endings[ballot.text + s] is not None for s in ballot.coming(count)
                ]
        return [ballot.kept() for ballot in ballots]

    def _step(self, position: Position, coded: Coded) -> Position:
        symbol, closers = self.space.alphabet.symbols[ord(coded)], position.closers
        closers = closers[:-1] if symbol == closers[-1:] else closers + CLOSERS.get(symbol, "")
        return Position(self.recognizer.advance(position.state, coded), closers)

    def _examine(self, steps: Sequence[tuple[Coded, Coded]]) -> None:
        positions = {text: reduce(self._step, text, self.start) for text in dict(steps)}
        hopes: dict[Coded, Place] = {}
        guesses: dict[Coded, list[Coded]] = {}
        for text, more in steps:
            if (whole := text + more) in self.endings:
                continue
            plan = self.endings.get(text)
            self.endings[whole] = plan[len(more) :] if plan and plan.startswith(more) else None
            if self.endings[whole] is None:
                key = reduce(self._step, more, positions[text]).key
                place = self.places[key]
                if place.has_worked or place.failures < HOPELESS:
                    hopes[whole] = place
                    # The token may take the place of the first symbols of the text's own ending.
                    own = [] if plan is None else [plan[skip:] for skip in range(SKIPPED + 1)]
                    stays = key == positions[text].key
                    ordered = own + place.endings if stays else place.endings + own
                    guesses[whole] = list(dict.fromkeys(ordered))
        for which in (slice(1), slice(1, None)):
            self._try(hopes, [(text, ending) for text in hopes for ending in guesses[text][which]])
        for place in hopes.values():
            place.failures += 1

    def _try(self, hopes: dict[Coded, Place], trials: Sequence[tuple[Coded, Coded]]) -> None:
        """Takes the texts that can be finished out of `hopes`."""
        trials = [trial for trial in trials if len("".join(trial)) in self.space.lengths]
        decode = self.space.alphabet.decode
        verdicts = self.confirms([decode(text + ending) for text, ending in trials])
        for (text, ending), valid in zip(trials, verdicts, strict=True):
            if valid and (place := hopes.pop(text, None)):
                self.endings[text], place.has_worked = ending, True
                if ending in place.endings:
                    place.endings.sort(key=ending.__ne__)


class _Ballot:
    """The tokens that one row allows, the likeliest first, and the verdicts on them so far."""

    def __init__(
        self, text: Coded, tokens: Ints, scores: Floats, spelling: dict[int, Coded]
    ) -> None:
        order = np.argsort(-scores, kind="stable")
        self.text, self.spelling = text, spelling
        self.tokens, self.scores = tokens[order], scores[order].clip(min=-1e9).astype(float)
        self.weights = np.exp(self.scores - self.scores.max(initial=-1e9))
        self.verdicts: list[bool] = []

    @property
    def is_decided(self) -> bool:
        examined = len(self.verdicts)
        confirmed = self.weights[:examined] @ np.array(self.verdicts)
        return bool(confirmed >= ENOUGH * (confirmed + self.weights[examined:].sum()))

    def coming(self, count: int) -> list[Coded]:
        return [self.spelling[t] for t in self.tokens[len(self.verdicts) :][:count].tolist()]

    def kept(self) -> Ints:
        examined = len(self.verdicts)
        if not examined:
            return self.tokens
        ties = self.scores[examined:] == self.scores[examined - 1]
        kept: Ints = self.tokens[np.append(self.verdicts, ties)]
        return kept
