"""The LSTM that every network is built on. Using one needs only numpy.

Training (`student.py`) runs the same output layers on torch tensors, so they are written once,
in operations that both kinds of array have.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from cdlang.support.matrices import product
from cdlang.validity.alphabet import Coded
from cdlang.validity.space import Floats, Ints, Space
from cdlang.validity.structure.grammar import Derivation
from cdlang.validity.structure.recognizer import HINTS, Recognizer

Array = Any
"""A numpy array, or in training a torch tensor."""
Weights = dict[str, Array]

DERIVED, NOT_DERIVED = 5.0, -9.0
"""Added to the logit of a symbol that the grammar allows, and of one that it does not. The
network starts out as the grammar, and can learn to overrule it either way."""
FORBIDDEN = -30.0
"""Stands for NOT_DERIVED where the grammar is so good that the network may only narrow it."""


class Memory(NamedTuple):
    """What outputs are asked of: all that is known after `at` symbols."""

    hidden: Array
    at: Array
    syntax: Array | None
    """For each next symbol, and the end: DERIVED or NOT_DERIVED. None without a grammar."""
    seen: Array | None = None
    """A 1 for each token that the text has had. The LSTM is slow to learn to remember them."""


class Sight(NamedTuple):
    """What the grammar shows of many prefixes. They have few distinct views between them."""

    hints: Array
    syntax: Array
    rows: Array
    """For each prefix, its row of the other two."""

    @property
    def tokens(self) -> Array:
        """For each prefix, a 1 for each token that it may end in."""
        return self.hints[:, : HINTS // 2][self.rows]

    @property
    def seen(self) -> Array:
        """The same for all tokens so far, where the rows are [position, string]."""
        packed = np.packbits(self.hints[:, : HINTS // 2] > 0, axis=1)[self.rows]
        return np.unpackbits(np.bitwise_or.accumulate(packed), axis=-1).astype(np.float32)

    @classmethod
    def of(cls, recognizer: Recognizer, views: Ints, refusal: float) -> Sight:
        distinct, rows = (
            np.unique(views, return_inverse=True) if views.size > 1 else (views, views * 0)
        )
        joined = b"".join(map(recognizer.shown.__getitem__, distinct.ravel().tolist()))
        packed = np.frombuffer(joined, np.uint8).reshape(distinct.size, -1)
        bits = np.unpackbits(packed, axis=1, bitorder="little").astype(np.float32)
        allowed = bits[:, HINTS : HINTS + len(recognizer.characters) + 1]
        return cls(bits[:, :HINTS], allowed * (DERIVED - refusal) + refusal, rows)


class Model(ABC):
    knows_viable: ClassVar[bool]
    TALLIED: ClassVar[tuple[str, ...]] = ()
    """The weights that are set directly, and not by gradients."""

    def __init__(self, space: Space, weights: Weights) -> None:
        self.space = space
        self.weights = weights
        self.recognizer: Recognizer | None = None
        """It follows the inferred grammar, if there is one, and the LSTM reads where it stands."""
        self.stock: list[Derivation] = []
        """Derivations of strings that the checker accepted. Samples are variations of them."""
        self._stepper: Stepper | None = None

    @property
    def width(self) -> int:
        return int(self.weights["lstm.weight_hh_l0"].shape[1])

    @property
    def size(self) -> int:
        return sum(weight.size for weight in self.weights.values())

    @property
    def horizon(self) -> int:
        """How many symbols ahead it can tell lengths apart."""
        return self.space.longest

    @property
    def draws_from_grammar(self) -> bool:
        return False

    @property
    def only_narrows(self) -> bool:
        """Whether it leaves to the grammar all that the grammar refuses."""
        return bool(
            self.draws_from_grammar and self.recognizer and self.recognizer.grammar.thorough
        )

    @property
    def refusal(self) -> float:
        return FORBIDDEN if self.only_narrows else NOT_DERIVED

    @property
    def stepper(self) -> Stepper:
        stepper = self._stepper
        if stepper is None or stepper.weights is not self.weights:
            stepper = self._stepper = Stepper(self.weights)
        return stepper

    def product(self, left: Array, right: Array) -> Array:
        return product(left, right)

    def linear(self, name: str, inputs: Array) -> Array:
        outputs = product(inputs.reshape(-1, inputs.shape[-1]), self.weights[f"{name}.weight"].T)
        outputs += self.weights[f"{name}.bias"]
        return outputs.reshape(*inputs.shape[:-1], len(outputs.T))

    def rows(self, table: Array, index: Array) -> Array:
        """The last row stands for all that are past it."""
        return table.take(index, axis=0, mode="clip")

    def sight(self, strings: Sequence[Coded], positions: int) -> Sight | None:
        """Its rows are [position, string]."""
        if self.recognizer is None:
            return None
        views = np.zeros((len(strings), positions), np.int64)
        for row, seen in zip(views, map(self.recognizer.views, strings), strict=True):
            row[: len(seen)] = seen
        return Sight.of(self.recognizer, views.T, self.refusal)

    def embed(self, previous: Array, sight: Sight | None) -> Array:
        """The LSTM's input: the symbol just read, and the grammar's hints after it."""
        embedded = self.rows(self.weights["embedding.weight"], previous)
        if sight is None:
            return embedded
        hinted = self.product(sight.hints, self.weights["hints.weight"])
        return embedded + self.rows(hinted, sight.rows)

    def read(self, strings: Sequence[Coded]) -> tuple[Ints, Memory]:
        """The symbols, as [position, string], and the memory before each."""
        symbols = self.space.pack(strings).T
        sight, stepper = self.sight(strings, len(symbols)), self.stepper
        previous = np.roll(symbols, 1, axis=0)  # every string is followed by an `end`
        gates = stepper.gates(self.embed(previous, sight))
        hidden = np.empty((*symbols.shape, self.width), np.float32)
        state = stepper.blank(len(strings))
        for at in range(len(symbols)):
            state = stepper.step(state, gates[:, at])
            hidden[at] = state[0]
        at_each = np.arange(len(symbols))[:, None]
        return symbols, Memory(
            hidden, at_each, sight and sight.syntax[sight.rows], sight and sight.seen
        )

    def discount(self, log_alive: Array) -> Array:
        """What doubt about a prefix takes off the log of its chance."""
        return log_alive

    def log_taken(self, memory: Memory, symbols: Ints) -> Floats:
        """`log_health` of these symbols only."""
        return pick(self.log_health(memory), symbols)

    def log_trust(self, memory: Memory, symbols: Ints) -> Floats:
        """The same with no allowances made, for judging strings that were drawn at random."""
        return self.log_taken(memory, symbols)

    @abstractmethod
    def log_health(self, memory: Memory) -> Floats:
        """For each next symbol: that it does not kill the string, or the nearest thing to that.

        If the model `knows_viable`, there is one more entry, for ending the string here.
        """

    @abstractmethod
    def log_chance(self, memory: Memory, left: Ints) -> Floats:
        """For each next symbol: that `left` random symbols after it make a live prefix valid."""

    @abstractmethod
    def log_reach(self, memory: Memory, left: Ints) -> Floats:
        """For each next symbol: that some `left` symbols after it make a live prefix valid."""

    @abstractmethod
    def log_preference(
        self, memory: Memory, left: Ints, temperature: float, caution: float
    ) -> Floats:
        """For each next symbol: its weight in sampling. `caution` shuns doubtful symbols."""


State = tuple[Floats, Floats]
"""The LSTM's hidden units and its cells."""


class Stepper:
    """One step of the LSTM, with the weights arranged so that it takes few operations.

    Since tanh(x) = 2 / (1 + exp(-2x)) - 1, one exp serves all four gates, and is the faster.
    """

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.width = weights["lstm.weight_hh_l0"].shape[1]
        scale = np.array([-1, -1, -2, -1], np.float32)[:, None, None]

        def by_gate(weight: Floats) -> Floats:
            return np.ascontiguousarray(weight.reshape(4, self.width, -1).mT * scale)

        self.of_input = by_gate(weights["lstm.weight_ih_l0"])
        self.of_hidden = by_gate(weights["lstm.weight_hh_l0"])
        self.bias = by_gate(weights["lstm.bias_ih_l0"] + weights["lstm.bias_hh_l0"])
        self.of_symbol = self.gates(weights["embedding.weight"])

    def blank(self, count: int) -> State:
        zeros = np.zeros((count, self.width), np.float32)
        return zeros, zeros

    def gates(self, embedded: Floats) -> Floats:
        """What the inputs add to the gates. The first axis is the gate."""
        gates: Floats = product(embedded.reshape(-1, embedded.shape[-1]), self.of_input)
        gates += self.bias
        return gates.reshape(4, *embedded.shape[:-1], self.width)

    def step(self, state: State, inputs: Floats) -> State:
        gates = product(state[0], self.of_hidden)
        gates += inputs
        admit, keep, news, reveal = _one_plus_exp(gates)
        cell = state[1] / keep
        cell += (2 / news - 1) / admit
        hidden = 2 / _one_plus_exp(-2 * cell) - 1
        hidden /= reveal
        return hidden, cell


def _one_plus_exp(values: Floats) -> Floats:
    """In place. The limit keeps it within a 32-bit float."""
    np.exp(values.clip(-80, 80, out=values), out=values)
    values += 1
    return values


def initial_lstm(space: Space, inputs: int, width: int, rng: np.random.Generator) -> Weights:
    shapes = {"weight_ih": (inputs,), "weight_hh": (width,), "bias_ih": (), "bias_hh": ()}
    weights = {f"lstm.{n}_l0": _uniform((4 * width, *s), width, rng) for n, s in shapes.items()}
    return {"embedding.weight": rng.standard_normal((space.end + 1, inputs), np.float32), **weights}


def initial_linear(name: str, inputs: int, outputs: int, rng: np.random.Generator) -> Weights:
    return {
        f"{name}.weight": _uniform((outputs, inputs), inputs, rng),
        f"{name}.bias": _uniform((outputs,), inputs, rng),
    }


def _uniform(shape: tuple[int, ...], inputs: int, rng: np.random.Generator) -> Floats:
    return rng.uniform(-(inputs**-0.5), inputs**-0.5, shape).astype(np.float32)


def log_sigmoid(logits: Floats) -> Floats:
    result: Floats = np.minimum(logits, 0) - np.log1p(np.exp(-np.abs(logits)))
    return result


def pick(outputs: Floats, symbols: Ints) -> Floats:
    """From outputs for every symbol, those for the symbols that were taken."""
    return np.take_along_axis(outputs, symbols[..., None], -1)[..., 0]
