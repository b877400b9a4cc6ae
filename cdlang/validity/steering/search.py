"""Which tokens may come next: a walk down the trie of the vocabulary, for all rows at once.

A dead symbol rules out every token below it, so in a strict format the walk covers everything at
little cost. Where almost anything may follow, it reads on only toward tokens that the language
model might choose. A token that it does not reach is barred.
"""

import numpy as np

from cdlang.validity.cursor import Cursor
from cdlang.validity.space import Floats, Ints
from cdlang.validity.steering.vocabulary import Vocabulary, ranges

SMALL_VOCABULARY = 2_000
"""One of this size is always read whole."""
MARGIN = 8.0
"""A token whose score is this far below an allowed one's is three thousand times less likely."""


def viable_tokens(
    cursor: Cursor, scores: Floats, vocabulary: Vocabulary, threshold: float, breadth: int | None
) -> tuple[Ints, Ints]:
    """Rows, and the tokens that they allow. At each depth a row reads on in `breadth` nodes."""
    trie, count, size = vocabulary, len(scores), len(vocabulary.ids)
    is_pruned = breadth is not None and size > SMALL_VOCABULARY
    flat = scores.take(trie.columns, axis=1, mode="wrap").ravel()
    best = np.full(count, -np.inf, scores.dtype)
    rows, nodes = np.arange(count), np.zeros(count, np.int64)
    found_rows, found_tokens = [], []
    while True:
        slots, parents = ranges(trie.first_child[nodes], trie.first_child[nodes + 1])
        nodes = trie.children[slots]
        alive = cursor.viable()[parents, trie.symbol[nodes]] >= threshold
        nodes, parents = nodes[alive], parents[alive]
        rows = rows[parents]

        tokens, owners = ranges(trie.first[nodes], trie.longer[nodes])
        found_rows.append(rows[owners])
        found_tokens.append(tokens)

        onward = np.flatnonzero(trie.longer[nodes] < trie.last[nodes])
        if is_pruned and breadth and len(onward):
            np.maximum.at(best, found_rows[-1], flat[found_rows[-1] * (size + 1) + tokens])
            offsets = rows[onward] * (size + 1)
            below = offsets + trie.longer[nodes[onward]], offsets + trie.last[nodes[onward]]
            onward = onward[_promising(rows[onward], _maxima(flat, *below), best, breadth)]
        if not len(onward):
            return np.concatenate(found_rows), trie.ids[np.concatenate(found_tokens)]
        rows, nodes = rows[onward], nodes[onward]
        cursor = cursor.select(parents[onward]).advance(trie.symbol[nodes])


def _maxima(values: Floats, starts: Ints, stops: Ints) -> Floats:
    """Of ranges in rising order. Taken backwards, `reduceat` skips the gaps between them."""
    bounds = np.stack([starts[::-1], stops[::-1]], axis=1).ravel()
    maxima: Floats = np.maximum.reduceat(values, bounds)[-2::-2]
    return maxima


def _promising(rows: Ints, hopes: Floats, best: Floats, breadth: int) -> Ints:
    """The indices of each row's `breadth` highest hopes, and of any that tie with them."""
    hopeful = np.flatnonzero(hopes > best[rows] - MARGIN)
    if len(hopeful) <= breadth:
        return hopeful
    rows, hopes = rows[hopeful], hopes[hopeful]
    ranked = hopes[np.lexsort((-hopes, rows))]
    lowest = np.minimum(np.searchsorted(rows, rows) + breadth, np.searchsorted(rows, rows, "right"))
    kept: Ints = hopeful[hopes >= ranked[lowest - 1]]
    return kept
