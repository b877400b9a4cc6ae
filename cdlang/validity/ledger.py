"""Which strings have been judged, and how, in eight bytes each."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Verdicts = NDArray[np.int8]
"""1 for valid, 0 for invalid, or UNKNOWN."""
UNKNOWN = -1
ONE = np.uint64(1)


def keys_of(strings: Iterable[str]) -> Keys:
    """Hashes with the lowest bit clear, to make room for the verdict."""
    encoded = (string.encode(errors="surrogatepass") for string in strings)
    digests = b"".join([blake2b(data, digest_size=8).digest() for data in encoded])
    keys: Keys = np.frombuffer(digests, "<u8") & ~ONE
    return keys


class Ledger:
    """Sorted runs of falling size, merged as they grow, so adding and finding both stay cheap."""

    def __init__(self, entries: Keys | None = None) -> None:
        self._runs = [] if entries is None or not len(entries) else [np.sort(entries)]

    def __len__(self) -> int:
        return sum(map(len, self._runs))

    def copy(self) -> Ledger:
        """Cheap: runs are replaced, never changed, so both can share them."""
        twin = Ledger()
        twin._runs = self._runs.copy()
        return twin

    def entries(self) -> Keys:
        return np.sort(np.concatenate([np.zeros(0, np.uint64), *self._runs]), kind="stable")

    def find(self, keys: Keys) -> Verdicts:
        verdicts = np.full(len(keys), UNKNOWN, np.int8)
        for run in self._runs:
            nearest = run.take(np.searchsorted(run, keys), mode="clip")
            found = nearest & ~ONE == keys
            verdicts[found] = nearest[found] & ONE
        return verdicts

    def add(self, keys: Keys, valid: NDArray[np.bool_] | bool = True) -> None:
        if not len(keys):
            return
        run = np.sort(keys | np.asarray(valid, np.uint64))
        while self._runs and len(self._runs[-1]) < 4 * len(run):
            run = np.sort(np.concatenate([self._runs.pop(), run]), kind="stable")
        self._runs.append(run)

    def forget(self, keys: Keys) -> None:
        runs = (run[~np.isin(run & ~ONE, keys)] for run in self._runs)
        self._runs = [run for run in runs if len(run)]

    def unseen(self, keys: Keys) -> NDArray[np.intp]:
        """The index of the first of each key that is not here yet, in order."""
        first = np.sort(np.unique(keys, return_index=True)[1])
        return first[np.flatnonzero(self.find(keys[first]) == UNKNOWN)]
