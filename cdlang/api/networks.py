"""Training a validity network on any Python callable, and using it."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypedDict, Unpack

lazy from hypothesis.strategies import SearchStrategy

from cdlang.api.arguments import AnyPath, checked, texts, watching
from cdlang.language.syntax import NETWORK_SUFFIX
from cdlang.support.errors import CdlangError
from cdlang.support.progress import Monitor
from cdlang.support.text import quoted
from cdlang.validity import checkpoint, evaluation, network, sampling, storage, summary
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.checking.start import Standby
from cdlang.validity.findings import Incidents
from cdlang.validity.functions import ExceptionType, Parses, Predicate
from cdlang.validity.keys import Key
from cdlang.validity.reader import Reader
from cdlang.validity.reading import Reading
from cdlang.validity.repair import search
from cdlang.validity.repair.difference import RepairSettings
from cdlang.validity.settings import DEFAULT_SEED, SampleSettings, Strategy, TrainSettings
from cdlang.validity.strings import Sourced
from cdlang.validity.validators import Validator
lazy from cdlang.validity import training
lazy from cdlang.validity.hypothesis_strategy import ValidStrings
lazy from cdlang.validity.mask import Mask
lazy from cdlang.validity.steering.processor import Steering
lazy from cdlang.validity.training import Training

Checker = Callable[[str], object]
Raises = ExceptionType | str | Iterable[ExceptionType | str]

STANDBY_SECONDS = 5.0
"""Repairs that are no further apart than this share a worker process."""


class CheckerWarning(UserWarning):
    """The checker failed on some string, or does not seem to check anything."""


class TrainOptions(TypedDict, total=False):
    budget: int
    timeout: float | None
    checkpoint: AnyPath | None
    failures: AnyPath | None
    device: str
    scheduler: str | None


class SampleOptions(TypedDict, total=False):
    prefix: str
    length: int | range | None
    temperature: float
    verify: bool
    seed: int
    timeout: float | None
    failures: AnyPath | None
    scheduler: str | None


class SteeringOptions(TypedDict, total=False):
    prefix: str
    max_new_tokens: int | None
    eos_token_id: int | Iterable[int] | None
    threshold: float
    breadth: int | None
    verify: bool


class Network:
    """A sense of which strings are valid, and which prefixes can still become so."""

    def __init__(self, engine: network.Network) -> None:
        self.engine = engine
        self.training: Training | None = None
        """What the last spell of training did, skipped examples and findings included."""
        self.sampling: sampling.Sampling | None = None
        """Likewise for the last call of `sample`."""
        self._reader: Reader | None = None
        self._standby = Standby(STANDBY_SECONDS)

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.engine.alphabet.symbols

    def train(
        self,
        *,
        examples: Iterable[str] = (),
        progress: bool = False,
        **options: Unpack[TrainOptions],
    ) -> None:
        """Goes on for `budget` more calls. After a `KeyboardInterrupt` it keeps what it learned."""
        settings = TrainSettings(**checked("train", options, "train_more").given)
        self._train(settings, _sourced(examples), progress)

    def prefix(self, text: str) -> Reading:
        self._reader = self._reader or Reader(self.engine)
        return self._reader.read(text)

    def repair(
        self, text: str, *, edits: int | None = None, timeout: float | None = None
    ) -> str | None:
        """The nearest string that the validator confirms, or None if none was found."""
        settings = RepairSettings(**checked("repair", {"edits": edits, "timeout": timeout}).given)
        return search.repair(self.engine, text, settings, self._standby, Monitor()).repaired

    def sample(
        self,
        count: int = 10,
        *,
        key: Callable[[str], object] | None = None,
        progress: bool = False,
        **options: Unpack[SampleOptions],
    ) -> list[str]:
        """Distinct strings that the validator confirmed: `count`, or as many as were found."""
        given = dict(checked("sample", {"count": count, **options}).given)
        if "into" in given:
            raise CdlangError("unknown option `into`", hint="`sample` returns the strings")
        settings = SampleSettings(lengths=given.pop("length", None), **given)
        found: list[str] = []
        with watching(progress) as host:
            self.sampling = sampling.sample(
                self.engine, settings, found.extend, host, Key(key) if key else None
            )
        _warn(self.sampling, stacklevel=3)
        return found

    def evaluate(
        self, examples: Iterable[str] = (), *, seed: int = DEFAULT_SEED
    ) -> evaluation.Evaluation:
        """Scores it on strings that it never saw."""
        return evaluation.evaluate(self.engine, _sourced(examples), seed)

    def mask(self, count: int = 1, *, threshold: float = 0.5) -> Mask:
        """The symbols that may come next, for `count` strings that grow a symbol at a time."""
        return Mask.start(self.engine, count, threshold)

    def logits_processor(self, tokenizer: Any, **options: Unpack[SteeringOptions]) -> Steering:
        """Keeps what `generate` of Hugging Face transformers writes after its prompt valid."""
        return Steering(self.engine, tokenizer, **options)

    def strategy(self, *, temperature: float = 1.0) -> SearchStrategy[str]:
        """A Hypothesis strategy of confirmed strings. They shrink to shorter, earlier ones."""
        if not find_spec("hypothesis"):
            hint = "install it with: pip install 'cdlang[hypothesis]'"
            raise CdlangError("`strategy` needs Hypothesis", hint=hint)
        return ValidStrings(
            self.engine, checked("sample", {"temperature": temperature})["temperature"]
        )

    def export(self, format: str = "lark") -> str:
        """The grammar that was learned, as text that `lark.Lark` loads."""
        return summary.export(self.engine, format)

    def save(self, path: AnyPath) -> None:
        if Path(path).suffix.lower() != NETWORK_SUFFIX:
            raise CdlangError(f"a network is saved as {NETWORK_SUFFIX}")
        storage.save_network(self.engine, Path(path))

    def _train(self, settings: TrainSettings, examples: list[Sourced], progress: bool) -> None:
        with watching(progress) as host:
            self.training = training.train(self.engine, settings, examples, host)
        _warn(self.training, self.training.warning, stacklevel=4)

    def __repr__(self) -> str:
        return repr(self.engine)


def train(
    validator: Checker,
    alphabet: Iterable[str] | None = None,
    *,
    length: int | range | None = None,
    examples: Iterable[str] = (),
    parses: bool = False,
    raises: Raises | None = None,
    in_process: bool = False,
    strategy: Strategy = "frontier",
    seed: int = DEFAULT_SEED,
    width: int | None = None,
    progress: bool = False,
    **options: Unpack[TrainOptions],
) -> Network:
    """A string is valid if `validator` returns something true or, with `parses`, does not raise.

    `raises` are the exceptions that mean "invalid"; any other is a finding.
    With examples, the alphabet and the length may be left out: then strings may have any length,
    and hold printable ASCII and the examples' other characters.
    """
    fixed = checked("train", {"length": length, "strategy": strategy, "seed": seed, "width": width})
    settings = TrainSettings(**checked("train", options, "train_more").given)
    strings = _sourced(examples)
    if not strings and (alphabet is None or length is None):
        raise CdlangError("without examples, `train` needs an alphabet and a length")
    engine = training.new_network(
        _validator(validator, parses, raises, in_process),
        None if alphabet is None else Alphabet(alphabet),
        fixed["length"],
        strings,
        strategy=strategy,
        seed=seed,
        width=fixed["width"],
    )
    if kept := checkpoint.unfinished(settings.checkpoint, engine):
        engine, settings = kept, replace(settings, budget=max(0, settings.budget - kept.calls))
    trained = Network(engine)
    trained._train(settings, strings, progress)
    return trained


def load_network(
    path: Path,
    validator: Checker | None,
    parses: bool = False,
    raises: Raises | None = None,
    in_process: bool = False,
) -> Network:
    attached = _validator(validator, parses, raises, in_process) if validator else None
    return Network(storage.load_network(path, attached))


def _validator(
    function: Checker, parses: bool, raises: Raises | None, in_process: bool
) -> Validator:
    if raises is not None:
        raises = (raises,) if isinstance(raises, str | type) else tuple(raises)
    return (Parses if parses else Predicate)(function, raises=raises, in_process=in_process)


def _warn(incidents: Incidents, warning: str | None = None, *, stacklevel: int) -> None:
    messages = [
        f"the checker fails on {quoted(finding.text)}: {finding.reason}"
        + (f", at {finding.place}" if finding.place else "")
        for finding in incidents.findings
    ]
    for message in filter(None, [warning, *messages]):
        warnings.warn(message, CheckerWarning, stacklevel)


def _sourced(examples: Iterable[str]) -> list[Sourced]:
    numbered = enumerate(texts(examples, "examples"))
    return [Sourced(text, f"examples[{number}]") for number, text in numbered]
