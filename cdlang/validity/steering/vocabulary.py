"""A tokenizer's tokens, spelled in a network's alphabet and arranged as a trie."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cdlang.validity.alphabet import Alphabet, Coded, shared_length
from cdlang.validity.space import Ints

PART_OF_A_CHARACTER = "\ufffd"


def token_texts(tokenizer: Any, ids: Sequence[int], opening: bool) -> list[str]:
    """What each token adds to a text. Many tokenizers drop a space from the `opening` token."""
    before = [] if opening else tokenizer.encode("a", add_special_tokens=False)
    skipped, *texts = tokenizer.batch_decode(
        [before or [ids[0]], *([*before, token] for token in ids)],
        clean_up_tokenization_spaces=False,
    )
    return [text[len(skipped) :] for text in texts] if before else list(texts)


class Vocabulary:
    """Tokens are sorted by their spelling, so those below a node of the trie are one range.

    Node 0 is the root. The tokens at node `n` are `ids[first[n]:longer[n]]`, and those below it
    are `ids[longer[n]:last[n]]`. Its children are `children[first_child[n]:first_child[n + 1]]`.
    """

    def __init__(
        self, tokenizer: Any, alphabet: Alphabet, ends: Sequence[int], opening: bool = False
    ) -> None:
        special = {*tokenizer.all_special_ids, *ends}
        ids = [token for token in range(len(tokenizer)) if token not in special]
        spelled = (
            (token, alphabet.encode(text))
            for token, text in zip(ids, token_texts(tokenizer, ids, opening), strict=True)
            if PART_OF_A_CHARACTER not in text
        )
        self.spelling: dict[int, Coded] = {token: coded for token, coded in spelled if coded}
        self.token_of = {coded: token for token, coded in self.spelling.items()}
        self.ids = np.array(sorted(self.spelling, key=self.spelling.__getitem__), np.int64)
        self.columns = np.append(self.ids, 0)
        """With a spare one, at which the last range can end."""
        self.in_pieces = self._symbols_in_pieces(tokenizer, alphabet)
        """For symbols that no one token spells, the tokens that do so together."""
        self._build_trie([self.spelling[token] for token in self.ids.tolist()])

    def _symbols_in_pieces(self, tokenizer: Any, alphabet: Alphabet) -> dict[tuple[int, ...], int]:
        found = {}
        for number, symbol in enumerate(alphabet.symbols):
            if chr(number) not in self.token_of:
                pieces = tokenizer.encode(symbol, add_special_tokens=False)
                if pieces and pieces[0] not in self.spelling and tokenizer.decode(pieces) == symbol:
                    found[tuple(pieces)] = number
        return found

    def _build_trie(self, spellings: Sequence[Coded]) -> None:
        count = len(spellings)
        parent, symbol, first, longer, last = [-1], [0], [0], [0], [count]
        path, previous = [0], ""
        for index, coded in enumerate(spellings):
            shared = shared_length(previous, coded)
            while len(path) > shared + 1:
                last[path.pop()] = index
            for character in coded[shared:]:
                parent.append(path[-1])
                path.append(len(symbol))
                symbol.append(ord(character))
                first.append(index)
                longer.append(index)
                last.append(count)
            longer[path[-1]], previous = index + 1, coded
        self.symbol, self.first, self.longer, self.last = map(
            np.array, (symbol, first, longer, last)
        )
        by_parent = np.argsort(parent, kind="stable")
        self.children = by_parent[1:]
        self.first_child = np.searchsorted(np.take(parent, self.children), range(len(parent) + 1))


def ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every number of each range, and the index of the range that it is from."""
    sizes = stops - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owners)) + (stops - sizes.cumsum())[owners], owners
