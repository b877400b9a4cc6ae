"""The one incremental view of a network: a batch of prefixes that grow a symbol at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cdlang.validity.alphabet import Coded
from cdlang.validity.model import Memory, Model, Sight, State
from cdlang.validity.space import Floats, Ints, to_numbers
from cdlang.validity.structure import recognizer

NEAR_THE_LIMIT = 16
"""Within this many symbols of the longest length, a step must also leave room to finish."""


@dataclass(frozen=True, slots=True)
class Cursor:
    """Cursors never change, so an earlier one can be kept and branched.

    Symbols are numbered as in the alphabet, and every array has a row for each prefix.
    """

    model: Model
    state: State
    at: Ints
    """How many symbols each prefix has."""
    parses: NDArray[Any] | None = None
    """Where each stands in the grammar, if there is one."""
    syntax: Floats | None = None
    seen: Floats | None = None

    @classmethod
    def start(cls, model: Model, count: int = 1) -> Cursor:
        before = cls(model, model.stepper.blank(1), np.array([-1]))
        parses = [model.recognizer.start] if model.recognizer else None
        return before._after(np.array([model.space.end]), parses).select(np.zeros(count, np.int64))

    @classmethod
    def join(cls, cursors: Sequence[Cursor]) -> Cursor:
        columns = zip(*((*c.state, c.at, c.parses, c.syntax, c.seen) for c in cursors), strict=True)
        joined: Any = [None if parts[0] is None else np.concatenate(parts) for parts in columns]
        return cls(cursors[0].model, (joined[0], joined[1]), *joined[2:])

    @property
    def memory(self) -> Memory:
        return Memory(self.state[0], self.at, self.syntax, self.seen)

    @property
    def lefts(self) -> Ints:
        """For the first prefix: how many symbols may follow the next, as far as the model sees."""
        space, at = self.model.space, int(self.at[0])
        fewest = max(space.shortest - at - 1, 0)
        return np.arange(fewest, min(space.longest - at, fewest + self.model.horizon))

    def viable(self) -> Floats:
        """[row, symbol]: the probability that the step does not kill the string.

        The last column is for stopping, on which the paper's networks have no opinion.
        """
        model, space = self.model, self.model.space
        viable = np.ones((len(self.at), space.end + 1), np.float32)
        health = model.log_health(self.memory)
        viable[:, : health.shape[1]] = np.exp(health)
        room = space.longest - self.at
        if model.knows_viable and room.min(initial=space.longest) <= NEAR_THE_LIMIT:
            for near in np.unique(room[(room > 0) & (room <= NEAR_THE_LIMIT)]):
                rows = self.select(room == near)
                reach = model.log_reach(rows.memory, rows.lefts[:, None])
                viable[room == near, :-1] = np.exp(reach.max(0))
        viable[room <= 0, :-1] = 0.0
        viable[(room < 0) | (self.at < space.shortest), -1] = 0.0
        return viable

    def advance(self, symbols: Ints) -> Cursor:
        parses = None
        if self.parses is not None and (grammar := self.model.recognizer):
            parses = list(map(grammar.advance, self.parses, map(chr, symbols.tolist())))
        return self._after(symbols, parses)

    def select(self, rows: NDArray[Any] | slice) -> Cursor:
        """Reorders, repeats or drops rows."""
        state = self.state[0][rows], self.state[1][rows]
        rest: Any = [x if x is None else x[rows] for x in (self.parses, self.syntax, self.seen)]
        return Cursor(self.model, state, self.at[rows], *rest)

    def trail(self, coded: Coded) -> list[Cursor]:
        """For a single prefix: the cursor after each of these further symbols."""
        cursors = [self]
        for symbol in to_numbers(coded)[:, None]:
            cursors.append(cursors[-1].advance(symbol))
        return cursors[1:]

    def _after(self, symbols: Ints, parses: list[recognizer.State] | None) -> Cursor:
        model, stepper = self.model, self.model.stepper
        if not parses or model.recognizer is None:
            return Cursor(
                model, stepper.step(self.state, stepper.of_symbol.take(symbols, 1)), self.at + 1
            )
        sight = Sight.of(
            model.recognizer, np.array([parse.view for parse in parses]), model.refusal
        )
        state = stepper.step(self.state, stepper.gates(model.embed(symbols, sight)))
        kept = np.fromiter(parses, object, len(parses))
        seen = sight.tokens if self.seen is None else np.maximum(self.seen, sight.tokens)
        return Cursor(model, state, self.at + 1, kept, sight.syntax[sight.rows], seen)
