"""Reading a line as it is typed: the LSTM's state is kept for each prefix of the last text."""

import math
import threading

import numpy as np
import torch
from torch import Tensor

from cdlang.validity.alphabet import Coded, shared_length
from cdlang.validity.cursor import Cursor
from cdlang.validity.drawing import draw, reachable_lengths
from cdlang.validity.lstm import pick
from cdlang.validity.network import Network
from cdlang.validity.reading import Next, Reading
from cdlang.validity.scoring import log_complete
from cdlang.validity.settings import DEAD
from cdlang.validity.space import to_numbers

ENDINGS_TRIED = 8


class Reader:
    """Follows further training by itself, and may be used from several threads."""

    def __init__(self, network: Network) -> None:
        network.require_trained()
        self.network = network
        self.model = network.model
        self.space = network.space
        self._lock = threading.Lock()
        self._version = -1
        self._coded: Coded = ""
        self._cursors: list[Cursor] = []
        self._suggested = ""

    @torch.inference_mode()
    def read(self, text: str) -> Reading:
        symbols, unknown, coded = self._spell(text)
        cursors = self._follow(coded)
        log_health, log_onward = self._health(cursors, coded)
        overlong = len(coded) - len(log_health)
        health = (*log_health.exp().tolist(), *[0.0] * overlong)
        knows_viable = self.model.knows_viable
        viable = health if knows_viable else None
        dead_at = next((i for i, value in enumerate(viable or ()) if value < DEAD), None)
        if unknown:
            return Reading(symbols, unknown, health, viable, dead_at, None, None, ())

        log_alive = self._log_alive(log_health, len(coded))
        onward = (log_onward + log_alive).exp().tolist()
        chances = self._next_chances(cursors[-1], log_alive).tolist()
        if len(coded) >= self.space.longest:
            onward[: self.space.end] = [0.0] * self.space.end
        complete = (
            (onward[-1] if len(coded) in self.space.lengths else 0.0) if knows_viable else None
        )
        ranked = [
            Next(symbol, value if knows_viable else None, chance, value)
            for symbol, value, chance in zip(
                self.space.alphabet.symbols, onward, chances, strict=False
            )
        ]
        # Between symbols that are all but surely viable, the last digits of `viable` are noise.
        ranked.sort(key=lambda n: (-round(n.health, 1), -n.chance))
        if coded:
            chance = self._chance(cursors, coded, log_health, len(coded) - 1)
        else:
            chance = sum(chances) / len(chances)
        return Reading(symbols, (), health, viable, dead_at, chance, complete, tuple(ranked))

    @torch.inference_mode()
    def chances(self, text: str) -> tuple[float, ...]:
        """`chance` for every prefix, up to an unknown symbol. Dearer than `read` on a long text."""
        coded = self._spell(text)[2]
        cursors = self._follow(coded)
        log_health = self._health(cursors, coded)[0]
        return tuple(self._chance(cursors, coded, log_health, i) for i in range(len(coded)))

    @torch.inference_mode()
    def ending(self, text: str) -> str | None:
        """A short ending that the network accepts: "" if none is needed, None if it finds none."""
        reading = self.read(text)
        if reading.unknown or reading.dead_at is not None:
            return None
        if reading.accepted:
            return ""
        if self._suggested.startswith(text) and self._suggested != text:
            return self._suggested[len(text) :]  # the same one, while the user follows it
        coded = self._spell(text)[2]
        if len(coded) >= self.space.longest:
            return None
        cursor = self._follow(coded)[-1]
        lengths = reachable_lengths(cursor, self.network.valid_lengths)[:ENDINGS_TRIED]
        lengths = np.sort(np.resize(lengths, ENDINGS_TRIED if len(lengths) else 0))
        endings = draw(cursor, lengths, np.random.default_rng(0), temperature=0.7).strings
        if self.model.knows_viable:
            belief = np.exp(log_complete(self.model, [coded + ending for ending in endings]))
            endings = [
                endings[i] for i in np.argsort(belief < 0.9, kind="stable") if belief[i] >= 0.5
            ]
        if not endings:
            return None
        ending = self.space.alphabet.decode(endings[0])
        self._suggested = text + ending
        return ending

    def _spell(self, text: str) -> tuple[tuple[str, ...], tuple[int, ...], Coded]:
        index = self.space.alphabet.index
        symbols = tuple(self.space.alphabet.split(text))
        unknown = tuple(i for i, symbol in enumerate(symbols) if symbol not in index)
        known = symbols[: unknown[0]] if unknown else symbols
        return symbols, unknown, "".join([chr(index[symbol]) for symbol in known])

    def _follow(self, coded: Coded) -> list[Cursor]:
        """A cursor for each prefix, the empty one included, as far as the longest length."""
        coded = coded[: self.space.longest]
        with self._lock:
            if self._version != self.network.version:
                self._version, self._coded, self._suggested = self.network.version, "", ""
                self._cursors = [Cursor.start(self.model)]
            shared = shared_length(coded, self._coded)
            if shared < len(coded):
                kept = self._cursors[: shared + 1]
                self._coded, self._cursors = coded, kept + kept[-1].trail(coded[shared:])
            return self._cursors[: len(coded) + 1]

    def _health(self, cursors: list[Cursor], coded: Coded) -> tuple[Tensor, Tensor]:
        """In logs: of each prefix, and of each next step if the text is alive."""
        memory = torch.cat([cursor.memory for cursor in cursors])
        steps = self.model.log_health(memory, torch.arange(len(cursors))).double()
        taken = pick(steps[:-1], torch.from_numpy(to_numbers(coded[: self.space.longest])))
        return taken.cumsum(0) if self.model.knows_viable else taken, steps[-1]

    def _log_alive(self, log_health: Tensor, length: int) -> Tensor:
        """The paper's outputs already allow for what came before, and ours do not."""
        if length > len(log_health):
            return torch.tensor(-math.inf)
        return log_health[length - 1] if length and self.model.knows_viable else torch.tensor(0.0)

    def _chance(self, cursors: list[Cursor], coded: Coded, log_health: Tensor, index: int) -> float:
        if index >= self.space.longest:
            return 0.0
        chances = self._next_chances(cursors[index], self._log_alive(log_health, index))
        return float(chances[ord(coded[index])])

    def _next_chances(self, cursor: Cursor, log_alive: Tensor) -> Tensor:
        """The mean over the lengths that are still possible."""
        if cursor.at >= self.space.longest:
            return torch.zeros(self.space.end)
        log_chance = self.model.log_chance(cursor.memory, cursor.at, cursor.lefts).double()
        return (log_chance + self.model.discount(log_alive)).exp().mean(0)
