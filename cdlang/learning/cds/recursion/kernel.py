"""The compiled half of the search for subproblems.

A queue is one polynomial hash for each row, so a push costs the same whatever it pushes.
"""

from typing import Annotated

from cdlang.learning.cds.compiled import (
    Array,
    IntRows,
    Ints,
    LongRows,
    Longs,
    helper,
    kernel,
    record,
)
from cdlang.learning.cds.masks import find_slot, mix

BASE = 0x5851F42D4C957F2D
EMPTY = 1
"""The hash of no words. It leaves 0 to mean undefined."""
UNDEFINED = -1
"""The length of what is undefined."""

PREFIX = record("digest", "only_row", "row")
"""A start of questions: the row, if only one starts so, and the row whose whole question it is."""
Prefixes = Annotated[Array, PREFIX]


@helper
def word_hash(word: int) -> int:
    return mix(mix(word, 0), 0)


@kernel
def index_prefixes(words: Ints, bounds: Longs, prefixes: Prefixes, slots: Ints) -> None:
    count = 1
    for row in range(1, len(bounds)):
        digest, shift = EMPTY, 1
        for at in range(bounds[row - 1], bounds[row] + 1):
            slot = find_slot(prefixes, slots, mix(digest, 0))
            if slots[slot]:
                prefixes[slots[slot]].only_row = 0
            else:
                slots[slot] = count
                prefixes[count].digest, prefixes[count].only_row = mix(digest, 0), row
                count += 1
            if at == bounds[row]:
                prefixes[slots[slot]].row = row
            else:
                digest, shift = digest + shift * word_hash(words[at]), shift * BASE


@kernel
def hash_pieces(text: Ints, firsts: IntRows, steps: Ints, lengths: IntRows, out: LongRows) -> None:
    for piece in range(len(out)):
        for row in range(out.shape[1]):
            digest, first, step = 0, firsts[piece, row], steps[piece]
            for at in range(lengths[piece, row] - 1, -1, -1):
                digest = digest * BASE + word_hash(text[first + at * step] if step else first)
            out[piece, row] = digest


@kernel
def extend_queues(
    pairs: LongRows,
    hashes: LongRows,
    lengths: IntRows,
    piece_hashes: LongRows,
    piece_lengths: IntRows,
    shifts: Longs,
    prefixes: Prefixes,
    slots: Ints,
    own_rows: Longs,
    any_queue: int,
    support: int,
    new_hashes: LongRows,
    new_lengths: IntRows,
    spelled: IntRows,
) -> int:
    """Pushes a piece on a queue, for each of `pairs`, and moves the hopeful pairs to the front.

    On a row, a queue is hopeful if it starts another example's question, or with `any_queue` if it
    is defined. `spelled` gets the row whose whole question it is. Returns how many are hopeful.
    """
    kept = 0
    for pair in range(len(pairs)):
        queue, piece, hopeful = pairs[pair, 0], pairs[pair, 1], 0
        for row in range(len(own_rows)):
            digest = found = 0
            if hashes[queue, row] and piece_lengths[piece, row] != UNDEFINED:
                digest = hashes[queue, row] + shifts[lengths[queue, row]] * piece_hashes[piece, row]
                found = slots[find_slot(prefixes, slots, mix(digest, 0))]
            alive = digest != 0 and (
                any_queue != 0 or (found != 0 and prefixes[found].only_row != own_rows[row])
            )
            hopeful += alive
            new_hashes[kept, row] = digest * alive
            new_lengths[kept, row] = (lengths[queue, row] + piece_lengths[piece, row]) * alive
            spelled[kept, row] = prefixes[found].row * alive
        if hopeful >= support:
            pairs[kept, 0], pairs[kept, 1] = queue, piece
            kept += 1
    return kept


@kernel
def spell_queues(
    text: Ints,
    firsts: IntRows,
    steps: Ints,
    lengths: IntRows,
    paths: LongRows,
    rows: Longs,
    out: Ints,
) -> None:
    """Writes out, one after another, the words of each path of pieces on its row."""
    count = 0
    for queue in range(len(paths)):
        for piece in paths[queue]:
            first, step = firsts[piece, rows[queue]], steps[piece]
            for at in range(lengths[piece, rows[queue]]):
                out[count] = text[first + at * step] if step else first
                count += 1
