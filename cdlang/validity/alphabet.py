"""The symbols that strings are made of, and cutting text into them."""

import re
from collections.abc import Iterable
from itertools import compress, count
from operator import ne

from cdlang.support.errors import CdlangError, LimitError
from cdlang.validity.settings import MAX_SYMBOLS

Coded = str
"""A string of symbols in which character `chr(i)` stands for symbol `i`.

Python slices, joins and hashes these at C speed, whatever the width of the symbols.
"""


def shared_length(first: Coded, second: Coded) -> int:
    """How many leading symbols they have in common."""
    differences = compress(count(), map(ne, first, second))
    return next(differences, min(len(first), len(second)))


class Alphabet:
    def __init__(self, symbols: Iterable[str]) -> None:
        self.symbols = tuple(dict.fromkeys(symbols))
        if not self.symbols:
            raise CdlangError("an alphabet needs at least one symbol")
        if "" in self.symbols:
            raise CdlangError("a symbol cannot be empty")
        if len(self.symbols) > MAX_SYMBOLS:
            raise LimitError(
                f"the alphabet has {len(self.symbols):,} symbols; the limit is {MAX_SYMBOLS:,}"
            )
        if any("\ud800" <= character <= "\udfff" for character in "".join(self.symbols)):
            raise CdlangError("a symbol holds half of a surrogate pair, which is not text")
        self.index = {symbol: number for number, symbol in enumerate(self.symbols)}
        wide = sorted((s for s in self.symbols if len(s) > 1), key=len, reverse=True)
        self._piece = re.compile("|".join([*map(re.escape, wide), "."]), re.DOTALL)
        self.has_wide_symbols = bool(wide)
        self._codes = {ord(s): n for s, n in self.index.items() if len(s) == 1}
        self._characters = frozenset(self.symbols)

    @classmethod
    def of_texts(cls, texts: Iterable[str], extra: Iterable[str] = ()) -> Alphabet:
        """The extra symbols, and the characters that the texts need besides."""
        symbols = set(extra)
        split = cls(symbols).split if symbols else list
        for text in texts:
            symbols.update(split(text))
        return cls(sorted(symbols))

    @classmethod
    def printable(cls, texts: Iterable[str]) -> Alphabet:
        """Printable ASCII, and the other characters of the texts."""
        return cls.of_texts(texts, map(chr, range(ord(" "), ord("~") + 1)))

    def __len__(self) -> int:
        return len(self.symbols)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Alphabet) and self.symbols == other.symbols

    def __hash__(self) -> int:
        return hash(self.symbols)

    def __repr__(self) -> str:
        return f"Alphabet({list(self.symbols)!r})"

    def split(self, text: str) -> list[str]:
        """Longest match first. A character that starts no symbol is a piece by itself."""
        return self._piece.findall(text)

    def encode(self, text: str) -> Coded | None:
        """None if the alphabet cannot spell the text."""
        if not self.has_wide_symbols:
            return text.translate(self._codes) if self._characters.issuperset(text) else None
        try:
            return "".join([chr(self.index[piece]) for piece in self.split(text)])
        except KeyError:
            return None

    def decode(self, coded: Coded) -> str:
        return coded.translate(self.symbols)

    def respell(self, coded: Coded) -> Coded | None:
        """The one spelling that the text has: `C` then `l` reads back as `Cl`."""
        return self.encode(self.decode(coded)) if self.has_wide_symbols else coded
