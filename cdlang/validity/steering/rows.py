"""Following the sequences of a generation. They are known by their tokens, so beams may move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cdlang.support.errors import CdlangError
from cdlang.validity.alphabet import Coded
from cdlang.validity.cursor import Cursor
from cdlang.validity.network import Network
from cdlang.validity.steering.vocabulary import Vocabulary, token_texts

SAMPLED_TOKENS = 300
"""Enough to see whether a tokenizer spells the first token of a text differently."""

Tokens = tuple[int, ...]


@dataclass(frozen=True)
class Row:
    """A text so far."""

    coded: Coded
    cursor: Cursor
    tokens: int = 0
    pending: Tokens = ()
    """The first pieces of a symbol that takes several tokens."""
    over: bool = False
    """It has ended, or was given a token that the alphabet cannot spell."""


class Rows:
    def __init__(self, network: Network, tokenizer: Any, prefix: str, ends: list[int]) -> None:
        self.ends = ends
        if (coded := network.alphabet.encode(prefix)) is None:
            raise CdlangError("the prefix holds a character that is not in the alphabet")
        cursor = Cursor.start(network.model)
        self.start = Row(coded, cursor.trail(coded)[-1] if coded else cursor)
        self.vocabulary = self.opening = Vocabulary(tokenizer, network.alphabet, ends)
        if not self.vocabulary.spelling and not self.vocabulary.in_pieces:
            raise CdlangError("no token of this tokenizer can be spelled in the alphabet")
        some = range(0, len(tokenizer), 1 + len(tokenizer) // SAMPLED_TOKENS)
        if not prefix and token_texts(tokenizer, some, True) != token_texts(tokenizer, some, False):
            self.opening = Vocabulary(tokenizer, network.alphabet, ends, opening=True)
        self._prompts: set[Tokens] = set()
        self._prompt_length = 0
        self._rows: dict[Tokens, Row] = {}

    def vocabulary_of(self, row: Row) -> Vocabulary:
        return self.vocabulary if row.tokens else self.opening

    def follow(self, sequences: Sequence[Tokens]) -> list[Row]:
        """Sequences that do not go on from known ones are the prompts of a new generation."""
        cut = self._prompt_length
        if not all(ids[:cut] in self._prompts and self._goes_on(ids[cut:]) for ids in sequences):
            self._prompts, cut = set(sequences), len(sequences[0])
            self._prompt_length, self._rows = cut, {(): self.start}
        texts = [ids[cut:] for ids in sequences]
        new = [tokens for tokens in dict.fromkeys(texts) if tokens not in self._rows]
        grown = self._grow([self._rows[tokens[:-1]] for tokens in new], [ids[-1] for ids in new])
        self._rows.update(zip(new, grown, strict=True))
        return [self._rows[tokens] for tokens in texts]

    def _goes_on(self, tokens: Tokens) -> bool:
        return bool(tokens) and tokens[:-1] in self._rows

    def _grow(self, parents: Sequence[Row], tokens: Sequence[int]) -> list[Row]:
        rows = [self._spell(parent, token) for parent, token in zip(parents, tokens, strict=True)]
        unread = {i: row.coded[len(parents[i].coded) :] for i, row in enumerate(rows)}
        reading = sorted(filter(unread.get, unread), key=lambda i: -len(unread[i]))
        cursor = Cursor.join([rows[i].cursor for i in reading]) if reading else None
        depth = 0
        while cursor and reading:
            cursor = cursor.advance(np.array([ord(unread[i][depth]) for i in reading]))
            depth += 1
            while reading and len(unread[reading[-1]]) == depth:
                done = reading.pop()
                rows[done] = replace(rows[done], cursor=cursor.select(np.array([len(reading)])))
            cursor = cursor.select(np.arange(len(reading))) if reading else None
        return rows

    def _spell(self, row: Row, token: int) -> Row:
        """The row with one more token, which its cursor has yet to read."""
        vocabulary = self.vocabulary_of(row)
        pieces, row = (*row.pending, token), replace(row, tokens=row.tokens + 1, pending=())
        if row.over or token in self.ends:
            return replace(row, over=True)
        if len(pieces) == 1 and token in vocabulary.spelling:
            return replace(row, coded=row.coded + vocabulary.spelling[token])
        if pieces in vocabulary.in_pieces:
            return replace(row, coded=row.coded + chr(vocabulary.in_pieces[pieces]))
        if any(whole[: len(pieces)] == pieces for whole in vocabulary.in_pieces):
            return replace(row, pending=pieces)
        return replace(row, over=True)
