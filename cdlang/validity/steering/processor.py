"""The logits processor that `generate` of Hugging Face transformers calls before each token."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from cdlang.support.errors import CdlangError
from cdlang.validity.alphabet import Coded
from cdlang.validity.checking.start import confirmer
from cdlang.validity.cursor import Cursor
from cdlang.validity.endings import Endings
from cdlang.validity.network import Network
from cdlang.validity.space import Bools, Floats
from cdlang.validity.steering.search import viable_tokens
from cdlang.validity.steering.vocabulary import Vocabulary, token_texts

BREADTH = 16
THRESHOLD = 0.9
"""A language model seeks out whatever a network is unsure of, so the bar is higher than usual."""
TOKENS_TO_FINISH = 12
"""Of `max_new_tokens`, this many are kept for an ending, or half if that is fewer."""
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


class Steering:
    """Bars the tokens that would make a text invalid, and leaves the other scores as they are.

    Rows are known by their tokens, so beams may be reordered, and it can be used again and again.
    """

    def __init__(
        self,
        network: Network,
        tokenizer: Any,
        *,
        prefix: str = "",
        max_new_tokens: int | None = None,
        eos_token_id: int | Iterable[int] | None = None,
        threshold: float = THRESHOLD,
        breadth: int | None = BREADTH,
    ) -> None:
        network.require_trained()
        ends = tokenizer.eos_token_id if eos_token_id is None else eos_token_id
        if ends is None:
            raise CdlangError("the tokenizer has no end token", hint="name one: `eos_token_id=`")
        self.ends = [ends] if isinstance(ends, int) else list(ends)
        self.network, self.threshold, self.breadth = network, threshold, breadth
        self.prefix = network.alphabet.encode(prefix)
        if self.prefix is None:
            raise CdlangError("the prefix holds a character that is not in the alphabet")
        self.vocabulary = self.opening = Vocabulary(tokenizer, network.alphabet)
        if not self.vocabulary.spelling and not self.vocabulary.in_pieces:
            raise CdlangError("no token of this tokenizer can be spelled in the alphabet")
        some = range(0, len(tokenizer), 1 + len(tokenizer) // SAMPLED_TOKENS)
        if not prefix and token_texts(tokenizer, some, True) != token_texts(tokenizer, some, False):
            self.opening = Vocabulary(tokenizer, network.alphabet, opening=True)
        self.last_free_token, self.last_free_symbol = math.inf, math.inf
        if max_new_tokens is not None:
            self.last_free_token = max(max_new_tokens // 2, max_new_tokens - TOKENS_TO_FINISH)
        elif network.space.any_length:
            self.last_free_symbol = len(prefix) + max(map(len, network.examples), default=math.inf)
        self.confirms = confirmer(network.validator) if network.validator else None
        self.endings = Endings(network, self.confirms)
        self._prompts: set[Tokens] = set()
        self._prompt_length = 0
        self._rows: dict[Tokens, Row] = {}

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        rows = self._follow([tuple(ids) for ids in input_ids.tolist()])
        values = scores.detach().to("cpu", torch.float32).numpy()
        if values.shape[1] <= max(self.vocabulary.ids.max(initial=0), *self.ends):
            raise CdlangError("the model has fewer tokens than the tokenizer")
        steered = np.full_like(values, -np.inf)
        for row, tokens in enumerate(self._allowed(rows, values)):
            steered[row, tokens] = kept = values[row, tokens]
            if not (kept > -np.inf).any():  # another processor has barred all that we allow
                steered[row, tokens] = 0.0
        return torch.from_numpy(steered).to(scores.device, scores.dtype)

    def _follow(self, sequences: Sequence[Tokens]) -> list[Row]:
        """Sequences that do not go on from known ones are the prompts of a new generation."""
        cut = self._prompt_length
        if not all(ids[:cut] in self._prompts and self._goes_on(ids[cut:]) for ids in sequences):
            self._prompts, cut = set(sequences), len(sequences[0])
            start = Cursor.start(self.network.model)
            cursor = start.trail(self.prefix)[-1] if self.prefix else start
            self._prompt_length, self._rows = cut, {(): Row(self.prefix or "", cursor)}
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
        vocabulary = self.vocabulary if row.tokens else self.opening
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

    def _allowed(self, rows: Sequence[Row], scores: Floats) -> list[Any]:
        """For each row, its tokens: at least one."""
        vocabulary = self.vocabulary if rows[0].tokens else self.opening
        allowed: list[Any] = [self.ends] * len(rows)
        free = []
        for index, row in enumerate(rows):
            if not row.over:
                allowed[index] = self._finishing(row, vocabulary) if self._is_due(row) else []
                free += [] if allowed[index] else [index]
        if not free:
            return allowed
        cursor = Cursor.join([rows[index].cursor for index in free])
        viable = cursor.viable()
        complete = self._complete([rows[index] for index in free], viable[:, -1])
        owners, tokens = viable_tokens(
            cursor,
            scores if len(free) == len(rows) else scores[free],
            vocabulary,
            self.threshold,
            self.breadth,
        )
        for at, index in enumerate(free):
            row, own = rows[index], tokens[owners == at]
            pieces = self._next_pieces(row, viable[at], vocabulary)
            if not row.pending:
                own = own[~np.isin(own, self.ends)] if len(self.ends) > 1 else own
                pieces = np.append(own, pieces + self.ends * int(complete[at])).astype(np.int64)
            allowed[index] = pieces if len(pieces) else self._way_out(row, viable[at], vocabulary)
        return allowed

    def _is_due(self, row: Row) -> bool:
        is_long = row.tokens >= self.last_free_token or len(row.coded) >= self.last_free_symbol
        return is_long and not row.pending

    def _finishing(self, row: Row, vocabulary: Vocabulary) -> list[int]:
        """The longest token along a short way to a complete text, if there is one."""
        ending = self.endings.find(row.coded, row.cursor)
        if not ending:
            return [] if ending is None else self.ends
        starts = (ending[:size] for size in range(len(ending), 0, -1))
        return [vocabulary.token_of[start] for start in starts if start in vocabulary.token_of][:1]

    def _complete(self, rows: Sequence[Row], belief: Floats) -> Bools:
        """Where the network would stop, the validator has the last word, if there is one."""
        complete: Bools = belief >= 0.5
        if self.confirms and complete.any():
            texts = [
                self.network.alphabet.decode(rows[i].coded)
                for i in np.flatnonzero(complete).tolist()
            ]
            complete[complete] = self.confirms(texts)
        return complete

    def _next_pieces(self, row: Row, viable: Floats, vocabulary: Vocabulary) -> Any:
        done = len(row.pending)
        return [
            pieces[done]
            for pieces, symbol in vocabulary.in_pieces.items()
            if pieces[:done] == row.pending and (done or viable[symbol] >= self.threshold)
        ]

    def _way_out(self, row: Row, viable: Floats, vocabulary: Vocabulary) -> list[int]:
        """For a row in which nothing is sure to be viable: an ending, or the least bad symbol."""
        if tokens := self._finishing(row, vocabulary):
            return tokens
        if len(row.coded) >= self.network.space.longest:
            return self.ends
        symbols = (chr(symbol) for symbol in np.argsort(-viable[:-1]).tolist())
        return [vocabulary.token_of[s] for s in symbols if s in vocabulary.token_of][
            :1
        ] or self.ends
