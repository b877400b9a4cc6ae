"""A network as one `.safetensors` file: arrays, and a JSON header. Neither can hold code."""

import itertools
import json
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from cdlang.support.errors import CdlangError
from cdlang.support.files import reading, replacing
from cdlang.validity.alphabet import Alphabet
from cdlang.validity.cursor import Cursor
from cdlang.validity.frontier.model import FrontierModel
from cdlang.validity.frontier.replay import NOTE_NAMES
from cdlang.validity.history import Moment
from cdlang.validity.ledger import Ledger
from cdlang.validity.network import Network
from cdlang.validity.settings import Strategy
from cdlang.validity.space import Space, from_numbers, lengths_of, to_numbers
from cdlang.validity.structure.records import from_record, to_record
from cdlang.validity.validators import Validator

FORMAT = 2
"""Format 1 has no grammar, and none of the notes and weights that go with one."""
HEADER = "cdlang.network"
COUNTS = ("calls", "valid", "steps", "trained_on")

Arrays = dict[str, NDArray[Any]]


def save_network(network: Network, path: Path, owed: int = 0) -> None:
    replay = network.replay
    arrays = {f"model.{name}": np.asarray(w) for name, w in network.model.weights.items()}
    arrays |= {f"replay.{name}": column for name, column in replay.notes.items()}
    arrays["replay.lengths"] = lengths_of(replay.strings).astype(np.uint16)
    arrays["replay.symbols"] = to_numbers(
        "".join(replay.strings), np.min_scalar_type(network.space.end)
    )
    stock = zlib.compress(json.dumps(network.model.stock).encode(), 1)
    arrays["stock"] = np.frombuffer(stock, np.uint8)
    arrays["ledger"] = network.ledger.entries()
    header = {
        "format": FORMAT,
        "symbols": network.alphabet.symbols,
        "lengths": [network.space.shortest, network.space.longest],
        "strategy": network.strategy,
        "width": network.model.width,
        "seed": network.seed,
        "trained_by": network.trained_by,
        "valid_lengths": sorted(network.valid_lengths),
        **{name: getattr(network, name) for name in COUNTS},
        "seconds": network.seconds,
        "owed": owed,
        "grammar": network.grammar and to_record(network.grammar),
        "no_grammar": network.no_grammar,
        "history": [asdict(moment) for moment in network.history],
    }
    header["checksum"] = _checksum(header, arrays)
    with replacing(path) as draft:
        draft.write_bytes(safetensors.numpy.save(arrays, {HEADER: json.dumps(header)}))


def load_network(path: Path, validator: Validator | None = None) -> Network:
    with reading(path):
        path.open("rb").close()  # for Python's own account of why a file cannot be read
    try:
        with safetensors.safe_open(path, "numpy") as file:
            header = _header(path, file.metadata() or {})
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if header.pop("checksum") != _checksum(header, arrays):
            raise ValueError("its checksum is wrong")
        return _network(header, arrays, validator)
    except safetensors.SafetensorError as error:
        raise CdlangError(f"{path} is cut short, or is not a saved network ({error})") from error
    except (
        ValueError,
        AssertionError,
        LookupError,
        TypeError,
        RuntimeError,
        OSError,
        OverflowError,
        zlib.error,
    ) as error:
        cause = str(error).partition("\n")[0]
        raise CdlangError(f"the network in {path} is damaged ({cause})") from error


def _header(path: Path, metadata: dict[str, str]) -> dict[str, Any]:
    if HEADER not in metadata:
        raise CdlangError(f"{path} holds tensors, but not a network that cdlang saved")
    header = dict(json.loads(metadata[HEADER]))
    if header["format"] > FORMAT:
        raise CdlangError(f"{path} was saved by a later release", hint="upgrade cdlang")
    return header


def _checksum(header: dict[str, Any], arrays: Arrays) -> int:
    checksum = zlib.crc32(json.dumps(header, sort_keys=True).encode())
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].tobytes(), checksum)
    return checksum


def _network(header: dict[str, Any], arrays: Arrays, validator: Validator | None) -> Network:
    if header["strategy"] not in get_args(Strategy):
        raise ValueError("its strategy is unknown")
    shortest, longest = header["lengths"]
    space = Space(Alphabet(header["symbols"]), range(shortest, longest + 1))
    network = Network.untrained(
        space, validator, header["strategy"], header["seed"], header["width"]
    )
    if record := header.get("grammar"):
        assert isinstance(network.model, FrontierModel)
        network.model.adopt(from_record(record), np.random.default_rng(0))
        stock = json.loads(zlib.decompress(arrays["stock"].tobytes()))
        network.model.stock = [tuple(map(tuple, derivation)) for derivation in stock]
    network.no_grammar = str(header.get("no_grammar", network.no_grammar))
    network.model.weights = {name: arrays[f"model.{name}"] for name in network.model.weights}
    Cursor.start(network.model).viable()  # weights of the wrong shape fail here, and not later
    joined = from_numbers(arrays["replay.symbols"])
    bounds = [0, *np.cumsum(arrays["replay.lengths"], dtype=np.int64).tolist()]
    network.replay.add(
        [joined[start:stop] for start, stop in itertools.pairwise(bounds)],
        **{name: arrays[f"replay.{name}"] for name in NOTE_NAMES if f"replay.{name}" in arrays},
    )
    network.ledger = Ledger(arrays["ledger"])
    for name in (*COUNTS, "owed"):
        setattr(network, name, int(header[name]))
    network.seconds = float(header["seconds"])
    network.trained_by = str(header["trained_by"])
    network.valid_lengths = set(header["valid_lengths"])
    network.history = [Moment(**moment) for moment in header["history"]]
    return network
