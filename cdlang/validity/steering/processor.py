"""The logits processor that `generate` of Hugging Face transformers calls before each token."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from cdlang.support.errors import CdlangError
from cdlang.validity.checking.start import confirmer
from cdlang.validity.cursor import Cursor
from cdlang.validity.endings import Endings
from cdlang.validity.network import Network
from cdlang.validity.space import Bools, Floats, Ints
from cdlang.validity.steering.lookahead import lookahead_for
from cdlang.validity.steering.rows import Row, Rows
from cdlang.validity.steering.search import viable_tokens
from cdlang.validity.steering.vocabulary import Vocabulary

BREADTH = 16
THRESHOLD = 0.9
"""A language model seeks out whatever a network is unsure of, so the bar is higher than usual."""
TOKENS_TO_FINISH = 12
"""Of `max_new_tokens`, this many are kept for an ending, or half if that is fewer."""


class Steering:
    """Bars the tokens that would make a text invalid, and leaves the other scores as they are."""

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
        verify: bool = True,
    ) -> None:
        network.require_trained()
        ends = tokenizer.eos_token_id if eos_token_id is None else eos_token_id
        if ends is None:
            raise CdlangError("the tokenizer has no end token", hint="name one: `eos_token_id=`")
        self.ends = [ends] if isinstance(ends, int) else list(ends)
        self.network, self.threshold, self.breadth = network, threshold, breadth
        self.rows = Rows(network, tokenizer, prefix, self.ends)
        self.last_free_token, self.last_free_symbol = math.inf, math.inf
        if max_new_tokens is not None:
            self.last_free_token = max(max_new_tokens // 2, max_new_tokens - TOKENS_TO_FINISH)
        elif network.space.any_length:
            self.last_free_symbol = len(prefix) + max(map(len, network.examples), default=math.inf)
        self.confirms = confirmer(network.validator) if network.validator and verify else None
        self.endings = Endings(network, self.confirms)
        if self.confirms:
            self.confirms([prefix])  # a broken checker should fail now, not within `generate`
        self.lookahead = lookahead_for(network, self.confirms)

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        rows = self.rows.follow([tuple(ids) for ids in input_ids.tolist()])
        values = scores.detach().to("cpu", torch.float32).numpy()
        if values.shape[1] <= max(self.rows.vocabulary.ids.max(initial=0), *self.ends):
            raise CdlangError("the model has fewer tokens than the tokenizer")
        steered = np.full_like(values, -np.inf)
        for row, tokens in enumerate(self._allowed(rows, values)):
            steered[row, tokens] = kept = values[row, tokens]
            if not (kept > -np.inf).any():  # another processor has barred all that we allow
                steered[row, tokens] = 0.0
        return torch.from_numpy(steered).to(scores.device, scores.dtype)

    def _allowed(self, rows: Sequence[Row], scores: Floats) -> list[Any]:
        """For each row, its tokens: at least one."""
        vocabulary = self.rows.vocabulary_of(rows[0])
        allowed: list[Any] = [
            self.ends if row.over else self._finishing(row, vocabulary) if self._is_due(row) else []
            for row in rows
        ]
        if free := [index for index, tokens in enumerate(allowed) if not tokens]:
            scores = scores if len(free) == len(rows) else scores[free]
            choices = self._choices([rows[index] for index in free], scores, vocabulary)
            for index, tokens in zip(free, choices, strict=True):
                allowed[index] = tokens
        return allowed

    def _choices(self, rows: Sequence[Row], scores: Floats, vocabulary: Vocabulary) -> list[Ints]:
        cursor = Cursor.join([row.cursor for row in rows])
        viable = cursor.viable()
        owners, tokens = viable_tokens(cursor, scores, vocabulary, self.threshold, self.breadth)
        whole = [tokens[(owners == at) & (not row.pending)] for at, row in enumerate(rows)]
        if self.lookahead:
            texts = [row.coded for row in rows]
            whole = self.lookahead.vetted(texts, whole, scores, vocabulary.spelling)
        complete, choices = self._complete(rows, viable[:, -1]), []
        for row, own, steps, is_complete in zip(rows, whole, viable, complete, strict=True):
            others = self._next_pieces(row, steps, vocabulary)
            others += self.ends if is_complete and not row.pending else []
            if not len(own) and not others:
                others = self._way_out(row, steps, vocabulary)
            choices.append(np.append(own, np.array(others, np.int64)))
        return choices

    def _is_due(self, row: Row) -> bool:
        is_long = row.tokens >= self.last_free_token or len(row.coded) >= self.last_free_symbol
        return is_long and not row.pending

    def _finishing(self, row: Row, vocabulary: Vocabulary) -> list[int]:
        """The longest token along a short way to a complete text, if there is one."""
        ending = self.lookahead.endings.get(row.coded) if self.lookahead else None
        if ending is None:
            ending = self.endings.find(row.coded, row.cursor, thorough=not self.lookahead)
        if not ending:
            return [] if ending is None else self.ends
        for size in range(len(ending), 0, -1):
            if ending[:size] in vocabulary.token_of:
                self.endings.remember(row.coded + ending[:size], ending[size:])
                return [vocabulary.token_of[ending[:size]]]
        return []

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

    def _next_pieces(self, row: Row, viable: Floats, vocabulary: Vocabulary) -> list[int]:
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
