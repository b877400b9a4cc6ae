"""Reading a line as it is typed: the network's state is kept for each prefix of the last text."""

import math
import threading

import numpy as np

from cdlang.validity.alphabet import Coded, shared_length
from cdlang.validity.cursor import Cursor
from cdlang.validity.deriving import Deriver
from cdlang.validity.drawing import draw, reachable_lengths
from cdlang.validity.evidence import expected_at, is_untried, outside_only
from cdlang.validity.model import Model
from cdlang.validity.network import Network
from cdlang.validity.reading import Next, Reading
from cdlang.validity.scoring import log_complete
from cdlang.validity.settings import DEAD
from cdlang.validity.space import Floats, to_numbers

SURELY_DEAD = 0.05
"""What the grammar allows is called dead only if the LSTM gives it less than this."""
ENDINGS_TRIED = 8


class Reader:
    """Follows further training by itself, and may be used from several threads."""

    def __init__(self, network: Network) -> None:
        network.require_trained()
        self.network = network
        self.space = network.space
        self._lock = threading.Lock()
        self._version = -1
        self._coded: Coded = ""
        self._cursors: list[Cursor] = []
        self._steps: list[float] = []
        self._suggested = ""

    @property
    def model(self) -> Model:
        return self.network.model

    def read(self, text: str) -> Reading:
        symbols, unknown, coded = self._spell(text)
        cursors, log_health = self._follow(coded)
        health = np.concatenate([np.exp(log_health), np.zeros(len(coded) - len(log_health))])
        knows_viable = self.model.knows_viable
        dead_at = untried_at = None
        expected: tuple[str, ...] = ()
        if self.model.draws_from_grammar:
            health[(health >= SURELY_DEAD) & (health < DEAD)] = DEAD
        if knows_viable and (health < DEAD).any():
            dead_at = int((health < DEAD).argmax())
            expected = expected_at(cursors[: dead_at + 1], text)
            if dead_at < self.space.longest and is_untried(cursors[: dead_at + 1], text):
                health[dead_at : self.space.longest] = DEAD
                untried_at, dead_at = dead_at, self.space.longest if health[-1] < DEAD else None
        chance, complete, ranked = (
            (None, None, ()) if unknown else self._onward(cursors, coded, log_health)
        )
        healths = tuple(health.tolist())
        return Reading(
            symbols,
            unknown,
            healths,
            healths if knows_viable else None,
            dead_at,
            chance,
            complete,
            ranked,
            expected,
            untried_at,
            outside_only(self.model, coded, bool(unknown), dead_at),
        )

    def chances(self, text: str) -> tuple[float, ...]:
        """`chance` for every prefix, up to an unknown symbol. Dearer than `read` on a long text."""
        coded = self._spell(text)[2]
        cursors, log_health = self._follow(coded)
        return tuple(self._chance(cursors, coded, log_health, i) for i in range(len(coded)))

    def ending(self, text: str) -> str | None:
        """A short ending that the network accepts: "" if none is needed, None if it finds none."""
        reading = self.read(text)
        if reading.unknown or reading.dead_at is not None or reading.untried_at is not None:
            return None
        if reading.accepted:
            return ""
        if self._suggested.startswith(text) and self._suggested != text:
            return self._suggested[len(text) :]  # the same one, while the user follows it
        coded = self._spell(text)[2]
        endings = self._endings(coded) if len(coded) < self.space.longest else []
        if self.model.knows_viable:
            belief = np.exp(log_complete(self.model, [coded + ending for ending in endings]))
            order = np.argsort(belief < 0.9, kind="stable")
            endings = [endings[row] for row in order if belief[row] >= 0.5]
        if not endings:
            return None
        ending = self.space.alphabet.decode(endings[0])
        self._suggested = text + ending
        return ending

    def _endings(self, coded: Coded) -> list[Coded]:
        """Shortest first."""
        rng = np.random.default_rng(0)
        if self.model.draws_from_grammar:
            deriver = Deriver(self.model, coded, self.space.lengths)
            if not deriver.state.lost:
                return deriver.endings(rng)
        cursor = self._follow(coded)[0][-1]
        near = range(len(coded), min(len(coded) + self.model.horizon, self.space.longest) + 1)
        known = self.network.valid_lengths
        lengths = reachable_lengths(cursor, known if max(known) > len(coded) else near)
        lengths = np.sort(np.resize(lengths[:ENDINGS_TRIED], ENDINGS_TRIED if len(lengths) else 0))
        return draw(cursor, lengths, rng, temperature=0.7).strings

    def _spell(self, text: str) -> tuple[tuple[str, ...], tuple[int, ...], Coded]:
        index = self.space.alphabet.index
        symbols = tuple(self.space.alphabet.split(text))
        unknown = tuple(i for i, symbol in enumerate(symbols) if symbol not in index)
        known = symbols[: unknown[0]] if unknown else symbols
        return symbols, unknown, "".join([chr(index[symbol]) for symbol in known])

    def _follow(self, coded: Coded) -> tuple[list[Cursor], Floats]:
        """As far as the longest length: a cursor for each prefix, the empty one included, and the
        log of the health of each of the others."""
        coded = coded[: self.space.longest]
        with self._lock:
            if self._version != self.network.version:
                self._version, self._coded, self._suggested = self.network.version, "", ""
                self._cursors, self._steps = [Cursor.start(self.model)], []
            shared = shared_length(coded, self._coded)
            if shared < len(coded):
                kept = self._cursors[: shared + 1]
                self._coded, self._cursors = coded, kept + kept[-1].trail(coded[shared:])
                memory = Cursor.join(self._cursors[shared:-1]).memory
                self._steps[shared:] = self.model.log_taken(
                    memory, to_numbers(coded[shared:])
                ).tolist()
            steps = np.array(self._steps[: len(coded)])
            return self._cursors[
                : len(coded) + 1
            ], steps.cumsum() if self.model.knows_viable else steps

    def _onward(
        self, cursors: list[Cursor], coded: Coded, log_health: Floats
    ) -> tuple[float, float | None, tuple[Next, ...]]:
        """The text's chance, whether it is complete, and the symbols that could follow."""
        knows_viable = self.model.knows_viable
        log_alive = self._log_alive(log_health, len(coded))
        onward = np.exp(
            self.model.log_health(cursors[-1].memory)[0].astype(float) + log_alive
        ).tolist()
        chances = self._next_chances(cursors[-1], log_alive).tolist()
        if len(coded) >= self.space.longest:
            onward[: self.space.end] = [0.0] * self.space.end
        complete = onward[-1] if len(coded) in self.space.lengths else 0.0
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
        return chance, complete if knows_viable else None, tuple(ranked)

    def _log_alive(self, log_health: Floats, length: int) -> float:
        """The paper's outputs already allow for what came before, and ours do not."""
        if length > len(log_health):
            return -math.inf
        return float(log_health[length - 1]) if length and self.model.knows_viable else 0.0

    def _chance(self, cursors: list[Cursor], coded: Coded, log_health: Floats, index: int) -> float:
        if index >= self.space.longest:
            return 0.0
        chances = self._next_chances(cursors[index], self._log_alive(log_health, index))
        return float(chances[ord(coded[index])])

    def _next_chances(self, cursor: Cursor, log_alive: float) -> Floats:
        """The mean over the lengths that are still possible."""
        if cursor.at[0] >= self.space.longest:
            return np.zeros(self.space.end)
        log_chance = self.model.log_chance(cursor.memory, cursor.lefts).astype(float)
        chances: Floats = np.exp(log_chance + self.model.discount(np.array(log_alive))).mean(0)
        return chances
