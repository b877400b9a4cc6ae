"""The file that lets a killed training go on, and that never loses a better network."""

import tempfile
import time
from pathlib import Path

from cdlang.support.errors import CdlangError
from cdlang.validity.network import Network
from cdlang.validity.storage import load_network, save_network

SHORTEST_PAUSE = 2.0
PAUSE_FOR_EACH_SECOND = 30
"""Of writing, so that checkpoints take a thirtieth of the time at most."""


def side_file(path: Path) -> Path:
    return path.with_stem(f"{path.stem}.unfinished")


def unfinished(path: Path | None, fresh: Network) -> Network | None:
    """The network that a killed run of the same training left behind, with calls still `owed`."""
    if path is None or not path.exists():
        return None
    path = side_file(path) if side_file(path).exists() else path
    kept = load_network(path, fresh.validator)
    if not kept.owed:
        return None
    same = (kept.space, kept.strategy, kept.seed) == (fresh.space, fresh.strategy, fresh.seed)
    if not same or kept.trained_by != fresh.require_validator("train").description:
        raise CdlangError(
            f"{path} holds other training, which was never finished",
            hint="`load` it, delete it, or choose another checkpoint",
        )
    return kept


class Checkpoint:
    """A new run over an old checkpoint is kept in a side file, until it has finished well."""

    def __init__(self, path: Path, network: Network) -> None:
        self.path = path
        self.network = network
        is_rerun = path.exists() and (not network.calls or side_file(path).exists())
        self.working = side_file(path) if is_rerun else path
        self.due_at = 0.0
        try:  # before the work, not after
            if path.exists():
                path.open("ab").close()
            else:
                side_file(path).unlink(missing_ok=True)
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
        except OSError as error:
            raise CdlangError(f"cannot write {path}: {error.strerror}") from error

    @property
    def due(self) -> bool:
        return time.monotonic() >= self.due_at

    def save(self, owed: int) -> None:
        """A run that is killed in its last steps still owes them, though it owes no call."""
        if self.network.valid:
            began = time.monotonic()
            save_network(self.network, self.working, max(1, owed))
            pause = PAUSE_FOR_EACH_SECOND * (time.monotonic() - began)
            self.due_at = began + max(SHORTEST_PAUSE, pause)

    def finish(self, suspect: bool) -> None:
        """A `suspect` network, such as that of a checker that accepts anything, replaces none."""
        if not (suspect and self.working != self.path):
            save_network(self.network, self.path)
        side_file(self.path).unlink(missing_ok=True)
