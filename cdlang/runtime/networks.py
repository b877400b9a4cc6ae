"""The statements about validity networks. Only those that train import torch."""

from collections.abc import Sequence
from contextlib import nullcontext

from cdlang.language import syntax
from cdlang.runtime.context import Context, blaming
from cdlang.runtime.results import Code
from cdlang.runtime.validators import kept_for_the_session, validator_named
from cdlang.runtime.validity_results import (
    Evaluated,
    NetworkShown,
    PrefixRead,
    Repaired,
    Sampled,
    Trained,
)
from cdlang.support.errors import CdlangError
from cdlang.support.files import replacing
from cdlang.support.text import counted
from cdlang.validity import checkpoint, storage, summary
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.checking.start import Standby, check
from cdlang.validity.functions import Parses
from cdlang.validity.keys import Key
from cdlang.validity.network import Network
from cdlang.validity.reader import Reader
from cdlang.validity.repair.difference import RepairSettings
from cdlang.validity.settings import SampleSettings, TrainSettings
from cdlang.validity.strings import (
    Sourced,
    read_strings,
    without_editors_line_breaks,
    writing_strings,
)
from cdlang.validity.validators import Validator
lazy from cdlang.validity import evaluation, sampling, training
lazy from cdlang.validity.repair import search

KEPT_BESIDE_A_FILE = 10_000
"""With `into`, memory must not grow with the count, so the result holds only the first strings."""


def train(statement: syntax.Train, context: Context) -> Trained:
    options, name = statement.options, statement.name.text
    validator = validator_named(statement.validator, context)
    alphabet = context.scope.value(statement.alphabet, Alphabet) if statement.alphabet else None
    examples = _examples(statement, validator, alphabet)
    with blaming(options.places.get("length") or options.places.get("examples")):
        network = training.new_network(
            validator,
            alphabet,
            options["length"],
            examples,
            **options.only("strategy", "seed", "width"),
        )
    budget = options["budget"]
    with blaming(options.places.get("checkpoint")):
        if kept := checkpoint.unfinished(options["checkpoint"], network):
            network, budget = kept, max(0, budget - kept.calls)
            context.host.notify(
                f"going on from the checkpoint, after {counted(kept.calls, 'call')}"
            )
    try:
        result = _train(name, network, budget, examples, statement, context)
    except CdlangError:
        # What was learned outlives the error.
        if network.steps and network.valid and name not in context.scope:
            context.define(statement, "network", network, unsaved=True)
        raise
    context.define(statement, "network", network, unsaved=True)
    return result


def train_more(statement: syntax.UseNetwork, context: Context) -> Trained:
    name, network = statement.network.text, context.scope.value(statement.network, Network)
    examples = _examples(statement, network.require_validator("train"), network.alphabet)
    context.scope[name].unsaved = True
    return _train(name, network, statement.options["budget"], examples, statement, context)


def _train(
    name: str,
    network: Network,
    budget: int,
    examples: Sequence[Sourced],
    statement: syntax.Statement,
    context: Context,
) -> Trained:
    given = statement.options.only("timeout", "checkpoint", "failures", "device", "scheduler")
    settings = TrainSettings(budget, **given)
    spell = training.train(network, settings, examples, context.host)
    history = tuple(network.history)
    return Trained(name, spell, settings, history, network.calls, network.valid, _unsorted(network))


def prefix(statement: syntax.Prefix, context: Context) -> PrefixRead:
    network = context.scope.value(statement.network, Network)
    reader, text = Reader(network), statement.text.value
    return PrefixRead(reader.read(text), reader.chances(text), reader.ending(text))


def repair(statement: syntax.Repair, context: Context) -> Repaired:
    network = context.scope.value(statement.network, Network)
    settings = RepairSettings(**statement.options.only("edits", "timeout"))
    standby = kept_for_the_session(Standby, context)
    return Repaired(search.repair(network, statement.text.value, settings, standby, context.host))


def sample(statement: syntax.UseNetwork, context: Context) -> Sampled:
    options, network = statement.options, context.scope.value(statement.network, Network)
    settings = SampleSettings(
        lengths=options["length"],
        **options.only("count", "prefix", "temperature", "verify", "seed"),
        **options.only("timeout", "failures", "scheduler"),
    )
    key = options["key"] and Key(options["key"], statement.folder.absolute())
    into = options["into"]
    if into:
        context.spare_scripts(into)
    kept: list[str] = []
    with writing_strings(into) if into else nullcontext() as write:

        def deliver(texts: Sequence[str]) -> None:
            kept.extend(texts[: KEPT_BESIDE_A_FILE - len(kept)] if write else texts)
            if write:
                write(texts)

        outcome = sampling.sample(network, settings, deliver, context.host, key)
    return Sampled(tuple(kept), outcome, settings, into, _unsorted(network))


def evaluate(statement: syntax.UseNetwork, context: Context) -> Evaluated:
    network = context.scope.value(statement.network, Network)
    seed = statement.options["seed"]
    examples = _examples(statement, network.validator, network.alphabet)
    return Evaluated(evaluation.evaluate(network, examples, seed, context.host))


def save_network(statement: syntax.Save, context: Context) -> None:
    network, path = context.scope.value(statement.value, Network), statement.file.path
    if path.suffix.lower() == ".lark":
        grammar = summary.export(network, "lark")
        with replacing(path) as draft:
            draft.write_text(grammar, "utf-8")
    else:
        storage.save_network(network, path)


def load_network(statement: syntax.Load, context: Context) -> None:
    validator = validator_named(statement.validator, context) if statement.validator else None
    context.define(statement, "network", storage.load_network(statement.file.path, validator))


def show_network(statement: syntax.Show, context: Context) -> NetworkShown | Code:
    network = context.scope.value(statement.value, Network)
    if statement.options["format"] == "lark":
        return Code(summary.export(network, "lark").rstrip("\n"), "lark")  # type: ignore[arg-type]
    return NetworkShown(statement.value.text, network, summary.summarise(network))


def _examples(
    statement: syntax.Statement, validator: Validator | None, alphabet: Alphabet | None
) -> list[Sourced]:
    def accepts(text: str) -> bool:
        is_spelled = alphabet is None or alphabet.encode(text) is not None
        return is_spelled and (validator is None or check(validator, text).valid)

    path = statement.options["examples"]
    with blaming(statement.options.places.get("examples")):
        strings = read_strings(path, statement.options["encoding"]) if path else []
    return without_editors_line_breaks(strings, accepts) if path and path.is_dir() else strings


def _unsorted(network: Network) -> bool:
    return isinstance(network.validator, Parses) and network.validator.raises is None
