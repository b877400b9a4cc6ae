"""Words as the numbers that kernels compare."""

from collections.abc import Iterable

from cdlang.models.words import KINDS, Kind

NO_KIND = -len(KINDS) - 1


class Lexicon(dict[str, int]):
    """Numbers each word, from 1, when it is first looked up. Kinds are numbered from -1 down."""

    def __init__(self) -> None:
        super().__init__()
        self.words = [""]
        self.kinds = [NO_KIND]

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self.words)
        self.words.append(word)
        self.kinds.append(next((n for has, n in _TESTS if has(word)), NO_KIND))
        return number

    def encode(self, words: Iterable[str]) -> list[int]:
        return list(map(self.__getitem__, words))


def kind_number(kind: Kind) -> int:
    return -1 - list(KINDS).index(kind)


_TESTS = [(has, kind_number(kind)) for kind, has in KINDS.items()]
