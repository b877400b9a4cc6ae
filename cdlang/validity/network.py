"""A validity network: its model, and all that training needs in order to go on."""

from dataclasses import dataclass, field

import numpy as np

from cdlang.support.errors import CdlangError, LimitError
from cdlang.validity.alphabet import Alphabet, Coded
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.replay import Replay
from cdlang.validity.history import Moment
from cdlang.validity.ledger import Ledger
from cdlang.validity.model import Model
from cdlang.validity.paper.model import WIDTH, PaperModel
from cdlang.validity.settings import DEFAULT_SEED, MAX_WIDTH, Strategy
from cdlang.validity.space import Ints, Space
from cdlang.validity.structure.grammar import Grammar
from cdlang.validity.validators import Validator

EXAMPLES_HINT = 'give it some valid strings to start from: `with examples = "valid.txt"`'
NO_EXAMPLES = "a grammar is inferred only when `train` is given examples"
WIDE_SYMBOLS = "a grammar is inferred only if every symbol is a single character"
PAPER_STRATEGY = "only the strategy `frontier` infers a grammar"


@dataclass(eq=False, repr=False)
class Network:
    model: Model
    strategy: Strategy
    seed: int
    validator: Validator | None = None
    """Never saved, since loading must not run code."""
    trained_by: str = ""
    """The description of the validator whose verdicts the ledger holds."""
    ledger: Ledger = field(default_factory=Ledger)
    replay: Replay = field(default_factory=Replay)
    valid_lengths: set[int] = field(default_factory=set)
    """The lengths at which a valid string was found."""
    calls: int = 0
    valid: int = 0
    steps: int = 0
    trained_on: int = 0
    seconds: float = 0.0
    history: list[Moment] = field(default_factory=list)
    owed: int = 0
    """In the checkpoint of a run that never finished, the calls that were left of its budget."""
    no_grammar: str = NO_EXAMPLES
    """Why it has no grammar, if it has none."""
    version: int = 0
    """Goes up whenever the weights change."""

    @classmethod
    def untrained(
        cls,
        space: Space,
        validator: Validator | None,
        strategy: Strategy = "frontier",
        seed: int = DEFAULT_SEED,
        width: int = WIDTH,
    ) -> Network:
        if not 4 <= width <= MAX_WIDTH:
            raise LimitError(f"`width` must be from 4 to {MAX_WIDTH:,}")
        rng = np.random.default_rng(seed)
        if strategy == "frontier":
            return cls(FrontierModel.untrained(space, width, rng), strategy, seed, validator)
        model = PaperModel.untrained(space, width, rng)
        return cls(model, strategy, seed, validator, no_grammar=PAPER_STRATEGY)

    def __repr__(self) -> str:
        return f"<{self.strategy} network, {self.calls:,} calls of {self.trained_by}>"

    @property
    def space(self) -> Space:
        return self.model.space

    @property
    def alphabet(self) -> Alphabet:
        return self.space.alphabet

    @property
    def grammar(self) -> Grammar | None:
        return self.model.recognizer.grammar if self.model.recognizer else None

    @property
    def examples(self) -> list[Coded]:
        return self.replay.pick(np.flatnonzero(self.replay.notes["example"]))

    @property
    def known_valid(self) -> list[Coded]:
        return self.replay.pick(np.flatnonzero(self.replay.notes["valid"]))

    def note_valid(self, lengths: Ints) -> None:
        self.valid_lengths = self.valid_lengths.union(lengths.tolist())  # others may be reading it

    def require_validator(self, purpose: str) -> Validator:
        if self.validator is None:
            raise CdlangError(
                f"this network was loaded without a validator, which it needs to {purpose}",
                hint='name one: `load net from "net.safetensors" on VALIDATOR`',
            )
        return self.validator

    def require_trained(self) -> None:
        if self.strategy == "frontier" and not self.valid_lengths:
            raise CdlangError("this network has never seen a valid string", hint=EXAMPLES_HINT)
